"""The numbers, shapes and states in a CommonRoad file."""

import math
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from trajopt.core.geometry import Array, Pose, place, rectangle
from trajopt.errors import ProblemError
from trajopt.files.maps.base import Table, filled, obstacle_tables


class Shape(NamedTuple):
    """All within `radius` of a `core`. A circle's core is a point, and others have no radius."""

    core: BaseGeometry
    radius: float = 0.0

    @property
    def centre(self) -> Array:
        return np.array(self.core.centroid.coords[0])

    def placed(self, pose: Pose) -> "Shape":
        """Turn it about its own centre and then shift it, as the library commonroad-io does."""
        if not any(pose):
            return self
        centre, target = self.centre, pose.shifted(*self.centre)
        core = shapely.transform(self.core, lambda points: place(points - centre, target))
        return Shape(core, self.radius)

    def tables(self, name: str) -> Iterator[Table]:
        """Give it as `[[obstacles]]`."""
        if self.radius:
            x, y = self.centre.tolist()
            yield {"kind": "circle", "name": name, "x": x, "y": y, "radius": self.radius}
        else:
            yield from obstacle_tables(self.core, name)


def child(element: Element, path: str) -> Element:
    """Give the element at `path`. Raises `ProblemError` if there is none."""
    if (found := element.find(path)) is None:
        raise ProblemError(f"<{element.tag}> has no <{path}>; add it")
    return found


def number(element: Element, path: str, default: float | None = None) -> float:
    """Give the number at `path`, or the `default` if there is no such element."""
    if default is not None and element.find(path) is None:
        return default
    return to_float(child(element, path).text, f"<{path}>")


def to_float(text: str | None, what: str) -> float:
    """Give a finite number, or raise a `ProblemError` that names `what` it is."""
    try:
        if math.isfinite(value := float(text or "")):
            return value
    except ValueError:
        pass
    raise ProblemError(f"{what} must be a number such as -1.25, not {(text or '')[:40]!r}")


def interval(state: Element, name: str) -> tuple[float, float] | None:
    """Give the least and the greatest value of a quantity, if the `state` has it."""
    if (value := state.find(name)) is None:
        return None
    if value.find("exact") is not None:
        return number(value, "exact"), number(value, "exact")
    return number(value, "intervalStart"), number(value, "intervalEnd")


def pose_of(state: Element) -> Pose:
    """Give the pose in a state. One that is known only roughly is refused."""
    if child(state, "position").find("point") is None or state.find("orientation/exact") is None:
        raise ProblemError("its position or orientation is uncertain; give exact values")
    names = ("position/point/x", "position/point/y", "orientation/exact")
    return Pose(*(number(state, name) for name in names))


def points_of(element: Element) -> Array:
    """Give the points (n, 2) that `element` lists."""
    points = [(number(point, "x"), number(point, "y")) for point in element.findall("point")]
    if len(points) < 2:
        raise ProblemError(f"<{element.tag}> has too few points; add them")
    return np.array(points)


def shapes_of(holder: Element) -> Iterator[Shape]:
    """Give each rectangle, circle and polygon in `holder`."""
    for item in holder:
        x, y = number(item, "center/x", 0.0), number(item, "center/y", 0.0)
        if item.tag == "rectangle":
            half = number(item, "length") / 2
            corners = rectangle(-half, half, number(item, "width"))
            yield Shape(filled(place(corners, (x, y, number(item, "orientation", 0.0)))))
        elif item.tag == "circle":
            yield Shape(shapely.Point(x, y), number(item, "radius"))
        elif item.tag == "polygon":
            yield Shape(filled(points_of(item)))
        elif item.tag in ("shapeGroup", "shape"):
            yield from shapes_of(item)
        else:
            raise ProblemError(f"<{item.tag}> is unknown; use a rectangle, circle or polygon")
