"""How far inside the comfortable clearance the car comes."""

import numpy as np

from trajopt.collision.distance import nearest_edge
from trajopt.collision.world import World, build_world
from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.costs import Comfort
from trajopt.scene.scenario import Scenario


def rooms(scenario: Scenario, poses: Array) -> Array:
    """The body's distance from everything at each pose (n, 3), up to the comfortable clearance."""
    local = np.asarray(poses - (scenario.start.x, scenario.start.y, 0.0))
    return _distances(build_world(scenario), local, float(Comfort.of(scenario).clearance))


@kernel
def _distances(world: World, poses: Array, reach: float) -> Array:
    distances = np.empty(len(poses))
    for row in range(len(poses)):
        pose = Pose(poses[row, 0], poses[row, 1], poses[row, 2])
        distances[row] = nearest_edge(world, pose, reach)[0]
    return distances
