"""The names that a user gave to obstacles, zones and lanes."""

from collections.abc import Sequence

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.path import Path
from shapely import LinearRing

from trajopt.core.geometry import Array
from trajopt.figures.primitives.cars import DRIVEN
from trajopt.figures.primitives.dimensions import BACKED
from trajopt.figures.primitives.notes import AROUND, BESIDE, ON_THE_POINT
from trajopt.figures.primitives.shapes import grown, outline
from trajopt.figures.sheet import Sheet
from trajopt.problem.obstacles import solids_of
from trajopt.problem.problem import Problem
from trajopt.wording import shown_name

MOST_NAMES = 60
PLACES = (0.5 + 3 / 8 * np.arange(8)) % 1  # for a name: shares of the way round a wall or a post


def draw_names(sheet: Sheet, ax: Axes, problem: Problem, roads: bool = True) -> None:
    """Write each name on its thing or beside it, clear of the vehicles that are drawn already.

    Without `roads`, zones and lanes are left out, as their names would hide a path.
    """
    scenario = problem.scenario
    if sheet.narrow and len(scenario.slots) > 1:  # the slots' numbers need the room
        return
    lanes = problem.car_park.lanes if problem.car_park else ()
    given = {item.name for items in (problem.zones, lanes) for item in items if roads}
    named = [obstacle for obstacle in problem.obstacles if obstacle.name]
    areas = [(zone.name, zone.points) for zone in scenario.zones if zone.name in given]
    areas += [(lane.name, lane.corners) for lane in scenario.lanes if lane.name in given]
    cars = [patch.get_path() for patch in ax.patches if patch.zorder == DRIVEN]
    width = abs(ax.viewLim.width)

    def write(name: str, at: Array, sides: Sequence[tuple[float, float]], *avoid: Path) -> None:
        shown = shown_name(name, sheet.lang)
        sheet.note(ax, shown, at, sides, avoid=[*cars, *avoid], parse_math=False, **BACKED)

    def sides_for(points: Array) -> list[tuple[float, float]]:
        is_small = np.ptp(points, axis=0).max() < width / 12  # a name would hide it
        return [*ON_THE_POINT * (not is_small), *BESIDE]

    solids = solids_of(named)[:MOST_NAMES]
    for solid in solids:
        sides = sides_for(solid.points)
        if solid.closed and ON_THE_POINT[0] in sides:
            write(solid.name, _middle(shapely.Polygon(solid.points, solid.holes)), sides)
        elif len(scenario.slots) > 1:  # beside it are the slots' numbers
            write(solid.name, solid.points.mean(axis=0), sides)
        else:
            rings = grown(solid.points, max(solid.radius, width / 1000), solid.closed)
            edge = shapely.line_interpolate_point(LinearRing(rings[0]), PLACES, normalized=True)
            write(solid.name, shapely.get_coordinates(edge), AROUND, outline(rings))
    for name, points in areas[: MOST_NAMES - len(solids)]:
        write(name, np.mean(points, axis=0), sides_for(points))


def _middle(area: shapely.Polygon) -> Array:
    """Give the centroid, unless that lies outside or near an edge, as in an L."""
    widest = shapely.maximum_inscribed_circle(area)
    is_deep = area.contains(area.centroid.buffer(0.7 * widest.length))
    return np.asarray(shapely.get_coordinates(area.centroid if is_deep else widest)[0])
