"""What every planner hands back."""

import math
from collections.abc import Sequence

import numpy as np

from trajopt.core.columns import Columns
from trajopt.core.diagnostics import NO_ARCS, NO_PROGRESS, NearestPose, Search
from trajopt.core.geometry import Array, wrap
from trajopt.core.path import Path, along
from trajopt.planning.query import Query
from trajopt.scene.scenario import Scenario
from trajopt.scene.surroundings import point_text

_TREE_PLANNERS = ("rrt-star", "rrt", "rrt-connect", "hybrid-astar")  # all their arcs are clear


def report(
    query: Query,
    planner: str,
    paths: Sequence[Path],
    iterations: int,
    arcs: Array,
    progress: Sequence[tuple[int, float, float]],
) -> Search:
    """Build the result from `arcs` in the local scenario. A failure says how near it got."""
    scenario, failure, nearest = query.scenario, "", None
    placed = NO_ARCS.holding(arcs.reshape(-1, 6) + np.array([*scenario.local.origin, 0, 0, 0, 0]))
    if not paths:
        limit = scenario.max_gear_changes
        within = "" if limit is None else f" with at most {limit} gear changes"
        other = "" if scenario.car.trailers else "another planner or seed, "
        failure = (
            f"{planner} found no path{within} in {iterations:,} iterations. One may still exist: "
            f"try {other}a larger search.max_iterations, or a smaller clearance"
        )
        if (
            planner in _TREE_PLANNERS
            and not (scenario.waypoints or scenario.car.trailers)
            and (nearest := _nearest_pose(scenario, placed))
        ):
            failure += (
                f". The search came within {nearest.distance:.3g} m and "
                f"{math.degrees(nearest.angle):.0f}° of the goal, at "
                f"{point_text(scenario.car, nearest.x, nearest.y)}"
            )
    history = NO_PROGRESS.holding(np.array(progress, dtype=float).reshape(-1, 3))
    return Search(planner, tuple(paths), iterations, placed, history, failure, nearest)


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
