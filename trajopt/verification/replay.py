"""The verifier's own integration of a trajectory's speed and steering angle.

Both are linear between rows. Each row is cut into pieces so short and gentle that one
fourth-order step follows the model to well under a micrometre.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from trajopt.core.trajectory import Trajectory
from trajopt.vehicles.car import Car
from trajopt.verification.model import Model, Pieces, displacement, per_metre, pose_within
from trajopt.verification.plane import Array, Indices, Pose, local
from trajopt.verification.trailers import greatest_turns, integrate_hitches, trailer_motions

MAX_PIECES = 500_000
MAX_HALVINGS = 30
PIECE_LENGTH = 0.125  # wheelbases
PIECE_TURN = 0.05  # rad
PIECE_STEERING = 0.03  # change of curvature, times the wheelbase
NO_LINKS = np.empty((0, 2))


class Replay(NamedTuple):
    """The `pieces` driven from each listed pose, and the same as one run from the first pose.

    `first` (rows,) is the piece that starts at each row. The last row's piece has no duration.
    """

    pieces: Pieces
    first: Indices
    open_loop: Pieces


class Estimate(NamedTuple):
    """A quantity at the start and the end of each piece (n,), and an upper bound in between."""

    start: Array
    end: Array
    bound: Array


def standing(times: Array, poses: Array, origin: Pose) -> Pieces:
    """Make pieces of no duration, one at each of `poses` (n, 3 + k), with their hitch angles."""
    position, heading, zero = local(poses[:, :2], origin), poses[:, 2].copy(), np.zeros(len(times))
    hitches = np.stack([poses[:, 3:]] * 2, axis=1) if poses.shape[1] > 3 else None
    places = position, position, heading, heading
    return Pieces(times, zero, zero, zero, zero, zero, *places, hitches)


def piece_counts(model: Model, trajectory: Trajectory, links: Array = NO_LINKS) -> Array:
    """Count the pieces that each row needs: infinitely many if a wheel stands across the car."""
    v, (sideways, curvature) = abs(trajectory.v), per_metre(model, trajectory.delta)
    driven = np.diff(trajectory.t) * np.maximum(v[:-1], v[1:])
    needs = [
        driven / model.wheelbase / PIECE_LENGTH,
        driven * np.maximum(abs(curvature[:-1]), abs(curvature[1:])) / PIECE_TURN,
        (abs(np.diff(curvature)) * model.wheelbase + abs(np.diff(sideways))) / PIECE_STEERING,
    ]
    if len(links):
        needs.append(greatest_turns(model, links, trajectory) / PIECE_TURN)
    across = abs(trajectory.delta) >= np.pi / 2
    return np.where(across[:-1] | across[1:], np.inf, np.floor(np.max(needs, axis=0)) + 1)


def replay(
    model: Model, trajectory: Trajectory, counts: Array, origin: Pose, links: Array = NO_LINKS
) -> Replay:
    """Integrate a trajectory, cut into its `piece_counts`. Positions are about `origin`.

    Trailers, which have `links`, begin each row at its listed angles, even in the open-loop run.
    """
    rows, v = np.arange(len(trajectory.t)), trajectory.v
    starts = np.append(0, np.cumsum(counts))
    # A cut is a row number with a fraction. There is one wherever the speed changes sign.
    before = np.flatnonzero(v[:-1] * v[1:] < 0)
    reversals = before + v[before] / (v[before] - v[before + 1])
    cuts = np.union1d(np.interp(np.arange(starts[-1] + 1), starts, rows), reversals)
    row, first = cuts.astype(np.int64), np.searchsorted(cuts, rows)
    cuts = np.append(cuts, cuts[-1])
    duration = np.diff(cuts) * np.append(np.diff(trajectory.t), 0)[row]
    t, v, delta = (np.interp(cuts, rows, s) for s in (trajectory.t, v, trajectory.delta))

    controls = (duration, v[:-1], v[1:], delta[:-1], delta[1:])
    moved, turn = displacement(model, *controls)
    listed = local(trajectory.poses[:, :2], origin)
    heading = trajectory.theta[0] + np.cumsum(np.append(0, turn))
    position = listed[0] + np.cumsum(np.append(0, moved * np.exp(1j * heading[:-1])))
    run = Pieces(t[:-1], *controls, position[:-1], position[1:], heading[:-1], heading[1:])
    if len(links):
        angles = np.ascontiguousarray(trajectory.configurations(len(links))[:, 3:])
        run = run._replace(hitches=integrate_hitches(model, links, run, row, angles))
    twist = trajectory.theta - heading[first]
    return Replay(moved_rigidly(run, position[first][row], listed[row], twist[row]), first, run)


def moved_rigidly(pieces: Pieces, pivot: ArrayLike, target: ArrayLike, turn: Array) -> Pieces:
    """Turn `pieces` about the point `pivot` by `turn` (rad), and move that point to `target`."""
    spin = np.exp(1j * turn)
    return pieces._replace(
        position0=np.subtract(pieces.position0, pivot) * spin + target,
        position1=np.subtract(pieces.position1, pivot) * spin + target,
        heading0=pieces.heading0 + turn,
        heading1=pieces.heading1 + turn,
    )


def peak(
    car: Car, pieces: Pieces, estimate: Callable[[Pieces], Estimate], accuracy: float
) -> tuple[float, float]:
    """Find a quantity's greatest value at any instant, within `accuracy`, and its time (s).

    Pieces whose bound might hide a greater value are halved. If that does not settle it, the
    answer is the bound, which errs on the safe side.
    """
    greatest, time = -np.inf, 0.0
    for _ in range(MAX_HALVINGS):
        start, end, bound = estimate(pieces)
        values = np.append(start, end)
        if values.max() > greatest:
            times = np.append(pieces.time, pieces.time + pieces.duration)
            greatest, time = float(values.max()), float(times[np.argmax(values)])
        unsettled = bound > greatest + accuracy
        if not unsettled.any():
            return greatest, time
        safe = float(bound.max()), float(pieces.time[np.argmax(bound)])
        if unsettled.sum() > MAX_PIECES:
            break
        pieces = _halves(car, pieces.where(unsettled))
    return safe


def _halves(car: Car, pieces: Pieces) -> Pieces:
    """Give every piece's first half, then every second half."""
    position, heading = pose_within(Model.of(car), pieces, slice(None), 0.5)
    v, delta = (pieces.v0 + pieces.v1) / 2, (pieces.delta0 + pieces.delta1) / 2
    half = pieces._replace(duration=pieces.duration / 2)
    first = half._replace(v1=v, delta1=delta, position1=position, heading1=heading)
    second = half._replace(
        time=half.time + half.duration, v0=v, delta0=delta, position0=position, heading0=heading
    )
    hitches = None
    if pieces.hitches is not None:
        cubics = [hitch for _, _, hitch in trailer_motions(car, pieces)]
        middle = np.transpose(np.dot(cubics, (1, 3, 3, 1)) / 8)
        halves = (pieces.hitches[:, 0], middle), (middle, pieces.hitches[:, 1])
        hitches = np.concatenate([np.stack(ends, axis=1) for ends in halves])
    return Pieces._make([*map(np.append, first[:-1], second[:-1]), hitches])
