"""Which studies suit a problem, and how large. The choice rests on no timing, so it repeats."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from trajopt import studies
from trajopt.problem import Problem
from trajopt.result import Result
from trajopt.studies.files import folder_name
from trajopt.studies.study import Study
from trajopt.tables.motion import round_step

COSTS = ("min-steering", "min-time", "min-length", "smooth")
COMPARED_PLANNERS = ("rrt-star", "rrt", "rrt-connect", "hybrid-astar")
SWEPT = ("layout.slot_length", "layout.slot_width", "clearance", "vehicle.wheelbase")
RUNS = 200
HARD = 2500  # IPOPT's iterations times the trajectory's seconds, roughly the work of one solve


class Size(NamedTuple):
    seeds: int
    steps: int  # of a sweep, to either side of the problem's own value
    cells: int


FULL, REDUCED = Size(10, 3, 2000), Size(3, 1, 800)


class Recipe(NamedTuple):
    """`run(**running)` makes the study; `folder` is the one that its command would write."""

    topic: str
    folder: str
    run: Callable[..., Study]


def recipes(problem: Problem, result: Result) -> Iterator[Recipe]:
    """For `problem`, which has one goal, and which `result` solves."""
    assert result.trajectory is not None
    iterations = sum(candidate.iterations for candidate in result.candidates)
    size = REDUCED if iterations * result.trajectory.duration > HARD else FULL
    if problem.optimize:
        costs = [problem.cost, *(cost for cost in COSTS if cost != problem.cost)]
        yield Recipe("costs", folder_name("costs"), partial(studies.compare, problem, costs))
    planners = list(dict.fromkeys((problem.planner, *COMPARED_PLANNERS)))
    run = partial(studies.compare_planners, problem, planners, size.seeds)
    yield Recipe("planners", folder_name("planners"), run)
    for field, values in ranges(problem, size.steps).items():
        threshold = field.startswith("layout.") and size is FULL
        run = partial(studies.sweep, problem, {field: values}, threshold=threshold)
        yield Recipe("sensitivity", folder_name("sweep", [field]), run)
    yield Recipe(
        "region", folder_name("region"), partial(studies.region, problem, cells=size.cells)
    )


def ranges(problem: Problem, steps: int) -> dict[str, str]:
    """The room that the car has, and its wheelbase. Each range holds the problem's own value."""
    car, layout = problem.scenario.car, problem.layout
    if layout is None:
        step = round_step(0.005 * car.length, 1, 0)
        below = min(steps, math.floor(problem.clearance / step + 1e-9))
        room = {"clearance": _steps(problem.clearance, step, below, 2 * steps - below)}
    elif layout.kind == "parallel":
        room = {"layout.slot_length": _down_to(layout.slot_length, 1.1 * car.length, steps)}
    else:
        tightest = car.width + 2 * max(problem.clearance, 0.05 * car.width)
        room = {"layout.slot_width": _down_to(layout.slot_width, tightest, steps)}
    step = round_step(0.06 * car.wheelbase, steps, 0)
    return room | {"vehicle.wheelbase": _steps(car.wheelbase, step, steps, steps)}


def _down_to(own: float, tightest: float, steps: int) -> str:
    spare = max(own - tightest, 0.05 * own)
    step = round_step(spare, 2 * steps, 0)
    return _steps(own, step, max(1, math.floor(spare / step + 1e-9)), min(steps, 2))


def _steps(own: float, step: float, below: int, above: int) -> str:
    ends = (own - below * step, own + above * step, step)
    return ":".join(str(round(number, 9) + 0.0) for number in ends)
