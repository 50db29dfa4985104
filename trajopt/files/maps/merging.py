"""A problem's `[map]` replaced by what the map holds, so that the problem stands alone."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from pydantic import TypeAdapter, ValidationError

from trajopt.core.geometry import Array, place
from trajopt.errors import Issue, ProblemError
from trajopt.files.maps.base import LEFT_OUT, READ, Context, MapContent, Table, counted, span_text
from trajopt.files.maps.extent import (
    boundary_on,
    explained_on_drawing,
    explained_on_image,
)
from trajopt.files.maps.formats import checked_format, read_map
from trajopt.problem.datasheet import Vehicle
from trajopt.problem.obstacles import MAX_OBSTACLES
from trajopt.problem.overrides import merge
from trajopt.problem.parameters import evaluated
from trajopt.problem.polygons import MAX_VERTICES, Outline
from trajopt.problem.resolve import Description
from trajopt.problem.schema import Degrees, Distance, Point
from trajopt.problem.trailers import HitchAngles, hitches_of
from trajopt.problem.waypoints import Via
from trajopt.vehicles.car import Car
from trajopt.wording import Message, bad_input, join
from trajopt.wording.message import mentions

_IN_UNKNOWN = Message("maps.in_unknown")


def located(data: Mapping[str, Any], folder: Path) -> Table:
    """Give `data` with its map's file, if it names one, found from `folder`."""
    table = data.get("map")
    if isinstance(table, Mapping) and isinstance(name := table.get("file"), str):
        return {**data, "map": {**table, "file": str(folder / name.replace("\\", "/"))}}
    return dict(data)


def with_map(data: Mapping[str, Any], solving: bool = True) -> tuple[Table, MapContent | None]:
    """Read the map of a problem's `data`, and give the data without `[map]`, and the map.

    The map's obstacles follow the problem's own. Unless `solving`, the data is only for a picture.

    Raises:
        ProblemError: The map cannot be read, or is too large.
    """
    data = dict(data)
    if (table := data.pop("map", None)) is None:
        return data, None
    if not isinstance(table, Mapping) or not isinstance(table.get("file"), str):
        raise bad_input("maps.file_missing", "map.file")
    file = Path(table["file"])
    context, may_move = _context(data, solving), ("boundary",) in evaluated(data)[1]
    content = _cropped(read_map(table, context), None if may_move else context.boundary)
    obstacles = list(content.obstacles)
    if solving:
        _check_size(file, obstacles)
    if content.edge is not None and context.has_boundary:
        wall = [*content.edge.tolist(), content.edge[0].tolist()]
        obstacles.append({"kind": "polyline", "name": "the edge of the map", "points": wall})
    elif content.edge is not None:
        data["boundary"] = content.edge.tolist()
    if isinstance(own := data.get("obstacles", []), list | tuple):
        data["obstacles"] = [*own, *map(_unnamed, obstacles)]
    for field, value in content.fields.items():
        mine = data.setdefault(field, value)
        if isinstance(mine, Mapping) and not _is_whole(mine):
            data[field] = merge(value, mine, field)
    content = _kept_on_ground(data, content, context)
    notes = [
        (Message("maps.map"), join([file.name, checked_format(file).title], "comma")),
        *_summary(content),
    ]
    notes += sorted(content.notes, key=lambda note: note[0] == LEFT_OUT)
    return data, replace(content, notes=notes)


def _kept_on_ground(data: Table, content: MapContent, context: Context) -> MapContent:
    """Give `data` the map's extent as its boundary. The map keeps its `extent` only if so."""
    if content.extent is None or context.has_boundary:
        return replace(content, extent=None)
    known = evaluated(data)[0]
    ends = [_configuration(known.get(field), context.car) for field in ("start", "goal")]
    waypoints = _valid(tuple[Via, ...], known.get("waypoints")) or ()
    places = [(via.x, via.y) for via in waypoints] + [_place(known.get("start"))] * (not ends[0])
    areas = [np.array([point]) for point in places if point]
    if isinstance(goal := known.get("goal"), Mapping) and not ends[1]:
        point = _place(goal)
        areas += map(
            np.array, filter(None, [_valid(Outline, goal.get("region")), point and [point]])
        )
    boundary = boundary_on(content.extent, [end for end in ends if end], areas, context)
    if boundary is None:
        return replace(content, extent=None)
    data["boundary"] = boundary.tolist()
    note = (READ, Message("maps.extent_as_boundary"))
    return replace(content, notes=[*content.notes, note])


