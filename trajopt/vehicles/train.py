"""A car that pulls a chain of trailers, whose wheels all roll without slipping.

A hitch lies M behind the axle of the unit ahead, and L ahead of its trailer's axle. The hitch angle
φ is the heading of the unit ahead minus the trailer's. If that unit has the speed u, the sideways
speed w and the yaw rate r, then its trailer has

    speed = u cos φ − (w − M r) sin φ,        yaw rate = (u sin φ + (w − M r) cos φ) / L.

Driving forward, a hitch angle settles. In reverse, its error grows by e for each L driven.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from trajopt.core.geometry import Array, rectangle
from trajopt.core.jitable import jitable
from trajopt.core.trajectory import HITCHES
from trajopt.vehicles.bicycle import Bicycle
from trajopt.vehicles.model import POSE, BodyMotion, Channel, Twist

JOINT = np.dtype([("offset", float), ("wheelbase", float), ("limit", float)])  # for compiled code


class Trailer(NamedTuple):
    """In metres and radians. `hitch_offset` is M, and `wheelbase` is L.

    The body runs from `front_overhang` ahead of the hitch to `rear_overhang` behind the axle.
    Where a drawbar meets it, that has `drawbar_share` of its width.
    """

    hitch_offset: float
    wheelbase: float
    front_overhang: float
    rear_overhang: float
    width: float
    max_hitch: float
    drawbar_share: float = 0.1
    track: float | None = None
    tyre_diameter: float | None = None
    tyre_width: float | None = None

    @property
    def corners(self) -> Array:
        """The body (4, 2) about the midpoint of its axle, anticlockwise from the rear right."""
        return rectangle(-self.rear_overhang, self.wheelbase + self.front_overhang, self.width)


@dataclass(frozen=True)
class Train:
    """A `VehicleModel`: a `bicycle` and its `trailers`."""

    bicycle: Bicycle
    trailers: tuple[Trailer, ...]

    @property
    def wheelbase(self) -> float:
        return self.bicycle.wheelbase

    @property
    def rear_steering_ratio(self) -> float:
        return self.bicycle.rear_steering_ratio

    @property
    def configuration(self) -> tuple[Channel, ...]:
        names = enumerate(HITCHES[: len(self.trailers)], 1)
        return *POSE, *(Channel(name, "rad", rf"\varphi_{n}") for n, name in names)

    @property
    def formulas(self) -> tuple[str, ...]:
        """Trailer n has the speed vₙ and the heading θₙ."""
        formulas = list(self.bicycle.formulas)
        for n in range(1, len(self.trailers) + 1):
            speed, yaw = ("v", r"\dot{\theta}")
            if n > 1:
                speed, yaw = f"v_{n - 1}", rf"\dot{{\theta}}_{n - 1}"
            aside = f"- M_{n} {yaw}"
            if n == 1 and self.bicycle.rear_steering_ratio:
                aside = rf"+ (v \tan\delta_\mathrm{{r}} {aside})"
            pull = rf"{speed} \sin\varphi_{n} {aside} \cos\varphi_{n}"
            formulas.append(rf"{yaw} - \frac{{{pull}}}{{L_{n}}}")
        return tuple(formulas)

    def twist(self, v: Any, delta: Any, xp: Any) -> Twist:
        return self.bicycle.twist(v, delta, xp)

    def rates(self, state: Any, xp: Any) -> Sequence[Any]:
        twist = self.twist(state.v, state.delta, xp)
        return *self.bicycle.rates(state, xp), *self.hitch_rates(twist, self._hitches(state), xp)

    def step(self, state: Any, v: Any, delta: Any, seconds: Any, xp: Any) -> Sequence[Any]:
        pose = self.bicycle.step(state, v, delta, seconds, xp)
        return *pose, *self.step_hitches(self._hitches(state), v, delta, seconds, xp)

    def step_hitches(self, hitches: Any, v: Any, delta: Any, seconds: Any, xp: Any) -> list[Any]:
        """The hitch angles after a `step`, by the classical Runge-Kutta method."""
        first, middle, last = (self.twist(v[i], delta[i], xp) for i in range(3))
        slopes = [self.hitch_rates(first, hitches, xp)]
        for twist, share in ((middle, 0.5), (middle, 0.5), (last, 1.0)):
            ahead = [h + share * seconds * k for h, k in zip(hitches, slopes[-1], strict=True)]
            slopes.append(self.hitch_rates(twist, ahead, xp))
        return [
            hitch + seconds * (k1 + 2 * (k2 + k3) + k4) / 6
            for hitch, k1, k2, k3, k4 in zip(hitches, *slopes, strict=True)
        ]

    def hitch_rates(self, twist: Twist, hitches: Any, xp: Any) -> list[Any]:
        """The time derivative of each hitch angle, while the car moves by `twist`."""
        rates = []
        for trailer, hitch in zip(self.trailers, hitches, strict=True):
            behind = towed_twist(twist, trailer.hitch_offset, trailer.wheelbase, hitch, xp)
            rates.append(twist.yaw - behind.yaw)
            twist = behind
        return rates

    def body_motions(self, state: Any, xp: Any) -> Sequence[BodyMotion]:
        motions = list(self.bicycle.body_motions(state, xp))
        for (offset, length, *_), hitch in zip(self.trailers, self._hitches(state), strict=True):
            *ahead, twist = motions[-1]
            x, y, theta = towed_pose(ahead[0], ahead[1], ahead[2], offset, length, hitch, xp)
            motions.append(BodyMotion(x, y, theta, towed_twist(twist, offset, length, hitch, xp)))
        return motions

    def _hitches(self, state: Any) -> list[Any]:
        return [getattr(state, name) for name in HITCHES[: len(self.trailers)]]


@jitable
def towed_twist(ahead: Twist, offset: float, wheelbase: float, hitch: Any, xp: Any) -> Twist:
    """How a trailer moves behind the unit `ahead`. The rest of the model follows from this."""
    cos, sin, aside = xp.cos(hitch), xp.sin(hitch), ahead.sideways - offset * ahead.yaw
    forward = ahead.forward * cos - aside * sin
    return Twist(forward, 0.0 * forward, (ahead.forward * sin + aside * cos) / wheelbase)


@jitable
def towed_pose(
    x: Any, y: Any, heading: Any, offset: float, wheelbase: float, hitch: Any, xp: Any
) -> tuple[Any, Any, Any]:
    """Where a trailer stands behind a unit that is at (x, y) with this `heading`."""
    theta = heading - hitch
    x = x - offset * xp.cos(heading) - wheelbase * xp.cos(theta)
    return x, y - offset * xp.sin(heading) - wheelbase * xp.sin(theta), theta


@jitable
def swing_hitches(joints: np.ndarray, angles: Array, moved: Twist) -> None:
    """Change the hitch `angles` (k,) by the midpoint rule, while the car makes one short move.

    `joints` is `Car.joints`, and `moved` is the car's twist multiplied by the move's duration.
    """
    for n in range(len(angles)):
        offset, wheelbase, hitch = joints[n]["offset"], joints[n]["wheelbase"], angles[n]
        middle = hitch + (moved.yaw - towed_twist(moved, offset, wheelbase, hitch, np).yaw) / 2
        behind = towed_twist(moved, offset, wheelbase, middle, np)
        angles[n], moved = hitch + moved.yaw - behind.yaw, behind


def steady_turn(
    trailers: Sequence[Trailer], radius: float, pivot: float = 0.0
) -> list[tuple[float, float]] | None:
    """Each trailer's hitch angle (rad) and its axle's radius (m), after a long turn to the left.

    The centre of the turn is `radius` from the car's centre line, and `pivot` ahead of its rear
    axle. Gives `None` if a trailer is too long to settle on such a circle.
    """
    found = []
    for trailer in trailers:
        offset, length = trailer.hitch_offset + pivot, trailer.wheelbase
        if (squared := radius**2 + offset**2 - length**2) <= 0:
            return None
        hitch = math.atan2(offset, radius) + math.atan2(length, math.sqrt(squared))
        radius, pivot = math.sqrt(squared), 0.0
        found.append((hitch, radius))
    return found
