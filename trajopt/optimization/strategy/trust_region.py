"""The trust-region method: from an initial guess to the nearest optimum, by a few NLPs.

Each round builds an NLP about the last iterate, with only the obstacles near it, and lets no knot
move far from it. The rounds end when the answer is clear of everything and the trust region no
longer holds it back.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from trajopt.core.diagnostics import FinalNlp
from trajopt.core.threads import in_turn
from trajopt.optimization import tuning
from trajopt.optimization.constraints import CONSTRAINTS
from trajopt.optimization.grid import Grid
from trajopt.optimization.iterate import Iterate
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.objective import holding_cost
from trajopt.optimization.ocp import OptimalControlProblem
from trajopt.optimization.solvers import SOLVERS
from trajopt.optimization.solvers.banded import can_evaluate
from trajopt.optimization.solvers.ipopt import solve_ipopt
from trajopt.optimization.solvers.solution import Accuracy, Solution
from trajopt.optimization.transcription import build_nlp, trust_region
from trajopt.optimization.tuning import RoundSettings
from trajopt.optimization.user_terms import refuse_unbounded_cost

AT_THE_EDGE = 0.98  # of the trust region; a knot that moved this far wanted to move further


class Round(NamedTuple):
    """One NLP, as it was given to a solver."""

    nlp: Nlp
    grid: Grid
    accuracy: Accuracy


class Optimum(NamedTuple):
    """One round's answer. While the `trust_region_active`, another round may lower the cost.

    `hidden_cost` is the part of the `cost` that the NLP did not see. The next round may remove it.
    If the NLP's `holding_cost` was high, that too kept the answer from the optimum.
    """

    iterate: Iterate
    cost: float
    hidden_cost: float
    holding_cost: float
    trust_region_active: bool
    round: Round
    solution: Solution

    @property
    def size(self) -> float:
        """The size of the cost without the gear changes. Gains are measured against it."""
        return abs(self.cost - self.round.grid.ocp.cost.of_gears(self.iterate.gear_changes))


@dataclass
class TrustRegion:
    """Optimizes one manoeuvre, and keeps every NLP's solution.

    `cost_scale` is about its cost without the gear changes, which no NLP can alter. `breach` names
    the rule that the last answer broke outside its NLP, if it broke one.
    """

    ocp: OptimalControlProblem
    cost_scale: float
    solutions: list[Solution] = field(default_factory=list)
    breach: str = ""

    @classmethod
    def expecting(cls, ocp: OptimalControlProblem, estimate: float, guess: Iterate) -> Self:
        """Make one for a guess whose whole cost is about `estimate`."""
        return cls(ocp, max(estimate - ocp.cost.of_gears(guess.gear_changes), 1e-3 * estimate))

    @property
    def iterations(self) -> int:
        return sum(solution.iterations for solution in self.solutions)

    def minimize(
        self, guess: Iterate, settings: RoundSettings, *, persist: bool, incumbent: float = np.inf
    ) -> Optimum | None:
        """The best clear motion that was met, if any. It stops once it cannot beat `incumbent`.

        It also stops when an NLP fails, or when a step only looked cheaper as obstacles lay beyond
        the horizon. With `persist`, IPOPT takes over an NLP that the banded solver fails.
        """
        best: Optimum | None = None
        iterate, last_cost, wider = guess, np.inf, settings.cautious().horizon
        for _ in range(settings.rounds):
            if (found := self.solve_round(iterate, settings, persist)) is None:
                break
            is_blind = found.hidden_cost > 2 * settings.gain * found.size
            if is_blind and best and found.cost > best.cost:
                break
            if is_blind:
                settings = settings._replace(horizon=max(settings.horizon, wider))
            iterate, gain = found.iterate, _expected_gain(found, last_cost)
            if self._is_clear(iterate, settings):
                best = min(best or found, found, key=lambda optimum: optimum.cost)
                if gain <= 2 * settings.gain * found.size:
                    break
            if found.cost - gain * found.solution.converged > incumbent:
                return best or found
            last_cost = found.cost
        return best

    def finish(self, optimum: Optimum) -> tuple[Optimum, FinalNlp]:
        """Have IPOPT solve the last NLP to full accuracy. If it cannot, `optimum` stands.

        If its answer meets something that the NLP did not see, one more round is built about it.
        """
        last = optimum
        for _ in range(tuning.FINAL_ROUNDS):
            found, record = self._solve_fully(last)
            if found is None:
                break
            if self._is_clear(found.iterate, settings := found.round.grid.settings):
                return found, replace(record, solved=True)
            if not (again := self.solve_round(found.iterate, settings.cautious(), persist=True)):
                break
            last = again
        return optimum, record

    def _solve_fully(self, optimum: Optimum) -> tuple[Optimum | None, FinalNlp]:
        """IPOPT goes on from the optimum and its multipliers, or else from the NLP's own guess."""
        nlp, grid, rough = optimum.round
        full, before = rough._replace(tolerance=tuning.FINAL_TOLERANCE), self.iterations
        warm = full._replace(barrier=tuning.FINAL_BARRIER)
        for accuracy, start in ((warm, optimum.solution), (full, None)):
            solution = solve_ipopt(nlp, accuracy, start)
            found = self._read(Round(nlp, grid, accuracy), solution)
            if solution.converged or self.ocp.deadline.is_over():
                break
        record = FinalNlp(
            intervals=len(grid.share),
            variables=int(np.count_nonzero(nlp.low < nlp.high)),
            constraints=len(nlp.row_low),
            tolerance=full.tolerance,
            iterations=self.iterations - before,
            status=solution.status,
            solved=False,
        )
        return found if solution.converged else None, record

    def _is_clear(self, iterate: Iterate, settings: RoundSettings) -> bool:
        checks = (constraint.breach for constraint in CONSTRAINTS.values())
        breaches = (breach(self.ocp, iterate, settings) for breach in checks if breach)
        self.breach = next(filter(None, breaches), "")
        return not self.breach

    def solve_round(
        self,
        around: Iterate,
        settings: RoundSettings,
        persist: bool,
        penalty: float | None = None,
        add_cost: Callable[[Nlp, Grid], None] | None = None,
    ) -> Optimum | None:
        """Build and solve one NLP; `None` if no feasible point is found.

        With `persist`, IPOPT takes over if the banded solver fails. `add_cost` adds a cost beside
        the problem's own.
        """
        ocp = self.ocp
        if ocp.deadline.is_over():
            return None
        nlp, grid = build_nlp(ocp, around, settings, self.cost_scale, penalty)
        if add_cost:
            add_cost(nlp, grid)

        size = nlp.inequalities + tuning.BOUNDS_PER_INTERVAL * len(around.stage)
        scale = tuning.COST_PER_INEQUALITY * size / self.cost_scale
        phases = len(around.gears) + tuning.SPARE_PHASES
        iterations = min(ocp.max_iterations, int(settings.max_iter_per_phase * phases))
        errors = settings.tolerance, settings.infeasibility
        accuracy = Accuracy(scale, settings.barrier, *errors, iterations, ocp.deadline)
        names = ["ipopt"]
        if ocp.solver == "auto" and can_evaluate(nlp):
            names = ["banded", "ipopt"] if persist else ["banded"]
        for name in names:
            if found := self._read(Round(nlp, grid, accuracy), SOLVERS[name](nlp, accuracy)):
                return found
        return None

    def _read(self, solved: Round, solution: Solution) -> Optimum | None:
        """The optimum that a solution describes; `None` if it is not feasible."""
        (nlp, grid, accuracy), ocp = solved, self.ocp
        self.solutions.append(solution)
        in_turn(lambda: ocp.iterations.update({solution.solver: solution.iterations}))
        # A point that ran out of iterations may still be feasible, and the next round goes on.
        feasible = solution.iterations > 1 and solution.infeasibility[-1] < accuracy.infeasibility
        feasible = feasible and solution.optimality[-1] < tuning.DIVERGED
        if not solution.converged and (ocp.deadline.is_over() or not feasible):
            return None
        iterate, (placing, trust) = grid.read(solution.values), trust_region(grid)
        refuse_unbounded_cost(ocp.cost, ocp.scenario.origin, iterate)
        moved = np.abs(solution.values - nlp.guess)[placing] / trust
        held = holding_cost(grid, self.cost_scale, iterate)
        cost = float(solution.cost[-1]) + ocp.cost.of_gears(iterate.gear_changes)
        hidden = sum(correct(solution.values, iterate) for correct in grid.corrections)
        active = bool(moved.max() > AT_THE_EDGE or not solution.converged)
        return Optimum(iterate, cost - held + hidden, hidden, held, active, solved, solution)


def _expected_gain(found: Optimum, last_cost: float) -> float:
    """What further rounds may save. That is seldom more than twice what this round saved."""
    if not found.solution.converged:
        return found.size / 4
    saved = min(max(last_cost - found.cost, 0), tuning.FIRST_GAIN * found.size)
    held = found.holding_cost if found.holding_cost > tuning.HELD_BACK * found.size else 0.0
    return 2 * (saved * found.trust_region_active + held) + max(found.hidden_cost, 0.0)
