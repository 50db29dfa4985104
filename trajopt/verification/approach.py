"""When and where the vehicle comes nearest to something."""

from dataclasses import dataclass

import numpy as np

from trajopt.scene.scenario import Scenario
from trajopt.verification.bodies import Part
from trajopt.verification.distance import Edge, gap, seen_from
from trajopt.verification.plane import Pose


@dataclass(frozen=True)
class Approach:
    """The least clearance, or the first contact, in the problem's coordinates.

    `pose` is that of the nearest body, which may be a trailer.
    `name` is the solid's. Unless `proved`, the proof ran out of steps before it covered the motion.
    """

    distance: float
    time: float
    pose: Pose
    on_car: tuple[float, float]
    on_solid: tuple[float, float]
    name: str
    proved: bool


def approach_at(
    scenario: Scenario,
    part: Part,
    position: complex,
    heading: float,
    edge: Edge,
    distance: float,
    time: float,
    name: str,
) -> Approach:
    """Work out the nearest points of a part and an edge, which are given about the start."""
    position, facing = complex(position), complex(np.exp(1j * heading))
    found = gap(part, seen_from(edge, position, facing))
    position += complex(scenario.start.x, scenario.start.y)
    on_car = position + found.on_body * facing
    on_solid = on_car + distance * found.normal * facing
    return Approach(
        distance=distance,
        time=time,
        pose=Pose(position.real, position.imag, float(heading)),
        on_car=(on_car.real, on_car.imag),
        on_solid=(on_solid.real, on_solid.imag),
        name=name,
        proved=True,
    )
