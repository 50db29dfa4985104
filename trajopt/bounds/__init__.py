"""A cost that no trajectory of a problem can beat."""

import itertools
import math
from typing import NamedTuple

import numpy as np
import shapely

from trajopt.bounds.least_cost import least_cost, top_speed_in
from trajopt.bounds.turning import Arrival, least_length, least_seconds
from trajopt.core.geometry import place, wrap
from trajopt.costs import Cost
from trajopt.scene.free_space import arrival_area, axle_space, ellipse
from trajopt.scene.goals import PoseGoal, SlotGoal
from trajopt.scene.scenario import Scenario
from trajopt.scene.visibility import VisibilityGraph

CLOSED = 0.005  # a gap so small leaves nothing worth searching for
TOO_WIDE = 0.25  # a wider gap says more about the bound than about the answer


def lower_bound(scenario: Scenario, cost: Cost, longest: float) -> float | None:
    """Give a cost that no trajectory to the one goal can beat, or `None` if there is no such proof.

    Args:
        longest: The length (m) of any known path. Obstacles beyond its reach are left out.
    """
    if cost.own_terms or not (cost.weight("time") or cost.weight("length")):
        return None  # a user's own term may be negative
    scenario = scenario.local
    car, goal = scenario.car, scenario.single_goal
    areas = [arrival_area(scenario, end) for end in (*(w.area for w in scenario.waypoints), goal)]
    arrival = _arrival(scenario, areas[-1])
    length, turn, seconds = _round_obstacles(scenario, areas, longest), 0.0, 0.0
    if not scenario.any_heading:
        length = max(least_length(car, arrival), length)
        turn = max(0.0, abs(wrap(arrival.heading)) - arrival.tolerance)
        is_rest_to_rest = not (scenario.start_speed or goal.speed or goal.any_speed)
        if len(car.speed_limits) == 2 and length and is_rest_to_rest:
            seconds = least_seconds(car, arrival, length)
    ground = scenario.boundary
    top = max(car.speed_limits)
    top = top if ground is None else top_speed_in(scenario, shapely.Polygon(ground))
    return least_cost(scenario, cost, length, turn, top, seconds)


class Gap(NamedTuple):
    """A `bound`, and the `share` of an answer's cost that a better one could save at most."""

    bound: float
    share: float

    @classmethod
    def between(cls, cost: float, bound: float) -> "Gap":
        return cls(bound, max(1 - bound / cost, 0.0) if cost > 0 else 0.0)

    @property
    def percent(self) -> float:
        """The share, rounded up to 0.1%, so that it claims no more than is proved."""
        return math.ceil(1000 * self.share) / 10

    @property
    def is_wide(self) -> bool:
        return self.share > TOO_WIDE


def _arrival(scenario: Scenario, area: shapely.Polygon) -> Arrival:
    goal, start = scenario.single_goal, scenario.start
    heading = goal.pose.theta if isinstance(goal, PoseGoal) else goal.slot.heading
    is_free = isinstance(goal, SlotGoal) and goal.first_body
    points = place(shapely.get_coordinates(area), (0, 0, -start.theta))
    return Arrival(points, heading - start.theta, math.pi if is_free else goal.heading_tolerance)


def _round_obstacles(scenario: Scenario, areas: list[shapely.Polygon], longest: float) -> float:
    """Give the least length of a way through the areas in turn, for a point that keeps clear."""
    middles = np.vstack([(0, 0), shapely.get_coordinates(shapely.centroid(areas))])
    corners = map(shapely.get_coordinates, areas)
    radii = [
        0,
        *(np.hypot(*(own - at).T).max() for own, at in zip(corners, middles[1:], strict=True)),
    ]
    within = ellipse(middles[0], middles[-1], longest + radii[-1])
    graph = VisibilityGraph(axle_space(scenario, areas, within))
    legs = (
        max(graph.distances(first, last[None])[0] - one - other, 0)
        for (first, one), (last, other) in itertools.pairwise(zip(middles, radii, strict=True))
    )
    # With rear steering the rear axle also moves sideways, which adds nothing to the length.
    return min(float(sum(legs)), longest) * math.cos(scenario.car.slip(scenario.car.max_steering))
