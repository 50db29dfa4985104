"""The verifier's own integration of the bicycle model.

Speed and steering angle are linear between rows. Each row is cut into pieces so short and gentle
that one fourth-order step follows the model to well under a micrometre. Positions are complex
numbers x + iy, measured from the scenario's start, since coordinates may be as large as 1e10.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from trajopt.core.geometry import Array, Indices, Pose
from trajopt.core.jit import jitable
from trajopt.core.trajectory import Trajectory
from trajopt.motion.metrics import reversals

Points: TypeAlias = NDArray[np.complex128]

LARGEST_NUMBER = 1e15
MAX_PIECES = 500_000
PIECE_LENGTH = 0.125  # wheelbases
PIECE_TURN = 0.05  # rad
PIECE_STEERING = 0.03  # change of tan δ


def local(points: ArrayLike, origin: Pose) -> Points:
    """`points` (..., 2) as complex numbers about `origin`."""
    xy = np.asarray(points, dtype=float)
    return np.asarray((xy[..., 0] - origin.x) + 1j * (xy[..., 1] - origin.y))


@jitable
def displacement(duration: Any, v0: Any, v1: Any, delta0: Any, delta1: Any, wheelbase: Any) -> Any:
    """(Movement in the car's starting frame, turn) over one piece, by Simpson's rule."""
    v_half = (v0 + v1) / 2
    first = duration * v0 * np.tan(delta0) / wheelbase
    middle = duration * v_half * np.tan((delta0 + delta1) / 2) / wheelbase
    last = duration * v1 * np.tan(delta1) / wheelbase
    half_turn, turn = (5 * first + 8 * middle - last) / 24, (first + 4 * middle + last) / 6
    moved = duration / 6 * (v0 + 4 * v_half * np.exp(1j * half_turn) + v1 * np.exp(1j * turn))
    return moved, turn


class Pieces(NamedTuple):
    """Stretches of motion (n,), each in one gear, from state 0 to state 1."""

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

    def where(self, keep: NDArray[np.bool_]) -> "Pieces":
        return Pieces._make(field[keep] for field in self)

    def halves(self, wheelbase: float) -> "Pieces":
        """Every piece's first half, then every second half."""
        time, whole, v0, v1, delta0, delta1, position0, position1, heading0, heading1 = self
        half, v, delta = whole / 2, (v0 + v1) / 2, (delta0 + delta1) / 2
        moved, turn = displacement(half, v0, v, delta0, delta, wheelbase)
        position, heading = position0 + moved * np.exp(1j * heading0), heading0 + turn
        first = (time, half, v0, v, delta0, delta, position0, position, heading0, heading)
        second = (time + half, half, v, v1, delta, delta1, position, position1, heading, heading1)
        return Pieces._make(map(np.append, first, second))


def standing(times: Array, poses: Array, origin: Pose) -> Pieces:
    """Pieces of no duration, one at each of `poses` (n, 3)."""
    position, heading, zero = local(poses[:, :2], origin), poses[:, 2], np.zeros(len(times))
    return Pieces(times, zero, zero, zero, zero, zero, position, position, heading, heading)


class Bounds(NamedTuple):
    """What each piece (n,) cannot exceed.

    A point at distance r from the rear axle moves at most `length + r·turn`. It strays at most
    `sag + r·swing` from the chord between its two ends: that is h²/8 times its greatest
    acceleration, |a| + |v θ̇| + r (|θ̈| + θ̇²).
    """

    length: Array
    turn: Array
    sag: Array
    swing: Array


def bounds(pieces: Pieces, wheelbase: float) -> Bounds:
    length = pieces.duration * np.maximum(abs(pieces.v0), abs(pieces.v1))
    tangent = np.tan(np.maximum(abs(pieces.delta0), abs(pieces.delta1)))
    turn = length * tangent / wheelbase
    surge = pieces.duration * abs(pieces.v1 - pieces.v0)
    steer = length * abs(pieces.delta1 - pieces.delta0) * (1 + tangent**2)
    swing = (surge * tangent + steer) / wheelbase + turn**2
    return Bounds(length, turn, (surge + length * turn) / 8, swing / 8)


class Replay(NamedTuple):
    """The motion from each listed pose, and the same pieces as one run from the first.

    `first` (rows,) is the piece that starts at each row. The last row's piece has no duration.
    """

    pieces: Pieces
    first: Indices
    open_loop: Pieces


def piece_counts(trajectory: Trajectory, wheelbase: float) -> Array:
    """How many pieces each row needs; infinitely many where the wheels stand across the car."""
    v, tangent = abs(trajectory.v), np.tan(trajectory.delta)
    length = np.diff(trajectory.t) * np.maximum(v[:-1], v[1:]) / wheelbase
    turn = length * np.maximum(abs(tangent[:-1]), abs(tangent[1:]))
    needs = [length / PIECE_LENGTH, turn / PIECE_TURN, abs(np.diff(tangent)) / PIECE_STEERING]
    across = abs(trajectory.delta) >= np.pi / 2
    return np.where(across[:-1] | across[1:], np.inf, np.floor(np.max(needs, axis=0)) + 1)


def replay(trajectory: Trajectory, wheelbase: float, origin: Pose) -> Replay:
    """Integrate a trajectory that needs at most `MAX_PIECES`."""
    rows = np.arange(len(trajectory.t))
    starts = np.append(0, np.cumsum(piece_counts(trajectory, wheelbase)))
    cuts = np.union1d(np.interp(np.arange(starts[-1] + 1), starts, rows), reversals(trajectory.v))
    row, first = cuts.astype(np.int64), np.searchsorted(cuts, rows)
    cuts = np.append(cuts, cuts[-1])
    duration = np.diff(cuts) * np.append(np.diff(trajectory.t), 0)[row]
    t, v, delta = (np.interp(cuts, rows, s) for s in (trajectory.t, trajectory.v, trajectory.delta))

    moved, turn = displacement(duration, v[:-1], v[1:], delta[:-1], delta[1:], wheelbase)
    listed = local(trajectory.poses[:, :2], origin)
    heading = trajectory.theta[0] + np.cumsum(np.append(0, turn))
    position = listed[0] + np.cumsum(np.append(0, moved * np.exp(1j * heading[:-1])))

    # Move each row's part of that one run rigidly, so that it starts on the listed pose.
    twist = (trajectory.theta - heading[first])[row]
    position0, position1 = (
        listed[row] + (ends - position[first][row]) * np.exp(1j * twist)
        for ends in (position[:-1], position[1:])
    )
    controls = (t[:-1], duration, v[:-1], v[1:], delta[:-1], delta[1:])
    pieces = Pieces(*controls, position0, position1, heading[:-1] + twist, heading[1:] + twist)
    run = Pieces(*controls, position[:-1], position[1:], heading[:-1], heading[1:])
    return Replay(pieces, first, run)


Estimate: TypeAlias = Callable[[Pieces], tuple[Array, Array, Array]]
"""For each piece: a quantity at its start, at its end, and a bound on it in between."""


def peak(
    pieces: Pieces, wheelbase: float, estimate: Estimate, accuracy: float
) -> tuple[float, float]:
    """(Greatest value, its time) at any instant, by halving the pieces that might hide more.

    If halving cannot settle it, the answer is the bound, which errs on the safe side.
    """
    best = (-np.inf, 0.0)
    for _ in range(30):
        start, end, bound = estimate(pieces)
        values = np.append(start, end)
        index = np.argmax(values)
        if values[index] > best[0]:
            times = np.append(pieces.time, pieces.time + pieces.duration)
            best = float(values[index]), float(times[index])
        unsettled = bound > best[0] + accuracy
        if not unsettled.any():
            return best
        safe = float(bound.max()), float(pieces.time[np.argmax(bound)])
        if unsettled.sum() > MAX_PIECES:
            break
        pieces = pieces.where(unsettled).halves(wheelbase)
    return safe
