"""Points and angles in the plane. The verifier writes a point as the complex number x + iy."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from trajopt.core.geometry import Array, Indices, Pose

__all__ = ["Array", "Indices", "Points", "Pose", "angle_between", "local", "pairs"]

Points: TypeAlias = NDArray[np.complex128]


def local(points: ArrayLike, origin: Pose) -> Points:
    """Turn `points` (..., 2) into complex numbers, measured from the position of `origin`.

    A problem's coordinates may reach 1e10 m, where a float has too few digits left.
    """
    xy = np.asarray(points, dtype=float)
    return np.asarray((xy[..., 0] - origin.x) + 1j * (xy[..., 1] - origin.y))


def pairs(points: Points) -> Array:
    """Turn complex `points` into coordinates (..., 2), as shapely takes them."""
    return np.stack([points.real, points.imag], axis=-1)


def angle_between(first: ArrayLike, second: ArrayLike) -> Array:
    """Give the smallest turn (rad, from -π to π) that takes heading `first` to `second`."""
    return np.asarray((np.subtract(second, first) + np.pi) % (2 * np.pi) - np.pi)
