"""Lists of points as people give them, brought to one form whatever their order."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import Annotated, TypeAlias

import numpy as np
import shapely
from pydantic import AfterValidator, Field

from trajopt.core.geometry import Array
from trajopt.problem.schema import Point
from trajopt.wording import Message, bad_value

MAX_VERTICES = 50_000
SIMPLIFY = Message("problem.simplify")


def direction(degrees: float) -> float:
    """In radians, in (-π, π]. Wrapping first makes 180°, -180° and 540° the very same number."""
    wrapped = math.remainder(degrees, 360)
    return math.pi if wrapped == -180 else math.radians(wrapped) + 0.0


def chain(points: Sequence[Point]) -> list[Point]:
    """Without points that repeat the one before."""
    return [point for point, _ in groupby(points)]


def ring(points: Sequence[Point]) -> Array:
    """(n, 2) without repeats, anticlockwise, from the least point."""
    corners = chain(points)
    if len(corners) > 1 and corners[0] == corners[-1]:
        corners.pop()
    first = corners.index(min(corners))
    outline = np.array(corners[first:] + corners[:first], dtype=float)
    x, y = (outline - outline[0]).T
    if x[:-1] @ y[1:] < x[1:] @ y[:-1]:
        outline[1:] = outline[:0:-1].copy()
    return outline


def _encloses_an_area(points: tuple[Point, ...]) -> tuple[Point, ...]:
    if len(set(points)) < 3:
        raise bad_value("problem.polygon_points")
    outline = ring(points)
    shape = shapely.polygons(outline - outline[0])
    if shapely.is_valid(shape):
        return points
    if shapely.area(shapely.convex_hull(shape)) == 0:
        raise bad_value("problem.polygon_flat")
    raise bad_value("problem.polygon_crosses")


def _has_a_length(points: tuple[Point, ...]) -> tuple[Point, ...]:
    if len(set(points)) < 2:
        raise bad_value("problem.polyline_points")
    return points


_Points: TypeAlias = Annotated[tuple[Point, ...], Field(max_length=MAX_VERTICES, fail_fast=True)]
Outline: TypeAlias = Annotated[_Points, AfterValidator(_encloses_an_area)]
Line: TypeAlias = Annotated[_Points, AfterValidator(_has_a_length)]


def convex(remedy: str) -> AfterValidator:
    """Give a validator that refuses an outline with a corner that points inward."""

    def check(points: Sequence[tuple[float, float]]) -> Sequence[tuple[float, float]]:
        shape = shapely.Polygon(np.subtract(points, points[0]))
        if shape.convex_hull.area > shape.area * (1 + 1e-6):
            raise ValueError(remedy)
        return points

    return AfterValidator(check)
