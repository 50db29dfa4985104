"""A picture of the ground as it would look from straight above, to trace a scene over."""

import io
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from trajopt.apps.footage.camera import mapped, shift
from trajopt.apps.footage.comparison import read_picture
from trajopt.apps.footage.marks import Marks
from trajopt.core.geometry import Array

LEAST_PIXELS, MOST_PIXELS = 1200, 3000  # along the longer side
FARTHEST = 2.5  # times as far from the camera as the farthest landmark; beyond, it is a blur


def extent(marks: Marks) -> Array:
    """Give the lower left and upper right corners of the ground that is seen, from the origin."""
    to_ground = marks.homography("en")
    grid = np.stack(np.meshgrid(*(np.linspace(0, size, 60) for size in marks.size)), axis=-1)
    seen = mapped(to_ground, grid[_is_near(marks, grid)])
    return np.array([seen.min(axis=0), seen.max(axis=0)])


def top_view(marks: Marks, folder: Path) -> bytes:
    """Give the view of the `extent` as a WebP file, clear where the picture shows nothing."""
    (left, bottom), (right, top) = extent(marks)
    pixels = min(max(*marks.size, LEAST_PIXELS), MOST_PIXELS)
    step = max(right - left, top - bottom) / pixels
    size = max(round((right - left) / step), 1), max(round((top - bottom) / step), 1)
    to_ground = shift((left, top)) @ np.diag([step, -step, 1])
    to_source = np.linalg.inv(marks.homography("en")) @ to_ground

    source = Image.fromarray(read_picture(folder / marks.picture))
    grid = np.stack(np.meshgrid(*(np.linspace(0, size, 400) for size in marks.size)), axis=-1)
    source.putalpha(Image.fromarray(_is_near(marks, grid)).convert("L").resize(source.size))
    coefficients = (to_source / to_source[2, 2]).ravel()[:8].tolist()
    view = source.transform(
        size, Image.Transform.PERSPECTIVE, coefficients, Image.Resampling.BILINEAR
    )
    content = io.BytesIO()
    view.save(content, "WEBP", quality=85, method=0)
    return content.getvalue()


def _is_near(marks: Marks, pixels: Array) -> NDArray[np.bool_]:
    """The last row of a homography gives one over the distance along the camera's axis."""
    *slope, constant = marks.homography("en")[2]
    least = min(np.dot(landmark.pixel, slope) + constant for landmark in marks.landmarks)
    return np.asarray(pixels @ slope + constant > least / FARTHEST)
