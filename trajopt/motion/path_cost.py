"""A quick estimate of a path's whole cost in its scene, for ranking manoeuvres."""

import math

import numpy as np

from trajopt.collision.distance import nearest_edge
from trajopt.collision.world import World, build_world
from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.core.path import Path
from trajopt.costs import Comfort
from trajopt.curves.arcs import pose_along
from trajopt.motion.cost_heuristic import CostModel, estimate_cost
from trajopt.motion.metrics import end_offset
from trajopt.motion.zone_distances import zone_penalty
from trajopt.scene.scenario import Scenario

SAMPLES_PER_WHEELBASE = 4
REMAINING = 0.4  # of a rough path's proximity and offset; the optimizer removes the rest


def estimate_path(scenario: Scenario, cost_model: CostModel, path: Path) -> float:
    """Estimate what a path will cost once it is optimized, with what the scene adds to that.

    The path is in the problem's coordinates; `scenario` may be the local one.
    """
    word, local = np.array(path.segments, float).reshape(-1, 2), scenario.local
    total = estimate_cost(cost_model, word)
    x, y = local.origin
    if cost_model.per_offset and local.goal.slots:
        total += offset_cost(local, cost_model, path.end.shifted(-x, -y))
    if cost_model.per_proximity and path.segments:
        count = math.ceil(SAMPLES_PER_WHEELBASE * path.length / cost_model.wheelbase)
        distances, comfort = (np.arange(count) + 0.5) * path.length / count, Comfort.of(local)
        start = path.start.shifted(-x, -y)
        rooms = _rooms_along(build_world(local), start, word, distances, float(comfort.clearance))
        speed = min(comfort.pace, cost_model.forward_speed)
        per_metre = cost_model.per_proximity * comfort.proximity_rate(rooms, speed).mean() / speed
        total += REMAINING * per_metre * path.length
    if cost_model.per_zone_penalty and path.segments:
        poses = path.sample(cost_model.wheelbase / SAMPLES_PER_WHEELBASE) - (x, y, 0)
        steps = np.hypot(*np.diff(poses[:, :2], axis=0).T)
        if path.hitches:
            distances, *angles = np.transpose(path.hitches)
            driven = np.append(0.0, np.cumsum(steps))
            poses = np.column_stack([poses, *(np.interp(driven, distances, a) for a in angles)])
        total += cost_model.per_zone_penalty * (zone_penalty(local, poses, steps) or 0.0)
    return float(total)


def offset_cost(scenario: Scenario, cost_model: CostModel, end: Pose) -> float:
    """Estimate what it costs that a rough path ends at this pose, and not in its slot's middle."""
    return REMAINING * cost_model.per_offset * (end_offset(scenario, end) or 0.0)


@kernel
def _rooms_along(world: World, start: Pose, word: Array, distances: Array, reach: float) -> Array:
    rooms = np.empty(len(distances))
    for index in range(len(distances)):
        rooms[index] = nearest_edge(world, pose_along(start, word, distances[index]), reach)[0]
    return rooms
