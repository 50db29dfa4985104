"""Convex hulls of a few points, and the line that best separates two of them."""

import math
from typing import NamedTuple

import numpy as np

from trajopt.core.geometry import Array
from trajopt.core.jit import kernel


class Gap(NamedTuple):
    """The room between two sets along the unit normal (x, y); negative if they overlap."""

    width: float
    x: float
    y: float


@kernel
def convex_hull(points: Array) -> Array:
    """The convex hull of some points, anticlockwise, by gift wrapping."""
    first = 0
    for index in range(len(points)):
        if (points[index, 0], points[index, 1]) < (points[first, 0], points[first, 1]):
            first = index
    hull, corner = np.empty((len(points), 2)), first
    for size in range(len(points)):
        hull[size, 0], hull[size, 1] = points[corner, 0], points[corner, 1]
        best_x = best_y = 0.0
        for index in range(len(points)):
            x, y = points[index, 0] - hull[size, 0], points[index, 1] - hull[size, 1]
            turn = best_x * y - best_y * x
            if turn < 0 or (turn == 0 and x * x + y * y > best_x * best_x + best_y * best_y):
                corner, best_x, best_y = index, x, y
        if points[corner, 0] == hull[0, 0] and points[corner, 1] == hull[0, 1]:
            return hull[: size + 1]
    return hull


@kernel
def span(points: Array, x: float, y: float) -> tuple[float, float]:
    """The least and the greatest projection on (x, y)."""
    low, high = np.inf, -np.inf
    for index in range(len(points)):
        projection = points[index, 0] * x + points[index, 1] * y
        low, high = min(low, projection), max(high, projection)
    return low, high


@kernel
def _wider(best: Gap, ahead: Array, behind: Array, x: float, y: float) -> Gap:
    length = math.sqrt(x * x + y * y)
    if length < 1e-12:
        return best
    x, y = x / length, y / length
    (ahead_low, ahead_high), (behind_low, behind_high) = span(ahead, x, y), span(behind, x, y)
    if ahead_low - behind_high > best.width:
        best = Gap(ahead_low - behind_high, x, y)
    if behind_low - ahead_high > best.width:
        best = Gap(behind_low - ahead_high, -x, -y)
    return best


@kernel
def widest_gap(ahead: Array, behind: Array) -> Gap:
    """The signed distance between two convex polygons; the normal points toward `ahead`.

    The best normal is that of an edge, or runs through the nearest two vertices.
    """
    best = Gap(-np.inf, 1.0, 0.0)
    for polygon in (ahead, behind):
        for index in range(len(polygon)):
            x = polygon[index, 1] - polygon[index - 1, 1]
            best = _wider(best, ahead, behind, x, polygon[index - 1, 0] - polygon[index, 0])
    nearest_x, nearest_y = np.inf, np.inf
    for one in range(len(ahead)):
        for other in range(len(behind)):
            x, y = ahead[one, 0] - behind[other, 0], ahead[one, 1] - behind[other, 1]
            if x * x + y * y < nearest_x * nearest_x + nearest_y * nearest_y:
                nearest_x, nearest_y = x, y
    return _wider(best, ahead, behind, nearest_x, nearest_y)


@kernel
def may_be_active(points: Array, index: int, slope: float, tolerance: float) -> bool:
    """Whether a point comes within `tolerance` of the least x + s·y, for some |s| ≤ slope."""
    low, high = -slope, slope
    for other in range(len(points)):
        x, y = points[index, 0] - points[other, 0], points[index, 1] - points[other, 1]
        if abs(x) + abs(y) < 1e-9:
            if other < index:
                return False
        elif y > 0:
            high = min(high, (tolerance - x) / y)
        elif y < 0:
            low = max(low, (tolerance - x) / y)
        elif x > tolerance:
            return False
    return low <= high
