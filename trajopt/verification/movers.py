"""The distance between the vehicle and the obstacles that move: at the rows, and least of all."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely
from numpy.typing import NDArray

from trajopt.scene.scenario import Scenario
from trajopt.verification.approach import Approach, approach_at, nearest
from trajopt.verification.bodies import Part, Sweep, moving_bodies
from trajopt.verification.distance import (
    Edges,
    edge_at,
)
from trajopt.verification.model import Pieces, body_pose
from trajopt.verification.mover_proof import Spans, car_pose, least_to_mover, lower_to_mover, placed
from trajopt.verification.plane import Array, Pose, local
from trajopt.verification.proof import (
    MAX_EVALUATIONS,
    Demand,
    Least,
)
from trajopt.verification.tolerances import Tolerances

if TYPE_CHECKING:
    from trajopt.scene.movers import Mover

ROLLING = 10  # times the tolerance on speed: a car that ends so fast has not parked


def mover_approach(scenario: Scenario, pieces: Pieces) -> Approach:
    """Find the least distance to any mover, during `pieces` and after the car has parked."""
    tolerances = Tolerances.of(scenario.car)
    demand = Demand(float(scenario.clearance), tolerances.clearance, tolerances.contact)
    parks = abs(pieces.v1[-1]) <= ROLLING * tolerances.speed
    found: list[Approach] = []
    for body in moving_bodies(scenario.car, pieces):
        for mover in scenario.movers:
            spans, edges = _spans(mover, body.sweep, scenario.start, parks=parks), _edges(mover)
            for part in body.parts:
                # Only what is nearer than the least so far matters, or an earlier contact.
                known = min((approach.distance for approach in found), default=math.inf)
                least = Least(max(known, tolerances.clearance), math.inf, -1, 0)
                for j in np.flatnonzero(_holds(mover, part, body.sweep, spans))[:1].tolist():
                    least = Least(0.0, float(j), 0, 0)
                least = least_to_mover(part, body.sweep, spans, edges, demand, least)
                proved = least.evaluations <= MAX_EVALUATIONS
                if least.edge >= 0:
                    found.append(_describe(scenario, mover, part, body.sweep, spans, least))
                if not proved:
                    return replace(nearest(found), proved=False)
    return nearest(found)


def mover_distances(scenario: Scenario, rows: Pieces) -> Array:
    """Give the distance (m) to the nearest mover at each of the `standing` pieces `rows`."""
    least = np.full(len(rows.time), np.inf)
    for body in moving_bodies(scenario.car, rows) if scenario.movers else ():
        for mover in scenario.movers:
            spans = _spans(mover, body.sweep, scenario.start, parks=False)
            for part in body.parts:
                least[_holds(mover, part, body.sweep, spans)] = 0.0
                lower_to_mover(part, body.sweep, spans, _edges(mover), least)
    return least


def _edges(mover: "Mover") -> Edges:
    """Give the edges of a mover's shape, in its own axes."""
    shape = mover.shape
    rings = [ring[:, 0] + 1j * ring[:, 1] for ring in shape.rings]
    ends = [np.append(ring[1:], ring[0 if shape.closed else -1]) for ring in rings]
    starts = np.concatenate(rings)
    return Edges(starts, np.concatenate(ends), np.full(len(starts), float(shape.radius)))


def _spans(mover: "Mover", sweep: Sweep, origin: Pose, *, parks: bool) -> Spans:
    """Cut the pieces at the timetable's rows. If the car `parks`, add the rows that come later."""
    pieces, count = sweep.pieces, len(sweep.pieces.time)
    begins, seconds = np.nan_to_num(pieces.time), pieces.duration
    ends = begins + seconds
    if parks:
        ends[-1] = max(ends[-1], mover.times[-1])
    within = np.clip(np.searchsorted(begins, mover.times) - 1, 0, count - 1)
    inside = (begins[within] < mover.times) & (mover.times < ends[within])
    piece = np.append(np.arange(count), within[inside])
    time = np.append(begins, mover.times[inside])
    order = np.lexsort((time, piece))
    piece, time = piece[order], time[order]
    until = np.where(np.diff(piece, append=count) == 0, np.roll(time, -1), ends[piece])

    def share(t: Array) -> Array:
        return np.minimum((t - begins[piece]) / np.where(seconds > 0, seconds, np.inf)[piece], 1)

    route, headings = local(mover.poses[:, :2], origin), mover.poses[:, 2]
    first, last = (np.interp(t, mover.times, route) for t in (time, until))
    facing, turned = (np.interp(t, mover.times, headings) for t in (time, until))
    reach = np.hypot(*mover.shape.points.T).max()
    steps = abs(np.diff(first)) + reach * abs(np.diff(facing))
    # All of a piece's travel is counted in each of its spans: the car's speed is not uniform.
    steps += np.diff(sweep.travel, append=sweep.travel[-1])[piece[:-1]]
    travel = np.append(0, np.cumsum(steps))
    shares = share(time), share(until)
    return Spans(time, until - time, piece, *shares, first, last, facing, turned, travel)


def _holds(mover: "Mover", part: Part, sweep: Sweep, spans: Spans) -> NDArray[np.bool_]:
    """Tell, for the start of each span, whether the part's centre is inside the mover.

    Distances to edges alone would miss a body that is wholly inside it.
    """
    if not mover.shape.closed:
        return np.zeros(len(spans.time), dtype=bool)
    shares: Any = spans.share0
    position, heading = body_pose(sweep.model, sweep.pieces, sweep.cubics, spans.piece, shares)
    centre = position + part.centre * np.exp(1j * heading)
    seen = (centre - spans.position0) * np.exp(-1j * spans.heading0)
    area = shapely.Polygon(mover.shape.points, mover.shape.holes)
    return np.asarray(shapely.contains_xy(area, seen.real, seen.imag))


def _describe(
    scenario: Scenario, mover: "Mover", part: Part, sweep: Sweep, spans: Spans, least: Least
) -> Approach:
    j = min(int(least.when), len(spans.time) - 1)
    share = least.when - j
    position, heading = car_pose(sweep, spans, j, share)
    edge = placed(edge_at(_edges(mover), least.edge), spans, j, share)
    time = float(spans.time[j] + share * spans.duration[j])
    return approach_at(scenario, part, position, heading, edge, least, time, mover.name)
