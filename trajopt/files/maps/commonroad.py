"""CommonRoad scenarios in XML, of the versions 2018b and 2020a."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import ClassVar
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import shapely
from shapely.geometry.base import BaseGeometry

from trajopt.errors import ProblemError
from trajopt.files.maps import commonroad_obstacles as obstacles
from trajopt.files.maps.base import (
    LEFT_OUT,
    READ,
    Context,
    MapContent,
    MapOptions,
    Suggestions,
    Table,
    counted,
    obstacle_tables,
    read_bytes,
)
from trajopt.files.maps.commonroad_goals import goal_areas, goal_table, start_table, window
from trajopt.files.maps.commonroad_shapes import child, interval, lanelet_area, to_float
from trajopt.problem.schema import Name
from trajopt.problem.timetables import MAX_MOVERS
from trajopt.wording import Message, bad_input, join, message_of, term

MAX_BYTES = 50_000_000
SEAM = 0.1  # m; a narrower gap between lanelets is an error of the survey
YARD = 2.0  # vehicle lengths of ground round the way to an end that is off the road
HASTE = 1.5  # the suggested top speed, over the greatest that the scenario asks for
_SIGNS = {"trafficSign": "traffic sign", "trafficLight": "traffic light"}

Notes = list[tuple[str, str]]


class CommonRoadOptions(MapOptions):
    """`planning_problem` is an id in the file. It may be left out if there is only one."""

    synonyms: ClassVar[Mapping[str, str]] = dict.fromkeys(("problem", "id"), "planning_problem")

    planning_problem: Name | None = None


def read(file: Path, options: CommonRoadOptions, context: Context) -> MapContent:
    """Read a scenario's road and obstacles, and the start and goal of one planning problem."""
    root = _root(file)
    notes: Notes = []
    with _naming(str(file)):
        tables = list(_obstacles(root, notes))
        fields = _ends(root, options, context, notes)
        road = _road(root, context, fields, notes)
    if signs := [counted(n, noun) for tag, noun in _SIGNS.items() if (n := len(root.findall(tag)))]:
        notes.append((LEFT_OUT, join(signs, "comma")))
    if road is None:
        return MapContent(tables, notes, fields=fields)
    for hole in road.interiors:
        tables += obstacle_tables(shapely.Polygon(hole), "the ground between the roads")
    rim = shapely.get_coordinates(road.exterior)[:-1]
    return MapContent(tables, notes, fields=fields, extent=rim)


def suggestions(file: Path) -> Suggestions:
    """Give what a new problem needs to fit the scenario's first planning problem."""
    root = _root(file)
    if not (problems := root.findall("planningProblem")):
        return Suggestions()
    with _naming(str(file)):
        start = start_table(child(problems[0], "initialState"), None)
        goal, has_goal = child(problems[0], "goalState"), False
        speeds = [abs(start["speed"]), (interval(goal, "velocity") or (0.0,))[0]]
        with suppress(ProblemError):
            way = min(map(shapely.Point(start["x"], start["y"]).distance, goal_areas(goal, root)))
            speeds.append(way / (window(goal, _step(root)).get("latest") or math.inf))
            has_goal = True
    chosen = {"planning_problem": problems[0].get("id", "")}
    return Suggestions(chosen, math.ceil(HASTE * max(speeds)), has_start=True, has_goal=has_goal)


def _root(file: Path) -> Element:
    content = read_bytes(file, MAX_BYTES, Message("maps.delete_obstacles_far"))
    with _naming(str(file)):
        return _parse(content)


def _step(root: Element) -> float:
    return to_float(root.get("timeStepSize"), "timeStepSize")


@contextmanager
def _naming(place: str) -> Iterator[None]:
    try:
        yield
    except ProblemError as error:
        raise ProblemError(error.issues, file=place) from None


def _parse(content: bytes) -> Element:
    try:
        root = ElementTree.fromstring(content.lstrip())
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise bad_input("maps.not_xml", reason=message_of(error)) from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]  # without any namespace
    if root.tag != "commonRoad":
        raise bad_input("maps.not_commonroad", tag=root.tag)
    return root


