"""Compiled proof of the least distance between a moving convex part and a set of edges.

Each edge is followed through the whole motion. The pieces in which the part cannot travel far
enough to come near the edge are skipped, so a distant edge costs one evaluation. Within the other
pieces, a step is accepted when a line separates part and edge at both its ends by more than any
point can stray from its chord. Otherwise the step is halved.
"""

from typing import NamedTuple

import numpy as np

from trajopt.core.equation import Equation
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
from trajopt.verification.plane import Array

MAX_EVALUATIONS = 20_000_000  # about a second
RELATIVE_ACCURACY = 1e-4  # of whatever distance there is to spare


def proof_equation(rear_steering: bool) -> Equation:
    """State the bound on the clearance between two samples, for the report."""
    axle = r"\|\ddot{\boldsymbol{p}}\|" if rear_steering else r"|a| + |v \dot{\theta}|"
    bound = rf"A = {axle} + R_\mathrm{{c}} (|\ddot{{\theta}}| + \dot{{\theta}}^2)"
    return Equation("proof", (r"d(t) \ge g - \frac{A h^2}{8}, \qquad " + bound,))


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
def noted(least: Least, distance: float, when: float, edge: int, demand: Demand) -> Least:
    """Count one evaluation, and keep it if it is the least, or as small and earlier."""
    if distance <= demand.contact:
        distance = 0.0
    if distance < least.distance or (distance == least.distance and when < least.when):
        return Least(distance, when, edge, least.evaluations + 1)
    return Least(least.distance, least.when, least.edge, least.evaluations + 1)


@kernel
def to_prove(least: Least, demand: Demand) -> float:
    """Give the distance beyond which an edge cannot change the answer."""
    spare = max(least.distance - demand.clearance, 0.0)
    return max(least.distance - demand.accuracy - RELATIVE_ACCURACY * spare, demand.contact / 2)


@kernel
def is_settled(least: Least, when: float) -> bool:
    """Tell whether the work has run out, or a contact no later than `when` is known."""
    return least.evaluations > MAX_EVALUATIONS or (least.distance == 0 and least.when <= when)


@kernel
def _follow_piece(
    part: Part, sweep: Sweep, k: int, edge: Edge, least: Least, demand: Demand
) -> Least:
    """Cover piece `k` in steps that are each proved clear of `edge`."""
    pieces, bounds = sweep.pieces, sweep.bounds
    facing = np.exp(1j * pieces.heading0[k])
    here = seen_from(edge, pieces.position0[k], facing)
    edge_reach = max(abs(here.start), abs(here.end)) + bounds.length[k]
    normal = gap(part, here).normal
    share, step = 0.0, 1.0
    while share < 1 and not is_settled(least, k + share):
        end = min(share + step, 1.0)
        position, heading = body_pose(sweep.model, pieces, sweep.cubics, k, end)
        next_facing = np.exp(1j * heading)
        there = seen_from(edge, position, next_facing)
        found = gap(part, there)
        least = noted(least, found.distance, k + end, edge.number, demand)

        # A line fixed to the ground suits a corner near a wall; one fixed to the car suits a
        # side near a post. Either is a proof.
        sag, swing = bounds.sag[k] * step**2, bounds.swing[k] * step**2
        before = separation(part, here, normal)
        on_ground = separation(part, there, normal * facing * next_facing.conjugate())
        on_car = separation(part, there, normal)
        proved = max(
            min(before, on_ground) - sag - part.reach * swing,
            min(before, on_car) - sag - edge_reach * swing,
        )
        if proved > to_prove(least, demand):
            share, step = end, 2 * step
            here, facing, normal = there, next_facing, found.normal
        else:
            step /= 2
    return least


@kernel
def last_within(travel: Array, k: int, distance: float) -> int:
    """Find the last piece from `k` on that starts less than `distance` of travel later."""
    low, high = k, len(travel)
    while high - low > 1:
        middle = (low + high) // 2
        if travel[middle] - travel[k] < distance:
            low = middle
        else:
            high = middle
    return low


@kernel
def least_distance(part: Part, sweep: Sweep, edges: Edges, demand: Demand, known: Least) -> Least:
    """Improve on `known`. The result is proved unless it has more than `MAX_EVALUATIONS`."""
    least, position, heading = known, sweep.pieces.position0, sweep.pieces.heading0
    # A first pass over the pieces' starts alone finds a low value, so that the second skips more.
    for between_starts in (False, True):
        for number in range(len(edges.start)):
            edge, k = edge_at(edges, number), 0
            while k < len(position) and not is_settled(least, float(k)):
                seen = seen_from(edge, position[k], np.exp(1j * heading[k]))
                distance = rough_distance(part, seen)
                if distance <= least.distance + part.radius:
                    distance = gap(part, seen).distance
                least = noted(least, distance, float(k), number, demand)
                reached = last_within(sweep.travel, k, distance - to_prove(least, demand))
                if reached == k and between_starts:
                    least = _follow_piece(part, sweep, k, edge, least, demand)
                k = max(reached, k + 1)
    return least
