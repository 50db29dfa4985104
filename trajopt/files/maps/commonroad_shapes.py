"""The numbers, shapes and states in a CommonRoad file."""

import math
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from trajopt.core.geometry import Array, Pose, place, rectangle
from trajopt.files.maps.base import Table, filled, obstacle_tables
from trajopt.wording import bad_input


class Footprint(NamedTuple):
    """All within `radius` of a `core`. A circle's core is a point, and others have no radius."""

    core: BaseGeometry
    radius: float = 0.0

    @property
    def centre(self) -> tuple[float, float]:
        return self.core.centroid.x, self.core.centroid.y

    def placed(self, pose: Pose) -> "Footprint":
        """Turn it about the origin, and then shift it."""
        return Footprint(
            shapely.transform(self.core, lambda points: place(points, pose)), self.radius
        )

    def centred(self) -> "Footprint":
        x, y = self.centre
        return self.placed(Pose(-x, -y, 0.0))

    def tables(self, name: str) -> Iterator[Table]:
        """Give it as `[[obstacles]]`."""
        if self.radius:
            x, y = self.centre
            yield {"kind": "circle", "name": name, "x": x, "y": y, "radius": self.radius}
        else:
            yield from obstacle_tables(self.core, name)


class Piece(NamedTuple):
    """A rigid piece of an obstacle: a `shape` about an origin that a state of the obstacle places.

    That origin is `shift` from the state's position, in the scene's axes. For a trailer it is the
    hitch, which is `hitch` ahead of that position.
    """

    shape: Footprint
    shift: tuple[float, float] = (0.0, 0.0)
    hitch: float | None = None

    def pose(self, state: Element) -> Pose:
        pose = pose_of(state).shifted(*self.shift)
        if self.hitch is None:
            return pose
        x, y = place([(self.hitch, 0.0)], pose)[0].tolist()
        is_straight = state.find("hitchAngle") is None
        return Pose(x, y, pose.theta + (0.0 if is_straight else number(state, "hitchAngle/exact")))


def child(element: Element, path: str) -> Element:
    """Give the element at `path`. Raises `ProblemError` if there is none."""
    if (found := element.find(path)) is None:
        raise bad_input("maps.no_element", tag=element.tag, path=path)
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
    raise bad_input("maps.not_number", what=what, text=repr((text or "")[:40]))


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
        raise bad_input("maps.position_orientation_uncertain")
    names = ("position/point/x", "position/point/y", "orientation/exact")
    return Pose(*(number(state, name) for name in names))


def points_of(element: Element) -> Array:
    """Give the points (n, 2) that `element` lists."""
    points = [(number(point, "x"), number(point, "y")) for point in element.findall("point")]
    if len(points) < 2:
        raise bad_input("maps.too_few_points", tag=element.tag)
    return np.array(points)


def shapes_of(holder: Element) -> Iterator[Footprint]:
    """Give each rectangle, circle and polygon in `holder`."""
    for item in _members(holder):
        yield _shape(item)


def pieces_of(holder: Element) -> Iterator[Piece]:
    """Give the pieces of an obstacle's own shape.

    The library commonroad-io turns a shape about the origin in its release 2026.1, but about the
    shape's centre in 2024.3, and a file does not say which it means. So both are solid.
    """
    for item in _members(holder):
        if item.tag in ("truckShape", "semiTrailerTruckShape"):
            yield from _truck(item)
            continue
        shape = _shape(item)
        yield Piece(shape)
        if math.hypot(*shape.centre) > 1e-6 and not number(item, "originXShift", 0.0):
            yield Piece(shape.centred(), shape.centre)


def _members(holder: Element) -> Iterator[Element]:
    for item in holder:
        yield from _members(item) if item.tag in ("shapeGroup", "shape") else [item]


def _shape(item: Element) -> Footprint:
    x, y = number(item, "center/x", 0.0), number(item, "center/y", 0.0)
    if item.tag == "rectangle":
        box = _box(item, -number(item, "originXShift", 0.0))
        return box.placed(Pose(x, y, number(item, "orientation", 0.0)))
    if item.tag == "circle":
        return Footprint(shapely.Point(x, y), number(item, "radius"))
    if item.tag == "polygon":
        return Footprint(filled(points_of(item)))
    raise bad_input("maps.unknown_shape", tag=item.tag)


def _box(sizes: Element, middle: float) -> Footprint:
    half = number(sizes, "length") / 2
    return Footprint(filled(rectangle(middle - half, middle + half, number(sizes, "width"))))


def _truck(item: Element) -> Iterator[Piece]:
    """Give a truck's rectangle, and that of any semi-trailer about its hitch."""
    truck = item if item.tag == "truckShape" else child(item, "truckShape")
    sizes = child(truck, "truckDims")
    axle = number(sizes, "distFromRearToRearAxle") - number(sizes, "length") / 2
    origin = number(truck, "originXShift", axle)  # both are measured from the truck's middle
    yield Piece(_box(sizes, -origin))
    if truck is not item:
        trailer = child(item, "trailerDims")
        middle = number(trailer, "distFromFrontToHitch") - number(trailer, "length") / 2
        hitch = axle - origin + number(sizes, "distFromRearAxleToHitch")
        yield Piece(_box(trailer, middle), hitch=hitch)


def lanelet_area(lanelet: Element) -> BaseGeometry:
    """Give the ground between a lanelet's two bounds."""
    left, right = (points_of(child(lanelet, side)) for side in ("leftBound", "rightBound"))
    return filled(np.vstack([left, right[::-1]])).buffer(0)
