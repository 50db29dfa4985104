"""How far a disc that can move sideways has to go round the obstacles, on a grid."""

import math
from typing import NamedTuple

import numpy as np

from trajopt.collision.distance import nearest_edge
from trajopt.collision.lane_rules import may_drive
from trajopt.collision.world import ENDS, Box, World
from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.planning.heap import Heap, empty_heap, pop, push
from trajopt.planning.query import Query
from trajopt.planning.space import Space

MOST_CELLS = 300  # along a side
PENALTY = 1e4  # forbidden steps are costly, not impossible: a coarse grid may close a real gap
NEIGHBOURS = 8


class DistanceMap(NamedTuple):
    """`distances[i, j]` holds for the point (x + i · cell, y + j · cell)."""

    distances: Array
    x: float
    y: float
    cell: float


def distance_map(
    query: Query, target: Pose, direction: float, most_cells: int = MOST_CELLS
) -> DistanceMap:
    """Distances to `target`; or, if `direction` is -1, from it. They differ on one-way lanes."""
    car, world = query.scenario.car, query.space.world
    ends = np.array([query.start, *query.goals])[:, :2]
    points = np.vstack([world.points, query.space.kerbs.edges[:, ENDS].reshape(-1, 2), ends])
    detour = np.ptp(ends, axis=0).max() + 8 * (car.turning_radius + car.length)
    low = np.maximum(points.min(axis=0), ends.min(axis=0) - detour) - car.length
    high = np.minimum(points.max(axis=0), ends.max(axis=0) + detour) + car.length
    cell = max(car.width / 4, float((high - low).max()) / most_cells)
    distances = np.full(np.ceil((high - low) / cell).astype(int) + 1, np.inf)
    grid = DistanceMap(distances, float(low[0]), float(low[1]), cell)
    # A cell's centre may be half a diagonal from the axle, or from a wall that passes through.
    radius = max(car.width / 2 - cell / math.sqrt(2), cell / math.sqrt(2))
    world = world._replace(body=Box(0.0, 0.0, 0.0), outline=world.outline[:0])
    point = query.space._replace(world=world)
    _spread(point, grid, empty_heap(NEIGHBOURS * distances.size), target, radius, direction)
    return grid


@kernel
def _cell_of(grid: DistanceMap, pose: Pose) -> tuple[int, int]:
    rows, columns = grid.distances.shape
    row, column = round((pose.x - grid.x) / grid.cell), round((pose.y - grid.y) / grid.cell)
    return min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)


@kernel
def distance_at(grid: DistanceMap, pose: Pose) -> float:
    return float(grid.distances[_cell_of(grid, pose)])


@kernel
def _spread(
    space: Space, grid: DistanceMap, heap: Heap, target: Pose, radius: float, direction: float
) -> None:
    """Fill the grid by Dijkstra's algorithm. scipy's is slower here, and slow to import."""
    distances = grid.distances
    rows, columns = distances.shape
    settled = np.zeros(distances.size)
    row, column = _cell_of(grid, target)
    distances[row, column] = 0.0
    push(heap, 0.0, row * columns + column)
    while heap.size[0]:
        cell = pop(heap)
        if settled[cell]:
            continue
        settled[cell] = 1
        row, column = cell // columns, cell % columns
        x, y = grid.x + row * grid.cell, grid.y + column * grid.cell
        room = nearest_edge(space.world, Pose(x, y, 0.0), radius)[0]
        if len(space.kerbs.wheels):
            low = World(
                space.world.body, space.world.outline, space.kerbs.edges, space.kerbs.boxes, False
            )
            room = nearest_edge(low, Pose(x, y, 0.0), room)[0]
        clear = room >= radius or distances[row, column] == 0
        for i in range(max(row - 1, 0), min(row + 2, rows)):
            for j in range(max(column - 1, 0), min(column + 2, columns)):
                if settled[i * columns + j]:
                    continue
                inward = Pose(x, y, math.atan2(column - j, row - i))
                step = grid.cell * math.sqrt((i - row) ** 2 + (j - column) ** 2)
                if not (clear and may_drive(space.lane_rules, inward, direction)):
                    step *= PENALTY
                if distances[row, column] + step < distances[i, j]:
                    distances[i, j] = distances[row, column] + step
                    push(heap, distances[i, j], i * columns + j)
