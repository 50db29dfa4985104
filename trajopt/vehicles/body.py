"""The shape of one rigid body, seen from above."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from trajopt.core.geometry import Array


@dataclass(frozen=True, eq=False)
class Body:
    """`outline` (n, 2) is a simple polygon, anticlockwise, about the midpoint of its axle."""

    outline: Array

    @cached_property
    def hull(self) -> Array:
        """The vertices (m, 2) of the outline's convex hull, anticlockwise."""
        hull = shapely.Polygon(self.outline).convex_hull
        return np.asarray(shapely.get_coordinates(shapely.orient_polygons(hull))[:-1])

    @cached_property
    def convex_parts(self) -> tuple[Array, ...]:
        """Convex polygons, anticlockwise, whose union is the body."""
        return (self.outline,)
