"""The estimates that lead each tree through the waypoints."""

import math
from dataclasses import replace

import numpy as np

from trajopt.planning.lattice.distance_map import MOST_CELLS, DistanceMap, distance_at, distance_map
from trajopt.planning.query import Query

FULL_GRIDS = 8  # of each tree; more legs get coarser grids, which bounds the time and the memory


def guides_through_waypoints(query: Query) -> DistanceMap:
    """Give the distance to go, for each tree and each count of waypoints passed."""
    scenario = query.scenario.local
    areas = [waypoint.area for waypoint in scenario.waypoints]
    places = [(area.target(scenario.car), area.position_tolerance) for area in areas]
    places = [(query.start, 0.0), *places, (query.goals[0], 0.0)]
    whole = replace(query, goals=(*query.goals, *(pose for pose, _ in places)))
    cells = round(MOST_CELLS * min(1, math.sqrt(FULL_GRIDS / (len(areas) + 1))))
    trees = []
    for direction, targets in ((1.0, places[1:]), (-1.0, places[-2::-1])):
        legs: list[DistanceMap] = []
        for pose, radius in reversed(targets):
            grid = distance_map(whole, pose, direction, cells)
            rest = max(distance_at(legs[0], pose) - radius, 0.0) if legs else 0.0
            legs.insert(0, grid._replace(distances=np.maximum(grid.distances - radius, 0) + rest))
        trees.append([leg.distances for leg in legs])
    return grid._replace(distances=np.array(trees))
