"""From rough paths to an optimal trajectory, by multiple shooting with CasADi and IPOPT."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from trajopt.core.deadline import Deadline
from trajopt.core.diagnostics import Candidate, Convergence
from trajopt.core.path import Path
from trajopt.core.trajectory import Trajectory
from trajopt.costs import Cost
from trajopt.motion.cost_heuristic import estimate_cost
from trajopt.optimization import tuning
from trajopt.optimization.multistart import CandidateState, Multistart
from trajopt.optimization.ocp import OptimalControlProblem
from trajopt.optimization.trust_region import TrustRegion
from trajopt.optimization.warm_start import from_nothing, from_path, from_trajectory
from trajopt.problem.settings import Settings
from trajopt.scene.scenario import Scenario


@dataclass(frozen=True)
class Optimized:
    """The best accepted trajectory and the path that it came from, or why there is none."""

    trajectory: Trajectory | None
    path: Path | None
    candidates: tuple[Candidate, ...]
    convergence: Convergence | None
    failure: str = ""


def optimize_manoeuvres(
    scenario: Scenario,
    cost: Cost,
    settings: Settings,
    starts: Sequence[Path | Trajectory],
    accept: Callable[[Trajectory], bool],
    deadline: Deadline | None = None,
) -> Optimized:
    """Optimize the most promising of the warm starts, and give the best that `accept` passes.

    `starts` are paths, or solutions of similar problems. With neither, a naive guess is used.
    """
    ocp = OptimalControlProblem(
        scenario.local, cost, settings.optimizer.max_iterations, deadline or Deadline()
    )
    given, found = _candidates(ocp, starts)
    phases = len((found or given)[0].iterate.gears)
    endless = settings.effort == "normal" and phases > tuning.MANY_PHASES
    budget = tuning.BUDGETS["quick" if endless else settings.effort]
    multistart = Multistart(ocp, budget, accept, phases)
    winner = multistart.choose(given, found)
    candidates = tuple(candidate.record(candidate is winner) for candidate in multistart.tried)
    if winner is None:
        return Optimized(None, None, candidates, None, _failure(multistart))
    return Optimized(winner.trajectory, winner.path, candidates, _convergence(winner))


def _candidates(
    ocp: OptimalControlProblem, starts: Sequence[Path | Trajectory]
) -> tuple[list[CandidateState], list[CandidateState]]:
    """Those from given trajectories, and those from paths, which come best first."""
    scenario, cost_model, found = ocp.scenario, ocp.cost_model, []
    for path in (start for start in starts if isinstance(start, Path) and start.segments):
        estimate, guess = (
            estimate_cost(cost_model, np.array(path.segments)),
            from_path(scenario, cost_model, path),
        )
        found.append(CandidateState("search", guess, TrustRegion(ocp, estimate), path, estimate))
    moving = [start for start in starts if isinstance(start, Trajectory) and start.v.any()]
    guesses = [("given", from_trajectory(scenario, trajectory)) for trajectory in moving]
    if not (found or guesses):
        guesses = [("no warm start", from_nothing(scenario, cost_model))]
    given = [
        CandidateState(
            origin, guess, TrustRegion(ocp, estimate_cost(cost_model, guess.word(scenario.car)))
        )
        for origin, guess in guesses
    ]
    return given, sorted(found, key=lambda candidate: candidate.optimizer.cost_scale)


def _convergence(winner: CandidateState) -> Convergence:
    solutions = winner.optimizer.solutions
    return Convergence(
        solve=np.concatenate([np.full(len(s.cost), float(n)) for n, s in enumerate(solutions)]),
        cost=np.concatenate([solution.cost for solution in solutions]),
        infeasibility=np.concatenate([solution.infeasibility for solution in solutions]),
        optimality=np.concatenate([solution.optimality for solution in solutions]),
    )


def _failure(multistart: Multistart) -> str:
    if multistart.ocp.deadline.was_reached:
        return "the optimizer did not finish in time"
    tried = f"warm starts tried: {len(multistart.tried)}"
    if any(candidate.rejected for candidate in multistart.tried):
        return f"the verifier rejected the optimizer's answers ({tried})"
    status = multistart.tried[0].optimizer.solutions[-1].status
    return f"the optimizer did not converge ({tried}; IPOPT: {status})"
