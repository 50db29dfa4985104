"""Many runs of one plan, as plain data that can be saved."""

import math
from collections.abc import Callable
from dataclasses import astuple, dataclass, replace
from functools import cached_property

import numpy as np

from trajopt.core.geometry import Array
from trajopt.core.statistics import wilson_interval
from trajopt.core.trajectory import Trajectory
from trajopt.motion.metrics import gear_change_rows
from trajopt.problem.problem import Problem
from trajopt.scene.goals import SlotChoice
from trajopt.scene.scenario import Scenario
from trajopt.simulation.driving.options import DriveOptions
from trajopt.simulation.driving.plant import ROW_WIDTH
from trajopt.simulation.driving.runs import Ending, Outcome, Run
from trajopt.simulation.driving.tracking.reserve import Reserve
from trajopt.simulation.driving.tracking.simulator import Simulator
from trajopt.simulation.driving.tuning import SETTLING, TICK
from trajopt.wording import bad_input, bad_value

MOST_TRACES, TRACE_ROWS = 100, 240
MAX_DURATION = 3600  # s of one plan
MAX_DRIVING = 5e6  # s of all runs together


@dataclass(frozen=True, eq=False)
class Plan:
    """A verified trajectory, with the reserve that the errors called for and the one it `kept`.

    `slot` names the chosen one, if the problem's goal is a choice. The `solved_` figures are
    those of the solution without a reserve. `cut_short` means that `time_limit` ended the planning.
    """

    trajectory: Trajectory
    wanted: Reserve
    kept: Reserve
    slot: str | None = None
    solved_duration: float | None = None
    solved_gear_changes: int | None = None
    cut_short: bool = False

    @property
    def has_reserve(self) -> bool:
        return any(astuple(self.kept))


@dataclass(frozen=True, eq=False)
class Drive:
    """`endings` and `biases` (rad) have an entry for each run; runs are numbered from 1.

    `traces` holds t, x, y, θ, v, δ and any hitch angles of the first runs, as (runs, rows, 6 + k).
    All share their times until a contact or a jack-knife, whose row then repeats. `worst` is the
    run that came nearest to failing.
    """

    problem: Problem
    options: DriveOptions
    plan: Plan
    endings: tuple[Ending, ...]
    biases: tuple[float, ...]
    traces: Array
    worst: Run
    provenance: str = ""

    def __post_init__(self) -> None:
        runs, traced = self.options.runs, self.traces.shape
        width = ROW_WIDTH + len(self.problem.vehicle.trailers)
        if {len(self.endings), len(self.biases)} != {runs} or traced[2:] != (width,):
            raise bad_value("running.runs_differ")

    @cached_property
    def scenario(self) -> Scenario:
        """The scenario with the real car's limits, and with the slot that the plan ends in."""
        return _aimed(self.problem.scenario, self.plan)

    @property
    def gear_changes(self) -> int:
        """The number of gear changes in the plan."""
        return len(gear_change_rows(self.scenario.car, self.plan.trajectory.v))

    def count(self, outcome: Outcome) -> int:
        return sum(ending.outcome == outcome for ending in self.endings)

    @property
    def success_rate(self) -> float:
        return self.count("parked") / len(self.endings)

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of the success rate."""
        return wilson_interval(self.count("parked"), len(self.endings))

    def run(self, number: int) -> Run:
        """Drive one of the runs again, to get its whole trajectory."""
        if not 1 <= number <= len(self.endings):
            raise bad_input("running.no_such_run", "run", count=len(self.endings), number=number)
        plan, seed = self.plan.trajectory, self.problem.seed
        return Simulator(self.scenario, plan, self.options, seed).run(number)


def drive_plan(
    problem: Problem, plan: Plan, options: DriveOptions, on_run: Callable[[], object] | None = None
) -> Drive:
    """Drive a verified `plan` of `problem` as many times as `options` says.

    `on_run` is called after each run. Raises `ProblemError` if the plan or the runs are too long.
    """
    scenario, duration = _aimed(problem.scenario, plan), plan.trajectory.duration
    _check_size(duration, options)
    simulator = Simulator(scenario, plan.trajectory, options, problem.seed)
    last_tick = math.ceil((duration + options.delay + SETTLING) / TICK)
    kept_rows = np.linspace(0, last_tick, TRACE_ROWS).round().astype(int)
    endings, biases, traces = [], [], []
    for number in range(1, options.runs + 1):
        rows, bias, ending = simulator.record(number)
        endings.append(ending)
        biases.append(bias)
        if number <= MOST_TRACES:
            traces.append(rows.take(kept_rows, axis=0, mode="clip"))
        if on_run is not None:
            on_run()
    placed = np.array(traces)
    placed[..., 1:3] += scenario.local.origin
    worst = min(range(options.runs), key=lambda run: _merit(endings[run]))
    return Drive(
        problem, options, plan, tuple(endings), tuple(biases), placed, simulator.run(worst + 1)
    )


def _merit(ending: Ending) -> tuple[int, float, float]:
    """Give a key that sorts endings from the worst to the best."""
    rank = ("contact", "jackknifed", "missed", "parked").index(ending.outcome)
    return rank, ending.clearance or 0.0, -ending.position_error


def _aimed(scenario: Scenario, plan: Plan) -> Scenario:
    """Settle a free heading at the start, and a choice of slots, as the plan does."""
    scenario, slot = scenario.facing(plan.trajectory.theta[0]), plan.slot
    if not isinstance(scenario.goal, SlotChoice):
        return scenario
    return replace(
        scenario, goal={goal.slot.name: goal for goal in scenario.goal.options}[slot or ""]
    )


def _check_size(duration: float, options: DriveOptions) -> None:
    if duration > MAX_DURATION:
        raise bad_input("running.plan_too_long", duration=duration, limit=MAX_DURATION)
    if duration * options.runs > MAX_DRIVING:
        raise bad_input(
            "running.too_many_runs",
            "runs",
            max_driving=int(MAX_DRIVING / duration),
            duration=duration,
            runs=options.runs,
        )
