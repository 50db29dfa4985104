"""The solids and the boundary as exact shapes, for questions about a car that stands still."""

import math
from functools import cached_property

import numpy as np
import shapely

from trajopt.car import Car
from trajopt.geometry import Array, Pose
from trajopt.scene.scenario import Scenario, Solid


class Surroundings:
    """Shapes are measured from the start, because a scene's own coordinates may reach 1e10."""

    def __init__(self, scenario: Scenario) -> None:
        self.car = scenario.car
        self.origin: Array = np.array(scenario.start[:2])
        self.names = [solid.name for solid in scenario.solids]
        shapes = [self._core(solid) for solid in scenario.solids]
        radii = [solid.radius for solid in scenario.solids]
        self.ground: shapely.Polygon | None = None
        if scenario.boundary is not None:
            self.ground = shapely.Polygon(scenario.boundary - self.origin)
            shapely.prepare(self.ground)
            self.names.append("the boundary")
            shapes.append(self.ground.exterior)
            radii.append(0.0)
        self.radii: Array = np.array(radii)
        self.tree = shapely.STRtree(shapes)

    def body(self, pose: Pose) -> shapely.Polygon:
        x, y = pose[:2] - self.origin
        return shapely.Polygon(self.car.outlines((x, y, pose.theta)))

    def nearest(self, body: shapely.Polygon, within: float) -> tuple[str, float] | None:
        """The name of the nearest thing and the gap to it, if that may be `within` or less."""
        near = np.sort(self.tree.query(body, "dwithin", within + self.radii.max(initial=0)))
        if not len(near):
            return None
        gaps = shapely.distance(body, self.tree.geometries[near]) - self.radii[near]
        return self.names[near[gaps.argmin()]], float(gaps.min())

    @cached_property
    def edges(self) -> tuple[Array, Array]:
        """Every edge (n, 2, 2), and the index of its shape. A circle has one, of no length."""
        shapes = self.tree.geometries
        lines = np.where(shapely.get_dimensions(shapes) == 2, shapely.boundary(shapes), shapes)
        points, owners = shapely.get_coordinates(lines, return_index=True)
        first = np.flatnonzero(owners[:-1] == owners[1:])
        alone = np.flatnonzero(np.bincount(owners)[owners] == 1)
        ends = np.column_stack([np.append(first, alone), np.append(first + 1, alone)])
        return points[ends], owners[ends[:, 0]]

    def _core(self, solid: Solid) -> shapely.Geometry:
        points = solid.points - self.origin
        if len(points) == 1:
            return shapely.Point(points[0])
        return shapely.Polygon(points) if solid.closed else shapely.LineString(points)


def blocked_area(edges: Array, margins: Array, body: Array) -> shapely.Geometry:
    """Where a convex `body` (m, 2) cannot put its origin and keep `margins` (n,) from `edges`.

    This is their Minkowski difference. Its round corners are cut a little, never widened.
    """
    corners = (edges[:, :, None] - body).reshape(len(edges), 2 * len(body), 2)
    hulls = shapely.convex_hull(shapely.linestrings(corners))
    return shapely.union_all(shapely.buffer(hulls, margins, quad_segs=4))


def point_text(car: Car, x: float, y: float) -> str:
    """A point for a message: to 0.1 m for a real car, and more finely for a model."""
    decimals = max(1, 1 - math.floor(math.log10(car.length)))
    return "({:.15g}, {:.15g})".format(*(round(value, decimals) + 0.0 for value in (x, y)))
