"""Compiled proof of the least distance between a convex part and the edges of any obstacle.

Each edge is followed through the whole motion. The spans in which the two cannot travel far
enough to come near each other are skipped, so a distant edge costs one evaluation. Within the other
spans, a step is accepted when a line separates part and edge at both its ends by more than any
point can stray from its chord. Otherwise the step is halved.
"""

from typing import NamedTuple

from trajopt.core.equation import Equation
from trajopt.core.jit import kernel
from trajopt.verification.bodies import Part, Sweep
from trajopt.verification.distance import (
    Edge,
    Edges,
    edge_at,
    gap,
    rough_distance,
    separation,
)
from trajopt.verification.plane import Array
from trajopt.verification.spans import Spans, seen_in, strays, travel_of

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
    """The least distance so far, or the first contact. `when` counts spans, with a fraction."""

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
def _follow_span(
    part: Part, sweep: Sweep, spans: Spans | None, j: int, edge: Edge, least: Least, demand: Demand
) -> Least:
    """Cover span `j` in steps that are each proved clear of `edge`."""
    ground_stray, body_stray = strays(part.reach, edge, sweep, spans, j)
    here, facing = seen_in(edge, sweep, spans, j, 0.0)
    normal = gap(part, here).normal
    share, step = 0.0, 1.0
    while share < 1 and not is_settled(least, j + share):
        end = min(share + step, 1.0)
        there, next_facing = seen_in(edge, sweep, spans, j, end)
        found = gap(part, there)
        least = noted(least, found.distance, j + end, edge.number, demand)

        # A line fixed to the ground suits a corner near a wall; one fixed to the car suits a
        # side near a post. Either is a proof.
        before = separation(part, here, normal)
        on_ground = separation(part, there, normal * facing * next_facing.conjugate())
        on_body = separation(part, there, normal)
        proved = max(
            min(before, on_ground) - ground_stray * step**2,
            min(before, on_body) - body_stray * step**2,
        )
        if proved > to_prove(least, demand):
            share, step = end, 2 * step
            here, facing, normal = there, next_facing, found.normal
        else:
            step /= 2
    return least


@kernel
def last_within(travel: Array, k: int, distance: float) -> int:
    """Find the last span from `k` on that starts less than `distance` of travel later."""
    low, high = k, len(travel)
    while high - low > 1:
        middle = (low + high) // 2
        if travel[middle] - travel[k] < distance:
            low = middle
        else:
            high = middle
    return low


@kernel
def least_distance(
    part: Part, sweep: Sweep, spans: Spans | None, edges: Edges, demand: Demand, least: Least
) -> Least:
    """Improve on `least`. The result is proved unless it has more than `MAX_EVALUATIONS`."""
    travel = travel_of(sweep, spans)
    # A first pass over the spans' starts alone finds a low value, so that the second skips more.
    for between_starts in (False, True):
        for number in range(len(edges.start)):
            edge, j = edge_at(edges, number), 0
            while j < len(travel) and not is_settled(least, float(j)):
                distance = _at_start(part, edge, sweep, spans, j, least.distance)
                least = noted(least, distance, float(j), number, demand)
                reached = last_within(travel, j, distance - to_prove(least, demand))
                if reached == j and between_starts:
                    least = _follow_span(part, sweep, spans, j, edge, least, demand)
                j = max(reached, j + 1)
    return least


@kernel
def lower_distances(
    part: Part, sweep: Sweep, spans: Spans | None, edges: Edges, least: Array
) -> None:
    """Lower each of `least` (n,) to the part's distance from the edges at that span's start."""
    travel = travel_of(sweep, spans)
    for number in range(len(edges.start)):
        edge, arrival = edge_at(edges, number), 0.0  # no travel short of `arrival` reaches it
        for j in range(len(least)):
            if arrival - travel[j] < least[j]:
                distance = _at_start(part, edge, sweep, spans, j, least[j])
                least[j], arrival = min(least[j], distance), travel[j] + distance


@kernel
def _at_start(
    part: Part, edge: Edge, sweep: Sweep, spans: Spans | None, j: int, known: float
) -> float:
    """Give the distance at the start of a span, or a lower bound that is well above `known`."""
    seen = seen_in(edge, sweep, spans, j, 0.0)[0]
    distance = rough_distance(part, seen)
    return gap(part, seen).distance if distance <= known + part.radius else distance
