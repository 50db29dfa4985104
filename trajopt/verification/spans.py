"""Where a body and an obstacle are in each span of time, and how the body sees an edge.

For all that stands still, a span is one piece of the car's motion, and `spans` is `None`. For a
mover, time is also cut at each row of its timetable, so that both move smoothly within a span.
"""

from typing import NamedTuple

import numpy as np

from trajopt.core.jit import kernel
from trajopt.verification.bodies import Sweep
from trajopt.verification.distance import Edge, seen_from
from trajopt.verification.model import body_pose
from trajopt.verification.plane import Array, Indices, Points


class Spans(NamedTuple):
    """Stretches of time (n,), in each of which a mover's pose is linear.

    Each is the part of the car's `piece` from `share0` to `share1`. `travel` bounds how far any
    points of the two have moved, together, by the start of each.
    """

    time: Array
    duration: Array
    piece: Indices
    share0: Array
    share1: Array
    position0: Points
    position1: Points
    heading0: Array
    heading1: Array
    travel: Array


@kernel
def travel_of(sweep: Sweep, spans: Spans | None) -> Array:
    """Bound how far the body and the obstacle have moved, together, by the start of each span."""
    if spans is None:
        return sweep.travel
    return spans.travel


@kernel
def pose_in(sweep: Sweep, spans: Spans | None, j: int, share: float) -> tuple[complex, float]:
    """Give the body's position and heading after `share` of span `j`."""
    if spans is not None:
        j, share = spans.piece[j], spans.share0[j] + share * (spans.share1[j] - spans.share0[j])
    if share == 0:
        return sweep.pieces.position0[j], sweep.pieces.heading0[j]
    return body_pose(sweep.model, sweep.pieces, sweep.cubics, j, share)


@kernel
def placed(edge: Edge, spans: Spans | None, j: int, share: float) -> Edge:
    """Give an obstacle's edge where it is after `share` of span `j`."""
    if spans is None:
        return edge
    position = spans.position0[j] + share * (spans.position1[j] - spans.position0[j])
    facing = np.exp(1j * (spans.heading0[j] + share * (spans.heading1[j] - spans.heading0[j])))
    return Edge(
        position + edge.start * facing, position + edge.end * facing, edge.radius, edge.number
    )


@kernel
def seen_in(
    edge: Edge, sweep: Sweep, spans: Spans | None, j: int, share: float
) -> tuple[Edge, complex]:
    """Give an edge in the body's axes, and the unit vector along which the body faces."""
    position, heading = pose_in(sweep, spans, j, share)
    facing = np.exp(1j * heading)
    return seen_from(placed(edge, spans, j, share), position, facing), facing


@kernel
def strays(
    reach: float, edge: Edge, sweep: Sweep, spans: Spans | None, j: int
) -> tuple[float, float]:
    """Bound how far points stray from their chords in span `j`: on the ground, and on the body.

    The first is for the body's points within `reach` of its axle, plus the edge's. The second is
    for the edge as the body sees it, and is known only for one that stands still.
    """
    bounds = sweep.bounds
    if spans is None:
        here = seen_in(edge, sweep, spans, j, 0.0)[0]
        away = max(abs(here.start), abs(here.end)) + bounds.length[j]
        return bounds.sag[j] + reach * bounds.swing[j], bounds.sag[j] + away * bounds.swing[j]
    k, turn = spans.piece[j], spans.heading1[j] - spans.heading0[j]
    own = (bounds.sag[k] + reach * bounds.swing[k]) * (spans.share1[j] - spans.share0[j]) ** 2
    return own + max(abs(edge.start), abs(edge.end)) * turn**2 / 8, np.inf
