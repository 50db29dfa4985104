"""Watching for the first contact, and saying what touched what."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from trajopt.collision.advancement import corner_speed
from trajopt.collision.distance import NO_EDGE, nearest_edge
from trajopt.collision.owners import owner_name
from trajopt.collision.world import AX, RADIUS, World
from trajopt.core.geometry import Pose, place
from trajopt.core.jit import kernel
from trajopt.curves.arcs import advance
from trajopt.driving.plant import Plant, State, arc_between
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.car import Car

FAR = 1e9  # m; the clearance in an empty scene
FINEST, COARSEST = 2e-5, 3e-3  # wheelbases of travel between tests, when the car is at its nearest
CORNER = 0.05  # car widths from a corner, within which a contact is the corner's
INSTANT = 1e-6  # s; no step is shorter


class ContactMonitor(NamedTuple):
    """The least clearance so far, the travel until the next test, and the edge that was hit."""

    least: float = FAR
    due: float = 0.0
    edge: int = NO_EDGE


@dataclass(frozen=True)
class Contact:
    """When and where the car touched, with which part ("rear right corner"), and what."""

    time: float
    x: float
    y: float
    part: str
    obstacle: str


@kernel
def watch(
    world: World, plant: Plant, monitor: ContactMonitor, before: State, after: State
) -> tuple[ContactMonitor, State]:
    """Follow one step. Returns `after`, or the state at the contact.

    No point of the body closes in by more than it moves. So tests are as far apart as cannot
    hide a new least clearance, and never further apart than the clearance itself.
    """
    length, curvature = arc_between(plant, before, after)
    travel = abs(length) * corner_speed(world.body, curvature)
    least, due = monitor.least, monitor.due
    while due <= travel:
        share = due / travel if travel else 0.0
        pose = advance(before.pose, share * length, curvature)
        gap, edge = nearest_edge(world, pose, min(FAR, least + plant.wheelbase))
        if gap == 0:
            t = before.t + max(share * (after.t - before.t), INSTANT)
            v = before.v + share * (after.v - before.v)
            servo = before.servo + share * (after.servo - before.servo)
            odometer = before.odometer + share * abs(length)
            return ContactMonitor(0.0, 0.0, edge), State(t, pose, v, servo, before.bias, odometer)
        least = min(least, gap)
        due += max(gap - least, min(gap, COARSEST * plant.wheelbase), FINEST * plant.wheelbase)
    return ContactMonitor(least, due - travel, NO_EDGE), after


def describe(scenario: Scenario, world: World, edge: int, time: float, pose: Pose) -> Contact:
    """The contact of the car at `pose`, about the world's origin, with an edge."""
    ends = place(world.edges[edge, AX:RADIUS].reshape(2, 2) - pose[:2], (0, 0, -pose.theta))
    link = shapely.shortest_line(shapely.Polygon(scenario.car.corners), shapely.LineString(ends))
    on_body = shapely.get_coordinates(link)[:1]
    x, y = (place(on_body, pose)[0] + scenario.local.origin).tolist()
    part = _part(scenario.car, *on_body[0].tolist())
    return Contact(time, x, y, part, owner_name(scenario, world, edge))


def _part(car: Car, along: float, across: float) -> str:
    from_middle = along + car.rear_overhang - car.length / 2
    end, side = "front" if from_middle > 0 else "rear", "left" if across > 0 else "right"
    to_end, to_side = np.subtract((car.length / 2, car.width / 2), np.abs((from_middle, across)))
    if math.hypot(to_end, to_side) <= CORNER * car.width:
        return f"{end} {side} corner"
    return f"{end} bumper" if to_end < to_side else f"{side} side"
