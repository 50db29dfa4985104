"""The map of the start poses from which the car can park."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any, Literal, Unpack

import numpy as np

from trajopt.problem.problem import Problem
from trajopt.problem.schema import MAX_EXTENT
from trajopt.scene.goals import SlotChoice
from trajopt.studies.aisle import aisle_heading
from trajopt.studies.cells import CELL_FIELDS, NO_FIT, NONE_FOUND, OFF_LANES, PARKABLE, judge_cells
from trajopt.studies.engine.jobs import LOST, MAX_JOBS, Job, Row, Variant, check_count, check_size
from trajopt.studies.engine.runner import Engine, RunOptions, start
from trajopt.studies.rows import cell_edges, tabulate
from trajopt.studies.study import Study
from trajopt.studies.values import Steps, Values, as_given, count_of, is_number, read_values
from trajopt.wording import Message, bad_input, join

MAX_CELLS = 100_000
CELLS_PER_JOB, SLOW_CELLS_PER_JOB = 50, 5
SPOT_CHECKS = 8  # cells between those that get a long search wherever they lie
MEASURES = ("gear_changes", "cost")


def region(
    problem: Problem,
    headings: Values | None = None,
    *,
    x: Values | None = None,
    y: Values | None = None,
    cells: int = 2000,
    by: Literal["gear_changes", "cost"] = "gear_changes",
    optimize: bool = False,
    **running: Unpack[RunOptions],
) -> Study:
    """Map the start poses from which the car can park, with a row for each cell of a grid.

    The car starts at rest. Values are lists, or ranges such as "-5:10:0.25".

    Args:
        headings: In degrees; by default the start's, or in a car park that of the goal's aisle.
        x, y: Of the rear axle (m); by default the ground about the start and the goal, or in a car
            park about the goal.
        cells: About how many cells the default axes give for each heading.
        by: What a cell's path has least of.
        optimize: Optimize each cell's path too, which is far slower.
        running: The keywords of `RunOptions`, such as `folder` and `workers`.

    Raises:
        ProblemError: The goal is a choice of slots, an argument is invalid, or the grid is too
            large.
    """
    if isinstance(problem.scenario.goal, SlotChoice):
        raise bad_input("running.region_needs_one_slot", "goal.slot")
    if field := unmappable(problem):
        raise bad_input("running.region_extra", field)
    if by not in MEASURES:
        raise bad_input("running.unknown_measure", "by", measures=join(MEASURES, "or"), by=repr(by))
    check_count(cells, "cells", least=4)
    limit = MAX_JOBS if optimize else MAX_CELLS
    check_size(cells, "cells", limit, "cells")
    asked = {"x": x, "y": y, "headings": headings}
    aisle = aisle_heading(problem) if headings is None else None
    if headings is None:
        own = round(math.degrees(problem.scenario.start.theta), 9) + 0.0
        headings = [own if aisle is None else aisle]
    defaults = _default_axes(problem, cells, with_start=aisle is None)
    given = [
        read_values(name, default if values is None else values)
        for name, values, default in zip("xy", (x, y), defaults, strict=True)
    ]
    given.append(read_values("headings", headings))
    check_size(math.prod(map(count_of, given)), Message("running.grid"), limit, "cells")
    origin = (*problem.scenario.start[:2], 0.0)
    xs, ys, turns = map(_numbers, ("x", "y", "headings"), given, origin)
    xs, ys = sorted(xs), sorted(ys)
    settings = {
        "x": xs,
        "y": ys,
        "headings": turns,
        "by": by,
        "optimize": optimize,
        "cells": cells,
        "given": {
            name: None if values is None else as_given(read)
            for (name, values), read in zip(asked.items(), given, strict=True)
        },
    }
    original, problem = problem, _at_rest_on_a_long_road(problem, xs)
    poses = [(x, y, turn) for turn, y, x in itertools.product(turns, ys, xs)]
    shared = {"corners": (xs[0], ys[0], xs[-1], ys[-1]), "by": by, "optimize": optimize}
    with start(running) as engine:
        judge = partial(_judged, engine, Variant.of(problem, {}), shared)
        found = judge(poses, patient=False)
        tried: set[int] = set()
        while doubtful := sorted(_doubtful(found, (len(turns), len(ys), len(xs))) - tried):
            again = judge([poses[index] for index in doubtful], patient=True)
            for index, row in zip(doubtful, again, strict=True):
                found[index] = row
            tried.update(doubtful)
        labels = [dict(zip(CELL_FIELDS, pose, strict=True)) for pose in poses]
        rows = tabulate(labels, found, without=["segments"])
        details = [{"segments": row.get("segments")} for row in found]
        summary = _summary(rows, xs, ys, turns)
        study = Study("region", (problem,), CELL_FIELDS, rows, summary, details, settings)
        return engine.finish(study, problem=original)


def _judged(
    engine: Engine, variant: Variant, shared: Row, poses: Sequence[Sequence[float]], patient: bool
) -> list[Row]:
    def job(cells: Sequence[Sequence[float]]) -> Job:
        arguments = {"cells": cells, "patient": patient, **shared}
        return Job(judge_cells, variant, arguments)

    size = SLOW_CELLS_PER_JOB if patient or shared["optimize"] else CELLS_PER_JOB
    batches = [poses[first : first + size] for first in range(0, len(poses), size)]
    done = engine.run(
        [*map(job, batches)],
        Message("running.searching_border") if patient else Message("running.mapping"),
    )
    found: list[Row] = []
    for batch, (_, row) in zip(batches, done, strict=True):
        if row["status"] in LOST:  # one by one, so that a cell at fault costs only its own row
            again = engine.run([job([pose]) for pose in batch], Message("running.retrying"))
            found += [single.row.get("cells", [single.row])[0] for single in again]
        else:
            found += row.get("cells", [row] * len(batch))
    return found


def _doubtful(rows: Sequence[Row], shape: tuple[int, int, int]) -> set[int]:
    """Unsolved cells that deserve a long search: those beside a parkable one, and a few others."""
    statuses = np.reshape([row["status"] for row in rows], shape)
    near = np.pad(statuses == PARKABLE, [(0, 0), (1, 1), (1, 1)])
    beside = near[:, :-2, 1:-1] | near[:, 2:, 1:-1] | near[:, 1:-1, :-2] | near[:, 1:-1, 2:]
    beside[:, ::SPOT_CHECKS, ::SPOT_CHECKS] = True
    return set(np.flatnonzero(beside & (statuses == NONE_FOUND)).tolist())


def unmappable(problem: Problem) -> str | None:
    """Name the field, if any, that makes the trip more than going straight to the goal to stop."""
    scenario = problem.scenario
    fields = {
        "vehicle.trailers": scenario.car.trailers,
        "waypoints": scenario.waypoints,
        "moves": scenario.moves,
        "start.slot": scenario.start_slot,
        "goal.speed": scenario.goal.options[0].speed or scenario.goal.options[0].any_speed,
        "goal.earliest": problem.goal.earliest,
        "goal.latest": problem.goal.latest,
    }
    return next(filter(fields.get, fields), None)


def _default_axes(problem: Problem, cells: int, with_start: bool) -> list[list[float]]:
    """Square cells of a round size, in line with the problem's own start."""
    scenario = problem.scenario
    origin = np.array(scenario.start[:2])
    ends = np.array([*[origin] * with_start, scenario.goal_pose[:2]]) - origin
    margin = scenario.car.turning_radius + scenario.car.length
    low, high = ends.min(axis=0) - margin, ends.max(axis=0) + margin
    if scenario.boundary is not None:
        ground = scenario.boundary - origin
        low, high = np.maximum(low, ground.min(axis=0)), np.minimum(high, ground.max(axis=0))
    step = float(f"{math.sqrt(np.prod(high - low) / cells):.2g}")
    return [
        (centre + step * np.arange(math.ceil(a / step), math.floor(b / step) + 1)).round(9).tolist()
        for centre, a, b in zip(origin, low, high, strict=True)
    ]


