"""CommonRoad scenarios in XML, of the versions 2018b and 2020a."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from trajopt.core.geometry import Pose
from trajopt.errors import ProblemError
from trajopt.files.maps.base import (
    LEFT_OUT,
    READ,
    Context,
    MapContent,
    MapOptions,
    Table,
    counted,
    read_bytes,
)
from trajopt.files.maps.commonroad_goals import goal_table, start_table
from trajopt.files.maps.commonroad_shapes import (
    Shape,
    child,
    interval,
    number,
    pose_of,
    shapes_of,
    to_float,
)
from trajopt.problem.schema import Name

MAX_BYTES = 50_000_000
_ROAD = {"lanelet": "lanelet", "trafficSign": "traffic sign", "trafficLight": "traffic light"}


class Options(MapOptions):
    """`planning_problem` is an id in the file. It may be left out if there is only one."""

    synonyms: ClassVar[Mapping[str, str]] = dict.fromkeys(("problem", "id"), "planning_problem")

    planning_problem: Name | None = None


def read(file: Path, options: Options, context: Context) -> MapContent:
    """Read a scenario's obstacles, and the start and goal of one planning problem."""
    content = read_bytes(file, MAX_BYTES, "delete the obstacles that are far from the route")
    with _naming(str(file)):
        root = _parse(content)
        obstacles: list[Table] = []
        solids: list[Shape] = []
        kinds: Counter[str] = Counter()
        for item in root:
            if not item.tag.lower().endswith("obstacle"):
                continue
            name = f"{item.findtext('type', 'phantom').strip()} {item.get('id')}"
            with _naming(f"obstacle {item.get('id')}"):
                if item.find("trajectory") is not None:
                    obstacles += _moving(item, name, root)
                    kinds["moving obstacle"] += 1
                else:
                    shapes = list(_standing(item))
                    solids += shapes
                    obstacles += [table for shape in shapes for table in shape.tables(name)]
                    swept = item.find("occupancySet") is not None
                    kinds["always solid occupancy set" if swept else "static obstacle"] += 1
        notes = [(READ, counted(count, kind)) for kind, count in kinds.items()]
        road = [counted(n, noun) for tag, noun in _ROAD.items() if (n := len(root.findall(tag)))]
        if road:
            notes.append((LEFT_OUT, f"{', '.join(road)}: the car may drive anywhere that is free"))
        fields = _ends(root, options, solids, context, notes)
    return MapContent(obstacles, notes, fields=fields)


@contextmanager
def _naming(place: str) -> Iterator[None]:
    try:
        yield
    except ProblemError as error:
        raise ProblemError(f"{place}: {error}") from None


def _parse(content: bytes) -> Element:
    try:
        root = ElementTree.fromstring(content.lstrip())
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise ProblemError(
            f"is cut short, or is not XML in UTF-8 ({error}); copy it or save it again"
        ) from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]  # without any namespace
    if root.tag != "commonRoad":
        raise ProblemError(f"holds <{root.tag}>, not <commonRoad>; give a CommonRoad scenario")
    return root


def _standing(item: Element) -> Iterator[Shape]:
    """Give an obstacle's shapes in the scene, and all ground that it is predicted to occupy."""
    occupied = item.findall("occupancySet/occupancy/shape")
    for holder in occupied:
        yield from shapes_of(holder)
    if not occupied or item.find("shape") is not None:
        state = item.find("initialState")
        pose = Pose(0.0, 0.0, 0.0) if state is None else pose_of(state)
        yield from (shape.placed(pose) for shape in shapes_of(child(item, "shape")))


def _moving(item: Element, name: str, root: Element) -> Iterator[Table]:
    """Give each of an obstacle's shapes about its own centre, with rows of t, x, y, heading_deg."""
    step = to_float(root.get("timeStepSize"), "timeStepSize")
    states = [child(item, "initialState"), *item.findall("trajectory/state")]
    poses = {number(state, "time/exact") * step: pose_of(state) for state in states}
    for shape in shapes_of(child(item, "shape")):
        x, y = shape.centre.tolist()
        motion = [
            [time, pose.x + x, pose.y + y, math.degrees(pose.theta)]
            for time, pose in sorted(poses.items())
        ]
        for table in shape.placed(Pose(-x, -y, 0.0)).tables(name):
            yield table | {"motion": motion}


def _ends(
    root: Element,
    options: Options,
    solids: list[Shape],
    context: Context,
    notes: list[tuple[str, str]],
) -> Table:
    """Give the chosen planning problem's start and goal, and add to the `notes`."""
    problems = {str(item.get("id")): item for item in root.findall("planningProblem")}
    chosen = options.planning_problem or (next(iter(problems)) if len(problems) == 1 else None)
    if chosen is not None and chosen not in problems:
        ids = ", ".join(problems) or "none"
        raise ProblemError(f"has no planning problem {chosen}, as map.planning_problem asks: {ids}")
    if others := [name for name in problems if name != chosen]:
        notes.append((LEFT_OUT, f"planning problems {', '.join(others)}"))
    if chosen is None:
        if others and context.needs_ends:
            raise ProblemError(
                f"has the planning problems {', '.join(others)}; choose one in [map], as in "
                f"planning_problem = {others[0]}, or write a [start] and a [goal]"
            )
        return {}
    notes.append((READ, f"planning problem {chosen}"))
    with _naming(f"planning problem {chosen}"):
        problem = problems[chosen]
        fields = {"start": start_table(child(problem, "initialState"), context.car)}
        if context.has_goal:
            return fields
        goal = child(problem, "goalState")
        if more := len(problem.findall("goalState")) - 1:
            notes.append((LEFT_OUT, f"{counted(more, 'more goal')}: the first is used"))
        if steps := interval(goal, "time"):
            step = to_float(root.get("timeStepSize"), "timeStepSize")
            times = f"{steps[0] * step:g} to {steps[1] * step:g} s"
            notes.append((LEFT_OUT, f"the goal's time of arrival, {times}"))
        return fields | {"goal": goal_table(goal, root, solids, context)}