def _obstacles(root: Element, notes: Notes) -> Iterator[Table]:
    kinds: Counter[str] = Counter()
    together = 1 + 2 * len(root.findall("*/occupancySet/occupancy")) // MAX_MOVERS
    for item in root:
        if not item.tag.lower().endswith("obstacle"):
            continue
        name = f"{item.findtext('type', 'phantom').strip()} {item.get('id')}"
        with _naming(Message("maps.obstacle", id=item.get("id"))):
            if item.find("trajectory") is not None:
                kind, tables = "moving obstacle", obstacles.moving(item, name, _step(root))
            elif item.find("occupancySet") is not None:
                kind = "occupancy set"
                tables = obstacles.occupying(item, name, _step(root), together)
            else:
                kind, tables = "static obstacle", obstacles.standing(item, name)
            yield from tables
        kinds[kind] += 1
    notes += [(READ, counted(count, kind)) for kind, count in kinds.items()]


def _road(root: Element, context: Context, fields: Table, notes: Notes) -> shapely.Polygon | None:
    """Give the lanelets that are joined to those at the trip's ends, as one area."""
    if not (lanelets := root.findall("lanelet")):
        return None
    count = counted(len(lanelets), "lanelet")
    if context.has_boundary:
        notes.append((LEFT_OUT, Message("maps.road_left_out", count=count)))
        return None
    widened = shapely.buffer([*map(lanelet_area, lanelets)], SEAM / 2, join_style="mitre")
    roads = shapely.get_parts(shapely.union_all(widened).buffer(-SEAM / 2, join_style="mitre"))
    ends = [*map(shapely.Point, context.ends)] + [
        _place_of(end) for field, end in fields.items() if getattr(context, field) is None
    ]
    length = context.car.overall_length if context.car else 0.0
    used = {min(roads, key=end.distance) for end in ends} or {max(roads, key=shapely.area)}
    road, yards = shapely.union_all([*used]), []
    # An axle may be just beyond a road's end. Further off, the vehicle needs ground to get there.
    for end in (end for end in ends if road.distance(end) > length / 2):
        link = shapely.GeometryCollection([end, shapely.shortest_line(end, road)]).convex_hull
        yards.append(link.buffer(YARD * length + 1, quad_segs=2))
    if len(used) > 1:
        yards.append(
            shapely.GeometryCollection(ends).convex_hull.buffer(YARD * length + 1, quad_segs=2)
        )
    notes.append(
        (READ, Message("maps.road", count=count) + Message("maps.road_yards") * bool(yards))
    )
    ground = max(shapely.get_parts(shapely.union_all([road, *yards])), key=shapely.area)
    return shapely.Polygon(ground.simplify(1e-3))


def _place_of(end: Table) -> BaseGeometry:
    return shapely.Polygon(end["region"]) if "region" in end else shapely.Point(end["x"], end["y"])


def _ends(root: Element, options: CommonRoadOptions, context: Context, notes: Notes) -> Table:
    """Give the chosen planning problem's start and goal, and add to the `notes`."""
    problems = {str(item.get("id")): item for item in root.findall("planningProblem")}
    chosen = options.planning_problem or (next(iter(problems)) if len(problems) == 1 else None)
    if chosen is not None and chosen not in problems:
        ids = ", ".join(problems) or term("word", "none")
        raise bad_input("maps.no_planning_problem", chosen=chosen, ids=ids)
    if others := [name for name in problems if name != chosen]:
        notes.append((LEFT_OUT, Message("maps.planning_problems", others=", ".join(others))))
    if chosen is None:
        if others and context.needs_ends:
            raise bad_input("maps.choose_problem", ids=", ".join(others), first=others[0])
        return {}
    notes.append((READ, Message("maps.planning_problem", chosen=chosen)))
    with _naming(Message("maps.planning_problem", chosen=chosen)):
        problem = problems[chosen]
        fields = {"start": start_table(child(problem, "initialState"), context.car)}
        goals = problem.findall("goalState")
        placed = [goal for goal in goals if goal.find("position") is not None]
        if context.has_goal or not (placed or context.needs_ends):
            return fields
        goal = placed[0] if placed else child(problem, "goalState")
        if more := len(goals) - 1:
            notes.append((LEFT_OUT, Message("maps.first_used", count=counted(more, "more goal"))))
        return fields | {
            "goal": goal_table(goal, root, fields["start"]) | window(goal, _step(root))
        }
