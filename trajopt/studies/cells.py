"""What a worker does for a region map: judge some start poses with the shared goal tree."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from trajopt.core.deadline import Deadline
from trajopt.core.formulas import Own
from trajopt.core.geometry import Pose
from trajopt.core.path import Path
from trajopt.costs import Cost
from trajopt.pipeline.guesses import given
from trajopt.pipeline.stages import solve_scenario
from trajopt.pipeline.task import Batch, Task
from trajopt.planning.query import build_query
from trajopt.planning.rrt_star.goal_tree import GoalTree
from trajopt.problem.checks import pose_fault
from trajopt.problem.polygons import direction
from trajopt.problem.problem import Problem
from trajopt.scene.surroundings import Surroundings
from trajopt.studies.engine.jobs import Outcome, Row
from trajopt.studies.rows import metric_columns
from trajopt.wording import Message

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
            assert isinstance(fault.message, Message)
            finding, _remedy = fault.message.values["parts"]
            rows.append({"status": NO_FIT, "message": Message("running.the_car", finding=finding)})
        elif not reach.is_on_lane(start):
            rows.append({"status": OFF_LANES, "message": Message("running.off_lanes")})
        else:
            deadline = Deadline.after(problem.time_limit)
            timed = replace(reach, query=replace(reach.query, deadline=deadline))
            scenario = replace(problem.scenario, start=start, own_constraints=own.constraints)
            task = Task(scenario, Cost(problem.weights, own.terms), problem, deadline)
            rows.append(_solved(task, timed.paths_from(start, patient), by, optimize))
            if deadline.was_reached or reach.query.deadline.was_reached:
                rows[-1]["cut_short"] = True
    return Outcome({"status": "done", "cells": rows})


@lru_cache(maxsize=1)
def _shared(problem: Problem, corners: tuple[float, ...], by: str) -> tuple[GoalTree, Surroundings]:
    """Every worker grows the same tree from the same seed, once."""
    scenario, deadline = problem.scenario, Deadline.after(problem.time_limit)
    query = build_query(scenario, Cost(problem.weights), deadline, saving=by == "gear_changes")
    return GoalTree.grow(query, problem, np.reshape(corners, (2, 2))), Surroundings(scenario)


def _solved(task: Task, found: Iterable[Sequence[Path]], by: str, optimize: bool) -> Row:
    """Give the row of the first path that passes, or of a better answer of the optimizer."""
    if by == "gear_changes":
        found = (sorted(paths, key=lambda path: path.gear_changes) for paths in found)
    answer = solve_scenario(task, (Batch(paths=paths) for paths in found))
    if answer.motion is None or answer.path is None:
        return {"status": NONE_FOUND, "message": ""}
    metrics, is_optimized = task.metrics(answer.motion), False
    if optimize and answer.path.segments:
        if by == "gear_changes":
            limited = replace(task.scenario, max_gear_changes=answer.path.gear_changes)
            task = replace(task, scenario=limited)
        task = replace(task, deadline=Deadline.after(task.settings.time_limit))
        better = solve_scenario(task, given(task, [answer.path])).motion
        if better and task.cost_of(better) <= task.cost.total(metrics):
            metrics, is_optimized = task.metrics(better), True
    row = {"status": PARKABLE, **metric_columns(metrics), "objective": task.cost.total(metrics)}
    segments = list(map(list, answer.path.segments))
    return row | {"optimized": is_optimized, "message": "", "segments": segments}
