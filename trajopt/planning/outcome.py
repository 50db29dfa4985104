"""What every planner hands back."""

import math
import time
from collections.abc import Sequence

import numpy as np

from trajopt.core.columns import Columns
from trajopt.core.diagnostics import NO_ARCS, NO_PROGRESS, NearestPose, Search
from trajopt.core.geometry import Array, wrap
from trajopt.core.path import Path, along
from trajopt.planning.query import Query
from trajopt.planning.space import word_cost
from trajopt.problem.planners import planners_for
from trajopt.scene.scenario import Scenario
from trajopt.scene.surroundings import point_text
from trajopt.wording import Message

Progress = list[tuple[int, float, float]]  # the iteration, seconds and cost of each improvement


def report(
    query: Query,
    planner: str,
    paths: Sequence[Path],
    iterations: int,
    arcs: Array,
    progress: Progress,
    *,
    clear_arcs: bool = False,
) -> Search:
    """Build the result from `arcs` in the local scenario.

    With `clear_arcs`, the car can drive every one of them, so a failure says how near it came.
    """
    scenario, failure, nearest = query.scenario, "", None
    placed = NO_ARCS.holding(arcs.reshape(-1, 6) + np.array([*scenario.local.origin, 0, 0, 0, 0]))
    if not paths:
        limit = scenario.max_gear_changes
        within = "" if limit is None else Message("solving.most_gear_changes", limit=limit)
        other = (
            Message("solving.another_planner_seed") if len(planners_for(scenario.car)) > 1 else ""
        )
        failure = Message(
            "solving.found_no_path",
            planner=planner,
            within=within,
            iterations=iterations,
            other=other,
        )
        if limit is not None and progress and not scenario.waypoints:
            failure += Message("solving.only_with_more_changes")
        elif clear_arcs and not scenario.waypoints and (nearest := _nearest_pose(scenario, placed)):
            failure += Message(
                "solving.search_came_within",
                distance=nearest.distance,
                angle=math.degrees(nearest.angle),
                place=point_text(scenario.car, nearest.x, nearest.y),
            )
    history = NO_PROGRESS.holding(np.array(progress, dtype=float).reshape(-1, 3))
    return Search(planner, tuple(paths), iterations, placed, history, failure, nearest)


def only_improvement(query: Query, word: Array | None, iterations: int, began: float) -> Progress:
    """Give the progress of a planner that stops at its first path."""
    if word is None:
        return []
    return [(iterations, time.perf_counter() - began, word_cost(query.space, word))]


def _nearest_pose(scenario: Scenario, arcs: Columns) -> NearestPose | None:
    """Where the tree from the start came nearest to the goal, in position and heading together."""
    if not len(arcs := arcs[arcs.tree == 0]):
        return None
    ends = [along(arcs, arcs.curvature, share * arcs.length) for share in (0, 1)]
    (x, y, theta), goal = np.vstack(ends).T, scenario.goal_pose
    x, y = x - scenario.car.pivot * np.cos(theta), y - scenario.car.pivot * np.sin(theta)
    distance, angle = np.hypot(x - goal.x, y - goal.y), np.abs(wrap(theta - goal.theta))
    best = np.argmin(distance + angle * scenario.car.length / 2)
    return NearestPose(*(float(column[best]) for column in (x, y, theta, distance, angle)))
