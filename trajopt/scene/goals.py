"""The kinds of goal.

The optimizer and the verifier each have a table with an entry for each `SingleGoal`.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

import numpy as np

from trajopt.core.geometry import Array, Pose, place, rectangle, wrap
from trajopt.vehicles.car import Car

INSIDE = 0.9  # of the room that a goal allows: the search aims no nearer to its edge
HEADINGS, RINGS, SPOKES = 24, 3, 12  # the samples of a pose goal's tolerances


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
        """The pose that centres the car's own body, whatever it tows."""
        return self.holding(replace(car, trailers=()))

    def holding(self, car: Car, first: int = 0) -> Pose:
        """The pose that centres the bodies from number `first` on, with the trailers straight."""
        back, front, _ = car.extent(first)
        x, y = place([(-(back + front) / 2, 0)], (self.x, self.y, self.heading))[0].tolist()
        return Pose(x, y, self.heading)

    def shifted(self, x: float, y: float) -> "Slot":
        return replace(self, x=self.x + x, y=self.y + y)


@dataclass(frozen=True)
class PoseGoal:
    """End with the rear axle at `pose`, within the tolerances, and at `speed`.

    A `heading_tolerance` of π frees the heading. If `pose` is blocked, `aim` is a clear pose
    within the tolerances. `hitches` are the angles at the end; any that are left out are 0.
    With `any_speed` the car may pass at any speed and steering angle, and `speed` is only a guess.
    """

    pose: Pose
    heading_tolerance: float = 0.0
    position_tolerance: float = 0.0
    speed: float = 0.0
    aim: Pose | None = None
    hitches: tuple[float, ...] = ()
    any_speed: bool = False
    any_hitches: bool = False  # then `hitches` are only what the search aims at
    any_steering: bool = False  # at the end of given moves, whose wheels may stay turned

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
        """The pose in the middle of the goal, or else a clear one near it."""
        return self.aim or self.pose

    def end_hitches(self, car: Car) -> tuple[float, ...]:
        """The hitch angles at the `target`."""
        return self.hitches or (0.0,) * len(car.trailers)

    def holds(self, x: Any, y: Any, theta: Any) -> Any:
        """Whether a pose, or each of many, is within the tolerances."""
        near = np.hypot(x - self.pose.x, y - self.pose.y) <= self.position_tolerance
        return near & (np.abs(wrap(theta - self.pose.theta)) <= self.heading_tolerance + 1e-9)

    def sample_poses(self, car: Car, side: float, headings: Sequence[float] = ()) -> list[Pose]:
        """Poses for the search to aim at, the `target` first. A `side` of -1 mirrors the rest.

        Any of the `headings` that is within the tolerance is used too, and so is its opposite.
        """
        steps = math.ceil(self.heading_tolerance / math.tau * HEADINGS - 1e-9)
        widest = self.heading_tolerance * (INSIDE if self.heading_tolerance < math.pi else 1)
        turns = sorted(np.linspace(-widest, widest, 2 * steps + 1).tolist(), key=abs)[:HEADINGS]
        wanted = np.add.outer([*headings, self.target(car).theta], (0, math.pi)).ravel()
        given = [turn for turn in side * wrap(wanted - self.pose.theta) if abs(turn) <= widest]
        turns = list(
            {
                round(turn, 9): float(turn)
                for turn in (*given[: 2 * len(headings)], *turns, *given)
            }.values()
        )
        offsets = [0j]
        for ring in range(1, RINGS + 1) if self.position_tolerance else ():
            spokes = np.exp(1j * (self.pose.theta + side * np.arange(SPOKES) * math.tau / SPOKES))
            offsets += (INSIDE * self.position_tolerance * ring / RINGS * spokes).tolist()
        x, y, theta = self.pose
        poses = [
            Pose(x + o.real, y + o.imag, theta + side * turn) for o in offsets for turn in turns
        ]
        about = [self.aim._replace(theta=theta + side * turn) for turn in turns] if self.aim else []
        return list(dict.fromkeys([self.target(car), *poses, *about]))

    def shifted(self, x: float, y: float) -> "PoseGoal":
        return replace(self, pose=self.pose.shifted(x, y), aim=self.aim and self.aim.shifted(x, y))


@dataclass(frozen=True)
class Waypoint:
    """At some instant the rear axle is in `area`, and at rest if it must `stop`."""

    name: str
    area: PoseGoal
    stop: bool = False

    def shifted(self, x: float, y: float) -> "Waypoint":
        return replace(self, area=self.area.shifted(x, y))


@dataclass(frozen=True)
class SlotGoal:
    """End with the whole body inside `slot` by `margin`, and on its centre if `centred`.

    With trailers, that holds for each body from number `first_body` on, and so does the tolerance
    on the heading. If `centred`, all the trailers also end straight.
    """

    slot: Slot
    margin: float
    heading_tolerance: float
    centred: bool = False
    first_body: int = 0

    @property
    def speed(self) -> float:
        return 0.0

    @property
    def any_speed(self) -> bool:
        return False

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
        return self.slot.holding(car, self.first_body)

    def end_hitches(self, car: Car) -> tuple[float, ...]:
        return (0.0,) * len(car.trailers)

    def middles(self, car: Car) -> list[tuple[int, Pose, float]]:
        """For each body that must be in the slot: its number, its pose at `target`, its length."""
        poses = [Pose(*pose.tolist()) for pose in car.body_poses(self.target(car))]
        lengths = [float(np.ptp(unit.body.outline[:, 0])) for unit in car.units]
        return list(zip(range(len(poses)), poses, lengths, strict=True))[self.first_body :]

    def size(self, car: Car) -> tuple[float, float]:
        """The length and the width of what must be in the slot."""
        back, front, width = car.extent(self.first_body)
        return front - back, width

    def sample_poses(self, car: Car, side: float, headings: Sequence[float] = ()) -> list[Pose]:
        """The middle of the slot, then poses at its ends and sides."""
        middle, slot = self.target(car), self.slot
        if self.centred:
            return [middle]
        room = np.subtract((slot.length, slot.width), self.size(car)) / 2 - self.margin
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


SingleGoal: TypeAlias = PoseGoal | SlotGoal  # a `RegionGoal` is a kind of `PoseGoal`
Goal: TypeAlias = SingleGoal | SlotChoice
