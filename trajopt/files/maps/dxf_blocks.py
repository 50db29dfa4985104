"""Where the block references of a DXF drawing put their entities, and what they clip away."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import shapely
from ezdxf.math import Z_AXIS, BoundingBox2d, Matrix44
from ezdxf.xclip import XClip
from shapely.geometry.base import BaseGeometry

from trajopt.core.geometry import Array
from trajopt.files.maps.base import filled
from trajopt.files.maps.dxf_curves import plan
from trajopt.wording import Message, bad_input

MAX_ENTITIES = 500_000  # once every block is expanded
MAX_NESTING = 50
PURGE = Message("maps.purge")
_HAIR = 1e-6  # m; so that rounding never hides a wall that lies along a clip's outline


class ClipBoundary(NamedTuple):
    """Only what is in the `area` is seen or, if the clip is `inverted`, what is outside it."""

    area: BaseGeometry
    inverted: bool


@dataclass(frozen=True)
class Placing:
    """`matrix` takes a block's coordinates to the scene's, in metres. `clips` are in the scene."""

    matrix: Matrix44
    clips: tuple[ClipBoundary, ...] = ()

    @cached_property
    def scales(self) -> tuple[float, float]:
        """The most and the least by which a length is multiplied."""
        most, least = np.linalg.svd(self._linear, compute_uv=False).tolist()
        return most, least

    @cached_property
    def _linear(self) -> Array:
        return plan([self.matrix.ux, self.matrix.uy])

    def placed(self, shape: BaseGeometry) -> BaseGeometry:
        """Give a shape of the block as it lies in the scene."""
        shift = plan([self.matrix.origin])
        return shapely.transform(shape, lambda points: points @ self._linear + shift)

    def clipped(self, shape: BaseGeometry) -> BaseGeometry:
        """Give what is seen of a shape in the scene."""
        for area, inverted in self.clips:
            shape = shape - area if inverted else shape & area
        return shape

    def of_block(self, reference: Any) -> Iterator["Placing"]:
        """Give the placing of each copy of the block that an INSERT entity puts here."""
        clip = _clip(reference)
        for copy in reference.multi_insert() if reference.mcount > 1 else [reference]:
            inner = Placing(copy.matrix44() * self.matrix, self.clips)
            if clip is not None:
                hair = -_HAIR if clip.inverted else _HAIR
                area = shapely.make_valid(inner.placed(clip.area)).buffer(hair, join_style="mitre")
                inner = Placing(inner.matrix, (*self.clips, ClipBoundary(area, clip.inverted)))
            yield inner


def _clip(reference: Any) -> ClipBoundary | None:
    """Give a reference's XCLIP in its block's coordinates. One that is in doubt hides nothing."""
    xclip = XClip(reference)
    record = xclip.get_spatial_filter()
    if record is None or not xclip.is_clipping_enabled or not _is_in_plan(record):
        return None
    if xclip.is_inverted_clip:  # ezdxf is unsure which outline is which, so two must agree
        path = xclip.get_block_clipping_path()
        hidden, shown = plan(path.inner_polygon()), plan(path.inverted_clip_compare)
        if min(len(hidden), len(shown)) < 3:
            return None
        return ClipBoundary(
            filled(hidden) - shapely.make_valid(shapely.Polygon(shown)), inverted=True
        )
    corners = record.boundary_vertices
    if len(corners) == 2:  # a rectangle; ezdxf would make it upright in the block instead
        corners = tuple(BoundingBox2d(corners).rect_vertices())
    area = filled(plan(record.inverse_insert_matrix.transform_vertices(corners)))
    return ClipBoundary(area, inverted=False) if area.area else None


def _is_in_plan(record: Any) -> bool:
    """Tell whether a clip has an outline, and no coordinate system of its own."""
    return bool(
        len(record.boundary_vertices) > 1
        and record.dxf.origin.is_null
        and Z_AXIS.isclose(record.dxf.extrusion)
        and np.allclose(list(record.transform_matrix), list(Matrix44()))
    )


def check_expansion(entities: Iterable[Any]) -> None:
    """Refuse entities whose blocks hold themselves, or would expand to too many."""
    if _expanded_size(entities, {}, 0) > MAX_ENTITIES:
        raise bad_input("maps.too_many_entities", limit=MAX_ENTITIES, remedy=PURGE)


def _expanded_size(entities: Iterable[Any], sizes: dict[str, int], depth: int) -> int:
    """Count the entities without expanding any block. `sizes` collects each block's count."""
    if depth > MAX_NESTING:
        raise bad_input("maps.block_holds_itself")
    total = 0
    for entity in entities:
        total += 1
        if entity.dxftype() == "INSERT":
            if (name := entity.dxf.name) not in sizes:
                sizes[name] = _expanded_size(entity.block() or (), sizes, depth + 1)
            total += entity.mcount * (sizes[name] + 1) - 1
    return total
