"""From rough paths to an optimal trajectory, by multiple shooting.

`transcription.py` builds the NLP, `solvers/` solve it, and the rest chooses which NLPs to solve.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from trajopt.core.deadline import Deadline
from trajopt.core.diagnostics import Candidate, Convergence, OptimizerRun
from trajopt.core.path import Path
from trajopt.core.trajectory import Trajectory
from trajopt.costs import Cost
from trajopt.motion.cost_heuristic import estimate_cost
from trajopt.motion.path_cost import estimate_path
from trajopt.motion.variety import cheap_and_varied
from trajopt.optimization import tuning
from trajopt.optimization.ocp import OptimalControlProblem
from trajopt.optimization.solvers.solution import SUCCEEDED
from trajopt.optimization.strategy.multistart import CandidateState, EstimatedPath, Multistart
from trajopt.optimization.strategy.trust_region import TrustRegion
from trajopt.optimization.warm_start import from_nothing, from_trajectory
from trajopt.problem.settings import Settings
from trajopt.scene.scenario import Scenario
from trajopt.wording import Message


@dataclass(frozen=True)
class Optimized:
    """The best accepted trajectory and the path that it came from, or why there is none."""

    trajectory: Trajectory | None = None
    path: Path | None = None
    candidates: tuple[Candidate, ...] = ()
    convergence: Convergence | None = None
    failure: str = ""
    run: OptimizerRun | None = None

    @property
    def caveat(self) -> str:
        """Say so if the trajectory is not IPOPT's solution of the final NLP."""
        final = self.run and self.run.final
        if not final or final.solved:
            return ""
        cause = Message("solving.answer_broke_rule") if final.status == SUCCEEDED else final.status
        return Message("solving.ipopt_inexact", cause=cause)


def optimize_manoeuvres(
    scenario: Scenario,
    cost: Cost,
    settings: Settings,
    starts: Sequence[Path | Trajectory],
    accept: Callable[[Trajectory], bool],
    deadline: Deadline | None = None,
    iterations: Counter[str] | None = None,
    origins: Sequence[str] = (),
    persist: bool = True,
    good_enough: float = -np.inf,
) -> Optimized:
    """Optimize the most promising of the warm starts, and give the best that `accept` passes.

    `starts` are paths, or solutions of similar problems. With neither, a naive guess is used.
    Each solver's iterations are added to `iterations`. `origins` name the trajectories.
    Without `persist`, a start that fails gets no retries. A cost of `good_enough` ends it.
    """
    options, counts = settings.optimizer, Counter() if iterations is None else iterations
    ocp = OptimalControlProblem(
        scenario.local, cost, options.max_iterations, deadline or Deadline(), options.solver, counts
    )
    given, found = _given(ocp, starts, origins), _by_estimate(ocp, starts)
    phases = 1 + (found[0].path if found else given[0].iterate).gear_changes
    # If shuffles have a price of their own, shortening a long one is the very task.
    is_long = phases > tuning.MANY_PHASES and not cost.weight("shuffles")
    endless = settings.effort == "normal" and is_long
    budget = tuning.BUDGETS["quick" if endless else settings.effort]
    multistart = Multistart(ocp, budget, accept, phases, persist)
    winner = multistart.choose(given, found, good_enough)
    candidates = tuple(candidate.record(candidate is winner) for candidate in multistart.tried)
    run = OptimizerRun(
        screened=multistart.most_screened,
        varied=budget.varied,
        refined=budget.refined,
        room=ocp.wanted_distance > ocp.safety_distance,
        own_durations=((winner and winner.refining) or multistart.refining).stretch > 1,
        final=winner.final if winner else None,
    )
    if winner is None:
        return Optimized(None, None, candidates, None, _failure(multistart), run)
    return Optimized(winner.trajectory, winner.path, candidates, _convergence(winner), run=run)


def _given(
    ocp: OptimalControlProblem, starts: Sequence[Path | Trajectory], origins: Sequence[str]
) -> list[CandidateState]:
    """A candidate for each trajectory among `starts`; with no start that moves, a naive one."""
    scenario, cost_model = ocp.scenario, ocp.cost_model
    motions = [start for start in starts if isinstance(start, Trajectory)]
    named = zip(origins or ["given"] * len(motions), motions, strict=True)
    guesses = [(name, from_trajectory(scenario, one)) for name, one in named if one.v.any()]
    if not (guesses or any(isinstance(start, Path) and start.segments for start in starts)):
        guesses = [(Message("solving.no_warm_start"), from_nothing(scenario, cost_model))]
    estimates = [estimate_cost(cost_model, guess.word(scenario.car)) for _, guess in guesses]
    return [
        CandidateState(origin, guess, TrustRegion.expecting(ocp, estimate, guess))
        for (origin, guess), estimate in zip(guesses, estimates, strict=True)
    ]


def _by_estimate(
    ocp: OptimalControlProblem, starts: Sequence[Path | Trajectory]
) -> list[EstimatedPath]:
    """The paths among `starts`, in the order in which to screen them."""
    paths = [start for start in starts if isinstance(start, Path) and start.segments]
    estimates = [estimate_path(ocp.scenario, ocp.cost_model, path) for path in paths]
    words, size = [np.array(path.segments, float) for path in paths], ocp.scenario.car.length
    order = cheap_and_varied(words, estimates, size, tuning.NOVELTY, len(paths))
    order += sorted(set(range(len(paths))) - set(order), key=estimates.__getitem__)
    return [EstimatedPath(estimates[index], paths[index]) for index in order]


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
        return Message("solving.out_of_time")
    tried = Message("solving.warm_starts_tried", count=len(multistart.tried))
    if any(candidate.rejected for candidate in multistart.tried):
        return Message("solving.verifier_rejected_optimizer", tried=tried)
    optimizers = [candidate.optimizer for candidate in multistart.tried]
    if breaches := Counter(optimizer.breach for optimizer in optimizers if optimizer.breach):
        return Message("solving.rule_broken", rule=breaches.most_common()[0][0], tried=tried)
    last = optimizers[0].solutions[-1]
    solver = "IPOPT" if last.solver == "ipopt" else Message("solving.banded_solver")
    return Message("solving.not_converged", tried=tried, solver=solver, status=last.status)
