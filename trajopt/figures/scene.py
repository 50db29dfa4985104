"""The problem as a dimensioned drawing."""

import math

import numpy as np
import shapely
from matplotlib.axes import Axes

from trajopt.core.geometry import Array, Pose, place, wrap
from trajopt.figures.faults import draw_refused_scene
from trajopt.figures.primitives.cars import GOAL, CarDrawing
from trajopt.figures.primitives.dimensions import BACKED, direction, draw_dimension
from trajopt.figures.primitives.names import draw_names
from trajopt.figures.primitives.scenery import draw_start, scene_panels
from trajopt.figures.primitives.shapes import grown
from trajopt.figures.sheet import Drawing, Sheet
from trajopt.figures.subjects import problem_of
from trajopt.problem.problem import Problem
from trajopt.problem.resolve import Description
from trajopt.result import Result
from trajopt.scene.goals import PoseGoal, Slot, SlotChoice, SlotGoal
from trajopt.scene.region import RegionGoal
from trajopt.scene.scenario import Scenario


@Drawing
def scene(sheet: Sheet, subject: Description | Result) -> None:
    """Draw the scene and both ends, and measure the slot and aisle, or the room at the goal.

    A description that is not a valid `Problem` is drawn with its faults instead.
    """
    if not isinstance(subject, Problem | Result):
        draw_refused_scene(sheet, subject)
        return
    problem = problem_of(subject)
    scenario = problem.scenario
    panels, start = scene_panels(sheet, scenario), _posed(sheet, "start", scenario.start)
    start = sheet.say("scenery.free_start") if scenario.any_heading else start
    for ax in panels:
        draw_start(sheet, ax, scenario, start)
        if not isinstance(scenario.goal, SlotChoice | RegionGoal):
            label = _posed(sheet, "goal", scenario.goal_pose)
            CarDrawing(ax, scenario.car, scenario.goal_configuration, 0.0, GOAL, label)
        draw_names(sheet, ax, problem)
    if type(scenario.goal) is PoseGoal and not problem.ends_with_its_moves:
        _measure_room(sheet, panels[-1], scenario, scenario.goal_pose)
    elif isinstance(scenario.goal, SlotGoal):
        _measure_slot(sheet, panels[-1], problem, scenario.goal.slot)
    if not sheet.narrow:
        _measure_lanes(sheet, panels[0], scenario)
    sheet.title(panels[0], problem.name or "")


def _posed(sheet: Sheet, which: str, pose: Pose) -> str:
    x, y, heading = (
        f"{round(value, digits) + 0.0:.15g}".replace("-", "−")
        for value, digits in ((pose.x, 2), (pose.y, 2), (-math.degrees(wrap(-pose.theta)), 1))
    )
    name = sheet.say(f"scenery.{which}")
    return sheet.say("scenery.posed", which=name, x=x, y=y, heading=heading)


def _measure(sheet: Sheet, ax: Axes, a: Array, b: Array, offset: float = 0.0) -> None:
    """A dimension whose text reads along it, from the left or from below."""
    slope = 90 - (90 - round(math.degrees(math.atan2(*(b - a)[::-1])))) % 180
    text = f"{math.dist(a, b):.4g} m"
    draw_dimension(sheet, ax, a, b, text, offset, rotation=slope, **BACKED)


def _measure_slot(sheet: Sheet, ax: Axes, problem: Problem, slot: Slot) -> None:
    """Its length and width, on the edges nearest the aisle, and a layout's aisle."""
    scenario, corners = problem.scenario, slot.corners
    aisle = np.array(scenario.start[:2])
    if problem.layout is not None:
        away = -math.copysign(1, scenario.start.x)  # from the car, along the aisle
        side = 1 if problem.layout.side == "right" else -1
        aisle[0] = away * scenario.car.length / 10
        mouth = max(corners, key=lambda corner: side * corner[1] + 1e-6 * away * corner[0])
        far = mouth + np.array([0, side * problem.layout.aisle_width])
        _measure(sheet, ax, mouth, far, -side * away * 0.6 * scenario.car.length)
    elif scenario.lanes:
        lines = shapely.MultiLineString([(lane.start, lane.end) for lane in scenario.lanes])
        link = shapely.shortest_line(lines, shapely.Point(slot.x, slot.y))
        aisle = shapely.get_coordinates(link)[0]
    edges = [(corners[(index + 1) % 4], corners[index]) for index in range(4)]
    for pair in (edges[0::2], edges[1::2]):
        a, b = min(pair, key=lambda edge: math.dist((edge[0] + edge[1]) / 2, aisle))
        is_mouth = (slot.kind == "parallel") == (pair[0] is edges[0])
        _measure(sheet, ax, a, b, scenario.car.length / 10 if is_mouth else 0.0)


def _measure_lanes(sheet: Sheet, ax: Axes, scenario: Scenario) -> None:
    """The width of each lane, away from the car."""
    car = place(scenario.car.corners, scenario.start).mean(axis=0)
    for lane in scenario.lanes:
        places = np.linspace(lane.start, lane.end, 11)[[4, 6, 8, 2]]
        at = max(places, key=lambda at: min(math.dist(at, car), scenario.car.length))
        half = lane.width / 2 * direction(lane.heading + math.pi / 2)
        _measure(sheet, ax, at - half, at + half)


def _measure_room(sheet: Sheet, ax: Axes, scenario: Scenario, goal: Pose) -> None:
    """The gaps that the car ends in, along and across it, where both sides are closed."""
    car = scenario.car
    centre = place(car.corners, goal).mean(axis=0)  # the origin here: coordinates may be 1e10
    rings = [] if scenario.boundary is None else [scenario.boundary]
    edges = []
    for solid in scenario.solids:
        if solid.radius > 0:
            rings += grown(solid.points, solid.radius, solid.closed)
        elif solid.closed:
            rings += solid.rings
        elif len(solid.points) > 1:
            edges.append(shapely.LineString(solid.points - centre))
    edges += [shapely.LinearRing(ring - centre) for ring in rings]
    for turn, reach, shift in ((0.0, car.length, 0.0), (math.pi / 2, 1.5 * car.width, -0.3)):
        middle = shift * car.length * direction(goal.theta)
        ends = []
        for way in (direction(goal.theta + turn), -direction(goal.theta + turn)):
            ray = shapely.LineString([middle, middle + reach * way])
            hits = shapely.get_coordinates(shapely.intersection(edges, ray))
            ends += sorted(hits, key=lambda hit: math.dist(hit, middle))[:1]
        if len(ends) == 2:
            _measure(sheet, ax, centre + ends[0], centre + ends[1])
