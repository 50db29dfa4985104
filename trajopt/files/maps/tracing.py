"""The solid cells of a grid as a few polygons, which hold every one of those cells."""

import math
from functools import lru_cache
from itertools import product
from typing import TypeAlias

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from trajopt.core.geometry import Array
from trajopt.wording import bad_input

Mask: TypeAlias = NDArray[np.bool_]

MAX_SIDES = 500_000  # straight stretches of the cells' own outlines
TILE = 2048  # cells each way; a larger grid is traced in parts, as huge polygons are slow
_HAIR = 1e-3  # cells


def trace(solid: Mask, growth: float) -> list[BaseGeometry]:
    """Give areas that cover the `solid` cells, and reach at most `growth` cells beyond them.

    Cell [row, column] is the unit square whose lower left corner is at x = column, y = row.

    Raises:
        ProblemError: The outlines have more than `MAX_SIDES` sides.
    """
    return list(_traced(np.packbits(solid).tobytes(), solid.shape, growth))


@lru_cache(maxsize=1)  # the editor reads the same map after every edit
def _traced(bits: bytes, shape: tuple[int, int], growth: float) -> list[BaseGeometry]:
    solid = np.unpackbits(np.frombuffer(bits, np.uint8), count=math.prod(shape)).view(bool)
    solid, areas, count = solid.reshape(shape), [], 0
    for bottom, left in product(*(range(0, size, TILE) for size in solid.shape)):
        padded = np.pad(solid[bottom : bottom + TILE, left : left + TILE], 1)
        sides = np.vstack([_level_sides(padded), _level_sides(padded.T.copy())[..., ::-1]])
        if (count := count + len(sides)) > MAX_SIDES:
            raise bad_input("maps.too_many_sides", limit=MAX_SIDES)
        lines = np.asarray(shapely.linestrings(sides + np.array([left, bottom])))
        faces = shapely.get_parts(shapely.polygonize(lines))
        columns, rows = shapely.get_coordinates(shapely.point_on_surface(faces)).astype(int).T
        areas += list(shapely.orient_polygons(faces[solid[rows, columns]]))
    return [_grown(area, growth) for area in areas]


def _level_sides(padded: Mask) -> Array:
    """Give the straight stretches (n, 2, 2) along x that part solid cells from free ones."""
    found = []
    for solid, other in ((padded[1:], padded[:-1]), (padded[:-1], padded[1:])):
        parts = solid > other
        ends = parts[:, 1:] != parts[:, :-1]
        y, x = np.divmod(np.flatnonzero(ends), ends.shape[1])
        found.append(np.column_stack([x, y]).reshape(-1, 2, 2))
    return np.vstack(found).astype(float)


def _grown(face: shapely.Polygon, growth: float) -> BaseGeometry:
    """Give a valid area with fewer corners, whose rings do not touch one another."""
    exact = (shapely.get_coordinates(ring) for ring in shapely.get_rings(face))
    outer, *holes = (_straightened(ring, growth - 2 * _HAIR) for ring in exact)
    area: BaseGeometry = shapely.Polygon(outer, [hole for hole in holes if len(hole) > 3])
    inside_out = shapely.is_ccw(shapely.get_rings(area)[1:]).any()
    if inside_out or not area.is_valid:  # the two sides of a narrow gap have met
        area = shapely.make_valid(area, method="structure", keep_collapsed=False).union(face)
        area = shapely.simplify(area, 0)
    elif shapely.is_simple(area.boundary):
        return area
    # Rings that touch would cross once they are rotated and rounded.
    return shapely.buffer(area, _HAIR, join_style="mitre", mitre_limit=1.5)


def _straightened(ring: Array, growth: float) -> Array:
    """Drop corners of a closed `ring` (n, 2) that has the solid on its left.

    This is the Douglas-Peucker algorithm on one side only: a chord may pass over free ground no
    deeper than `growth`, and never over solid ground. So a straight wall stays where it is.
    """
    if len(ring) <= 5:
        return ring
    points = ring[:-1, 0] + 1j * ring[:-1, 1]
    points = np.roll(points, -int(points.argmin()))
    points = np.append(points, points[0])
    far = int(np.abs(points - points[0]).argmax())
    keep = np.zeros(len(points), bool)
    keep[[0, far, -1]] = True
    stretches = [(0, far), (far, len(points) - 1)]
    while stretches:
        first, last = stretches.pop()
        if last - first < 2:
            continue
        chord = points[last] - points[first]
        length = abs(chord)
        seen = (points[first + 1 : last] - points[first]) * chord.conjugate()  # whole numbers
        away = np.abs(seen - seen.real.clip(0, length**2)) / length
        if away.max() > growth:
            split = first + 1 + int(away.argmax())
        elif seen.imag.min() < 0:
            split = first + 1 + int(seen.imag.argmin())
        else:
            continue
        keep[split] = True
        stretches += [(first, split), (split, last)]
    return np.column_stack([points.real[keep], points.imag[keep]])
