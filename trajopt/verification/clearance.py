"""The distance between the vehicle and every obstacle: at the rows, and least at any instant."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import Protocol

import numpy as np

from trajopt.core.trajectory import Trajectory
from trajopt.scene.scenario import Scenario
from trajopt.verification.approach import Approach, approach_at
from trajopt.verification.bodies import Part, Sweep, moving_bodies
from trajopt.verification.distance import Edges, edge_at
from trajopt.verification.model import Pieces
from trajopt.verification.movers import MoverEdges
from trajopt.verification.plane import Array, Indices
from trajopt.verification.proof import (
    MAX_EVALUATIONS,
    Demand,
    Least,
    least_distance,
    lower_distances,
)
from trajopt.verification.replay import standing
from trajopt.verification.solids import FREE, SolidEdges
from trajopt.verification.spans import Spans, placed, pose_in
from trajopt.verification.tolerances import Tolerances

ROLLING = 10  # times the tolerance on speed: a car that ends so fast has not parked


class Obstacle(Protocol):
    """All that stands still, or one mover."""

    @property
    def edges(self) -> Edges: ...

    def name(self, edge: int) -> str:
        """Name the thing that an edge belongs to."""

    def is_beyond(self, sweep: Sweep, reach: float) -> bool:
        """Tell if it is plain to see that it stays more than `reach` (m) from the body."""

    def spans(self, sweep: Sweep, parks: bool) -> Spans | None:
        """Give the spans in which it is there. A car that `parks` stays after its last piece."""

    def holding(self, part: Part, sweep: Sweep, spans: Spans | None) -> Indices:
        """Give, at each span's start, an edge of the area that holds the part's centre, or `FREE`.

        Distances to edges alone would miss a body that is wholly inside an obstacle.
        """


@lru_cache(maxsize=2)  # one verdict needs them several times
def _obstacles(scenario: Scenario) -> list[Obstacle]:
    still = [SolidEdges(scenario)] if scenario.solids or scenario.boundary is not None else []
    return [*still, *(MoverEdges(mover, scenario.start) for mover in scenario.movers)]


def clearance_over_time(scenario: Scenario, trajectory: Trajectory) -> Array:
    """Give the clearance (m) at each row: 0 in contact, and infinite with nothing to touch."""
    configurations = trajectory.configurations(len(scenario.car.trailers))
    rows = standing(trajectory.t, configurations, scenario.start)
    least = np.full(len(rows.time), np.inf)
    for parts, sweep in moving_bodies(scenario.car, rows):
        for obstacle in _obstacles(scenario):
            if obstacle.is_beyond(sweep, least.max()):
                continue
            spans = obstacle.spans(sweep, parks=False)
            row = np.arange(len(least)) if spans is None else spans.piece
            lowered = np.where(obstacle.holding(parts[0], sweep, spans) == FREE, least[row], 0.0)
            for part in parts:
                lower_distances(part, sweep, spans, obstacle.edges, lowered)
            least[row] = lowered
    return least


def find_approach(scenario: Scenario, pieces: Pieces) -> Approach | None:
    """Find the least clearance of any body at any instant of `pieces`, or the first contact.

    A car that ends at rest stays there. Gives `None` if there is never anything to touch.
    """
    tolerances = Tolerances.of(scenario.car)
    demand = Demand(float(scenario.clearance), tolerances.clearance, tolerances.contact)
    parks, best = abs(pieces.v1[-1]) <= ROLLING * tolerances.speed, None
    bodies = moving_bodies(scenario.car, pieces) if _obstacles(scenario) else []
    for obstacle in _obstacles(scenario):
        for parts, sweep in bodies:
            if best and obstacle.is_beyond(sweep, best.distance):
                continue
            spans = obstacle.spans(sweep, parks)
            holder = obstacle.holding(parts[0], sweep, spans)
            for part in parts:
                # Only what is nearer than the least so far matters, or an earlier contact.
                known = max(best.distance if best else math.inf, tolerances.clearance)
                least = Least(known, math.inf, FREE, 0)
                for j in np.flatnonzero(holder != FREE)[:1].tolist():
                    least = Least(0.0, float(j), int(holder[j]), 0)
                least = least_distance(part, sweep, spans, obstacle.edges, demand, least)
                if least.edge != FREE:
                    found = _describe(scenario, obstacle, part, sweep, spans, least)
                    best = min(best or found, found, key=lambda one: (one.distance, one.time))
                if best and least.evaluations > MAX_EVALUATIONS:
                    return replace(best, proved=False)
    return best


def _describe(
    scenario: Scenario,
    obstacle: Obstacle,
    part: Part,
    sweep: Sweep,
    spans: Spans | None,
    least: Least,
) -> Approach:
    """Work out the time, the pose and the nearest points of `least`."""
    clock = sweep.pieces if spans is None else spans
    j = min(int(least.when), len(clock.time) - 1)
    share = least.when - j
    position, heading = pose_in(sweep, spans, j, share)
    edge = placed(edge_at(obstacle.edges, least.edge), spans, j, share)
    time, name = float(clock.time[j] + share * clock.duration[j]), obstacle.name(least.edge)
    return approach_at(scenario, part, position, heading, edge, least.distance, time, name)
