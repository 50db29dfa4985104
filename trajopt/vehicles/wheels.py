"""A vehicle's wheels: where they are, how large, and which way each rolls."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike

from trajopt.core.geometry import Array, place, rectangle
from trajopt.vehicles.car import Car
from trajopt.vehicles.model import BodyMotion, Twist, VehicleModel
from trajopt.vehicles.train import Trailer

DIAMETER_SHARE, WIDTH_SHARE = 0.36, 0.12  # of a body's width, where a tyre's size is not given


class Wheel(NamedTuple):
    """A tyre whose centre is at (x, y) in the frame of the `unit` of this number, in metres."""

    unit: int
    x: float
    y: float
    diameter: float
    width: float
    steers: bool

    @property
    def corners(self) -> Array:
        """The tyre (4, 2) from above, about its centre."""
        return rectangle(-self.diameter / 2, self.diameter / 2, self.width)

    def angle(self, model: VehicleModel, steering: Any, xp: Any = np) -> Any:
        """The angle (rad) from its unit's heading at which it rolls without slipping."""
        if not self.steers:
            return 0 * steering
        ahead, aside = self.velocity(model.twist(1.0, steering, xp))
        return 2 * xp.arctan(aside / (xp.sqrt(ahead**2 + aside**2) + ahead))

    def velocity(self, twist: Twist) -> tuple[Any, Any]:
        """The velocity of its centre in its unit's frame, when that has this twist."""
        return twist.forward - twist.yaw * self.y, twist.sideways + twist.yaw * self.x


@lru_cache(maxsize=32)
def wheels_of(car: Car) -> tuple[Wheel, ...]:
    """List the wheels: rear right, rear left, front right, front left, and two for each trailer.

    Without a `track`, the tyres' outer faces are level with the body's sides at the rear axle.
    """
    across = shapely.LineString([(0, -car.width), (0, car.width)])
    width = (across & shapely.Polygon(car.body.outline)).length if car.outline else car.width
    axles: list[tuple[int, float, Car | Trailer, float, bool]] = [
        (0, 0.0, car, width or car.width, bool(car.rear_steering_ratio)),
        (0, car.wheelbase, car, width or car.width, True),
        *((n, 0.0, one, one.width, False) for n, one in enumerate(car.trailers, 1)),
    ]
    wheels = []
    for unit, x, sizes, body, steers in axles:
        tread = sizes.tyre_width or WIDTH_SHARE * body
        diameter, half = (
            sizes.tyre_diameter or DIAMETER_SHARE * body,
            (sizes.track or body - tread) / 2,
        )
        wheels += [Wheel(unit, x, y, diameter, tread, steers) for y in (-half, half)]
    return tuple(wheels)


def wheel_poses(car: Car, configurations: ArrayLike, steering: ArrayLike = 0.0) -> list[Array]:
    """Give the poses (..., 3) of the wheels. Those of trailers need their hitch angles."""
    units, poses = car.body_poses(configurations), []
    for wheel in wheels_of(car):
        if wheel.unit <= np.shape(configurations)[-1] - 3:
            at, angle = units[wheel.unit], wheel.angle(car.model, np.asarray(steering, float))
            x, y = np.moveaxis(place([(wheel.x, wheel.y)], at)[..., 0, :], -1, 0)
            poses.append(np.stack([x, y, at[..., 2] + angle], axis=-1))
    return poses


def tyres_at(car: Car, configurations: ArrayLike, steering: ArrayLike = 0.0) -> list[Array]:
    """Give the corners (..., 4, 2) of the tyres, at the poses of `wheel_poses`."""
    placed = zip(wheels_of(car), wheel_poses(car, configurations, steering), strict=False)
    return [place(wheel.corners, pose) for wheel, pose in placed]


@dataclass(frozen=True)
class RollingWheels:
    """A `model` whose bodies are its `wheels`. Their twists leave out the steering rate."""

    model: VehicleModel
    wheels: tuple[Wheel, ...]

    @property
    def wheelbase(self) -> float:
        return self.model.wheelbase

    def body_motions(self, state: Any, xp: Any) -> Sequence[BodyMotion]:
        units, motions = self.model.body_motions(state, xp), []
        for wheel in self.wheels:
            x, y, theta, twist = units[wheel.unit]
            cos, sin, angle = xp.cos(theta), xp.sin(theta), wheel.angle(self.model, state.delta, xp)
            ahead, aside = wheel.velocity(twist)
            rolling = Twist(ahead * xp.cos(angle) + aside * xp.sin(angle), 0 * ahead, twist.yaw)
            x, y = x + wheel.x * cos - wheel.y * sin, y + wheel.x * sin + wheel.y * cos
            motions.append(BodyMotion(x, y, theta + angle, rolling))
        return motions
