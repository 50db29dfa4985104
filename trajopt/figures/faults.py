"""Marks for what is wrong: a refused scene's faults, and the place where a solve was stopped."""

import math

import numpy as np
import shapely
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from trajopt.core.geometry import Array
from trajopt.figures.primitives.cars import CarDrawing
from trajopt.figures.primitives.scenery import draw_ends, scene_panels
from trajopt.figures.primitives.shapes import draw_polygons, rings_of
from trajopt.figures.primitives.style import RED
from trajopt.figures.sheet import Sheet
from trajopt.problem.resolve import Description, fault_shapes, sketch
from trajopt.result import Result

MOST_FAULTS = 6  # the deepest; more labels would hide the scene
_BESIDE = ((8, 8), (-8, 8), (8, -8), (-8, -8), (0, 11), (0, -11))  # points, clear of the ring


def draw_refused_scene(sheet: Sheet, description: Description) -> None:
    """Draw a scene that was refused, with each fault marked and measured."""
    scenario = sketch(description)
    origin = np.array(scenario.local.origin)
    faults = fault_shapes(scenario)
    panels = scene_panels(sheet, scenario)
    for ax in panels:
        draw_ends(sheet, ax, scenario)
        for kind, shape, size in faults[:MOST_FAULTS]:
            rings = (ring + origin for ring in rings_of(shape))
            draw_polygons(ax, rings, facecolor=RED, edgecolor=RED, linewidth=0.8, zorder=10)
            at = shapely.get_coordinates(shapely.point_on_surface(shape))[0] + origin
            _mark(sheet, ax, at, sheet.say(f"fault.{kind}", size=size))
    status = sheet.say("fault.title")
    sheet.title(panels[0], sheet.say("route.titled", title=description.name, status=status))


def failure_poses(result: Result) -> Array:
    """Give the poses (n, 3) that `mark_failure` needs in view."""
    spot = result.obstruction or (result.search and result.search.nearest)
    return np.array([(spot.x, spot.y, 0.0)] if spot else []).reshape(-1, 3)


def mark_failure(sheet: Sheet, ax: Axes, result: Result) -> None:
    """Mark the obstruction, or else draw the car where the search came nearest to the goal."""
    if found := result.obstruction:
        label = sheet.say(f"obstruction.mark.{found.kind}", **found.values)
        _mark(sheet, ax, (found.x, found.y), label)
    elif result.search and (near := result.search.nearest):
        angle = math.degrees(near.angle)
        label = sheet.say("obstruction.mark.nearest", distance=near.distance, angle=angle)
        CarDrawing(ax, result.scenario.car, (near.x, near.y, near.theta), colour=RED)
        _mark(sheet, ax, (near.x, near.y), label)


def _mark(sheet: Sheet, ax: Axes, at: ArrayLike, label: str) -> None:
    """A ring, named beside it if there is room, and always in the legend."""
    ring = {"marker": "o", "markersize": 13, "markerfacecolor": "none", "markeredgewidth": 1.6}
    ax.plot(*np.ravel(at), linestyle="none", color=RED, zorder=11, label=label)[0].update(ring)
    backing = {"facecolor": "white", "alpha": 0.85, "pad": 1, "linewidth": 0}
    sheet.note(ax, label, at, _BESIDE, color=RED, bbox=backing)
