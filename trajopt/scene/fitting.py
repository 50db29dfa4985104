"""Finding a pose within a goal's tolerances at which the vehicle fits, however narrow the place."""

import itertools
import math
from collections.abc import Iterator

import numpy as np
import shapely

from trajopt.core.geometry import Array, Pose, place, wrap
from trajopt.scene.goals import PoseGoal
from trajopt.scene.region import RegionGoal
from trajopt.scene.scenario import Scenario
from trajopt.scene.surroundings import Surroundings
from trajopt.vehicles.car import Car
from trajopt.vehicles.wheels import tyres_at

STARTS, MOST_SAMPLES, STEPS = 3, 300, 40
INSIDE = 0.98  # of the tolerances
ROOM, ROOM_WEIGHT = 0.1, 0.01  # of the width: overlap with this further margin counts so little
_MOVES = np.array([*itertools.product((0, -1, 1), repeat=3)], float)


def roomiest_poses(
    scenario: Scenario, around: Surroundings, goal: PoseGoal, hitches: tuple[float, ...]
) -> Iterator[Pose]:
    """Give poses at which the vehicle overlaps least. They may still not fit.

    Each is the end of a pattern search from one of the goal's samples. Without `hitches`, only the
    car counts.
    """
    car, area = scenario.car, goal.shifted(-scenario.start.x, -scenario.start.y)
    near = shapely.Point(area.destination).buffer(
        1.1 * (area.position_tolerance + car.overall_length + car.width)
    )
    blocked = [_blocked(around, near, more) for more in (0, ROOM * car.width)]
    kerbs = around.kerbs and [_blocked(around.kerbs, near, more) for more in (0, ROOM * car.width)]

    def overlap(poses: Array) -> Array:
        placed = np.column_stack([poses, np.tile(hitches, (len(poses), 1))])
        total = np.zeros(len(poses))
        parts = [(unit, blocked) for unit in car.solids_at(placed)[: 1 + len(hitches)]]
        parts += [(tyre, kerbs) for tyre in tyres_at(car, placed)] if kerbs else []
        for unit, shapes in parts:
            for shape, weight in zip(shapes, (1, ROOM_WEIGHT), strict=True):
                total += weight * shapely.area(shapely.intersection(shapely.polygons(unit), shape))
        return total + 1e3 * car.width * _outside(area, car, placed)

    samples = np.array(area.sample_poses(car, 1.0)).reshape(-1, 3)
    samples = samples[:: 1 + len(samples) // MOST_SAMPLES | 1]
    for pose in samples[np.argsort(overlap(samples).round(9), kind="stable")[:STARTS]]:
        step = np.array(
            [
                *[min(area.position_tolerance, car.width) / 4] * 2,
                min(area.heading_tolerance, 0.25) / 2,
            ]
        )
        for _ in range(STEPS):
            trials = _within(area, pose + step * _MOVES)
            best = int(overlap(trials).round(12).argmin())
            pose, step = trials[best], step if best else step / 2
        yield Pose(*pose.tolist()).shifted(*scenario.start[:2])


def _blocked(around: Surroundings, near: shapely.Polygon, more: float) -> shapely.Geometry:
    """Give the ground in `near` that is within the clearance, and so much `more`, of anything."""
    reach = around.clearances + around.radii + more + 1e-4 * around.car.width
    which = around.tree.query(near, "dwithin", reach.max(initial=0))
    shapes = [*shapely.buffer(around.tree.geometries[which], 1.005 * reach[which])]
    return near & shapely.union_all(
        shapes + ([] if around.ground is None else [near - around.ground])
    )


def _within(goal: PoseGoal, poses: Array) -> Array:
    """Move poses to the nearest within the tolerances."""
    offsets = poses[:, :2] - goal.destination
    offsets *= np.minimum(
        1, INSIDE * goal.position_tolerance / np.maximum(np.hypot(*offsets.T), 1e-12)
    )[:, None]
    widest = goal.heading_tolerance * (INSIDE if goal.heading_tolerance < math.pi else 1)
    turns = np.clip(wrap(poses[:, 2] - goal.pose.theta), -widest, widest)
    return np.column_stack([offsets + goal.destination, goal.pose.theta + turns])


def _outside(goal: PoseGoal, car: Car, configurations: Array) -> Array:
    """Give how far what a region must hold lies outside it."""
    far = np.zeros(len(configurations))
    if isinstance(goal, RegionGoal):
        for points, poses in zip(goal.held(car), car.body_poses(configurations), strict=False):
            away = shapely.distance(
                shapely.Polygon(goal.points), shapely.points(place(points, poses))
            )
            far += away.max(axis=1)
    return far
