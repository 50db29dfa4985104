"""Choosing the lines that keep the car from the movers, in each interval and after it has parked.

Seen from one vertex of a mover, a corner of the car follows nearly a cubic in each interval. Its
control points are the corner's, less the vertex's at the same share of the interval. One line must
keep these differences, of every corner and vertex, away from the origin. So it travels with the
mover, and nothing can slip through between two knots, however fast.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from trajopt.collision.hulls import convex_hull, widest_gap
from trajopt.collision.movers import convex_pieces
from trajopt.core.geometry import Array, Indices, place
from trajopt.core.jit import kernel
from trajopt.core.threads import USUAL_THREADS
from trajopt.optimization.control_points import (
    CONTROL_POINTS,
    ControlFrame,
    control_frames,
    in_world,
)
from trajopt.optimization.iterate import Iterate
from trajopt.optimization.ocp import OptimalControlProblem
from trajopt.optimization.tuning import RoundSettings
from trajopt.scene.obstacles import Mover

SHARES = np.linspace(0, 1, CONTROL_POINTS)  # of an interval, at each control point
MAX_SLOPE = 0.6  # a line may tilt by 31° in one round
PARKED_SPAN = 0.3  # wheelbases that a mover travels past the parked car behind one line
INSTANT = 1e-4  # s; for a vertex's velocity


class MoverLines(NamedTuple):
    """Lines (n,) between the `corners` (m, 2) of one convex part of a body and one convex piece.

    Each is for an `interval`, or for a time after it if `parked`. `vertices` (n, 4, k, 2) are the
    piece's control points, and `velocities` (n, 2, k, 2) those of its vertices at both knots.
    `offsets` (n, 4, m, k, 2) lead from them to the corners'. `normal` (n, 2) points to the car.
    `outside` is the time (s) between the interval and the `mover`'s life, and negative within it.
    Where it is `absent`, that leaves more room than the line does.
    """

    body: int
    corners: Array
    mover: Mover
    clearance: float
    interval: Indices
    parked: np.ndarray
    gap: Array
    normal: Array
    vertices: Array
    velocities: Array
    offsets: Array
    outside: Array
    absent: np.ndarray

    def where(self, keep: np.ndarray) -> "MoverLines":
        kept: Any = {name: getattr(self, name)[keep] for name in self._fields[4:]}
        return self._replace(**kept)


def clock_trust(ocp: OptimalControlProblem, settings: RoundSettings) -> float:
    """Give how far (s) the time of a knot may move in one round."""
    return 2 * settings.trust * ocp.model.wheelbase / max(ocp.scenario.car.speed_limits)


@lru_cache(USUAL_THREADS)  # one round's check and the next round's NLP need the same lines
def find_lines(
    ocp: OptimalControlProblem, iterate: Iterate, settings: RoundSettings
) -> list[MoverLines]:
    """Give lines for all that could come near the iterate in one round."""
    found: list[MoverLines] = []
    for body, frames in enumerate(control_frames(ocp.model, iterate)):
        frame = ControlFrame(*np.moveaxis(frames, -1, 0)[..., None])
        for corners in ocp.scenario.car.units[body].solid.convex_parts:
            paths = np.stack(in_world(frame, *corners.T), axis=-1)
            for mover in ocp.scenario.movers:
                found += _lines_to(ocp, iterate, settings, mover, body, corners, paths)
    return found


def _lines_to(
    ocp: OptimalControlProblem,
    iterate: Iterate,
    settings: RoundSettings,
    mover: Mover,
    body: int,
    corners: Array,
    paths: Array,
) -> Iterator[MoverLines]:
    """Give the lines to each piece of a mover. `paths` (n, 4, m, 2) are the corners' controls."""
    count, wheelbase = len(paths), ocp.model.wheelbase
    times = np.append(iterate.t, _times_after(mover, iterate, PARKED_SPAN * wheelbase))
    paths = np.concatenate([paths, np.tile(paths[-1, -1], (len(times) - 1 - count, 4, 1, 1))])
    parked = np.arange(len(paths)) >= count
    trust = clock_trust(ocp, settings)
    early, first, last, late = (
        np.interp(t, mover.times, mover.travel)
        for t in (times[:-1] - trust, times[:-1], times[1:], times[1:] + trust)
    )
    clearance = ocp.scenario.clearance_of(mover.shape)
    seen = (
        max(ocp.wanted_distance, clearance) + mover.shape.radius + settings.horizon.line * wheelbase
    )
    horizon = seen + np.where(parked, 0.0, np.maximum(first - early, late - last))
    poses = mover.pose_at(times)
    low, high = paths.min(axis=(1, 2)), paths.max(axis=(1, 2))
    away = np.maximum(low - poses[:-1, :2], poses[:-1, :2] - high).max(axis=1)
    spans = np.flatnonzero(away - mover.reach - (last - first) < horizon)
    if not len(spans):
        return
    ends, paths = np.column_stack([times[spans], times[spans + 1]]), paths[spans]
    outside = np.maximum(mover.life[0] - ends[:, 1], ends[:, 0] - mover.life[1])
    outside[parked[spans]] = -np.inf  # a parked car is still there when the mover comes
    for piece in convex_pieces(mover):
        at_ends = place(piece, mover.pose_at(ends))
        chords = np.einsum("ec,nekx->nckx", [1 - SHARES, SHARES], at_ends)
        normal = _gaps(_offsets(paths, chords))[:, 1:]
        bulges = _bulges(mover, piece, ends, at_ends, normal)
        chords[:, 1:-1] += (bulges[..., None] * normal[:, None])[:, None]
        offsets = _offsets(paths, chords)
        gaps = _gaps(offsets)
        moves = np.diff([place(piece, mover.pose_at(ends + s * INSTANT)) for s in (-1, 1)], axis=0)
        velocities = moves[0] / (2 * INSTANT) * ~parked[spans, None, None, None]
        gap = gaps[:, 0] - mover.shape.radius
        absent = outside * max(ocp.scenario.car.speed_limits) / 2 > gap - clearance
        fields = np.minimum(spans, count - 1), parked[spans], gap, gaps[:, 1:], chords, velocities
        lines = MoverLines(body, corners, mover, clearance, *fields, offsets, outside, absent)
        if (near := gaps[:, 0] < horizon[spans]).any():
            yield lines.where(near)


