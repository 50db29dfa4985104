"""Homographies between a picture's pixels, whose y runs down, and the flat ground."""

from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from trajopt.core.geometry import Array

FLAT = 0.01  # a triangle this much lower than it is long counts as a line


def mapped(homography: Array, points: ArrayLike) -> Array:
    """Give the images (..., 2) of `points`. Those beyond the horizon become NaN."""
    images = np.asarray(points, dtype=float) @ homography[:, :2].T + homography[:, 2]
    return np.asarray(images[..., :2] / np.where(images[..., 2:] > 0, images[..., 2:], np.nan))


def shift(by: ArrayLike) -> Array:
    """Give the homography that moves every point by (x, y)."""
    homography = np.eye(3)
    homography[:2, 2] = by
    return homography


def from_distance(pixels: Array, distance: float) -> Array:
    """Give the homography from an upright plan to the ground, with the first pixel at (0, 0).

    The two `pixels` are `distance` metres apart. Raises `ValueError` if they are the same.
    """
    if (apart := float(np.linalg.norm(pixels[1] - pixels[0]))) < 1:
        raise ValueError("same_point")
    return np.asarray(np.diag([distance / apart, -distance / apart, 1]) @ shift(-pixels[0]))


def from_points(pixels: Array, ground: Array) -> Array:
    """Give the homography that takes four `pixels` (4, 2) to their places on the `ground`.

    Raises:
        ValueError: No camera above the ground sees them so. Its text is a key of the wording.
    """
    seen, true = _turns(pixels), _turns(ground)
    if min(abs(seen).min(), abs(true).min()) < FLAT:
        raise ValueError("in_line")
    if (seen * true > 0).any():  # as y runs down, every triangle must change its sense
        raise ValueError("mirrored" if (seen * true > 0).all() else "crossed")
    return np.asarray(_from_basis(ground) @ np.linalg.inv(_from_basis(pixels)))


def _turns(points: Array) -> Array:
    """The height of each triangle over its longest side, positive if it runs anticlockwise."""
    a, b, c = np.array(list(combinations(points, 3))).transpose(1, 0, 2)
    longest = np.linalg.norm([b - a, c - b, a - c], axis=-1).max(axis=0)
    return np.asarray(np.linalg.det(np.stack([b - a, c - a], axis=1)) / (longest**2 + 1e-12))


def _from_basis(points: Array) -> Array:
    """The homography that takes the three unit vectors and their sum to the four points."""
    columns = np.vstack([points.T, np.ones(4)])
    return np.asarray(columns[:, :3] * np.linalg.solve(columns[:, :3], columns[:, 3]))
