"""What every planner hands back."""

import math
from collections.abc import Sequence

import numpy as np

from trajopt.core.diagnostics import NearestPose, Search
from trajopt.core.geometry import Array, wrap
from trajopt.core.path import Path
from trajopt.planning.space import Query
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
    """`arcs` are about the world's origin. A failure says how near it came, and claims no more."""
    scenario, failure, nearest = query.scenario, "", None
    placed = arcs.reshape(-1, 6) + np.array([*scenario.local.origin, 0, 0, 0, 0])
    if not paths:
        limit = scenario.max_gear_changes
        within = "" if limit is None else f" with at most {limit} gear changes"
        failure = (
            f"{planner} found no path{within} in {iterations:,} iterations. One may still exist: "
            "try another planner or seed, a larger search.max_iterations, or a smaller clearance"
        )
        if planner in _TREE_PLANNERS and (nearest := _nearest_pose(scenario, placed)):
            failure += (
                f". The search came within {nearest.distance:.3g} m and "
                f"{math.degrees(nearest.angle):.0f}° of the goal, at "
                f"{point_text(scenario.car, nearest.x, nearest.y)}"
            )
    history = np.array(progress, dtype=float).reshape(-1, 3)
    return Search(planner, tuple(paths), iterations, placed, history, failure, nearest)


def _nearest_pose(scenario: Scenario, arcs: Array) -> NearestPose | None:
    """Of the tree from the start. A turn counts as the distance that it moves the car's ends."""
    x, y, theta, length, curvature = arcs[arcs[:, 5] == 0].T[:5]
    if not len(x):
        return None
    turn, goal = length * curvature, scenario.goal_pose
    chord, middle = length * np.sinc(turn / math.tau), theta + turn / 2
    x, y = np.append(x, x + chord * np.cos(middle)), np.append(y, y + chord * np.sin(middle))
    theta = np.append(theta, theta + turn)
    distance, angle = np.hypot(x - goal.x, y - goal.y), np.abs(wrap(theta - goal.theta))
    best = np.argmin(distance + angle * scenario.car.length / 2)
    return NearestPose(*(float(column[best]) for column in (x, y, theta, distance, angle)))
