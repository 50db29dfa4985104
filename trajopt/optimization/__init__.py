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
from trajopt.motion.path_cost import estimate_path
from trajopt.motion.variety import cheap_and_varied
from trajopt.optimization import tuning
from trajopt.optimization.multistart import CandidateState, Multistart, Promise
from trajopt.optimization.ocp import OptimalControlProblem
from trajopt.optimization.trust_region import TrustRegion
from trajopt.optimization.warm_start import from_nothing, from_trajectory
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
    given, found = _given(ocp, starts), _by_promise(ocp, starts)
    phases = 1 + (found[0].path if found else given[0].iterate).gear_changes
    endless = settings.effort == "normal" and phases > tuning.MANY_PHASES
    budget = tuning.BUDGETS["quick" if endless else settings.effort]
    multistart = Multistart(ocp, budget, accept, phases)
    winner = multistart.choose(given, found)
    candidates = tuple(candidate.record(candidate is winner) for candidate in multistart.tried)
    if winner is None:
        return Optimized(None, None, candidates, None, _failure(multistart))
    return Optimized(winner.trajectory, winner.path, candidates, _convergence(winner))


def _given(ocp: OptimalControlProblem, starts: Sequence[Path | Trajectory]) -> list[CandidateState]:
    """A candidate for each trajectory among `starts`; with no start that moves, a naive one."""
    scenario, cost_model = ocp.scenario, ocp.cost_model
    moving = [start for start in starts if isinstance(start, Trajectory) and start.v.any()]
    guesses = [("given", from_trajectory(scenario, trajectory)) for trajectory in moving]
    if not (guesses or any(isinstance(start, Path) and start.segments for start in starts)):
        guesses = [("no warm start", from_nothing(scenario, cost_model))]
    estimates = [estimate_cost(cost_model, guess.word(scenario.car)) for _, guess in guesses]
    return [
        CandidateState(origin, guess, TrustRegion(ocp, estimate))
        for (origin, guess), estimate in zip(guesses, estimates, strict=True)
    ]


def _by_promise(ocp: OptimalControlProblem, starts: Sequence[Path | Trajectory]) -> list[Promise]:
    """The paths among `starts`, in the order in which to screen them."""
    paths = [start for start in starts if isinstance(start, Path) and start.segments]
    estimates = [estimate_path(ocp.scenario, ocp.cost_model, path) for path in paths]
    words, size = [np.array(path.segments, float) for path in paths], ocp.scenario.car.length
    order = cheap_and_varied(words, estimates, size, tuning.NOVELTY, len(paths))
    order += sorted(set(range(len(paths))) - set(order), key=estimates.__getitem__)
    return [Promise(estimates[index], paths[index]) for index in order]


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
