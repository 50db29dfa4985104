"""One entity of a DXF drawing as obstacles in the scene."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from trajopt.files.maps import dxf_curves
from trajopt.files.maps.base import Context, Table, filled, obstacle_tables
from trajopt.files.maps.dxf_blocks import PURGE, Placing
from trajopt.files.maps.dxf_hatches import flat_hatch
from trajopt.wording import bad_input

MAX_POINTS = 500_000

FLATTENERS: dict[str, Callable[[Any, float], dxf_curves.Flat]] = {
    "LINE": dxf_curves.flat_line,
    "LWPOLYLINE": dxf_curves.flat_polyline,
    "POLYLINE": dxf_curves.flat_polyline,
    "ARC": dxf_curves.flat_arc,
    "CIRCLE": dxf_curves.flat_arc,
    "ELLIPSE": dxf_curves.flat_ellipse,
    "SPLINE": dxf_curves.flat_spline,
    "HATCH": flat_hatch,
    "SOLID": dxf_curves.flat_face,
    "TRACE": dxf_curves.flat_face,
    "3DFACE": dxf_curves.flat_face,
}
"""By the type of entity. Each takes the entity, and how far a chord may be from its curve."""


class Shapes:
    """Collects the `obstacles` of a drawing's entities.

    Attributes:
        drawn: What is seen of each entity, in metres and with nothing added to its curves.
        rooms: How many closed outlines were left unfilled, as the car starts inside them.
    """

    def __init__(self, tolerance: float, context: Context) -> None:
        self.obstacles: list[Table] = []
        self.drawn: list[BaseGeometry] = []
        self.rooms = 0
        self._start = None if context.start is None else shapely.Point(context.start)
        self._margin = tolerance / 3  # a chord's error; it is added, and up to twice at a corner
        self._points = 0

    def add(self, entity: Any, placing: Placing, name: str, is_kerb: bool = False) -> bool:
        """Add an entity of a type in `FLATTENERS`, and tell whether any of it is seen."""
        flat = FLATTENERS[entity.dxftype()](entity, 0.9 * self._margin / placing.scales[0])
        shape = self._covered(flat, placing)
        self._points += int(shapely.get_num_coordinates(shape))
        if self._points > MAX_POINTS:
            raise bad_input("maps.too_many_points", limit=MAX_POINTS, remedy=PURGE)
        if (seen := placing.clipped(shape)).length == 0:
            return False
        self.drawn.append(seen)
        tables = self._tables(entity, shape, flat.curved, placing, name)
        self.obstacles += (table | {"blocks": "wheels"} if is_kerb else table for table in tables)
        return True

    def _covered(self, flat: dxf_curves.Flat, placing: Placing) -> BaseGeometry:
        """Place a shape in the scene. A closed outline is filled, unless the car starts in it."""
        line = placing.placed(flat.shape)
        shape = shapely.make_valid(line if flat.wide is None else placing.placed(flat.wide))
        if not (isinstance(line, shapely.LineString) and line.is_closed) or self._start is None:
            return shape
        area = filled(shapely.get_coordinates(line)[:-1])
        if placing.clipped(area).intersects(self._start):
            self.rooms += 1
            return shape
        return area if flat.wide is None else area | shape

    def _tables(
        self, entity: Any, shape: BaseGeometry, curved: bool, placing: Placing, name: str
    ) -> Iterator[Table]:
        is_disc = entity.dxftype() == "CIRCLE" and shape.area and math.isclose(*placing.scales)
        if curved:
            shape = shapely.buffer(
                shape, self._margin, cap_style="square", join_style="mitre", mitre_limit=1.5
            )
        seen = placing.clipped(shape)
        if is_disc and math.isclose(seen.area, shape.area, rel_tol=1e-6):
            x, y, _ = placing.matrix.transform(entity.ocs().to_wcs(entity.dxf.center))
            radius = max(abs(entity.dxf.radius) * placing.scales[0], 0.001)
            yield {"kind": "circle", "name": name, "x": x, "y": y, "radius": radius}
        else:
            yield from obstacle_tables(seen, name)
