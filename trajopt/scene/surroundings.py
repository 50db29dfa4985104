"""The solids and the boundary as exact shapes, for questions about a car that stands still."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely

from trajopt.core.geometry import Array, Indices
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.car import Car
from trajopt.wording import term


class Surroundings:
    """Shapes and poses are those of `scenario.local`."""

    def __init__(self, scenario: Scenario) -> None:
        self.car, scenario = scenario.car, scenario.local
        self.kerbs = Surroundings(scenario.for_tyres) if scenario.kerbs else None
        self.names = [solid.name for solid in scenario.solids]
        shapes = [solid.core for solid in scenario.solids]
        radii = [solid.radius for solid in scenario.solids]
        self.ground: shapely.Polygon | None = None
        if scenario.boundary is not None:
            self.ground = shapely.Polygon(scenario.boundary)
            shapely.prepare(self.ground)
            self.names.append(term("word", "the boundary"))
            shapes.append(self.ground.exterior)
            radii.append(0.0)
        self.radii: Array = np.array(radii)
        self.clearances: Array = scenario.clearances[: len(shapes)]
        self.tree = shapely.STRtree(shapes)

    def bodies(self, pose: Sequence[float]) -> list[shapely.Polygon]:
        """The car at `pose`, and its trailers too if the pose goes on with their hitch angles."""
        return [shapely.Polygon(unit) for unit in self.car.solids_at(pose)[: len(pose) - 2]]

    def gaps(self, body: shapely.Polygon, within: float) -> dict[int, float]:
        """By index, the gap to each thing that may be `within` that distance of `body`."""
        near = np.sort(self.tree.query(body, "dwithin", within + self.radii.max(initial=0)))
        gaps = shapely.distance(body, self.tree.geometries[near]) - self.radii[near]
        return dict(zip(near.tolist(), gaps.tolist(), strict=True))

    def depth(self, body: shapely.Polygon, index: int) -> float:
        """The shortest shift that takes `body` out of a solid, or into the boundary, the last one.

        If the body fits nowhere inside the boundary, it is how far a corner sticks out.
        """
        index %= len(self.names)
        core, radius, centre = self.tree.geometries[index], self.radii[index], body.centroid
        edges = self.edges[0][self.edges[1] == index]
        corners = shapely.get_coordinates(body) - centre.coords[0]
        distances = shapely.distance(shapely.linestrings(edges), centre)
        edges = edges[distances <= distances.min() + body.length + 2 * radius]
        blocked = blocked_area(edges, np.full(len(edges), radius), corners, sides=64)
        if self.ground is None or index < len(self.names) - 1:
            blocked = shapely.union(blocked, core) if core.area else blocked
            return float(centre.distance(shapely.boundary(blocked)))
        if room := self.ground - blocked:
            return float(centre.distance(room))
        return float(np.max(shapely.distance(self.ground, shapely.points(body.exterior.coords))))

    @cached_property
    def edges(self) -> tuple[Array, Indices]:
        """Every edge (n, 2, 2), and the index of its shape. A circle has one, of no length."""
        shapes = self.tree.geometries
        lines = np.where(shapely.get_dimensions(shapes) == 2, shapely.boundary(shapes), shapes)
        rings, ring_owners = shapely.get_parts(lines, return_index=True)
        points, ring = shapely.get_coordinates(rings, return_index=True)
        owners = ring_owners[ring]
        first = np.flatnonzero(ring[:-1] == ring[1:])
        alone = np.flatnonzero(np.bincount(owners)[owners] == 1)
        ends = np.column_stack([np.append(first, alone), np.append(first + 1, alone)])
        return points[ends], owners[ends[:, 0]]


def blocked_area(edges: Array, margins: Array, body: Array, sides: int = 16) -> shapely.Geometry:
    """Where a convex `body` (m, 2) cannot put its origin and keep `margins` (n,) from `edges`.

    This is their Minkowski difference. A circle becomes a polygon of so many `sides` inside it.
    """
    corners = (edges[:, :, None] - body).reshape(len(edges), 2 * len(body), 2)
    hulls = shapely.convex_hull(shapely.linestrings(corners))
    return shapely.union_all(shapely.buffer(hulls, margins, quad_segs=sides // 4))


def point_text(car: Car, x: float, y: float) -> str:
    """A point for a message: to 0.1 m for a real car, and more finely for a model."""
    decimals = max(1, 1 - math.floor(math.log10(car.length)))
    return "({:.15g}, {:.15g})".format(*(round(value, decimals) + 0.0 for value in (x, y)))
