"""The `[[obstacles]]` tables."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Literal, Self, TypeAlias

import numpy as np
import shapely
from pydantic import BeforeValidator, Field, WrapValidator, model_validator

from trajopt.core.geometry import Pose, place, rectangle
from trajopt.problem.polygons import MAX_VERTICES, SIMPLIFY, Line, Outline, chain, direction, ring
from trajopt.problem.schema import (
    Coordinate,
    Degrees,
    Distance,
    FieldError,
    Flag,
    Length,
    Name,
    Point,
    Schema,
)
from trajopt.problem.timetables import MAX_MOVERS, MAX_ROWS, Timetable, mover_of
from trajopt.scene.obstacles import Mover, Solid
from trajopt.vehicles.car import Car
from trajopt.wording import Message, bad_input, term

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


def _as_message(source: object, validate: Callable[[object], str]) -> str:
    """Keep the message that a map's reader gave, which pydantic would make plain text."""
    text = validate(source)
    return source if isinstance(source, Message) else term("word", text)


Source: TypeAlias = Annotated[Name, WrapValidator(_as_message)]


class _Shape(Schema):
    synonyms: ClassVar[Mapping[str, str]] = {
        "vertices": "points",
        "r": "radius",
        "kerb": "blocks",
        "curb": "blocks",
        "timetable": "motion",
        "trajectory": "motion",
    }

    name: Name | None = None
    source: Source | None = None  # what messages call it if it has no name; figures never show it
    clearance: Distance | None = None
    blocks: Literal["body", "wheels"] | None = None  # the default is "body"
    repeat: Repeats | None = None
    motion: Timetable | None = None  # with it, the shape is written in its own frame
    vanishes: Flag | None = None

    @model_validator(mode="after")
    def _moves_alone(self) -> Self:
        if self.motion and self.repeat:
            raise FieldError("repeat", "problem.repeat_with_motion")
        if self.motion and self.blocks == "wheels":
            raise FieldError("blocks", "problem.kerb_with_motion")
        if self.vanishes and len(self.motion or ()) < 2:
            raise FieldError("vanishes", "problem.vanishes_needs_motion")
        return self


class Polygon(_Shape):
    """Filled; convex or not, and in either winding order."""

    kind: Literal["polygon"] = "polygon"
    points: Outline
    holes: tuple[Outline, ...] | None = None

    @model_validator(mode="after")
    def _holes_are_inside(self) -> Self:
        if self.holes and not shapely.Polygon(self.points, self.holes).is_valid:
            raise FieldError("holes", "problem.bad_holes")
        return self

    def solid(self, label: str) -> Solid:
        holes = tuple(ring(hole)[::-1].copy() for hole in self.holes or ())
        return Solid(self.name or label, ring(self.points), closed=True, holes=holes)


class Polyline(_Shape):
    """A wall, or the edge of a kerb, of no thickness."""

    kind: Literal["polyline"] = "polyline"
    points: Line

    def solid(self, label: str) -> Solid:
        points = chain(self.points)
        return Solid(self.name or label, np.array(min(points, points[::-1])), closed=False)


class BoxObstacle(_Shape):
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


Obstacle: TypeAlias = Annotated[
    Polygon | Polyline | BoxObstacle | Circle, Field(discriminator="kind")
]
OBSTACLE_KINDS = ("polygon", "polyline", "box", "circle")


def solids_of(obstacles: Sequence[Obstacle]) -> list[Solid]:
    """Give a solid for each obstacle that stands still, and for each of its copies.

    Raises:
        ProblemError: The copies would be past the limits on size.
    """
    solids: list[Solid] = []
    vertices = 0
    for index, obstacle in enumerate(obstacles):
        if obstacle.motion:
            continue
        copies = [_solid(obstacle, index)]
        count = math.prod(row.count for row in obstacle.repeat or ())
        vertices += count * sum(map(len, copies[0].rings))
        if obstacle.repeat and (len(solids) + count > MAX_OBSTACLES or vertices > MAX_VERTICES):
            raise bad_input(
                "problem.too_many_copies",
                f"obstacles.{index}.repeat",
                count=count,
                most=MAX_OBSTACLES,
                limit=MAX_VERTICES,
                remedy=SIMPLIFY,
            )
        for row in obstacle.repeat or ():
            x, y = row.step
            copies = [copy.shifted(n * x, n * y) for n in range(row.count) for copy in copies]
        solids += copies
    return solids


def movers_of(obstacles: Sequence[Obstacle]) -> tuple[Mover, ...]:
    """Give a mover for each obstacle that has a `motion`.

    Raises:
        ProblemError: They are past the limits on size.
    """
    counts = [len(item.motion) for item in obstacles if item.motion]
    if len(counts) > MAX_MOVERS or sum(counts) > MAX_ROWS:
        raise bad_input(
            "problem.too_many_movers",
            "obstacles",
            count=len(counts),
            rows=sum(counts),
            most=MAX_MOVERS,
            limit=MAX_ROWS,
        )
    return tuple(
        replace(mover_of(_solid(item, index), item.motion), vanishes=bool(item.vanishes))
        for index, item in enumerate(obstacles)
        if item.motion
    )


def _solid(obstacle: Obstacle, index: int) -> Solid:
    label = obstacle.source or f"obstacles.{index}"
    solid = replace(obstacle.solid(label), clearance=obstacle.clearance)
    return replace(solid, looks_like="kerb") if obstacle.blocks == "wheels" else solid


def shape_of(car: Car) -> dict[str, Any]:
    """Give the fields of an obstacle that has the car's body, about its rear axle's midpoint.

    Raises:
        ProblemError: The car has trailers, which one rigid shape would leave out.
    """
    if car.trailers:
        raise bad_input("problem.not_rigid")
    if car.outline is not None:
        return {"kind": "polygon", "points": [list(point) for point in car.outline]}
    size = {"length": car.length, "width": car.width}
    return {"kind": "box", "x": car.centre, "y": 0.0, **size, "looks_like": "car"}


def parked_car(name: str, car: Car, pose: Pose) -> Solid:
    """A rectangle of the same length and width as the car that is driven."""
    return Solid(name, place(car.corners, pose), closed=True, looks_like="car")
