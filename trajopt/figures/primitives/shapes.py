"""Many polygons as one artist, which is quick to draw and small in a PDF."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from trajopt.core.geometry import Array


def outline(rings: Iterable[Array]) -> Path:
    """Join closed `rings`, each (n, 2), in one path. A clockwise ring in another is a hole."""
    closed = (Path(np.concatenate([ring, ring[:1]]), closed=True) for ring in rings)
    return Path.make_compound_path(*closed)


def draw_polygons(ax: Axes, rings: Iterable[Array], **look: Any) -> PathPatch:
    """Draw `rings` with the keywords of a patch. With no rings there is no legend entry."""
    patch = PathPatch(outline(rings), **look)
    if len(patch.get_path()):
        ax.add_artist(patch)
    return patch


def rings_of(area: shapely.Geometry) -> list[Array]:
    """Give the outer rings of a shapely area anticlockwise, and its holes clockwise."""
    parts = shapely.get_parts(shapely.orient_polygons(area))
    return [shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(parts)]


def grown(points: Array, radius: float, closed: bool = True) -> list[Array]:
    """Give the rings of everything within `radius` of a polygon, a line or one point."""
    near_zero = points - points[0]  # coordinates may be 1e10
    if len(points) == 1:
        core: shapely.Geometry = shapely.Point(0, 0)
    else:
        core = shapely.Polygon(near_zero) if closed else shapely.LineString(near_zero)
    return [ring + points[0] for ring in rings_of(shapely.buffer(core, radius, quad_segs=16))]


def tint(colour: str, strength: float) -> tuple[float, float, float]:
    """Mix `colour` with white. A strength of 1 is the colour itself."""
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(colour))
    return red, green, blue