def _times_after(mover: Mover, iterate: Iterate, step: float) -> Array:
    """Cut what a mover does after the car has parked into spans of about `step` metres."""
    end = iterate.t[-1]
    if abs(iterate.states.v[-1]) > 1e-6:  # the car drives on
        return np.empty(0)
    first = np.interp(end, mover.times, mover.travel)
    marks = np.arange(first + step, mover.travel[-1], step)
    times = np.append(np.interp(marks, mover.travel, mover.times), mover.times[-1])
    return np.asarray(times[times > end])


def _offsets(paths: Array, vertices: Array) -> Array:
    return np.asarray(paths[:, :, :, None] - vertices[:, :, None])


def _bulges(mover: Mover, piece: Array, ends: Array, at_ends: Array, normal: Array) -> Array:
    """Give how far (n, k) each vertex's inner control points must lie ahead of its chord.

    Moving both by b moves the cubic by 3 s (1 − s) b at the share s. That must cover the true
    route, which is tested at each row of the timetable, where it has a corner, and in between.
    """
    count, seconds = len(ends), ends[:, 1] - ends[:, 0]
    owner = np.searchsorted(ends[:, 0], mover.times).clip(1) - 1
    share = (mover.times - ends[owner, 0]) / seconds[owner]
    inside = (share > 1e-6) & (share < 1 - 1e-6)
    owner = np.append(np.repeat(np.arange(count), 3), owner[inside])
    share = np.append(np.tile([0.05, 0.5, 0.95], count), share[inside])
    true = place(piece, mover.pose_at(ends[owner, 0] + share * seconds[owner]))
    chord = np.einsum("en,nekx->nkx", [1 - share, share], at_ends[owner])
    ahead = np.einsum("nkx,nx->nk", true - chord, normal[owner])
    bulges = np.zeros((count, len(piece)))
    np.maximum.at(bulges, owner, ahead / (3 * share * (1 - share))[:, None])
    return bulges


def _gaps(offsets: Array) -> Array:
    return _from_origin(np.ascontiguousarray(offsets).reshape(len(offsets), -1, 2))


@kernel
def _from_origin(points: Array) -> Array:
    """Give the signed distance from the origin to each set's hull, and its normal, as (n, 3)."""
    gaps, origin = np.empty((len(points), 3)), np.zeros((1, 2))
    for k in range(len(points)):
        gaps[k, 0], gaps[k, 1], gaps[k, 2] = widest_gap(convex_hull(points[k]), origin)
    return gaps
