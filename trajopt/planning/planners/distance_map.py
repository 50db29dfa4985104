"""How far a disc that can move sideways has to go round the obstacles, on a grid."""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from trajopt.collision.distance import nearest_edge
from trajopt.collision.lane_rules import may_drive
from trajopt.collision.world import Body
from trajopt.core.geometry import Array, Indices, Pose
from trajopt.core.jit import kernel
from trajopt.planning.space import Query, Space

MOST_CELLS = 300  # along a side
TOLL = 1e4  # forbidden steps are costly, not impossible: a coarse grid may close a real gap
NEIGHBOURS = tuple((i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j)
HEADINGS = tuple(math.atan2(-j, -i) for i, j in NEIGHBOURS)  # from each neighbour to the cell


class DistanceMap(NamedTuple):
    """`distances[i, j]` holds for the point (x + i · cell, y + j · cell)."""

    distances: Array
    x: float
    y: float
    cell: float


def distance_map(query: Query, target: Pose, direction: float) -> DistanceMap:
    """Distances to `target`; or, if `direction` is -1, from it. They differ on one-way lanes."""
    car, world = query.scenario.car, query.space.world
    ends = np.array([query.start, *query.goals])[:, :2]
    points = np.vstack([world.points, ends])
    detour = np.ptp(ends, axis=0).max() + 8 * (car.turning_radius + car.length)
    low = np.maximum(points.min(axis=0), ends.min(axis=0) - detour) - car.length
    high = np.minimum(points.max(axis=0), ends.max(axis=0) + detour) + car.length
    cell = max(car.width / 4, float((high - low).max()) / MOST_CELLS)
    shape = np.ceil((high - low) / cell).astype(int) + 1
    grid = DistanceMap(np.empty(shape), float(low[0]), float(low[1]), cell)
    # A cell's centre may be half a diagonal from the axle, or from a wall that passes through.
    radius = max(car.width / 2 - cell / math.sqrt(2), cell / math.sqrt(2))
    point = world._replace(body=Body(0.0, 0.0, 0.0), outline=world.outline[:0])
    costs, cells = _steps(query.space._replace(world=point), grid, target, radius, direction)
    graph = csr_array((costs.ravel(), cells.ravel(), np.arange(len(cells) + 1) * len(NEIGHBOURS)))
    source = np.ravel_multi_index(_cell_of(grid, target), shape)
    return grid._replace(distances=dijkstra(graph, indices=source).reshape(shape))


@kernel
def _cell_of(grid: DistanceMap, pose: Pose) -> tuple[int, int]:
    rows, columns = grid.distances.shape
    row, column = round((pose.x - grid.x) / grid.cell), round((pose.y - grid.y) / grid.cell)
    return min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)


@kernel
def distance_at(grid: DistanceMap, pose: Pose) -> float:
    return float(grid.distances[_cell_of(grid, pose)])


@kernel
def _steps(
    space: Space, grid: DistanceMap, target: Pose, radius: float, direction: float
) -> tuple[Array, Indices]:
    """For each cell and each neighbour: the cost of the step, and the neighbour's number."""
    rows, columns = grid.distances.shape
    costs = np.empty((rows * columns, len(NEIGHBOURS)))
    cells = np.empty(costs.shape, np.int64)
    for cell in range(len(costs)):
        row, column = cell // columns, cell % columns
        x, y = grid.x + row * grid.cell, grid.y + column * grid.cell
        room = nearest_edge(space.world, Pose(x, y, 0.0), radius)[0]
        clear = room >= radius or (row, column) == _cell_of(grid, target)
        for index, (i, j) in enumerate(NEIGHBOURS):
            inward = Pose(x, y, HEADINGS[index])
            toll = 1.0 if clear and may_drive(space.lane_rules, inward, direction) else TOLL
            on_grid = 0 <= row + i < rows and 0 <= column + j < columns
            costs[cell, index] = toll * grid.cell * math.sqrt(i * i + j * j)
            cells[cell, index] = cell + i * columns + j if on_grid else cell
    return costs, cells
