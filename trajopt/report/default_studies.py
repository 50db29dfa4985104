"""Which studies suit a problem, and how large. The choice rests on no timing, so it repeats."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from trajopt import studies
from trajopt.problem.planners import planners_for
from trajopt.problem.problem import Problem
from trajopt.result import Result
from trajopt.scene.goals import SlotGoal
from trajopt.studies.engine.jobs import Variant
from trajopt.studies.files import folder_name
from trajopt.studies.regions import unmappable
from trajopt.studies.study import Study
from trajopt.tables.motion import round_step

COSTS = ("min-steering", "min-time", "min-length", "smooth")
COMPARED_PLANNERS = ("rrt-star", "rrt", "rrt-connect", "hybrid-astar", "curve-repair", "geometric")
SWEPT = (
    "layout.slot_length",
    "layout.slot_width",
    "car_park.target_slot_length",
    "car_park.target_slot_width",
    "clearance",
    "vehicle.wheelbase",
    "drive.steering_error_deg",
    "drive.position_noise",
)
SETTINGS = ("search.step", "search.goal_bias")  # of RRT*; each is swept together with the seed
SEARCH_STEPS = (0.5, 1.5, 4.0)  # car lengths
GOAL_BIASES = (0.0, 0.05, 0.3)
ERROR_STEPS = 5
RUNS = 200
HARD = 2500  # the optimizer's iterations times the trajectory's seconds: about one solve's work


class Size(NamedTuple):
    """How large the studies of a report are."""

    seeds: int
    steps: int  # of a sweep, to either side of the problem's own value
    cells: int


FULL, REDUCED = Size(10, 3, 800), Size(3, 1, 600)


class Recipe(NamedTuple):
    """A study to make. `run(**running)` makes it, in the `folder` that its command would write."""

    topic: str
    folder: str
    run: Callable[..., Study]


def recipes(problem: Problem, result: Result) -> Iterator[Recipe]:
    """Give the studies for `problem`, which has one goal, and which `result` solves."""
    assert result.trajectory is not None
    iterations = sum(candidate.iterations for candidate in result.candidates)
    size = REDUCED if iterations * result.trajectory.duration > HARD else FULL
    if problem.optimize:
        costs = [problem.cost, *(cost for cost in COSTS if cost != problem.cost)]
        yield Recipe("costs", folder_name("costs"), partial(studies.compare, problem, costs))
    rivals = [name for name in planners_for(problem.vehicle.car) if name in COMPARED_PLANNERS]
    if len(planners := list(dict.fromkeys((problem.planner, *rivals)))) > 1 and not problem.moves:
        run = partial(studies.compare_planners, problem, planners, size.seeds)
        yield Recipe("planners", folder_name("planners"), run)
    for field, values in ranges(problem, size.steps).items():
        threshold = field.startswith("layout.") and size is FULL
        run = partial(studies.sweep, problem, {field: values}, threshold=threshold)
        yield Recipe("sensitivity", folder_name("sweep", [field]), run)
    if problem.planner == "rrt-star" and not problem.moves:
        seeds = list(range(problem.seed, problem.seed + max(3, size.seeds // 3)))
        steps = [float(f"{lengths * problem.scenario.car.length:.2g}") for lengths in SEARCH_STEPS]
        for field, tried in zip(SETTINGS, (steps, GOAL_BIASES), strict=True):
            run = partial(studies.sweep, problem, {field: tried, "seed": seeds}, share=False)
            yield Recipe("sensitivity", folder_name("sweep", [field, "seed"]), run)
    if not unmappable(problem):
        run = partial(studies.region, problem, cells=size.cells)
        yield Recipe("region", folder_name("region"), run)


def error_recipes(problem: Problem, runs: int) -> Iterator[Recipe]:
    """Give the sweeps of the steering bias and the position noise, from none to far too much."""
    car = problem.scenario.car
    # For each, the value to aim at, and the most that the simulator takes.
    lock = math.degrees(car.max_steering)
    ends = {
        "drive.steering_error_deg": (lock / 3, min(lock / 2, 30)),
        "drive.position_noise": (car.width / 8, car.width / 2),
    }
    for field, (wanted, most) in ends.items():
        step = round_step(wanted, ERROR_STEPS, 0)
        values = [round(n * step, 9) for n in range(ERROR_STEPS + 1) if n * step < most]
        run = partial(studies.sweep, problem, {field: values}, runs=runs)
        yield Recipe("robustness", folder_name("sweep", [field]), run)


def ranges(problem: Problem, steps: int) -> dict[str, str]:
    """Give the ranges to sweep: one of the room that the car has, and one of its wheelbase.

    Each range holds the problem's own value, and only values that make a valid problem.
    """
    car, goal = problem.scenario.car, problem.scenario.goal
    prefix = "layout." if problem.layout else "car_park.target_"
    if not isinstance(goal, SlotGoal):
        step = round_step(0.005 * car.length, 1, 0)
        room = "clearance", _about(problem, "clearance", problem.clearance, step, steps, steps)
    elif goal.slot.kind == "parallel":
        room = _down_to(
            problem, f"{prefix}slot_length", goal.slot.length, 1.1 * goal.size(car)[0], steps
        )
    else:
        tightest = goal.size(car)[1] + 2 * max(problem.clearance, 0.05 * car.width)
        room = _down_to(problem, f"{prefix}slot_width", goal.slot.width, tightest, steps)
    field, step = "vehicle.wheelbase", round_step(0.06 * car.wheelbase, steps, 0)
    found = room, (field, _about(problem, field, car.wheelbase, step, steps, steps))
    return {field: values for field, values in found if values}


def _down_to(
    problem: Problem, field: str, own: float, tightest: float, steps: int
) -> tuple[str, str]:
    spare = max(own - tightest, 0.05 * own)
    step = round_step(spare, 2 * steps, 0)
    below = max(1, math.floor(spare / step + 1e-9))
    return field, _about(problem, field, own, step, below, min(steps, 2))


def _about(problem: Problem, field: str, own: float, step: float, below: int, above: int) -> str:
    """The range of so many steps to either side; empty if no other value is valid.

    Steps that would be invalid on one side are taken on the other.
    """

    def value(count: int) -> float:
        return round(own + count * step, 9) + 0.0

    def valid_steps(way: int) -> int:
        counts = range(1, below + above + 1)
        faulty = (n for n in counts if Variant.of(problem, {field: value(way * n)}).fault)
        return next(faulty, below + above + 1) - 1

    most_below, most_above = valid_steps(-1), valid_steps(1)
    low = min(most_below, below + max(0, above - most_above))
    high = min(most_above, above + max(0, below - most_below))
    return f"{value(-low)}:{value(high)}:{round(step, 9) + 0.0}" if low + high else ""