def explained(issue: Issue, data: Mapping[str, Any], content: MapContent | None) -> Issue:
    """Give an issue of a problem, with the remedy that suits its map."""
    if content is None:
        return issue
    with suppress(ProblemError):
        data = evaluated(data)[0]
    field, fault = issue.field, issue.message
    if field == "start.x" and mentions(fault, "problem.start_missing"):
        return issue._replace(message=Message("maps.read_from_picture", fault=fault))
    if content.extent is not None:
        return explained_on_drawing(issue, content.extent, _context(data, False))
    if content.edge is not None and data.get("boundary") == content.edge.tolist():
        issue = explained_on_image(issue, content.edge)
    if (
        field in ("start", "goal")
        and mentions(issue.message, "problem.overlaps")
        and content.is_unknown
    ):
        car, end = _context(data, False).car, data[field]
        if car is not None and "x" in end:
            shares = np.linspace(0, 1, 20)[:, None, None]
            rim = shapely.LinearRing(car.body.outline).segmentize(car.length / 50)
            points = (shares * shapely.get_coordinates(rim)).reshape(-1, 2)
            pose = (end["x"], end["y"], np.radians(end["heading_deg"]))
            if content.is_unknown(place(points, pose)):
                return issue._replace(message=_IN_UNKNOWN)
    return issue


def _unnamed(table: Table) -> Table:
    """Make a reader's name for an obstacle its `source`, as only the user gives a `name`."""
    return {"source" if field == "name" else field: value for field, value in table.items()}


def _is_whole(end: object) -> bool:
    """Tell whether a start or goal says where it is, and so takes nothing from a map."""
    return isinstance(end, Mapping) and (
        "slot" in end or "region" in end or {"x", "y"} <= end.keys()
    )


def _valid(kind: Any, value: object) -> Any:
    """Give `value` as this kind, or `None`. The problem itself reports what is wrong with it."""
    with suppress(ValidationError, ProblemError):
        return TypeAdapter(kind).validate_python(value)
    return None


def _place(end: object) -> Any:
    """Give the x and y of a start or a goal, if it has both."""
    return _valid(Point, (end.get("x"), end.get("y"))) if isinstance(end, Mapping) else None


def _configuration(end: Any, car: Car | None) -> tuple[float, ...] | None:
    """Give the pose and the hitch angles of a start or a goal, if it has valid ones."""
    point = _place(end)
    if car is None or point is None or (heading := _valid(Degrees, end.get("heading_deg"))) is None:
        return None
    with suppress(ProblemError):
        hitches = hitches_of("", _valid(HitchAngles, end.get("hitch_deg")), car)
        return *point, float(np.radians(heading)), *hitches
    return None


def _context(data: Mapping[str, Any], solving: bool) -> Context:
    data = evaluated(data)[0]
    start, vehicle = data.get("start"), _valid(Vehicle, data.get("vehicle"))
    clearance = data.get("clearance", Description.model_fields["clearance"].default)
    has_goal = _is_whole(data.get("goal")) or "layout" in data or "moves" in data
    return Context(
        start=_place(start),
        car=vehicle and vehicle.car,
        clearance=_valid(Distance, clearance) or 0.0,
        has_goal=has_goal,
        needs_ends=solving and "layout" not in data and not (has_goal and _is_whole(start)),
        goal=_place(data.get("goal")),
        boundary=_valid(Outline, data.get("boundary")),
        has_boundary="boundary" in data or "layout" in data,
    )


def _extent(table: Table) -> Array:
    """Give the lower left and upper right corners of an obstacle, as it is written."""
    points = np.array(table.get("points") or [(table["x"], table["y"])])
    radius = table.get("radius", 0.0)
    return np.array([points.min(axis=0) - radius, points.max(axis=0) + radius])


def _cropped(content: MapContent, boundary: Sequence[Point] | None) -> MapContent:
    """Leave out the obstacles that stand wholly outside the problem's own boundary."""
    if boundary is None:
        return content
    ground = shapely.Polygon(boundary)
    kept = [
        table
        for table in content.obstacles
        if "motion" in table or ground.intersects(shapely.MultiPoint(_extent(table)).envelope)
    ]
    if not (dropped := len(content.obstacles) - len(kept)):
        return content
    note = (LEFT_OUT, Message("maps.outside_boundary", count=counted(dropped, "obstacle")))
    return replace(content, obstacles=kept, notes=[*content.notes, note])


def _vertices(obstacles: list[Table]) -> int:
    rings = (ring for t in obstacles for ring in (t.get("points", [0]), *t.get("holes", ())))
    return sum(map(len, rings))


def _check_size(file: Path, obstacles: list[Table]) -> None:
    if len(obstacles) > MAX_OBSTACLES or _vertices(obstacles) > MAX_VERTICES:
        raise bad_input(
            "maps.too_many_obstacles",
            count=len(obstacles),
            vertices=_vertices(obstacles),
            most=MAX_OBSTACLES,
            limit=MAX_VERTICES,
            file=file,
        )


def _summary(content: MapContent) -> list[tuple[str, str]]:
    obstacles = content.obstacles
    text = Message(
        "maps.summary",
        obstacles=counted(len(obstacles), "obstacle"),
        points=counted(_vertices(obstacles), "point"),
    )
    extents = [_extent(table) for table in obstacles if "motion" not in table]
    if content.edge is not None:
        extents.append(content.edge)
    if not extents:
        return [(READ, text)]
    return [(READ, text), (READ, span_text(np.vstack(extents)))]
