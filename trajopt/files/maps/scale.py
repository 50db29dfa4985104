"""Refuses a map whose size is absurd for the vehicle, and names the scale that would suit it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from trajopt.files.maps.base import Context
from trajopt.problem.schema import MAX_EXTENT
from trajopt.problem.units import UNITS
from trajopt.wording import Message, bad_input

# Sizes in lengths of the vehicle
SPECK = 1 / 200
POST = 1 / 20
LARGE_SHAPE = 5
USUAL_SITE = 15
VAST_SHAPE = 20

THINNEST_POST = 0.025  # m
VAST_IMAGE = 1000  # m
FAR_APART = 25  # the ratio of two units, of which a site suits only one; an inch is 25.4 mm
_USUAL_UNITS = ("m", "mm", "cm", "in", "ft")  # the likeliest first
_TOO_SMALL, _TOO_LARGE = Message("maps.too_small_vehicle"), Message("maps.too_large_vehicle")
_GIVE_BOUNDARY = Message("maps.give_boundary")


def check_resolution(
    field: str, value: float, cell: float, cells: Sequence[int], context: Context
) -> None:
    """Refuse an image that cannot hold the car, or is vast and has pixels wider than the car.

    Its `cell` (m) follows from the `value` of this `field`. `cells` are its rows and columns.
    """
    if (car := context.car) is None:
        return
    height, width = (cell * count for count in cells)
    size = max(width, height)
    if size < car.length:
        fault, ratios = _TOO_SMALL, [10.0, 100.0, 1000.0]
    elif size > VAST_IMAGE and cell > car.width:
        fault, ratios = _TOO_LARGE, [0.01, 0.001]
    else:
        return
    ratio = min(ratios, key=lambda ratio: abs(math.log(ratio * size / USUAL_SITE / car.length)))
    raise bad_input(
        "maps.wrong_scale",
        field,
        value=value,
        width=width,
        height=height,
        fault=fault,
        likely=value * ratio,
        size=width * ratio,
    )


def check_units(
    shapes: Sequence[BaseGeometry], units: str, stated: bool, context: Context, whole: bool = True
) -> None:
    """Refuse a drawing that was surely or probably made in other `units`.

    Args:
        shapes: In metres, as those units give them.
        stated: The user gave the units. That settles the cases that are only probable.
        whole: These are all of the drawing's shapes. A part of them can only be too large.
    """
    if context.car is None or not shapes:
        return
    drawing = _Drawing(shapes, units, context.car.length, context)
    misfit = drawing.too_large() or (drawing.too_small_or_elsewhere() if whole else None)
    if misfit is None or (stated and not misfit.is_sure):
        return
    advice: str = Message("maps.give_units_map", units=", ".join(UNITS))
    if likely := misfit.likely or drawing.likely(drawing.ends) or drawing.likely([]):
        advice = Message("maps.likely_units", likely=likely)
    if not misfit.is_sure:
        advice += Message("maps.confirm_units", units=units)
    width, height = drawing.high - drawing.low
    raise bad_input(
        "maps.wrong_units",
        units=units,
        width=width,
        height=height,
        fault=misfit.fault,
        advice=advice,
        more=_GIVE_BOUNDARY * misfit.needs_boundary,
    )


class _Misfit(NamedTuple):
    """`likely` are the units that showed the `fault`. With `needs_boundary`, one may cure it."""

    fault: str
    likely: str | None = None
    is_sure: bool = True
    needs_boundary: bool = False


class _Drawing:
    """A drawing's size and place beside the vehicle's `length`, its ends and any boundary."""

    def __init__(
        self, shapes: Sequence[BaseGeometry], units: str, length: float, context: Context
    ) -> None:
        self.units, self.length, self.has_boundary = units, length, context.has_boundary
        boxes = shapely.bounds(np.array(shapes)).reshape(-1, 2, 2)
        self.low, self.high = boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)
        self.size = float((self.high - self.low).max())
        self.sizes = np.ptp(boxes, axis=1).max(axis=1)
        self.detail = float(np.quantile(self.sizes, 0.25))  # the size of its smaller shapes
        self.speck = min(SPECK * length, THINNEST_POST)
        self.ground = shapely.Polygon(context.boundary)
        self.ends = np.array(context.ends or shapely.get_coordinates(self.ground.centroid))

    def ratio(self, units: str) -> float:
        """Give how many times larger it is in these units."""
        return UNITS[units].metres / UNITS[self.units].metres

    def is_near(self, points: ArrayLike, units: str, reach: float = 1.0) -> bool:
        """Tell whether, in these units, each point is within `reach` times its size of it."""
        spots, margin = np.reshape(points, (-1, 2)) / self.ratio(units), reach * self.size
        return bool(((self.low - margin <= spots) & (spots <= self.high + margin)).all())

    def suits(self, units: str, points: ArrayLike, reach: float = 1.0) -> bool:
        """Tell whether, in these units, it has the size of a site and is near the points."""
        is_site = self.length <= self.size * self.ratio(units) <= MAX_EXTENT
        return is_site and self.is_near(points, units, reach)

    def likely(self, points: ArrayLike) -> str | None:
        """Give the likeliest other units that suit it."""
        return next((u for u in _USUAL_UNITS if u != self.units and self.suits(u, points)), None)

    def too_large(self) -> _Misfit | None:
        """A large site has small shapes too, and a trip seldom keeps to its very corner."""
        smaller = self._smaller_units()
        if self.size > MAX_EXTENT and self.detail > VAST_SHAPE * self.length:
            return _Misfit(_TOO_LARGE, smaller, is_sure=bool(smaller) or not self.has_boundary)
        return _Misfit(_TOO_LARGE, smaller, is_sure=False) if smaller else None

    def _smaller_units(self) -> str | None:
        """Give far smaller units in which the ends are on it, if even its small shapes are big."""
        is_one_wall = len(self.sizes) == 1 and (self.high - self.low).min() < self.length
        if not len(self.ends) or self.detail <= self.length or is_one_wall:
            return None
        is_coarse = self.detail > LARGE_SHAPE * self.length and self.sizes.min() < self.size / 4
        if self.ratio("mm") <= 1 / FAR_APART and self.suits("mm", self.ends):
            return "mm"
        if self.ratio("cm") <= 1 / FAR_APART and is_coarse and self.suits("cm", self.ends, 0):
            return "cm"
        return None

    def too_small_or_elsewhere(self) -> _Misfit | None:
        """Only a problem with its own boundary may have a drawing as small as one post."""
        if self.size < self.speck:
            return _Misfit(_TOO_SMALL)
        if self.has_boundary and self._is_in_metres():
            return _Misfit(
                Message("maps.very_small_site"), "m", is_sure=self.size < POST * self.length
            )
        if (likely := self.likely(self.ends)) is None:
            return None
        if self.size < self.length and not self.has_boundary:
            return _Misfit(_TOO_SMALL, likely, needs_boundary=True)
        if self.is_near(self.ends, self.units):
            return None
        if not self.has_boundary:
            return _Misfit(Message("maps.lies_far_start"), likely, needs_boundary=True)
        if self.ground and self.ground.disjoint(shapely.box(*self.low, *self.high)):
            return _Misfit(Message("maps.lies_outside_boundary"), likely)
        return None

    def _is_in_metres(self) -> bool:
        """Tell whether it has shrunk toward the origin from a site round the start and the goal."""
        ratio = self.ratio("m")
        is_lone_at_origin = len(self.sizes) == 1 and bool((self.low * self.high <= 0).all())
        if ratio < FAR_APART or is_lone_at_origin or not self.suits("m", self.ends):
            return False
        # Enlarged, a real post or wall would dwarf the boundary.
        return self.detail < self.speck or self.size * ratio <= self.ground.envelope.length
