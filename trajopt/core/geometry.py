"""Poses, angles and rigid placement in the plane."""

import math
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.int64]
Angle = TypeVar("Angle", float, Array)


class Pose(NamedTuple):
    """The rear-axle midpoint (m) and the heading (rad)."""

    x: float
    y: float
    theta: float

    def shifted(self, x: float, y: float) -> "Pose":
        """Give the pose moved by x and y (m)."""
        return Pose(float(self.x + x), float(self.y + y), float(self.theta))


def wrap(angle: Angle) -> Angle:
    """Give the same direction, in [-π, π)."""
    return (angle + math.pi) % math.tau - math.pi


def place(points: ArrayLike, poses: ArrayLike) -> Array:
    """Move body-frame `points` (m, 2) to the world at `poses` (..., 3), and give (..., m, 2)."""
    along, across = np.asarray(points, dtype=float).T
    x, y, theta = np.moveaxis(np.asarray(poses, dtype=float)[..., None], -2, 0)
    cos, sin = np.cos(theta), np.sin(theta)
    return np.stack([x + along * cos - across * sin, y + along * sin + across * cos], axis=-1)


def rectangle(back: float, front: float, width: float) -> Array:
    """Give the corners (4, 2), anticlockwise from the rear right, of [back, front] by ±width/2."""
    half = width / 2
    return np.array([[back, -half], [front, -half], [front, half], [back, half]], dtype=float)
