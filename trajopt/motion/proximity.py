"""How far inside the comfortable clearance the car comes."""

import numpy as np

from trajopt.collision.bodies import body_worlds
from trajopt.collision.distance import nearest_edge
from trajopt.collision.world import World, build_world
from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.costs import Comfort
from trajopt.scene.scenario import Scenario


def rooms(scenario: Scenario, poses: Array) -> Array:
    """The least distance of any body from everything, up to the comfortable clearance.

    Each of `poses` (n, 3 + k) may go on with the hitch angles, which are otherwise 0.
    """
    car, reach = scenario.car, float(Comfort.of(scenario).clearance)
    origin = np.array([scenario.start.x, scenario.start.y, 0.0])
    placed = zip(body_worlds(build_world(scenario), car), car.body_poses(poses), strict=True)
    return np.asarray(np.min([distances(own, at - origin, reach) for own, at in placed], axis=0))


@kernel
def distances(world: World, poses: Array, reach: float) -> Array:
    """The distance of the world's body from everything at each pose (n, 3), up to `reach`."""
    found = np.empty(len(poses))
    for row in range(len(poses)):
        pose = Pose(poses[row, 0], poses[row, 1], poses[row, 2])
        found[row] = nearest_edge(world, pose, reach)[0]
    return found
