"""Distances from the whole vehicle to what stands still."""

from collections.abc import Sequence

import numpy as np

from trajopt.collision.distance import clearance_at, nearest_edge
from trajopt.collision.world import World, unit_worlds
from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.vehicles.car import Car


def least_room(world: World, car: Car, configuration: Sequence[float]) -> float:
    """The least distance of any unit from everything solid; 0 if one touches or is buried."""
    placed = zip(unit_worlds(world, car), car.body_poses(configuration), strict=True)
    return min(clearance_at(own, Pose(*pose.tolist())) for own, pose in placed)


def edge_distances(world: World, car: Car, configurations: Array, reach: float) -> Array:
    """The distance (units, n) of each unit from the edges at each configuration, up to `reach`."""
    placed = zip(unit_worlds(world, car), car.body_poses(configurations), strict=True)
    return np.array([_distances(own, poses, float(reach)) for own, poses in placed])


@kernel
def _distances(world: World, poses: Array, reach: float) -> Array:
    found = np.empty(len(poses))
    for row in range(len(poses)):
        pose = Pose(poses[row, 0], poses[row, 1], poses[row, 2])
        found[row] = nearest_edge(world, pose, reach)[0]
    return found
