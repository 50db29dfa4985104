"""The places that the car must reach: waypoints, a goal's tolerances, and a goal region."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from trajopt.core.geometry import place
from trajopt.figures.primitives.notes import BESIDE
from trajopt.figures.primitives.shapes import draw_polygons
from trajopt.figures.primitives.style import GREEN, PURPLE
from trajopt.figures.sheet import Sheet
from trajopt.quantities import speed_text
from trajopt.scene.goals import PoseGoal
from trajopt.scene.region import RegionGoal
from trajopt.scene.scenario import Scenario

_POINTER = np.array(
    [(0, -0.02), (0.7, -0.02), (0.7, -0.12), (1, 0), (0.7, 0.12), (0.7, 0.02), (0, 0.02)]
)
_TURN = np.linspace(0, math.tau, 72, endpoint=False)


def draw_targets(sheet: Sheet, ax: Axes, scenario: Scenario) -> None:
    """Draw each as a disc, with an arrow for a fixed heading or a fan for a range of them."""
    size, goal = scenario.car.length / 2, scenario.goal
    numbers: dict[tuple[float, float], list[str]] = {}
    for number, waypoint in enumerate(scenario.waypoints, 1):
        area = waypoint.area
        _draw_area(ax, area, size, PURPLE, "")
        label = sheet.say("scenery.stop" if waypoint.stop else "scenery.waypoint")
        marker = "s" if waypoint.stop else "o"
        ax.plot(*area.destination, marker, color=PURPLE, markersize=3.5, zorder=8, label=label)
        numbers.setdefault(area.destination, []).append(f"W{number}")
    for centre, names in numbers.items():
        sheet.note(ax, ", ".join(names), centre, BESIDE)
    if isinstance(goal, RegionGoal):
        label = sheet.say("scenery.centre_region" if goal.by_centre else "scenery.region")
        look: dict[str, Any] = {"facecolor": (GREEN, 0.12), "edgecolor": GREEN, "linestyle": "--"}
        draw_polygons(ax, [goal.points], linewidth=0.8, zorder=2.5, label=label, **look)
    elif isinstance(goal, PoseGoal) and (goal.position_tolerance or goal.heading_tolerance):
        _draw_area(ax, goal, size, GREEN, sheet.say("scenery.tolerance"))
    if isinstance(goal, PoseGoal) and goal.speed and not goal.any_speed:
        sheet.note(
            ax, speed_text(scenario.car, goal.speed, ".3g").replace("-", "−"), goal.destination
        )


def _draw_area(ax: Axes, area: PoseGoal, size: float, colour: str, label: str) -> None:
    shapes = [area.position_tolerance * np.column_stack([np.cos(_TURN), np.sin(_TURN)])]
    if 0 < area.heading_tolerance < math.pi:
        turns = np.linspace(-1, 1, 25) * area.heading_tolerance
        shapes.append(size * np.vstack([(0, 0), np.column_stack([np.cos(turns), np.sin(turns)])]))
    placed = [place(shape, area.pose) for shape in shapes]
    draw_polygons(
        ax, placed, facecolor=(colour, 0.15), edgecolor=colour, linewidth=0.6, zorder=8, label=label
    )
    if not area.heading_tolerance:
        draw_polygons(
            ax, [place(size * _POINTER, area.pose)], facecolor=colour, linewidth=0, zorder=8
        )
