"""Compiled proof of the least distance between the moving body and a set of edges.

Each edge is followed through the whole motion. From an exact distance, every piece that the body
cannot close it in is skipped, so a distant edge costs one evaluation. Within the other pieces, a
step is accepted when a line separates body and edge at both its ends by more than any point can
stray from its chord; otherwise the step is halved.
"""

from typing import NamedTuple

import numpy as np

from trajopt.core.geometry import Array
from trajopt.core.jit import kernel
from trajopt.verification.distance import Body, Edge, Edges, edge_at, gap, seen_from, separation
from trajopt.verification.replay import Bounds, Pieces, displacement

MAX_EVALUATIONS = 20_000_000  # about a second
RELATIVE_ACCURACY = 1e-4  # of whatever distance there is to spare


class Sweep(NamedTuple):
    """`travel` (n,) bounds how far any point of the body has come at the start of each piece."""

    body: Body
    pieces: Pieces
    bounds: Bounds
    travel: Array


class Demand(NamedTuple):
    """The clearance wanted, the accuracy near it, and the distance that counts as contact."""

    clearance: float
    accuracy: float
    contact: float


class Least(NamedTuple):
    """The least distance so far, or the first contact. `when` counts pieces, with a fraction."""

    distance: float
    when: float
    edge: int
    evaluations: int


@kernel
def _noted(least: Least, distance: float, when: float, edge: int, demand: Demand) -> Least:
    if distance <= demand.contact:
        distance = 0.0
    if distance < least.distance or (distance == least.distance and when < least.when):
        return Least(distance, when, edge, least.evaluations + 1)
    return Least(least.distance, least.when, least.edge, least.evaluations + 1)


@kernel
def _to_prove(least: Least, demand: Demand) -> float:
    """Whatever is provably further away than this cannot change the answer."""
    spare = max(least.distance - demand.clearance, 0.0)
    return max(least.distance - demand.accuracy - RELATIVE_ACCURACY * spare, demand.contact / 2)


@kernel
def _is_settled(least: Least, when: float) -> bool:
    return least.evaluations > MAX_EVALUATIONS or (least.distance == 0 and least.when <= when)


@kernel
def _follow_piece(sweep: Sweep, k: int, edge: Edge, least: Least, demand: Demand) -> Least:
    """Cover piece `k` in steps that are each proved clear of `edge`."""
    body, pieces, bounds = sweep.body, sweep.pieces, sweep.bounds
    v0, delta0, position0 = pieces.v0[k], pieces.delta0[k], pieces.position0[k]
    facing0 = facing = np.exp(1j * pieces.heading0[k])
    here = seen_from(edge, position0, facing)
    edge_reach = max(abs(here.start), abs(here.end)) + bounds.length[k]
    normal = gap(body, here).normal
    share, step = 0.0, 1.0
    while share < 1 and not _is_settled(least, k + share):
        end = min(share + step, 1.0)
        v, delta = v0 + end * (pieces.v1[k] - v0), delta0 + end * (pieces.delta1[k] - delta0)
        moved, turn = displacement(end * pieces.duration[k], v0, v, delta0, delta, body.wheelbase)
        next_facing = facing0 * np.exp(1j * turn)
        there = seen_from(edge, position0 + moved * facing0, next_facing)
        found = gap(body, there)
        least = _noted(least, found.distance, k + end, edge.number, demand)

        # A line fixed to the ground suits a corner near a wall; one fixed to the car suits a
        # side near a post. Either is a proof.
        sag, swing = bounds.sag[k] * step**2, bounds.swing[k] * step**2
        before = separation(body, here, normal)
        on_ground = separation(body, there, normal * facing * next_facing.conjugate())
        on_car = separation(body, there, normal)
        proved = max(
            min(before, on_ground) - sag - body.reach * swing,
            min(before, on_car) - sag - edge_reach * swing,
        )
        if proved > _to_prove(least, demand):
            share, step = end, 2 * step
            here, facing, normal = there, next_facing, found.normal
        else:
            step /= 2
    return least


@kernel
def _last_within(travel: Array, k: int, distance: float) -> int:
    """The last piece from `k` on that starts less than `distance` of travel later."""
    low, high = k, len(travel)
    while high - low > 1:
        middle = (low + high) // 2
        if travel[middle] - travel[k] < distance:
            low = middle
        else:
            high = middle
    return low


@kernel
def least_distance(sweep: Sweep, edges: Edges, demand: Demand, known: Least) -> Least:
    """Improve on `known`. The result is proved unless it has more than `MAX_EVALUATIONS`."""
    least, pieces = known, sweep.pieces
    # A first pass over the pieces' starts alone finds a low value, so that the second skips more.
    for stage in range(2):
        for number in range(len(edges.start)):
            edge = edge_at(edges, number)
            k: int = np.int64(0)  # type: ignore[assignment]  # a literal 0 compiles all twice
            while k < len(sweep.travel) and not _is_settled(least, float(k)):
                seen = seen_from(edge, pieces.position0[k], np.exp(1j * pieces.heading0[k]))
                distance = gap(sweep.body, seen).distance
                least = _noted(least, distance, float(k), number, demand)
                reached = _last_within(sweep.travel, k, distance - _to_prove(least, demand))
                if reached == k and stage == 1:
                    least = _follow_piece(sweep, k, edge, least, demand)
                k = max(reached, k + 1)
    return least
