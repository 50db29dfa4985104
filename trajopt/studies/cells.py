"""What a worker does for a region map: judge some start poses with the shared goal tree."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np

from trajopt import pipeline
from trajopt.core.deadline import Deadline
from trajopt.core.formulas import Own
from trajopt.core.geometry import Pose
from trajopt.core.path import Path
from trajopt.costs import Cost
from trajopt.errors import NotConverged
from trajopt.motion.metrics import measure
from trajopt.motion.time_parameterization import time_path
from trajopt.planning.goal_tree import GoalTree
from trajopt.planning.query import build_query
from trajopt.problem.checks import pose_fault
from trajopt.problem.polygons import direction
from trajopt.problem.problem import Problem
from trajopt.scene.surroundings import Surroundings
from trajopt.studies.engine.jobs import Outcome, Row
from trajopt.studies.rows import metric_columns
from trajopt.studies.tasks import judge
from trajopt.verification import verify_trajectory

PARKABLE, NONE_FOUND, NO_FIT, OFF_LANES = "parkable", "none_found", "no_fit", "off_lanes"
CELL_FIELDS = ("start.x", "start.y", "start.heading_deg")


def judge_cells(
    problem: Problem,
    own: Own,
    cells: Sequence[Sequence[float]],
    corners: tuple[float, ...],
    by: str,
    optimize: bool,
    patient: bool,
) -> Outcome:
    """A row for each of `cells`, which are x, y and heading in degrees.

    The goal's tree has the problem's `time_limit`, and so has each cell's search.
    """
    reach, surroundings = _shared(problem, corners, by)
    rows: list[Row] = []
    for x, y, heading in cells:
        start = Pose(float(x), float(y), direction(heading))
        if fault := pose_fault(problem.scenario, surroundings, start):
            rows.append({"status": NO_FIT, "message": f"the car {fault.partition(';')[0]}"})
        elif not reach.is_on_lane(start):
            rows.append({"status": OFF_LANES, "message": "the rear axle is on no lane"})
        else:
            deadline = Deadline.after(problem.time_limit)
            timed = replace(reach, query=replace(reach.query, deadline=deadline))
            paths = _candidates(timed, start, by, patient)
            row = next(filter(None, (_proved(problem, own, path) for path in paths)), None)
            if row and optimize and row["segments"]:
                row |= _optimized(problem, own, (x, y, heading), row, by)
            rows.append(row or {"status": NONE_FOUND, "message": ""})
            if deadline.was_reached or reach.query.deadline.was_reached:
                rows[-1]["cut_short"] = True
    return Outcome({"status": "done", "cells": rows})


@lru_cache(maxsize=1)
def _shared(problem: Problem, corners: tuple[float, ...], by: str) -> tuple[GoalTree, Surroundings]:
    """Every worker grows the same tree from the same seed, once."""
    scenario, deadline = problem.scenario, Deadline.after(problem.time_limit)
    query = build_query(scenario, Cost(problem.weights), deadline, saving=by == "gear_changes")
    return GoalTree.grow(query, problem, np.reshape(corners, (2, 2))), Surroundings(scenario)


def _candidates(reach: GoalTree, start: Pose, by: str, patient: bool) -> Iterator[Path]:
    scenario = reach.query.scenario
    if math.dist(start[:2], scenario.goal_pose[:2]) < scenario.car.length:
        yield Path(start, ())  # it may be parked already
    for paths in reach.paths_from(start, patient):
        yield from sorted(paths, key=lambda p: p.gear_changes) if by == "gear_changes" else paths


def _proved(problem: Problem, own: Own, path: Path) -> Row | None:
    """The row of a path that passes the verifier, once it is timed with stops to steer."""
    scenario = replace(problem.scenario, start=path.start, own_constraints=own.constraints)
    cost = Cost(problem.weights, own.terms)
    continuous = cost.needs_continuous_acceleration(scenario.car)
    trajectory = time_path(scenario, path, continuous=continuous)
    verdict = verify_trajectory(scenario, trajectory)
    if not verdict.passed:
        return None
    metrics = measure(scenario, trajectory, verdict, own.terms)
    row = {"status": PARKABLE, **metric_columns(metrics), "objective": cost.total(metrics)}
    return row | {"optimized": False, "message": "", "segments": list(map(list, path.segments))}


def _optimized(problem: Problem, own: Own, cell: Sequence[float], row: Row, by: str) -> Row:
    """What changes in the row if the optimizer improves on its path."""
    fields: dict[str, object] = dict(zip(CELL_FIELDS, cell, strict=True))
    if by == "gear_changes":
        fields["max_gear_changes"] = row["gear_changes"]
    with suppress(NotConverged):
        placed = problem.with_fields(fields)
        trajectory = pipeline.optimize(
            placed,
            placed.scenario.car.path(placed.scenario.start, row["segments"]),
            terms=own.terms,
            constraints=own.constraints,
        )
        if (scores := judge(placed, own, trajectory)) and scores["objective"] <= row["objective"]:
            return {**scores, "optimized": True}
    return {}
