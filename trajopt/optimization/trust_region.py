"""The trust-region method: from an initial guess to the nearest optimum, by a few NLPs.

Each round builds an NLP about the last iterate, with only the obstacles near it, and lets no knot
move far from it. The rounds end when the answer is clear of everything and the trust region no
longer holds it back.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from trajopt.optimization import tuning
from trajopt.optimization.constraints import CONSTRAINTS
from trajopt.optimization.grid import add_grid
from trajopt.optimization.ipopt import Solution, solve_nlp
from trajopt.optimization.iterate import Iterate
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.objective import add_objective
from trajopt.optimization.ocp import OptimalControlProblem
from trajopt.optimization.tuning import RoundSettings
from trajopt.optimization.user_terms import refuse_unbounded_cost

AT_THE_EDGE = 0.98  # of the trust region; a knot that moved this far wanted to move further


class Optimum(NamedTuple):
    """One round's answer. While the `trust_region_active`, another round may lower the cost."""

    iterate: Iterate
    cost: float
    trust_region_active: bool


@dataclass
class TrustRegion:
    """Optimizes one manoeuvre, and keeps every NLP's solution. `cost_scale` is about its cost."""

    ocp: OptimalControlProblem
    cost_scale: float
    solutions: list[Solution] = field(default_factory=list)

    @property
    def iterations(self) -> int:
        return sum(solution.iterations for solution in self.solutions)

    def minimize(
        self, guess: Iterate, settings: RoundSettings, *, persist: bool, incumbent: float = np.inf
    ) -> Optimum | None:
        """The best clear motion that was met, if any. It stops once it cannot beat `incumbent`.

        With `persist`, a failed NLP gets two more chances. If it began from an iterate that was not
        clear, it begins again from the last clear one, with smaller steps. If the guess itself
        fails, the car may first overlap obstacles at a cost.
        """
        iterate = last_clear = guess
        best, last_cost, may_relax = None, np.inf, persist
        for _ in range(settings.rounds):
            found = self._round(iterate, settings)
            if found is None:
                if persist and iterate is not last_clear:
                    iterate, settings = last_clear, settings.cautious()
                elif may_relax and best is None:
                    iterate = last_clear = self._elastic_solve(iterate, settings)
                    may_relax = False
                else:
                    break
                continue
            iterate, gain = found.iterate, _expected_gain(found, last_cost)
            if self._is_clear(iterate, settings):
                last_clear = iterate
                if best is None or found.cost < best.cost:
                    best = found
                if gain <= 2 * settings.gain * abs(found.cost):
                    break
            if found.cost - gain > incumbent:
                return best or found
            last_cost = found.cost
        return best

    def _is_clear(self, iterate: Iterate, settings: RoundSettings) -> bool:
        checks = (constraint.is_met for constraint in CONSTRAINTS.values())
        return all(is_met(self.ocp, iterate, settings) for is_met in checks if is_met)

    def _elastic_solve(self, iterate: Iterate, settings: RoundSettings) -> Iterate:
        """Let the car overlap obstacles at a cost, and raise that cost."""
        for penalty in tuning.PENALTIES:
            if found := self._round(iterate, settings, penalty * self.cost_scale):
                iterate = found.iterate
        return iterate

    def _round(
        self, around: Iterate, settings: RoundSettings, penalty: float | None = None
    ) -> Optimum | None:
        """Build and solve one NLP; `None` if IPOPT finds no feasible point."""
        ocp, nlp = self.ocp, Nlp()
        if ocp.deadline.is_over():
            return None
        grid = add_grid(nlp, ocp, around, settings, penalty)
        channels = ocp.model.configuration
        trust = settings.trust * np.array(
            [ocp.model.wheelbase**c.scales_with_size for c in channels]
        )
        placing = grid.states.only(*(channel.name for channel in channels)).table
        nlp.bound(placing, nlp.guess[placing] - trust, nlp.guess[placing] + trust)
        for constraint in CONSTRAINTS.values():
            constraint.add(nlp, grid)
        add_objective(nlp, grid)

        size = nlp.inequalities + tuning.BOUNDS_PER_INTERVAL * len(around.stage)
        scale = tuning.COST_PER_INEQUALITY * size / self.cost_scale
        phases = len(around.gears) + tuning.SPARE_PHASES
        iterations = min(ocp.max_iterations, int(settings.max_iter_per_phase * phases))
        solution = solve_nlp(nlp, settings, scale, iterations, ocp.deadline.seconds_left)
        self.solutions.append(solution)
        # A point that ran out of iterations may still be feasible, and the next round goes on.
        feasible = solution.iterations > 1 and solution.infeasibility[-1] < settings.infeasibility
        if not solution.converged and (ocp.deadline.is_over() or not feasible):
            return None
        solved = grid.read(solution.values)
        refuse_unbounded_cost(ocp, solved)
        moved = np.abs(solution.values - nlp.guess)[placing] / trust
        cost = float(solution.cost[-1]) + ocp.cost.weight("gear_changes") * solved.gear_changes
        return Optimum(solved, cost, bool(moved.max() > AT_THE_EDGE or not solution.converged))


def _expected_gain(found: Optimum, last_cost: float) -> float:
    """What further rounds may save. That is seldom more than twice what this round saved."""
    saved = min(max(last_cost - found.cost, 0), tuning.FIRST_GAIN * abs(found.cost))
    return 2 * saved if found.trust_region_active else 0.0
