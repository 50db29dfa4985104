"""Compiled proof of the least distance between a convex part and the edges of a mover.

Time is cut at every piece of the car's motion and at every row of a timetable, so that both move
smoothly within each span. As in `proof`, a step is accepted when a line separates the two at both
its ends by more than any of their points can stray from its chord. Otherwise it is halved.
"""

from typing import NamedTuple

import numpy as np

from trajopt.core.jit import kernel
from trajopt.verification.bodies import Part, Sweep
from trajopt.verification.distance import (
    Edge,
    Edges,
    edge_at,
    gap,
    rough_distance,
    seen_from,
    separation,
)
from trajopt.verification.model import body_pose
from trajopt.verification.plane import Array, Indices, Points
from trajopt.verification.proof import (
    Demand,
    Least,
    is_settled,
    last_within,
    noted,
    to_prove,
)


class Spans(NamedTuple):
    """Stretches of time (n,), in each of which the mover's pose is linear.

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
def car_pose(sweep: Sweep, spans: Spans, j: int, share: float) -> tuple[complex, float]:
    of_piece = spans.share0[j] + share * (spans.share1[j] - spans.share0[j])
    return body_pose(sweep.model, sweep.pieces, sweep.cubics, spans.piece[j], of_piece)


@kernel
def placed(edge: Edge, spans: Spans, j: int, share: float) -> Edge:
    """Give a mover's edge where it is after `share` of span `j`."""
    position = spans.position0[j] + share * (spans.position1[j] - spans.position0[j])
    facing = np.exp(1j * (spans.heading0[j] + share * (spans.heading1[j] - spans.heading0[j])))
    return Edge(
        position + edge.start * facing, position + edge.end * facing, edge.radius, edge.number
    )


@kernel
def _seen(edge: Edge, sweep: Sweep, spans: Spans, j: int, share: float) -> tuple[Edge, complex]:
    """Give a mover's edge in the body's axes, and the unit vector along which the body faces."""
    position, heading = car_pose(sweep, spans, j, share)
    facing = np.exp(1j * heading)
    return seen_from(placed(edge, spans, j, share), position, facing), facing


@kernel
def _follow_span(
    part: Part, sweep: Sweep, spans: Spans, j: int, edge: Edge, least: Least, demand: Demand
) -> Least:
    """Cover span `j` in steps that are each proved clear of `edge`."""
    k, turn = spans.piece[j], spans.heading1[j] - spans.heading0[j]
    stray = sweep.bounds.sag[k] + part.reach * sweep.bounds.swing[k]
    stray *= (spans.share1[j] - spans.share0[j]) ** 2
    stray += max(abs(edge.start), abs(edge.end)) * turn**2 / 8
    here, facing = _seen(edge, sweep, spans, j, 0.0)
    normal = gap(part, here).normal
    share, step = 0.0, 1.0
    while share < 1 and not is_settled(least, j + share):
        end = min(share + step, 1.0)
        there, next_facing = _seen(edge, sweep, spans, j, end)
        found = gap(part, there)
        least = noted(least, found.distance, j + end, edge.number, demand)
        after = separation(part, there, normal * facing * next_facing.conjugate())
        if min(separation(part, here, normal), after) - stray * step**2 > to_prove(least, demand):
            share, step = end, 2 * step
            here, facing, normal = there, next_facing, found.normal
        else:
            step /= 2
    return least


@kernel
def least_to_mover(
    part: Part, sweep: Sweep, spans: Spans, edges: Edges, demand: Demand, known: Least
) -> Least:
    """Improve on `known`, as `proof.least_distance` does. Here `when` counts spans."""
    least = known
    for between_starts in (False, True):
        for number in range(len(edges.start)):
            edge, j = edge_at(edges, number), 0
            while j < len(spans.time) and not is_settled(least, float(j)):
                seen = _seen(edge, sweep, spans, j, 0.0)[0]
                distance = rough_distance(part, seen)
                if distance <= least.distance + part.radius:
                    distance = gap(part, seen).distance
                least = noted(least, distance, float(j), number, demand)
                reached = last_within(spans.travel, j, distance - to_prove(least, demand))
                if reached == j and between_starts:
                    least = _follow_span(part, sweep, spans, j, edge, least, demand)
                j = max(reached, j + 1)
    return least


@kernel
def lower_to_mover(part: Part, sweep: Sweep, spans: Spans, edges: Edges, least: Array) -> None:
    for number in range(len(edges.start)):
        for j in range(len(least)):
            seen = _seen(edge_at(edges, number), sweep, spans, j, 0.0)[0]
            if rough_distance(part, seen) < least[j]:
                least[j] = min(least[j], gap(part, seen).distance)
