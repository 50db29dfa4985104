"""The obstacles of a CommonRoad scenario. One that moves is there only while it is recorded."""

import math
from collections.abc import Iterator
from xml.etree.ElementTree import Element

import shapely

from trajopt.files.maps.base import Table
from trajopt.files.maps.commonroad_shapes import (
    Footprint,
    child,
    interval,
    number,
    pieces_of,
    shapes_of,
)
from trajopt.wording import bad_input


def standing(item: Element, name: str) -> Iterator[Table]:
    """Give an obstacle that never moves. Without a state, its shape is in the scene already."""
    for shape in _shapes_at_first(item):
        yield from shape.tables(name)


def moving(item: Element, name: str, step: float) -> Iterator[Table]:
    """Give each piece of an obstacle with a trajectory. A time step lasts `step` seconds."""
    states = [child(item, "initialState"), *item.findall("trajectory/state")]
    timed = sorted({number(state, "time/exact") * step: state for state in states}.items())
    for piece in pieces_of(child(item, "shape")):
        poses = ((time, piece.pose(state)) for time, state in timed)
        motion = [[time, x, y, math.degrees(theta)] for time, (x, y, theta) in poses]
        for table in piece.shape.tables(name):
            yield table | {"motion": motion} | ({"vanishes": True} if len(motion) > 1 else {})


def occupying(item: Element, name: str, step: float, together: int) -> Iterator[Table]:
    """Give the ground that an obstacle is predicted to occupy, each part for its own time.

    A part is solid from one step before its time to one step after it, so that none of the motion
    between two steps is missed. So many parts are joined `together`.
    """
    parts = []
    if item.find("shape") is not None:
        first = number(item, "initialState/time/exact", 0.0)
        parts.append(((first, first), _shapes_at_first(item)))
    for occupancy in item.findall("occupancySet/occupancy"):
        if (steps := interval(occupancy, "time")) is None:
            raise bad_input("maps.no_element", tag="occupancy", path="time")
        parts.append((steps, list(shapes_of(child(occupancy, "shape")))))
    for index in range(0, len(parts), together):
        times, shapes = zip(*parts[index : index + together], strict=True)
        span = (min(map(min, times)) - 1) * step, (max(map(max, times)) + 1) * step
        for shape in _joined([shape for own in shapes for shape in own], together > 1):
            motion = [[time, *shape.centre, 0.0] for time in span]
            for table in shape.centred().tables(name):
                yield table | {"motion": motion, "vanishes": True}


def _joined(shapes: list[Footprint], wanted: bool) -> list[Footprint]:
    if not wanted:
        return shapes
    areas = [one.core.buffer(one.radius, cap_style="square") for one in shapes]
    return [Footprint(shapely.union_all(areas))]


def _shapes_at_first(item: Element) -> list[Footprint]:
    if (state := item.find("initialState")) is None:
        return list(shapes_of(child(item, "shape")))
    poses = [(piece.shape, piece.pose(state)) for piece in pieces_of(child(item, "shape"))]
    placed = [shape.placed(pose) for shape, pose in poses]
    return list({(shapely.to_wkt(one.core, 6), one.radius): one for one in placed}.values())
