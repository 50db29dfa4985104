"""Maps made of pixels: a plain image of a floor plan, and what ROS maps share with it."""

import math
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageOps
from pydantic import Field

from trajopt.core.geometry import Array, Pose, place
from trajopt.errors import ProblemError
from trajopt.files.maps.base import (
    READ,
    Context,
    MapContent,
    MapOptions,
    Share,
    Tolerance,
    obstacle_tables,
)
from trajopt.files.maps.scale import check_resolution
from trajopt.files.maps.tracing import Mask, trace
from trajopt.problem.schema import Degrees, Flag, Length, Number, Point
from trajopt.wording import Message, bad_input, known_as

MAX_PIXELS = 50_000_000
WHITE = 3 * 255  # a pixel's shade is the sum of its red, green and blue
# By default an outline grows by the lesser of these. The first smooths a slanted wall's steps.
GROWTH_CELLS, GROWTH_METRES = 1.5, 0.05
_KINDS = ("PNG", "PPM", "JPEG", "BMP", "TIFF", "GIF", "WEBP")

Resolution = Annotated[Number, Field(ge=1e-5, le=100)]


class ImageOptions(MapOptions):
    """The scale is `resolution`, in metres for each pixel, or the `width` of the whole image."""

    synonyms: ClassVar[Mapping[str, str]] = {"scale": "resolution", "yaw": "rotation_deg"}

    resolution: Resolution | None = None
    width: Length | None = None
    origin: Point = (0.0, 0.0)
    rotation_deg: Degrees = 0.0
    threshold: Share = 0.85
    negate: Flag = False
    tolerance: Tolerance | None = None


class Pixels(NamedTuple):
    """`shade` is from 0 to `WHITE`, and `alpha` from 0 to 255. Row 0 is the lowest."""

    shade: NDArray[np.uint16]
    alpha: NDArray[np.uint8] | None


def read(file: Path, options: ImageOptions, context: Context) -> MapContent:
    """Read a floor plan, in which every pixel darker than the threshold is solid."""
    if (options.resolution is None) == (options.width is None):
        described = file.with_suffix(".yaml")
        raise ProblemError(
            Message("maps.image_needs_scale")
            + (Message("maps.if_ros_map", name=described.name) * described.is_file()),
            file=file,
        )
    shade, alpha = read_pixels(file)
    if options.negate:
        shade = WHITE - shade
    ink: NDArray[Any] = WHITE - shade
    if alpha is not None:  # bare paper shows through
        ink = ink * (alpha / np.float32(255))
    resolution = options.resolution or (options.width or 0) / shade.shape[1]
    field = "map.width" if options.width else "map.resolution"
    check_resolution(field, options.width or resolution, resolution, shade.shape, context)
    corner = Pose(*options.origin, math.radians(options.rotation_deg))
    solid = ink > (1 - options.threshold) * WHITE
    return grid_content(file, solid, resolution, corner, options.tolerance)


def read_pixels(file: Path) -> Pixels:
    """Decode an image the way up that a viewer shows it. One past `MAX_PIXELS` is not decoded."""
    too_large = Message("maps.too_many_pixels", limit=MAX_PIXELS)
    try:
        with (
            warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
            Image.open(file, formats=_KINDS) as image,
        ):
            if image.width * image.height > MAX_PIXELS:
                raise ProblemError(too_large, file=file)
            ImageOps.exif_transpose(image, in_place=True)
            return _pixels(image)
    except Image.DecompressionBombError:
        raise ProblemError(too_large, file=file) from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        cause = known_as(str(error), f"library.image.{type(error).__name__}")
        raise bad_input("maps.not_image", cause=cause, file=file) from None


def _pixels(image: Image.Image) -> Pixels:
    if image.mode.startswith("I"):  # 16 bits, which `convert` would clip
        return Pixels((np.asarray(image)[::-1] // 257 * 3).astype(np.uint16), None)
    if image.mode in ("1", "L") and not image.has_transparency_data:
        return Pixels(np.asarray(image.convert("L"), np.uint16)[::-1] * np.uint16(3), None)
    colours = image if image.mode == "RGBA" else image.convert("RGBA")
    shade = np.zeros(image.size[::-1], np.uint16)
    for channel in "RGB":
        shade += np.asarray(colours.getchannel(channel))[::-1]
    alpha = np.asarray(colours.getchannel("A"))[::-1]
    return Pixels(shade, alpha if alpha.min() < 255 else None)


def grid_content(
    file: Path, solid: Mask, resolution: float, corner: Pose, tolerance: float | None
) -> MapContent:
    """Give the obstacles of a grid whose lower left `corner` and cell size (m) are known.

    No outline is further than `tolerance` (m) from a `solid` cell.
    """
    growth = tolerance or min(GROWTH_CELLS * resolution, GROWTH_METRES)
    try:
        areas = trace(solid, growth / resolution)
    except ProblemError as error:
        raise ProblemError(error.issues, file=file) from None

    def placed(cells: Array) -> Array:
        return place(cells * resolution, corner).round(9)

    shapes = shapely.transform(np.array(areas, object), placed)
    obstacles = [table for shape in shapes for table in obstacle_tables(shape, "the map's solid")]
    rows, columns = solid.shape
    size = Message(
        "maps.cells_solid", columns=columns, rows=rows, resolution=resolution, solid=solid.mean()
    )
    return MapContent(
        obstacles,
        [(READ, size), (READ, Message("maps.outlines", growth=growth))],
        edge=placed(np.array([(0, 0), (columns, 0), (columns, rows), (0, rows)], float)),
    )
