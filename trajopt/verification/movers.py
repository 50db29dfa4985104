"""An obstacle that moves, as the proof sees it."""

from functools import cached_property
from typing import Any

import numpy as np
import shapely

from trajopt.scene.obstacles import Mover
from trajopt.verification.bodies import Part, Sweep
from trajopt.verification.distance import Edges
from trajopt.verification.model import body_pose
from trajopt.verification.plane import Array, Indices, Pose, local, pairs
from trajopt.verification.solids import FREE
from trajopt.verification.spans import Spans


class MoverEdges:
    """A mover's `edges` in its own axes, and its `route` about the start."""

    def __init__(self, mover: Mover, origin: Pose) -> None:
        self.mover, self.route = mover, local(mover.poses[:, :2], origin)
        self.reach = float(np.hypot(*mover.shape.points.T).max())

    @cached_property
    def edges(self) -> Edges:
        shape = self.mover.shape
        rings = [ring[:, 0] + 1j * ring[:, 1] for ring in shape.rings]
        ends = [np.append(ring[1:], ring[0 if shape.closed else -1]) for ring in rings]
        starts = np.concatenate(rings)
        return Edges(starts, np.concatenate(ends), np.full(len(starts), float(shape.radius)))

    def name(self, edge: int) -> str:
        return self.mover.name

    def is_beyond(self, sweep: Sweep, reach: float) -> bool:
        route, (low, high) = pairs(self.route), sweep.box
        apart = np.maximum(low - route.max(axis=0), route.min(axis=0) - high).max()
        return bool(apart > reach + self.reach + self.mover.shape.radius)

    def spans(self, sweep: Sweep, parks: bool) -> Spans:
        """Cut the pieces at the timetable's rows. If the car `parks`, add the later rows."""
        mover, pieces, count = self.mover, sweep.pieces, len(sweep.pieces.time)
        begins, seconds = np.nan_to_num(pieces.time), pieces.duration
        ends = begins + seconds
        if parks:
            ends[-1] = max(ends[-1], mover.times[-1])
        within = np.clip(np.searchsorted(begins, mover.times) - 1, 0, count - 1)
        inside = (begins[within] < mover.times) & (mover.times <= ends[within])
        piece = np.append(np.arange(count), within[inside])
        time = np.append(begins, mover.times[inside])
        order = np.lexsort((time, piece))
        piece, time = piece[order], time[order]
        until = np.where(np.diff(piece, append=count) == 0, np.roll(time, -1), ends[piece])
        if mover.vanishes:
            there = (mover.times[0] <= time) & (time <= mover.times[-1])
            piece, time, until = piece[there], time[there], until[there].clip(max=mover.times[-1])

        def share(t: Array) -> Array:
            return np.minimum(
                (t - begins[piece]) / np.where(seconds > 0, seconds, np.inf)[piece], 1
            )

        first, last = (np.interp(t, mover.times, self.route) for t in (time, until))
        facing, turned = (np.interp(t, mover.times, mover.poses[:, 2]) for t in (time, until))
        steps = abs(np.diff(first)) + self.reach * abs(np.diff(facing))
        # All of a piece's travel is counted in each of its spans: the car's speed is not uniform.
        onward = np.append(sweep.travel, sweep.travel[-1] + sweep.bounds.length[-1])
        steps += onward[np.maximum(piece[1:], piece[:-1] + 1)] - onward[piece[:-1]]
        travel = np.append(0, np.cumsum(steps))[: len(time)]
        shares = share(time), share(until)
        return Spans(time, until - time, piece, *shares, first, last, facing, turned, travel)

    def holding(self, part: Part, sweep: Sweep, spans: Spans | None) -> Indices:
        assert spans is not None
        if not (shape := self.mover.shape).closed:
            return np.full(len(spans.time), FREE)
        shares: Any = spans.share0
        position, heading = body_pose(sweep.model, sweep.pieces, sweep.cubics, spans.piece, shares)
        centre = position + part.centre * np.exp(1j * heading)
        seen = (centre - spans.position0) * np.exp(-1j * spans.heading0)
        area = shapely.Polygon(shape.points, shape.holes)
        return np.where(shapely.contains_xy(area, seen.real, seen.imag), 0, FREE)
