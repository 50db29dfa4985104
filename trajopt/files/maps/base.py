"""What every map reader takes and gives."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeAlias

import shapely
from pydantic import Field
from shapely.geometry.base import BaseGeometry

from trajopt.core.geometry import Array
from trajopt.problem.schema import Number, Schema
from trajopt.vehicles.car import Car
from trajopt.wording import Message, bad_input, strerror

Table: TypeAlias = dict[str, Any]
Share: TypeAlias = Annotated[Number, Field(ge=0, le=1)]
Tolerance: TypeAlias = Annotated[Number, Field(ge=0.0001, le=1)]

READ, LEFT_OUT = Message("maps.read"), Message("maps.left_out")


class MapOptions(Schema):
    """The `[map]` table. Each format adds its own fields."""

    file: str


class Context(NamedTuple):
    """What the problem says that a reader may need. `None` stands for what is not yet written.

    Attributes:
        has_goal: The problem gives its whole goal itself.
        needs_ends: It is about to be solved, and lacks a start or a goal.
        has_boundary: It gives its own `boundary`, or has a layout, which makes one.
    """

    start: tuple[float, float] | None = None
    car: Car | None = None
    clearance: float = 0.0
    has_goal: bool = False
    needs_ends: bool = False
    goal: tuple[float, float] | None = None
    boundary: Sequence[tuple[float, float]] | None = None
    has_boundary: bool = False

    @property
    def ends(self) -> list[tuple[float, float]]:
        """The places of the start and of the goal, of those that are written."""
        return [end for end in (self.start, self.goal) if end is not None]


@dataclass(frozen=True)
class MapContent:
    """A map as the tables of a problem file, in metres.

    Attributes:
        notes: What was `READ` and what was `LEFT_OUT`, each with a text.
        edge: The corners (4, 2) of a map outside which nothing is known.
        fields: More top-level fields, such as `start`. The problem's own replace them.
        is_unknown: Tells whether any of some points (n, 2) is in unknown space.
        extent: The corners (n, 2) of a drawing or a road. Only an own boundary leads beyond them.
    """

    obstacles: list[Table]
    notes: list[tuple[str, str]]
    edge: Array | None = None
    fields: Table = field(default_factory=dict)
    is_unknown: Callable[[Array], bool] | None = None
    extent: Array | None = None


class Suggestions(NamedTuple):
    """What a map says about a new problem in it: `options` for `[map]`, and a top `speed` (m/s)."""

    options: Mapping[str, str] = {}
    speed: float = 0.0
    has_start: bool = False
    has_goal: bool = False


def read_bytes(file: Path, limit: int, remedy: str) -> bytes:
    """Give the content of `file`. One of more than `limit` bytes is refused with the `remedy`."""
    try:
        if file.stat().st_size > limit:
            raise bad_input("maps.too_large", limit=limit / 1e6, remedy=remedy, file=file)
        return file.read_bytes()
    except OSError as error:
        raise bad_input("maps.cannot_read", reason=strerror(error), file=file) from None


def obstacle_tables(shape: BaseGeometry, name: str) -> Iterator[Table]:
    """Give an `[[obstacles]]` table for each polygon and each line in `shape`."""
    for part in shapely.get_parts(shapely.get_parts(shape)):
        if isinstance(part, shapely.Polygon) and not part.is_empty:
            outer, *holes = (_points(ring)[:-1] for ring in shapely.get_rings(part))
            table = {"kind": "polygon", "name": name, "points": outer}
            yield table | ({"holes": holes} if holes else {})
        elif part.length > 0:
            yield {"kind": "polyline", "name": name, "points": _points(part)}


def filled(points: Array) -> BaseGeometry:
    """Give all that a closed outline (n, 2) encloses, even if it crosses itself or is flat."""
    line = shapely.LineString([*points, points[0]])
    if len(points) > 2 and (polygon := shapely.Polygon(points)).is_valid:
        return polygon
    faces = shapely.polygonize(list(shapely.get_parts(shapely.node(line)))) if line.length else line
    return shapely.union_all([*shapely.get_parts(faces), line])


def counted(count: int, noun: str) -> str:
    """Give a text such as "1 cell" or "1,200 cells"."""
    return Message(f"count.{noun}{'s' * (count != 1)}", count=f"{count:,}")


def span_text(points: Array) -> str:
    """Say how far some points (n, 2) reach along x and y."""
    points = points.round(2) + 0.0
    (left, bottom), (right, top) = points.min(axis=0), points.max(axis=0)
    return Message("maps.span", left=left, right=right, bottom=bottom, top=top)


def _points(line: BaseGeometry) -> list[list[float]]:
    points: list[list[float]] = shapely.get_coordinates(line).tolist()
    return points
