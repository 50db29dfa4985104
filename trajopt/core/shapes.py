"""A simple polygon, with its convex hull and its convex parts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from trajopt.core.geometry import Array

ROUNDING = 1e-10


@dataclass(frozen=True, eq=False)
class Shape:
    """`outline` (n, 2) is a simple polygon, anticlockwise."""

    outline: Array

    def joined(self, others: Sequence[Array]) -> "Shape":
        """Give the union with polygons that each overlap it. Any hole is filled."""
        if not others:
            return self
        union = shapely.union_all([*map(shapely.Polygon, (self.outline, *others))])
        return Shape(_vertices(shapely.Polygon(shapely.get_exterior_ring(union)).simplify(0)))

    @cached_property
    def hull(self) -> Array:
        """The vertices (m, 2) of the outline's convex hull, anticlockwise."""
        return _vertices(shapely.Polygon(self.outline).convex_hull)

    @cached_property
    def convex_parts(self) -> tuple[Array, ...]:
        """A few convex polygons, anticlockwise, whose union is the shape. The largest is first.

        They may overlap. Each grows from the largest triangle that is not yet covered.
        """
        if len(self.hull) == len(self.outline):
            return (self.outline,)
        shape = shapely.Polygon(self.outline)
        inside = shape.buffer(ROUNDING, join_style="mitre")
        triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(shape))
        parts: list[shapely.Polygon] = []
        for triangle in sorted(triangles, key=shapely.area, reverse=True):
            if triangle.difference(shapely.union_all(parts)).area > ROUNDING * shape.area:
                parts.append(_grown(triangle, shapely.points(self.outline), inside))
        return tuple(_vertices(part) for part in sorted(parts, key=shapely.area, reverse=True))


def _grown(part: shapely.Polygon, points: Any, inside: shapely.Polygon) -> shapely.Polygon:
    """Add `points` to a convex `part`, the greatest gain first, while its hull stays `inside`."""
    while True:
        hulls = shapely.convex_hull(shapely.union(part, points))
        best = max(hulls[shapely.covers(inside, hulls)], key=shapely.area)
        if best.area <= part.area * (1 + ROUNDING):
            return part
        part = best


def _vertices(polygon: shapely.Geometry) -> Array:
    return np.asarray(shapely.get_coordinates(shapely.orient_polygons(polygon))[:-1])
