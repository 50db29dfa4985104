"""From a draft to the nearest optimum, in rounds that each choose their separating lines anew."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from trajopt.collision.separation import Reach, Separation, separate
from trajopt.geometry import Array
from trajopt.optimization.avoidance import avoid
from trajopt.optimization.comfort import keep_comfortable
from trajopt.optimization.draft import Draft, V
from trajopt.optimization.places import keep_in_place
from trajopt.optimization.program import Program, Solution
from trajopt.optimization.shooting import shoot
from trajopt.optimization.task import Task
from trajopt.optimization.user_terms import refuse_unbounded_cost

# The barrier pulls once for each inequality. An objective scaled to their number lets one set of
# tolerances serve programs of every size.
COST_PER_INEQUALITY, INEQUALITIES_PER_INTERVAL = 0.04, 8
PENALTIES = (5.0, 100.0)  # for each line and wheelbase of overlap, as multiples of the cost
FIRST_GAIN = 0.06  # of the cost; taken as what a first round saves
IPOPT = {
    "mumps_pivot_order": 0,
    "mumps_scaling": 0,
    "mumps_permuting_scaling": 0,
    "mumps_mem_percent": 50,
    "min_refinement_steps": 0,
    "fast_step_computation": "yes",
    "nlp_scaling_method": "none",
    "bound_mult_init_method": "mu-based",
    "acceptable_iter": 0,
    "max_resto_iter": 30,
    "bound_relax_factor": 1e-9,
}


class Precision(NamedTuple):
    """How carefully to descend. Lengths are in wheelbases."""

    coarseness: float
    reach: Reach
    trust: float
    overlap: float  # that is still taken as clear
    gain: float  # a round that saves a smaller share of the cost is the last
    rounds: int
    patience: float  # iterations in one program, for each phase and for five more
    barrier: float
    tolerance: float
    infeasibility: float
    stretch: float = 1.0  # above 1, each interval has a duration of its own

    def cautious(self) -> "Precision":
        """Smaller steps, with an eye on more of the scene."""
        line, inner, play = self.reach
        return self._replace(reach=Reach(1.5 * line, 2 * inner, 3 * play), trust=self.trust / 3)


SCREEN = Precision(
    coarseness=2.2,
    reach=Reach(line=0.3, inner=0.1, play=0.05),
    trust=0.6,
    overlap=0.04,
    gain=0.02,
    rounds=5,
    patience=14,
    barrier=1e-2,
    tolerance=1e-2,
    infeasibility=1e-3,
)
REFINE = Precision(
    coarseness=1.0,
    reach=Reach(line=0.15, inner=0.05, play=0.03),
    trust=0.3,
    overlap=0.0,
    gain=0.001,
    rounds=12,
    patience=100,
    barrier=1e-3,
    tolerance=1e-4,
    infeasibility=1e-7,
)


class Optimum(NamedTuple):
    draft: Draft
    cost: float


@dataclass
class Descent:
    """The programs solved for one manoeuvre. `unit` is a guess at its cost."""

    task: Task
    unit: float
    solutions: list[Solution] = field(default_factory=list)

    @property
    def iterations(self) -> int:
        return sum(solution.iterations for solution in self.solutions)

    def descend(
        self, draft: Draft, precision: Precision, *, persist: bool, rival: float = np.inf
    ) -> Optimum | None:
        """The best clear motion met, if any; it stops early once it cannot beat `rival`.

        With `persist`, a failed program is tried again: with smaller steps from the last clear
        motion if a step went astray, and otherwise with collisions relaxed.
        """
        best, last_cost, safe, may_relax = None, np.inf, draft, persist
        separation = self._separate(draft, precision)
        for _ in range(precision.rounds):
            found = self._solve(draft, separation, precision, None)
            if found is None:
                if persist and draft is not safe:
                    draft, precision = safe, precision.cautious()
                elif may_relax and best is None:
                    draft = safe = self._loosen(draft, precision)
                    may_relax = False
                else:
                    break
                separation = self._separate(draft, precision)
                continue
            (draft, cost), held_back = found
            separation = self._separate(draft, precision)
            # The rounds to come seldom save more than twice what this one did.
            hope = 2 * min(max(last_cost - cost, 0), FIRST_GAIN * abs(cost)) if held_back else 0
            if self._is_clear(separation, precision):
                safe = draft
                if best is None or cost < best.cost:
                    best = Optimum(draft, cost)
                if hope <= 2 * precision.gain * abs(cost):
                    break
            if cost - hope > rival:
                return best or Optimum(draft, cost)
            last_cost = cost
        return best

    def _loosen(self, draft: Draft, precision: Precision) -> Draft:
        """Let the car overlap obstacles at a price, and raise the price."""
        for penalty in PENALTIES:
            found = self._solve(draft, self._separate(draft, precision), precision, penalty)
            draft = draft if found is None else found[0].draft
        return draft

    def _separate(self, draft: Draft, precision: Precision) -> Separation:
        car, berth = self.task.scenario.car, self.task.berth
        line, inner, play = (share * car.wheelbase for share in precision.reach)
        reach = Reach(berth + line, berth + inner, play)
        return separate(self.task.world, draft.control_points(car), reach)

    def _is_clear(self, separation: Separation, precision: Precision) -> bool:
        scenario, berth = self.task.scenario, self.task.berth
        least = (separation.lines["gap"] - separation.lines["radius"]).min(initial=np.inf)
        forgiven = max(precision.overlap * scenario.car.wheelbase, (berth - scenario.clearance) / 2)
        return bool(least >= berth - max(forgiven, 1e-6))

    def _trust(self, draft: Draft, precision: Precision) -> Array:
        wheelbase = self.task.scenario.car.wheelbase
        return np.tile(precision.trust * np.array([wheelbase, wheelbase, 1]), (len(draft.t), 1))

    def _solve(
        self, draft: Draft, separation: Separation, precision: Precision, penalty: float | None
    ) -> tuple[Optimum, bool] | None:
        """One program; also tells whether the trust region held its answer back."""
        task, program = self.task, Program()
        if task.deadline.is_over():
            return None
        size = len(separation.rows) + INEQUALITIES_PER_INTERVAL * len(draft.stage)
        trust, scale = self._trust(draft, precision), COST_PER_INEQUALITY * size / self.unit
        grid = shoot(program, task, draft, trust, scale, precision.stretch)
        avoid(program, task, grid, separation, penalty and penalty * scale * self.unit)
        keep_comfortable(program, task, grid)
        keep_in_place(program, task, grid, 1.5 * np.maximum(trust[1:, 0], trust[:-1, 0]))
        solution = program.solve(
            {
                **IPOPT,
                "max_iter": min(
                    task.max_iterations, int(precision.patience * (draft.phase[-1] + 6))
                ),
                "max_wall_time": float(np.clip(task.deadline.seconds_left, 1e-3, 1e9)),
                "mu_init": precision.barrier,
                "bound_push": precision.barrier,
                "bound_frac": precision.barrier,
                "tol": precision.tolerance,
                "compl_inf_tol": precision.tolerance / 10,
                "constr_viol_tol": precision.infeasibility,
            }
        )
        solution.history[:, 0] /= scale
        self.solutions.append(solution)
        # A point that ran out of iterations may still be feasible, and the next round goes on.
        feasible = len(solution.history) > 2 and solution.history[-1, 1] < precision.infeasibility
        if not solution.converged and (task.deadline.is_over() or not feasible):
            return None
        solved = grid.read(solution.values)
        refuse_unbounded_cost(task, solved)
        moved = np.abs(solved.states[:, :V] - draft.states[:, :V]) / trust
        held_back = moved.max() > 0.98 or not solution.converged
        gear_changes = task.cost.weight("gear_changes") * int(solved.phase[-1])
        return Optimum(solved, float(solution.history[-1, 0]) + gear_changes), bool(held_back)
