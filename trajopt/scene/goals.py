"""The kinds of goal.

The optimizer and the verifier each have a table with an entry for each `SingleGoal`.
"""

import math
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from trajopt.core.geometry import Array, Pose, place, rectangle
from trajopt.vehicles.car import Car

INSIDE = 0.9  # of the room that a goal allows: the search aims no nearer to its edge


@dataclass(frozen=True)
class Slot:
    """A rectangle about (x, y). `heading` runs along its length, the way a parked car faces."""

    name: str
    kind: Literal["parallel", "perpendicular", "angled"]
    x: float
    y: float
    heading: float
    length: float
    width: float
    occupied: bool = False

    @property
    def corners(self) -> Array:
        """(4, 2), anticlockwise from the parked car's rear right."""
        outline = rectangle(-self.length / 2, self.length / 2, self.width)
        return place(outline, (self.x, self.y, self.heading))

    def centred(self, car: Car) -> Pose:
        """The pose that puts the body's centre on the slot's."""
        back = car.length / 2 - car.rear_overhang
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        return Pose(self.x - back * cos, self.y - back * sin, self.heading)

    def shifted(self, x: float, y: float) -> "Slot":
        return replace(self, x=self.x + x, y=self.y + y)


@dataclass(frozen=True)
class PoseGoal:
    """End with the rear axle at `pose`."""

    pose: Pose
    heading_tolerance: float = 0.0

    @property
    def options(self) -> tuple["PoseGoal"]:
        return (self,)

    @property
    def slots(self) -> tuple[Slot, ...]:
        return ()

    @property
    def destination(self) -> tuple[float, float]:
        """The point that the manoeuvring distance is measured from."""
        return self.pose.x, self.pose.y

    def target(self, car: Car) -> Pose:
        """The pose in the middle of the goal."""
        return self.pose

    def sample_poses(self, car: Car, side: float) -> list[Pose]:
        """Poses for the search to aim at, the `target` first. A `side` of -1 mirrors the rest."""
        return [self.pose]

    def shifted(self, x: float, y: float) -> "PoseGoal":
        return replace(self, pose=self.pose.shifted(x, y))


@dataclass(frozen=True)
class SlotGoal:
    """End with the whole body inside `slot` by `margin`, and on its centre if `centred`."""

    slot: Slot
    margin: float
    heading_tolerance: float
    centred: bool = False

    @property
    def options(self) -> tuple["SlotGoal"]:
        return (self,)

    @property
    def slots(self) -> tuple[Slot, ...]:
        return (self.slot,)

    @property
    def destination(self) -> tuple[float, float]:
        return self.slot.x, self.slot.y

    def target(self, car: Car) -> Pose:
        return self.slot.centred(car)

    def sample_poses(self, car: Car, side: float) -> list[Pose]:
        """The middle of the slot, then poses at its ends and sides."""
        middle, slot = self.target(car), self.slot
        if self.centred:
            return [middle]
        room = np.array([slot.length - car.length, slot.width - car.width]) / 2 - self.margin
        ways = [(along, side * across) for along in (0, -1, 1) for across in (0, -1, 1)]
        return [Pose(x, y, middle.theta) for x, y in place(INSIDE * room * ways, middle).tolist()]

    def shifted(self, x: float, y: float) -> "SlotGoal":
        return replace(self, slot=self.slot.shifted(x, y))


@dataclass(frozen=True)
class SlotChoice:
    """Any one of several slots will do."""

    options: tuple[SlotGoal, ...]

    @property
    def slots(self) -> tuple[Slot, ...]:
        return tuple(option.slot for option in self.options)

    def shifted(self, x: float, y: float) -> "SlotChoice":
        return SlotChoice(tuple(option.shifted(x, y) for option in self.options))


SingleGoal: TypeAlias = PoseGoal | SlotGoal
Goal: TypeAlias = SingleGoal | SlotChoice
