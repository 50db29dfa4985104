"""What a driver can see from the seat: distances to the slot's corners and lines, and its angle."""

import math
from typing import Literal, NamedTuple, TypeAlias

from trajopt.core.geometry import wrap
from trajopt.core.jit import kernel
from trajopt.curves.textbook import Manoeuvre, Phase
from trajopt.scene.scenario import Scenario
from trajopt.simulation.driving.plant import State

SightName: TypeAlias = Literal[
    "heading", "tail_past_corner", "nose_past_corner", "tail_to_side", "tail_to_end", "nose_to_end"
]
Point: TypeAlias = tuple[float, float]


class Gauge(NamedTuple):
    """Something that the driver can read, as a weighted sum minus `zero`.

    It adds how far a `point` of the body lies along `direction`, the heading, the distance driven
    and the time.
    """

    point: Point = (0.0, 0.0)
    direction: Point = (0.0, 0.0)
    per_radian: float = 0.0
    per_metre: float = 0.0
    per_second: float = 0.0
    zero: float = 0.0


ODOMETER, CLOCK = Gauge(per_metre=1.0), Gauge(per_second=1.0)


class Sight(NamedTuple):
    """A gauge, and the name by which a lesson describes it."""

    name: SightName
    gauge: Gauge


@kernel
def read(gauge: Gauge, state: State) -> float:
    """Give the reading of `gauge` for the car in `state`."""
    (x, y, theta), (along, across) = state.pose, gauge.point
    cos, sin = math.cos(theta), math.sin(theta)
    reading = gauge.direction[0] * (x + along * cos - across * sin)
    reading += gauge.direction[1] * (y + along * sin + across * cos)
    reading += gauge.per_radian * theta + gauge.per_metre * state.odometer
    return reading + gauge.per_second * state.t - gauge.zero


def sights(scenario: Scenario, manoeuvre: Manoeuvre) -> list[Sight]:
    """Choose what the driver watches in each phase, in the coordinates of `scenario.local`.

    With a pose goal, the parked body's rectangle stands for the slot.
    """
    car, goal = scenario.car, scenario.local.goal_pose
    corners = next((slot.corners for slot in scenario.local.goal.slots), car.outlines(goal))
    nose, tail = (float(car.wheelbase + car.front_overhang), 0.0), (-float(car.rear_overhang), 0.0)
    parked = scenario.start.theta + wrap(goal.theta - scenario.start.theta)
    nose_first = any(phase.name == "turn" and phase.length > 0 for phase in manoeuvre.phases)

    def beyond(point: Point, angle: float, line: float) -> Gauge:
        return Gauge(point, (math.cos(angle), math.sin(angle)), zero=line)

    def reach(angle: float, which: slice = slice(None)) -> list[float]:
        return sorted((corners[which] @ (math.cos(angle), math.sin(angle))).tolist())

    def sight(phase: Phase) -> Sight:
        if phase.name == "approach" and manoeuvre.kind == "parallel":
            return Sight("tail_past_corner", beyond(tail, parked, reach(parked)[-1]))
        if phase.name == "approach":
            road = scenario.start.theta
            near, far = reach(road, slice(0, 4, 3) if nose_first else slice(1, 3))
            if nose_first:
                return Sight("nose_past_corner", beyond(nose, road, near))
            return Sight("tail_past_corner", beyond(tail, road, far))
        if phase.name == "lock":
            side = math.copysign(1, manoeuvre.shift)
            to_road, corner = parked + side * math.pi / 2, (tail[0], -side * car.width / 2)
            return Sight("tail_to_side", beyond(corner, to_road, reach(to_road)[0]))
        if phase.curvature:
            return Sight("heading", Gauge(per_radian=1.0, zero=parked))
        if phase.length > 0:
            return Sight("nose_to_end", beyond(nose, parked + math.pi, reach(parked + math.pi)[0]))
        return Sight("tail_to_end", beyond(tail, parked, reach(parked)[0]))

    return [sight(phase) for phase in manoeuvre.phases]