def _numbers(name: str, values: Steps | list[Any], origin: float) -> list[float]:
    reach = 3600 if name == "headings" else MAX_EXTENT
    for value in values:
        if not is_number(value) or abs(value - origin) > reach:
            raise bad_input(
                "running.axis_range",
                name,
                low=origin - reach,
                high=origin + reach,
                value=repr(value),
            )
    return [float(value) for value in values]


def _at_rest_on_a_long_road(problem: Problem, xs: Sequence[float]) -> Problem:
    """Put the start at rest, and make a layout's road long enough for the farthest cell."""
    fields: dict[str, object] = {"start.speed": 0.0, "start.steering_deg": 0.0}
    fields["start.acceleration"] = None
    scenario = problem.scenario
    if problem.layout and problem.layout.aisle_length is None and scenario.boundary is not None:
        needed = max(map(abs, xs)) + 1.5 * scenario.car.length
        half = max(needed, float(np.abs(scenario.boundary[:, 0]).max()))
        fields["layout.aisle_length"] = math.ceil(2 * half)
    return problem.with_fields(fields)


def _summary(rows: list[Row], xs: list[float], ys: list[float], turns: list[float]) -> list[Row]:
    """For each heading, the cells of each status, and the parkable area (m²) of the rear axle."""
    areas = np.outer(np.diff(cell_edges(ys)), np.diff(cell_edges(xs))).ravel()
    summary = []
    for index, turn in enumerate(turns):
        statuses = [row["status"] for row in rows[index * len(areas) : (index + 1) * len(areas)]]
        counts = Counter(statuses)
        area = float(areas[np.array(statuses) == PARKABLE].sum())
        summary.append(
            {
                CELL_FIELDS[2]: turn,
                "cells": len(statuses),
                **{name: counts[name] for name in (PARKABLE, NONE_FOUND, NO_FIT, OFF_LANES)},
                "parkable_area": area if min(len(xs), len(ys)) > 1 else None,
            }
        )
    return summary
