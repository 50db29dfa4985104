"""The scene as the algorithms see it: resolved, in the problem's coordinates, SI and radians."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

from trajopt.core.formulas import Formula
from trajopt.core.geometry import Array, Pose, place, rectangle
from trajopt.scene.goals import Goal, SingleGoal, Slot, SlotChoice, Waypoint
from trajopt.scene.obstacles import Mover, Solid
from trajopt.scene.zones import Zone
from trajopt.vehicles.car import Car


@dataclass(frozen=True)
class Lane:
    """A rectangle about the line from `start` to `end`, which is also its arrow."""

    name: str
    start: tuple[float, float]
    end: tuple[float, float]
    width: float
    one_way: bool = True

    @property
    def heading(self) -> float:
        return math.atan2(self.end[1] - self.start[1], self.end[0] - self.start[0])

    @property
    def length(self) -> float:
        return math.dist(self.start, self.end)

    @property
    def corners(self) -> Array:
        """(4, 2), anticlockwise."""
        return place(rectangle(0, self.length, self.width), (*self.start, self.heading))


class Move(NamedTuple):
    """Hold the `steering` (rad) and the `speed` (m/s) for an `amount` of metres, or of seconds.

    With `stop`, the car is at rest when the move ends.
    """

    steering: float
    speed: float
    amount: float
    is_timed: bool
    stop: bool


@dataclass(frozen=True, eq=False)
class Scenario:
    """Everything that a trajectory must obey, and no setting of any algorithm.

    The car passes the `waypoints` in order, and arrives at a time from `earliest` to `latest` (s).
    `start_acceleration` counts only where acceleration is continuous. With `any_heading` the car
    may start facing any way, and the heading of `start` is only one at which it fits. `moves` are
    no rule: they are an answer that the user gave.

    The whole vehicle stays inside `boundary` (n, 2), anticlockwise, and keeps `clearance` from it
    and from every solid that has none of its own.
    Coming nearer than `comfortable_clearance` is allowed, but the cost term `proximity` counts it.

    Every tyre keeps the clearance from the `kerbs`, which the body may overhang.

    Each of `own_constraints`, which come from Python, stays at or above 0.

    `solids` stand still. The car keeps the clearance from the `movers` too, at every instant from
    time 0, when it starts, and for ever after it has parked.

    If there are lanes, then at every instant the rear axle is either within
    `manoeuvring_distance` of `destination` or of the `start_slot`, or on a lane whose arrow it
    does not move against (velocity · arrow ≥ 0). Where lanes overlap, any one of them will do.
    """

    car: Car
    start: Pose
    goal: Goal
    clearance: float
    solids: tuple[Solid, ...] = ()
    boundary: Array | None = None
    movers: tuple[Mover, ...] = ()
    kerbs: tuple[Solid, ...] = ()
    any_heading: bool = False
    start_speed: float = 0.0
    start_steering: float = 0.0
    start_acceleration: float | None = None
    start_slot: Slot | None = None
    start_hitches: tuple[float, ...] = ()
    waypoints: tuple[Waypoint, ...] = ()
    moves: tuple[Move, ...] = ()
    earliest: float = 0.0
    latest: float = math.inf
    max_gear_changes: int | None = None
    slots: tuple[Slot, ...] = ()
    zones: tuple[Zone, ...] = ()
    lanes: tuple[Lane, ...] = ()
    manoeuvring_distance: float = 0.0
    comfortable_clearance: float = 0.0
    own_constraints: Mapping[str, Formula] = field(default_factory=dict)
    origin: tuple[float, float] = (0.0, 0.0)

    @cached_property
    def local(self) -> "Scenario":
        """The same scenario with its start at (0, 0), which is at `origin` in the problem.

        The algorithms work in it: a problem's coordinates may reach 1e10, where a float has too few
        digits left.
        """
        x, y = self.start.x, self.start.y
        if x == y == 0:
            return self

        def point(point: tuple[float, float]) -> tuple[float, float]:
            return point[0] - x, point[1] - y

        return replace(
            self,
            start=self.to_local(self.start),
            goal=self.goal.shifted(-x, -y),
            start_slot=self.start_slot and self.start_slot.shifted(-x, -y),
            waypoints=tuple(waypoint.shifted(-x, -y) for waypoint in self.waypoints),
            solids=tuple(solid.shifted(-x, -y) for solid in self.solids),
            kerbs=tuple(kerb.shifted(-x, -y) for kerb in self.kerbs),
            movers=tuple(mover.shifted(-x, -y) for mover in self.movers),
            boundary=None if self.boundary is None else self.boundary - (x, y),
            slots=tuple(slot.shifted(-x, -y) for slot in self.slots),
            zones=tuple(replace(zone, points=zone.points - (x, y)) for zone in self.zones),
            lanes=tuple(replace(n, start=point(n.start), end=point(n.end)) for n in self.lanes),
            origin=(x, y),
        )

    @cached_property
    def for_tyres(self) -> "Scenario":
        """The scene that the tyres meet: its only solids are the kerbs."""
        least = min(map(self.clearance_of, self.kerbs), default=self.clearance)
        kerbs = tuple(replace(kerb, clearance=self.clearance_of(kerb)) for kerb in self.kerbs)
        return replace(self, solids=kerbs, kerbs=(), movers=(), boundary=None, clearance=least)

    @cached_property
    def clearances(self) -> Array:
        """The clearance of each solid, and last that of the boundary, even if there is none."""
        return np.array([*map(self.clearance_of, self.solids), self.clearance], dtype=float)

    def clearance_of(self, solid: Solid) -> float:
        """The clearance that is kept from a solid, or from a mover's shape."""
        return self.clearance if solid.clearance is None else solid.clearance

    @cached_property
    def least_clearance(self) -> float:
        """The clearance that is kept from everything that stands still."""
        return float(self.clearances.min())

    @property
    def has_window(self) -> bool:
        """Whether the time of arrival is limited."""
        return self.earliest > 0 or self.latest < math.inf

    @property
    def is_empty(self) -> bool:
        """Whether the scene has nothing that the car's body could touch."""
        return not (self.solids or self.movers) and self.boundary is None

    def facing(self, heading: float) -> "Scenario":
        """Settle a free start on this heading (rad). Any other scenario stays as it is."""
        if not self.any_heading:
            return self
        return replace(self, start=self.start._replace(theta=float(heading)), any_heading=False)

    def to_local(self, pose: Pose) -> Pose:
        """A pose of this scenario, in the coordinates of `local`."""
        return pose.shifted(-self.start.x, -self.start.y)

    @property
    def single_goal(self) -> SingleGoal:
        """The goal. Raises `ValueError` if it is still a choice of slots."""
        if isinstance(self.goal, SlotChoice):
            raise ValueError("choose one of the slots first")
        return self.goal

    @property
    def goal_pose(self) -> Pose:
        """The goal's pose, or the centred pose in its slot."""
        return self.single_goal.target(self.car)

    @property
    def start_configuration(self) -> tuple[float, ...]:
        """The start's pose, and then a hitch angle for each trailer."""
        return *self.start, *self.start_hitches

    @property
    def goal_configuration(self) -> tuple[float, ...]:
        """The `goal_pose`, and then a hitch angle for each trailer."""
        return *self.goal_pose, *self.single_goal.end_hitches(self.car)

    def ground_at_ends(self, margin: float) -> shapely.Polygon | shapely.MultiPolygon:
        """Give the ground within `margin` (m) of the vehicle at its start and at its goal."""
        ends = self.car.solids_at(np.array([self.start_configuration, self.goal_configuration]))
        units = [shapely.Polygon(at) for unit in ends for at in unit]
        return shapely.MultiPolygon(units).buffer(margin)

    @property
    def start_centres(self) -> list[tuple[float, float]]:
        """The centre of the start's slot, if it has one: the car may also manoeuvre about that."""
        return [(self.start_slot.x, self.start_slot.y)] if self.start_slot else []

    @property
    def destination(self) -> tuple[float, float]:
        """The slot's centre, or the position of a pose goal."""
        return self.single_goal.destination
