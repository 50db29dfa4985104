"""The verifier's own vehicle model: the bicycle's equations, and the bounds that follow from them.

With the front wheels at δ and the rear wheels at δr = −ratio · δ, the rear axle's midpoint has
the velocity v (1 + i tan δr) in the body's axes, and θ' = v κ with κ = (tan δ − tan δr) / L.
While |ratio| ≤ 1, κ and tan δr are monotonic in δ, so a piece has their extremes at its ends.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from trajopt.core.jitable import jitable
from trajopt.vehicles.car import Car
from trajopt.verification.plane import Array, Points


class Model(NamedTuple):
    """The parameters of the equations: L (m), and the rear wheels' share of the steering angle."""

    wheelbase: float
    ratio: float

    @classmethod
    def of(cls, car: Car) -> "Model":
        return cls(float(car.wheelbase), float(car.rear_steering_ratio))


class Pieces(NamedTuple):
    """Short stretches of motion (n,), each in one gear, from state 0 to state 1.

    Speed and steering angle are linear in time within a piece. With trailers, `hitches` (n, 2, k)
    has their angles at both ends.
    """

    time: Array
    duration: Array
    v0: Array
    v1: Array
    delta0: Array
    delta1: Array
    position0: Points
    position1: Points
    heading0: Array
    heading1: Array
    hitches: Array | None = None

    def where(self, keep: NDArray[np.bool_]) -> "Pieces":
        return Pieces._make(None if field is None else field[keep] for field in self)


class Cubics(NamedTuple):
    """A trailer's position and heading within each piece, as Bézier control points (n, 4)."""

    position: Points
    heading: Array


class Bounds(NamedTuple):
    """What the motion of a body cannot exceed in each piece (n,) of duration h.

    A point at distance r from the axle moves at most `length + r·turn`. It strays at most
    `sag + r·swing` from the chord between its two ends: that is h²/8 times its greatest
    acceleration, |p''| + r (|θ''| + θ'²), where p is the axle's position. Likewise, the cosine of
    the axle's direction of travel strays at most `veer` from its chord.
    """

    length: Array
    turn: Array
    sag: Array
    swing: Array
    veer: Array


@jitable
def rear_angle(model: Model, delta: Any) -> Any:
    """Give δr (rad): the rear axle travels at this angle to the body."""
    return -model.ratio * delta


@jitable
def per_metre(model: Model, delta: Any) -> tuple[Any, Any]:
    """Give the sideways movement (m) and the turn κ (rad) for each metre driven forward."""
    sideways = np.tan(rear_angle(model, delta))
    return sideways, (np.tan(delta) - sideways) / model.wheelbase


@jitable
def displacement(model: Model, duration: Any, v0: Any, v1: Any, delta0: Any, delta1: Any) -> Any:
    """Give the movement, in the car's starting axes, and the turn of a piece, by Simpson's rule."""
    v_half = (v0 + v1) / 2
    side0, curvature0 = per_metre(model, delta0)
    side_half, curvature_half = per_metre(model, (delta0 + delta1) / 2)
    side1, curvature1 = per_metre(model, delta1)
    first, middle, last = v0 * curvature0, v_half * curvature_half, v1 * curvature1
    half_turn = duration * (5 * first + 8 * middle - last) / 24
    turn = duration * (first + 4 * middle + last) / 6
    velocities = (
        v0 * (1 + 1j * side0)
        + 4 * v_half * (1 + 1j * side_half) * np.exp(1j * half_turn)
        + v1 * (1 + 1j * side1) * np.exp(1j * turn)
    )
    return duration / 6 * velocities, turn


@jitable
def pose_within(model: Model, pieces: Pieces, k: Any, share: float) -> tuple[Any, Any]:
    """Give the position and heading after `share` of the duration of piece `k`, or of a slice."""
    v0, delta0, heading = pieces.v0[k], pieces.delta0[k], pieces.heading0[k]
    v, delta = v0 + share * (pieces.v1[k] - v0), delta0 + share * (pieces.delta1[k] - delta0)
    moved, turn = displacement(model, share * pieces.duration[k], v0, v, delta0, delta)
    return pieces.position0[k] + moved * np.exp(1j * heading), heading + turn


@jitable
def body_pose(
    model: Model, pieces: Pieces, cubics: Cubics | None, k: Any, share: Any
) -> tuple[Any, Any]:
    """Do as `pose_within` does, for the car or for the trailer that follows `cubics`."""
    if cubics is None:
        return pose_within(model, pieces, k, share)
    return _on_cubic(cubics.position, k, share), _on_cubic(cubics.heading, k, share)


@jitable
def _on_cubic(points: Any, k: Any, share: Any) -> Any:
    rest = 1 - share
    first = rest**2 * (rest * points[k, 0] + 3 * share * points[k, 1])
    return first + share**2 * (3 * rest * points[k, 2] + share * points[k, 3])


def bounds(model: Model, pieces: Pieces) -> Bounds:
    """Bound the motion of the car in each piece. Each rate is multiplied by the duration."""
    driven = pieces.duration * np.maximum(abs(pieces.v0), abs(pieces.v1))
    speeding = pieces.duration * abs(pieces.v1 - pieces.v0)
    steered = abs(pieces.delta1 - pieces.delta0)
    rear_steered = abs(rear_angle(model, steered))
    lock = np.maximum(abs(pieces.delta0), abs(pieces.delta1))
    sideways, curvature = per_metre(model, lock)

    stretch = np.hypot(1, sideways)  # the axle's whole speed, over v
    sideways_change = rear_steered * stretch**2  # as tan' = 1 + tan²
    curvature_change = (steered / np.cos(lock) ** 2 + sideways_change) / model.wheelbase
    turn = driven * curvature
    acceleration = (speeding + driven * turn) * stretch + driven * sideways_change
    yaw_acceleration = speeding * curvature + driven * curvature_change
    return Bounds(
        length=driven * stretch,
        turn=turn,
        sag=acceleration / 8,
        swing=(yaw_acceleration + turn**2) / 8,
        veer=(yaw_acceleration + (turn + rear_steered) ** 2) / 8,
    )
