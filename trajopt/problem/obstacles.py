"""The `[[obstacles]]` tables."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal, TypeAlias

import numpy as np
from pydantic import Field

from trajopt.core.geometry import Pose, place, rectangle
from trajopt.problem.polygons import Line, Outline, chain, direction, ring
from trajopt.problem.schema import Coordinate, Degrees, Length, Name, Schema
from trajopt.scene.scenario import Solid
from trajopt.vehicles.car import Car

MAX_OBSTACLES = 20_000


class _Shape(Schema):
    synonyms: ClassVar[Mapping[str, str]] = {"vertices": "points", "r": "radius"}

    name: Name | None = None


class Polygon(_Shape):
    """Filled; convex or not, and in either winding order."""

    kind: Literal["polygon"] = "polygon"
    points: Outline

    def solid(self, label: str) -> Solid:
        return Solid(self.name or label, ring(self.points), closed=True)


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


def parked_car(name: str, car: Car, pose: Pose) -> Solid:
    """A rectangle of the same length and width as the car that is driven."""
    return Solid(name, place(car.corners, pose), closed=True, looks_like="car")
