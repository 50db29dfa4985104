"""How far inside the comfortable clearance the car comes."""

import numpy as np

from trajopt.collision.vehicle import edge_distances
from trajopt.collision.world import build_world
from trajopt.core.geometry import Array
from trajopt.costs import Comfort
from trajopt.scene.scenario import Scenario


def rooms(scenario: Scenario, poses: Array) -> Array:
    """The least distance of any body from everything, up to the comfortable clearance.

    Each of `poses` (n, 3 + k) may go on with the hitch angles, which are otherwise 0.
    """
    local = np.array(poses, dtype=float)
    local[:, :2] -= scenario.start[:2]
    reach = Comfort.of(scenario).clearance
    return np.asarray(edge_distances(build_world(scenario), scenario.car, local, reach).min(axis=0))
