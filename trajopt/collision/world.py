"""The scene as edges in a tree of boxes, about an origin at the start."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from trajopt.core.geometry import Array, Indices
from trajopt.core.jit import kernel
from trajopt.scene.obstacles import Solid
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.car import Car

# Columns of an edge. FILL is 1 if solid ground lies on its left, and 0 for a bare line. OWNER
# indexes the scenario's solids, and is -1 for the boundary. PADDING is the part of RADIUS that is
# not solid: see `padded_world`.
AX, AY, BX, BY, RADIUS, FILL, OWNER, PADDING = range(8)
ENDS = [AX, AY, BX, BY]
LOW_X, LOW_Y, HIGH_X, HIGH_Y = range(4)
BOUNDARY = -1


class Box(NamedTuple):
    """The rectangle that holds a unit, about its pose: x in [back, front], y in ±half_width."""

    back: float
    front: float
    half_width: float


class World(NamedTuple):
    """One unit of the vehicle among the scene's edges.

    `outline` (n, 2) is the unit's shape about the centre of its rectangle, or empty if it is that
    rectangle. `boxes` is a binary tree: box i holds boxes 2i and 2i + 1, and the last half hold
    one edge each.
    """

    body: Box
    outline: Array
    edges: Array
    boxes: Array
    bounded: bool

    @property
    def points(self) -> Array:
        """Both ends of every edge, as (2n, 2)."""
        return self.edges[:, ENDS].reshape(-1, 2)

    def about(self, ahead: float) -> "World":
        """The same world, for poses of the point that is `ahead` metres further forward."""
        back, front, half_width = self.body
        return self._replace(body=Box(back - ahead, front - ahead, half_width))


def unit_worlds(world: World, car: Car) -> list[World]:
    """The same edges, about each of the car's units."""
    boxed = (_boxed(unit.solid.outline) for unit in car.units)
    return [world._replace(body=box, outline=outline) for box, outline in boxed]


def _boxed(outline: Array) -> tuple[Box, Array]:
    x, y = outline.T
    box = Box(float(x.min()), float(x.max()), float(np.abs(y).max()))
    is_box = len(x) == 4 and np.isin(x, box[:2]).all() and (np.abs(y) == box.half_width).all()
    return box, outline[: 0 if is_box else None] - ((box.back + box.front) / 2, 0.0)


def world_of(car: Car, solids: Sequence[Solid], boundary: Array | None = None) -> World:
    """The world of the car's first unit among these solids."""
    chains = [(ring, s.closed, s.radius, i) for i, s in enumerate(solids) for ring in s.rings]
    if boundary is not None:
        chains.append((boundary[::-1], True, 0.0, BOUNDARY))
    rows = []
    for points, closed, radius, owner in chains:
        starts = points.tolist()
        ends = starts[1:] + starts[:1] if closed or len(starts) == 1 else starts[1:]
        rows += [(*a, *b, radius, closed, owner, 0.0) for a, b in zip(starts, ends, strict=False)]
    edges = np.array(rows, dtype=float).reshape(-1, PADDING + 1)
    edges = edges[_z_order(edges[:, [AX, AY]] + edges[:, [BX, BY]])]
    box, outline = _boxed(car.units[0].solid.outline)
    return World(box, outline, edges, _nest_boxes(edges), boundary is not None)


def build_world(scenario: Scenario) -> World:
    """The world of a scenario, in the coordinates of `scenario.local`."""
    return _build_world(scenario.local)


def padded_world(scenario: Scenario) -> World:
    """The world for planning: to keep `least_clearance` from it is to keep every clearance.

    Each solid is grown by as much as its own clearance exceeds the least one.
    """
    return _padded_world(scenario.local)


@lru_cache(maxsize=2)
def _padded_world(scenario: Scenario) -> World:
    world = _build_world(scenario)
    edges = world.edges.copy()
    edges[:, PADDING] = scenario.clearances[edges[:, OWNER].astype(int)] - scenario.least_clearance
    edges[:, RADIUS] += edges[:, PADDING]
    return world._replace(edges=edges, boxes=_nest_boxes(edges))


@lru_cache(maxsize=2)
def _build_world(scenario: Scenario) -> World:
    return world_of(scenario.car, scenario.solids, scenario.boundary)


def _z_order(points: Array) -> Indices:
    """Sort points along a Z-order curve. It uses their ranks, so far outliers do no harm."""
    bits = np.arange(20)
    ranks = points.argsort(axis=0, kind="stable").argsort(axis=0)
    spread = (((ranks[..., None] >> bits) & 1) << 2 * bits).sum(axis=-1)
    return np.argsort(2 * spread[:, 0] + spread[:, 1])


@kernel
def _nest_boxes(edges: Array) -> Array:
    leaves = 1
    while leaves < len(edges):
        leaves *= 2
    boxes = np.empty((2 * leaves, 4))
    for box in range(2 * leaves - 1, -1, -1):
        for axis in range(2):
            low, high = np.inf, -np.inf
            if 0 < box < leaves:
                low = min(boxes[2 * box, LOW_X + axis], boxes[2 * box + 1, LOW_X + axis])
                high = max(boxes[2 * box, HIGH_X + axis], boxes[2 * box + 1, HIGH_X + axis])
            elif leaves <= box < leaves + len(edges):
                edge = edges[box - leaves]
                low = min(edge[AX + axis], edge[BX + axis]) - edge[RADIUS]
                high = max(edge[AX + axis], edge[BX + axis]) + edge[RADIUS]
            boxes[box, LOW_X + axis], boxes[box, HIGH_X + axis] = low, high
    return boxes
