"""The manoeuvres that driving schools teach: lines and full-lock arcs, in closed form."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from trajopt.core.geometry import Pose, wrap
from trajopt.core.path import NEGLIGIBLE, Path, Segment
from trajopt.vehicles.car import Car
from trajopt.vehicles.turning import switching_angle, turning_radii

PhaseName: TypeAlias = Literal[
    "align", "approach", "lock", "counter", "centre", "swing", "turn", "enter"
]


class Phase(NamedTuple):
    """One line or arc. Length (m) is negative in reverse; curvature is positive to the left."""

    name: PhaseName
    length: float
    curvature: float


@dataclass(frozen=True)
class Manoeuvre:
    """`angle` (rad) is the heading at which the lock changes, or the whole turn into a bay.

    `shift` (m) is how far the goal lies to the right of the line on which the car approaches.
    """

    kind: Literal["parallel", "bay"]
    phases: tuple[Phase, ...]
    shift: float
    angle: float

    def path(self, start: Pose) -> Path:
        """With one segment for each phase."""
        return Path(start, tuple(Segment(phase.length, phase.curvature) for phase in self.phases))


def seen_from(origin: Pose, pose: Pose) -> Pose:
    """`pose` in the frame of `origin`: ahead, to the left, and turned."""
    x, y = pose.x - origin.x, pose.y - origin.y
    cos, sin = math.cos(origin.theta), math.sin(origin.theta)
    return Pose(x * cos + y * sin, y * cos - x * sin, wrap(pose.theta - origin.theta))


def parallel(car: Car, start: Pose, overshoot: float, centre: bool = True) -> Manoeuvre | None:
    """Lock, opposite lock, straighten; `None` if two arcs cannot shift the car that far.

    `start` is in the goal's frame. The arcs end `overshoot` behind the goal, and with `centre`
    the car then rolls up to it. A car that starts askew first lines up.
    """
    radius = car.turning_radius
    gear = 1.0 if start.x < car.length else -1.0
    align = Phase(
        "align", gear * radius * abs(start.theta), -gear * math.copysign(1 / radius, start.theta)
    )
    x, shift, _ = Path(start, (Segment(align.length, align.curvature),)).end
    angle = switching_angle(car, shift)
    if angle is None:
        return None
    away = math.copysign(1 / radius, shift)
    phases = [
        align,
        Phase("approach", 2 * radius * math.sin(angle) - overshoot - x, 0.0),
        Phase("lock", -radius * angle, -away),
        Phase("counter", -radius * angle, away),
        Phase("centre", overshoot if centre else 0.0, 0.0),
    ]
    return Manoeuvre("parallel", _driven(phases), shift, angle)


def bay(car: Car, start: Pose, swing: float) -> Manoeuvre:
    """Approach, swing away from the bay by the angle `swing`, turn in, and straighten.

    `start` is in the goal's frame, and not parallel to it. If the parked car faces the line of
    approach it reverses in, and otherwise it drives in nose first.
    """
    radius, goal = car.turning_radius, seen_from(start, Pose(0.0, 0.0, 0.0))
    gear = -1.0 if goal.y * goal.theta < 0 else 1.0
    towards = math.copysign(1 / radius, goal.y)
    arcs = [
        Phase("swing", radius * swing, -towards),
        Phase("turn", radius * (gear * abs(goal.theta) + swing), towards),
    ]
    turned = Path.joined(Pose(0.0, 0.0, 0.0), [arc[1:] for arc in arcs]).end
    enter = (goal.y - turned.y) / math.sin(goal.theta)
    approach = goal.x - turned.x - enter * math.cos(goal.theta)
    phases = [Phase("approach", approach, 0.0), *arcs, Phase("enter", enter, 0.0)]
    return Manoeuvre("bay", _driven(phases), -goal.y, abs(goal.theta))


def needed_gap(car: Car, reach: float, clearance: float) -> float:
    """The shortest parallel gap that one reverse move enters.

    The neighbour ahead reaches `reach` from the parked car's centre line towards the road. The
    outer front corner, on its circle about the last turning centre, must pass that point.
    """
    corner = turning_radii(car)["outer front corner"] + clearance
    beside = max(car.turning_radius - reach, 0.0)
    return car.rear_overhang + clearance + math.sqrt(corner**2 - beside**2)


def best_clearance(car: Car, reach: float, gap: float) -> float:
    """The most that tail and nose can both keep in `gap`: the inverse of `needed_gap`."""
    corner, ahead = turning_radii(car)["outer front corner"], gap - car.rear_overhang
    beside = max(car.turning_radius - reach, 0.0)
    return (ahead**2 + beside**2 - corner**2) / (2 * (ahead + corner))


def _driven(phases: list[Phase]) -> tuple[Phase, ...]:
    return tuple(phase for phase in phases if abs(phase.length) > NEGLIGIBLE)
