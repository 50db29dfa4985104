"""The `[[obstacles]]` tables."""

import math
from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar, Literal, Self, TypeAlias

import numpy as np
import shapely
from pydantic import BeforeValidator, Field, model_validator

from trajopt.core.geometry import Pose, place, rectangle
from trajopt.errors import ProblemError
from trajopt.problem.polygons import MAX_VERTICES, SIMPLIFY, Line, Outline, chain, direction, ring
from trajopt.problem.schema import Coordinate, Degrees, FieldError, Length, Name, Point, Schema
from trajopt.scene.scenario import Solid
from trajopt.vehicles.car import Car

MAX_OBSTACLES = 20_000


class Repeat(Schema):
    """`count` copies in a row, the first included, each shifted by `step` from the one before."""

    count: Annotated[int, Field(strict=True, ge=1, le=MAX_OBSTACLES)]
    step: Point


Repeats: TypeAlias = Annotated[
    tuple[Repeat, ...],
    Field(max_length=3),
    BeforeValidator(lambda rows: [rows] if isinstance(rows, Mapping) else rows),
]


class _Shape(Schema):
    synonyms: ClassVar[Mapping[str, str]] = {"vertices": "points", "r": "radius"}

    name: Name | None = None
    repeat: Repeats | None = None


class Polygon(_Shape):
    """Filled; convex or not, and in either winding order."""

    kind: Literal["polygon"] = "polygon"
    points: Outline
    holes: tuple[Outline, ...] | None = None

    @model_validator(mode="after")
    def _holes_are_inside(self) -> Self:
        if self.holes and not shapely.Polygon(self.points, self.holes).is_valid:
            raise FieldError(
                "holes", "each must lie inside the outline, and apart from the other holes"
            )
        return self

    def solid(self, label: str) -> Solid:
        holes = tuple(ring(hole)[::-1].copy() for hole in self.holes or ())
        return Solid(self.name or label, ring(self.points), closed=True, holes=holes)


class Polyline(_Shape):
    """A wall or kerb of no thickness."""

    kind: Literal["polyline"] = "polyline"
    points: Line

    def solid(self, label: str) -> Solid:
        points = chain(self.points)
        return Solid(self.name or label, np.array(min(points, points[::-1])), closed=False)


class Box(_Shape):
    """A rectangle about (x, y), with its length along `heading_deg`."""

    kind: Literal["box"] = "box"
    x: Coordinate
    y: Coordinate
    length: Length
    width: Length
    heading_deg: Degrees = 0.0
    looks_like: Literal["obstacle", "car"] = "obstacle"

    def solid(self, label: str) -> Solid:
        outline = rectangle(-self.length / 2, self.length / 2, self.width)
        corners = place(outline, (self.x, self.y, direction(self.heading_deg)))
        return Solid(self.name or label, corners, closed=True, looks_like=self.looks_like)


class Circle(_Shape):
    """A post or a cone."""

    kind: Literal["circle"] = "circle"
    x: Coordinate
    y: Coordinate
    radius: Length

    def solid(self, label: str) -> Solid:
        centre = np.array([[self.x, self.y]])
        return Solid(self.name or label, centre, closed=False, radius=self.radius)


Obstacle: TypeAlias = Annotated[Polygon | Polyline | Box | Circle, Field(discriminator="kind")]
OBSTACLE_KINDS = ("polygon", "polyline", "box", "circle")


def solids_of(obstacles: Sequence[Obstacle]) -> list[Solid]:
    """Give a solid for each obstacle, and for each of its copies.

    Raises:
        ProblemError: The copies would be past the limits on size.
    """
    solids: list[Solid] = []
    vertices = 0
    for index, obstacle in enumerate(obstacles):
        copies = [obstacle.solid(f"obstacles.{index}")]
        count = math.prod(row.count for row in obstacle.repeat or ())
        vertices += count * sum(map(len, copies[0].rings))
        if obstacle.repeat and (len(solids) + count > MAX_OBSTACLES or vertices > MAX_VERTICES):
            raise ProblemError(
                f"obstacles.{index}.repeat: {count:,} copies take the scene past the limit of "
                f"{MAX_OBSTACLES:,} obstacles or {MAX_VERTICES:,} vertices; {SIMPLIFY}"
            )
        for row in obstacle.repeat or ():
            x, y = row.step
            copies = [copy.shifted(n * x, n * y) for n in range(row.count) for copy in copies]
        solids += copies
    return solids


def parked_car(name: str, car: Car, pose: Pose) -> Solid:
    """A rectangle of the same length and width as the car that is driven."""
    return Solid(name, place(car.corners, pose), closed=True, looks_like="car")
