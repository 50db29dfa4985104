"""The vehicle as the algorithms see it: every figure resolved, in SI units and radians."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike

from trajopt.core.columns import Columns
from trajopt.core.geometry import Array, Pose, place, rectangle
from trajopt.core.path import Path
from trajopt.core.shapes import Shape
from trajopt.vehicles.bicycle import Bicycle, pivot, steering_for
from trajopt.vehicles.model import states_of
from trajopt.vehicles.train import JOINT, Trailer, Train
from trajopt.vehicles.units import Pair, Unit, apart_pairs, chain, contact_angle

CREEP_SHARE = 0.05
BEFORE_CONTACT = math.radians(0.25)  # a hitch's limit is so far short of a contact


@dataclass(frozen=True)
class Car:
    """A body on a kinematic bicycle. A limit of `None` is no limit.

    The body is the rectangle of the overhangs and the width, unless there is an `outline`: a simple
    polygon, anticlockwise, about the rear axle's midpoint. Then that rectangle just holds it.
    Sizes, poses and limits are those of the car itself, without any `trailers`.
    """

    wheelbase: float
    front_overhang: float
    rear_overhang: float
    width: float
    max_steering: float
    max_steering_rate: float
    max_speed: float
    max_reverse_speed: float
    max_acceleration: float
    max_deceleration: float
    max_jerk: float | None = None
    max_yaw_rate: float | None = None
    max_lateral_acceleration: float | None = None
    steer_at_standstill: bool = True
    track: float | None = None
    outline: tuple[tuple[float, float], ...] | None = None
    rear_steering_ratio: float = 0.0
    gear_change_time: float = 0.0
    trailers: tuple[Trailer, ...] = ()
    tyre_diameter: float | None = None
    tyre_width: float | None = None
    speed_unit: str = field(default="m/s", compare=False)  # in which people are shown its speeds

    @cached_property
    def bicycle(self) -> Bicycle:
        """How the car itself moves."""
        return Bicycle(float(self.wheelbase), float(self.rear_steering_ratio))

    @cached_property
    def model(self) -> Bicycle | Train:
        """How the whole vehicle moves."""
        return Train(self.bicycle, self.trailers) if self.trailers else self.bicycle

    @cached_property
    def units(self) -> tuple[Unit, ...]:
        """The car and then each trailer, in the order of the model's `body_motions`."""
        own = self.corners if self.outline is None else np.array(self.outline, float)
        return chain(own, self.trailers)

    @property
    def body(self) -> Shape:
        """The body of the car itself."""
        return self.units[0].body

    @cached_property
    def apart(self) -> tuple[Pair, ...]:
        """The parts of different units that must never touch."""
        return tuple(apart_pairs(self.units, self.body_poses((0, 0, 0))))

    @cached_property
    def contact_angles(self) -> tuple[float, ...]:
        """The hitch angle (rad) at which each trailer meets the unit ahead; it may be infinite."""
        return tuple(
            contact_angle(trailer, [pair for pair in self.apart if pair[:2] == (n, n + 1)])
            for n, trailer in enumerate(self.trailers)
        )

    @cached_property
    def hitch_limits(self) -> tuple[float, ...]:
        """Each trailer's `max_hitch`, or less if it would meet the unit ahead before that."""
        return tuple(
            min(trailer.max_hitch, max(angle - BEFORE_CONTACT, 0.95 * angle))
            for trailer, angle in zip(self.trailers, self.contact_angles, strict=True)
        )

    @property
    def joints(self) -> np.ndarray:
        """A `JOINT` for each trailer."""
        limits = zip(self.trailers, self.hitch_limits, strict=True)
        return np.array([(one.hitch_offset, one.wheelbase, most) for one, most in limits], JOINT)

    def body_poses(self, configurations: ArrayLike) -> list[Array]:
        """x, y and θ (..., 3) of each body, at one configuration (k,) or many (n, k).

        A configuration is a pose and then the hitch angles. Those that are left out are 0.
        """
        names = tuple(state.name for state in states_of(self.model))
        given = np.asarray(configurations, float)
        states = np.zeros((*given.shape[:-1], len(names)))
        states[..., : given.shape[-1]] = given
        motions = self.model.body_motions(Columns(names, states), np)
        return [np.stack([motion.x, motion.y, motion.theta], axis=-1) for motion in motions]

    def bodies_at(self, configurations: ArrayLike) -> list[Array]:
        """The outline (..., m, 2) of each unit's body, at the configurations of `body_poses`."""
        placed = zip(self.units, self.body_poses(configurations), strict=True)
        return [place(unit.body.outline, pose) for unit, pose in placed]

    def solids_at(self, configurations: ArrayLike) -> list[Array]:
        """Do as `bodies_at` does, with the drawbars and the tow bars."""
        placed = zip(self.units, self.body_poses(configurations), strict=True)
        return [place(unit.solid.outline, pose) for unit, pose in placed]

    def folds(self, configurations: ArrayLike) -> np.ndarray:
        """Tell, for one configuration or each of many, whether units touch that must not."""
        poses = self.body_poses(np.atleast_2d(np.asarray(configurations, float)))
        touching = np.zeros(len(poses[0]), bool)
        for ahead, behind, first, second, _ in self.apart:
            one, other = place(first, poses[ahead]), place(second, poses[behind])
            near = ((one.min(1) <= other.max(1)) & (other.min(1) <= one.max(1))).all(axis=1)
            touching[near] |= shapely.intersects(*map(shapely.polygons, (one[near], other[near])))
        return touching.reshape(np.shape(configurations)[:-1])

    def extent(self, first: int = 0) -> tuple[float, float, float]:
        """The back, front and width (m) of the bodies from number `first` on, in a straight line.

        The back and the front are measured forward from the car's rear axle.
        """
        x, y = np.vstack(self.bodies_at((0, 0, 0))[first:]).T
        return float(x.min()), float(x.max()), 2 * float(np.abs(y).max())

    @cached_property
    def overall_length(self) -> float:
        """With the trailers in a straight line."""
        return float(np.ptp(self.extent()[:2]))

    def curvature(self, delta: Any) -> Any:
        """The change of heading for each metre driven forward (1/m), at a steering angle (rad)."""
        return self.model.twist(1.0, delta, np).yaw

    def steering_for(self, curvature: Any) -> Any:
        """The steering angle (rad) that gives a curvature (1/m)."""
        return steering_for(self.model, curvature)

    def slip(self, delta: Any) -> Any:
        """The angle (rad) from the heading to the rear axle's velocity, at a steering angle."""
        return np.arctan(self.model.twist(1.0, delta, np).sideways)

    def path(self, start: Pose, segments: Iterable[Iterable[float]]) -> Path:
        """The path that this car drives along (length, curvature) pairs from `start`."""
        path = Path.joined(start, segments)
        bends = sorted({curvature for _, curvature in path.segments if self.rear_steering_ratio})
        pivots = tuple((bend, pivot(self.model, self.steering_for(bend))) for bend in bends)
        return replace(path, pivots=pivots)

    @property
    def length(self) -> float:
        return self.rear_overhang + self.wheelbase + self.front_overhang

    @property
    def centre(self) -> float:
        """How far (m) the middle of the body is ahead of the rear axle."""
        return self.length / 2 - self.rear_overhang

    @property
    def can_advance(self) -> bool:
        return self.max_speed > 0

    @property
    def speed_limits(self) -> list[float]:
        """The top speed in each gear that the car may use, forward first."""
        return [speed for speed in (self.max_speed, self.max_reverse_speed) if speed]

    @property
    def can_reverse(self) -> bool:
        return self.max_reverse_speed > 0

    @cached_property
    def turning_radius(self) -> float:
        """From the car's centre line to the centre of the turn, at full lock: 1 / curvature."""
        return 1 / float(self.curvature(self.max_steering))

    @cached_property
    def pivot(self) -> float:
        """How far ahead of the rear axle that centre is. It is 0 without rear steering."""
        return pivot(self.model, self.max_steering)

    @property
    def creep_speed(self) -> float:
        """Without `steer_at_standstill`, |ω| ≤ max_steering_rate · |v| / creep_speed."""
        return CREEP_SHARE * min(self.max_speed or math.inf, self.max_reverse_speed or math.inf)

    @property
    def corners(self) -> Array:
        """The rectangle (4, 2) that holds the body, anticlockwise from the rear right."""
        return rectangle(-self.rear_overhang, self.wheelbase + self.front_overhang, self.width)

    @property
    def inscribed_disc(self) -> tuple[tuple[float, float], float]:
        """The centre, about the rear-axle midpoint, and radius of a large disc in the body."""
        part = shapely.Polygon(self.convex_part)
        centre = part.centroid
        return (centre.x, centre.y), part.exterior.distance(centre)

    @property
    def convex_part(self) -> Array:
        """The corners (n, 2) of a convex polygon that lies in the body and holds that disc."""
        return self.body.convex_parts[0]

    def outlines(self, poses: ArrayLike) -> Array:
        """The body's outline (..., n, 2) at `poses` (..., 3)."""
        return place(self.body.outline, poses)

    def top_speed(self, gear: int) -> float:
        """The speed limit forward (gear 1) or in reverse (gear -1)."""
        return self.max_speed if gear > 0 else self.max_reverse_speed
