"""The kinematic bicycle: a car whose wheels roll without slipping.

The pose is that of the rear axle's midpoint, and v is that point's speed along the body. With the
front wheels at δ and the rear wheels at δr = −ratio · δ, the point also moves sideways at
v tan δr, and the body turns at θ' = v (tan δ − tan δr) / L.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from trajopt.core.jitable import jitable
from trajopt.vehicles.model import POSE, BodyMotion, Channel, Twist, simpson

_NUDGE = 1e-6  # rad, for a central difference
_NEWTON_STEPS = 8


class Steered(Protocol):
    """A bicycle, or a model that has one in front."""

    @property
    def wheelbase(self) -> float: ...

    @property
    def rear_steering_ratio(self) -> float: ...


class Bicycle(NamedTuple):
    """A `VehicleModel`. Compiled code uses the functions below, as it cannot call methods."""

    wheelbase: float
    rear_steering_ratio: float = 0.0

    @property
    def configuration(self) -> tuple[Channel, ...]:
        return POSE

    @property
    def formulas(self) -> tuple[str, ...]:
        if not self.rear_steering_ratio:
            return r"v \cos\theta", r"v \sin\theta", r"\frac{v \tan\delta}{L}"
        return (
            r"v (\cos\theta - \tan\delta_\mathrm{r} \sin\theta)",
            r"v (\sin\theta + \tan\delta_\mathrm{r} \cos\theta)",
            r"\frac{v (\tan\delta - \tan\delta_\mathrm{r})}{L}",
        )

    def twist(self, v: Any, delta: Any, xp: Any) -> Twist:
        return bicycle_twist(self, v, delta, xp)

    def rates(self, state: Any, xp: Any) -> Sequence[Any]:
        twist = self.twist(state.v, state.delta, xp)
        return *_velocity(state.theta, twist, xp), twist.yaw

    def step(self, state: Any, v: Any, delta: Any, seconds: Any, xp: Any) -> Sequence[Any]:
        """Hermite-Simpson quadrature. It is explicit, as the yaw rate does not depend on θ."""
        twists = [self.twist(v[i], delta[i], xp) for i in range(3)]
        first, middle, last = yaw = [twist.yaw for twist in twists]
        turns = 0, seconds * (5 * first + 8 * middle - last) / 24, simpson(yaw, seconds)
        velocities = [_velocity(state.theta + turns[i], twists[i], xp) for i in range(3)]
        x_rates, y_rates = zip(*velocities, strict=True)
        x, y = state.x + simpson(x_rates, seconds), state.y + simpson(y_rates, seconds)
        return x, y, state.theta + turns[-1]

    def body_motions(self, state: Any, xp: Any) -> Sequence[BodyMotion]:
        return [BodyMotion(state.x, state.y, state.theta, self.twist(state.v, state.delta, xp))]


@jitable
def bicycle_twist(bicycle: Steered, v: Any, delta: Any, xp: Any) -> Twist:
    """The model's equations. Everything else in the solver follows from this function."""
    rear = -xp.tan(bicycle.rear_steering_ratio * delta)
    return Twist(v, v * rear, v * (xp.tan(delta) - rear) / bicycle.wheelbase)


@jitable
def curvature(bicycle: Steered, delta: Any) -> Any:
    """The change of heading (rad) for each metre driven forward, at this steering angle."""
    return bicycle_twist(bicycle, 1.0, delta, np).yaw


@jitable
def curvature_slope(bicycle: Steered, delta: Any) -> Any:
    """The derivative of `curvature` by the steering angle."""
    return (curvature(bicycle, delta + _NUDGE) - curvature(bicycle, delta - _NUDGE)) / (2 * _NUDGE)


@jitable
def steering_for(bicycle: Steered, wanted: Any) -> Any:
    """The steering angle that gives the `wanted` curvature: the inverse of `curvature`."""
    delta = np.arctan(wanted * bicycle.wheelbase)  # exact without rear steering
    for _ in range(_NEWTON_STEPS if bicycle.rear_steering_ratio else 0):
        delta = delta - (curvature(bicycle, delta) - wanted) / curvature_slope(bicycle, delta)
    return delta


@jitable
def pivot(bicycle: Steered, delta: float) -> float:
    """How far ahead of the rear axle (m) the point is that does not move sideways.

    The centre of the turn is level with it. Without rear steering it is the rear axle itself.
    """
    twist = bicycle_twist(bicycle, 1.0, max(abs(delta), _NUDGE), np)
    return float(abs(twist.sideways) / twist.yaw)


def _velocity(theta: Any, twist: Twist, xp: Any) -> tuple[Any, Any]:
    cos, sin = xp.cos(theta), xp.sin(theta)
    return twist.forward * cos - twist.sideways * sin, twist.forward * sin + twist.sideways * cos
