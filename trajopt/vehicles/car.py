"""The vehicle as the algorithms see it: every figure resolved, in SI units and radians."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from numpy.typing import ArrayLike

from trajopt.core.geometry import Array, place, rectangle
from trajopt.vehicles.bicycle import Bicycle, curvature, steering_for
from trajopt.vehicles.body import Body

CREEP_SHARE = 0.05


@dataclass(frozen=True)
class Car:
    """A rectangular body on a kinematic bicycle. A limit of `None` is no limit."""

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

    @cached_property
    def model(self) -> Bicycle:
        """How the vehicle moves."""
        return Bicycle(float(self.wheelbase))

    @cached_property
    def bodies(self) -> tuple[Body, ...]:
        """The shapes that must keep clear, in the order of the model's `body_motions`."""
        return (Body(self.corners),)

    def curvature(self, delta: Any) -> Any:
        """The change of heading for each metre driven forward (1/m), at a steering angle (rad)."""
        return curvature(self.model, delta)

    def steering_for(self, curvature: Any) -> Any:
        """The steering angle (rad) that gives a curvature (1/m)."""
        return steering_for(self.model, curvature)

    @property
    def length(self) -> float:
        return self.rear_overhang + self.wheelbase + self.front_overhang

    @property
    def can_reverse(self) -> bool:
        return self.max_reverse_speed > 0

    @property
    def turning_radius(self) -> float:
        """Of the rear-axle midpoint, at full lock."""
        return self.wheelbase / math.tan(self.max_steering)

    @property
    def creep_speed(self) -> float:
        """Without `steer_at_standstill`, |ω| ≤ max_steering_rate · |v| / creep_speed."""
        return CREEP_SHARE * min(self.max_speed, self.max_reverse_speed or math.inf)

    @property
    def corners(self) -> Array:
        """The body (4, 2) about the rear-axle midpoint, anticlockwise from the rear right."""
        return rectangle(-self.rear_overhang, self.wheelbase + self.front_overhang, self.width)

    @property
    def inscribed_disc(self) -> tuple[tuple[float, float], float]:
        """The centre, about the rear-axle midpoint, and radius of the largest disc in the body."""
        return (self.length / 2 - self.rear_overhang, 0.0), min(self.length, self.width) / 2

    @property
    def convex_part(self) -> Array:
        """The corners (n, 2) of a convex polygon that lies in the body and holds that disc."""
        return self.corners

    def outlines(self, poses: ArrayLike) -> Array:
        """The body's corners (..., 4, 2) at `poses` (..., 3)."""
        return place(self.corners, poses)

    def top_speed(self, gear: int) -> float:
        """The speed limit forward (gear 1) or in reverse (gear -1)."""
        return self.max_speed if gear > 0 else self.max_reverse_speed
