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
from trajopt.driving.plant import Plant, State, arc_between, drive_arc
from trajopt.driving.tuning import COARSEST_TEST, CORNER_SIZE, FINEST_TEST, INSTANT
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.bicycle import bicycle_twist
from trajopt.vehicles.car import Car

FAR = 1e9  # m; the clearance in an empty scene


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
    """Test one step for contact. Gives the monitor, and `after` or the state at the contact.

    The clearance cannot fall by more than the body's fastest point moves. So the next test can wait
    until the clearance might be a new least, and it never waits until that might be zero.
    """
    length, angle = arc_between(plant, before, after)
    twist, wheelbase = bicycle_twist(plant.model, 1.0, angle, np), plant.model.wheelbase
    travel = abs(length) * (corner_speed(world.body, twist.yaw) + abs(twist.sideways))
    least, due = monitor.least, monitor.due
    while due <= travel:
        share = due / travel if travel else 0.0
        pose = drive_arc(plant.model, before.pose, share * length, angle)
        gap, edge = nearest_edge(world, pose, min(FAR, least + wheelbase))
        if gap == 0:
            t = before.t + max(share * (after.t - before.t), INSTANT)
            v = before.v + share * (after.v - before.v)
            servo = before.servo + share * (after.servo - before.servo)
            odometer = before.odometer + share * abs(length)
            return ContactMonitor(0.0, 0.0, edge), State(t, pose, v, servo, before.bias, odometer)
        least = min(least, gap)
        due += max(gap - least, min(gap, COARSEST_TEST * wheelbase), FINEST_TEST * wheelbase)
    return ContactMonitor(least, due - travel, NO_EDGE), after


def describe(scenario: Scenario, world: World, edge: int, time: float, pose: Pose) -> Contact:
    """Describe the contact of the car with an edge. `pose` is in `scenario.local`."""
    ends = place(world.edges[edge, AX:RADIUS].reshape(2, 2) - pose[:2], (0, 0, -pose.theta))
    body = shapely.Polygon(scenario.car.bodies[0].outline)
    link = shapely.shortest_line(body, shapely.LineString(ends))
    on_body = shapely.get_coordinates(link)[:1]
    x, y = (place(on_body, pose)[0] + scenario.local.origin).tolist()
    part = part_of(scenario.car, *on_body[0].tolist())
    return Contact(time, x, y, part, owner_name(scenario, world, edge))


def trailer_name(car: Car, body: int) -> str:
    """Name the trailer that is this one of the car's bodies, as the part that touches."""
    order = ("first", "second", "third")[body - 1]
    return f"{order} trailer" if len(car.trailers) > 1 else "trailer"


def part_of(car: Car, along: float, across: float) -> str:
    """Name the part of the car at a point (m) in its own axes."""
    from_middle = along + car.rear_overhang - car.length / 2
    end, side = "front" if from_middle > 0 else "rear", "left" if across > 0 else "right"
    to_end, to_side = np.subtract((car.length / 2, car.width / 2), np.abs((from_middle, across)))
    if math.hypot(to_end, to_side) <= CORNER_SIZE * car.width:
        return f"{end} {side} corner"
    return f"{end} bumper" if to_end < to_side else f"{side} side"
