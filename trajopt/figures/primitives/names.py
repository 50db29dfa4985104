"""The names that a user gave to obstacles, zones and lanes."""

import numpy as np
from matplotlib.axes import Axes

from trajopt.figures.primitives.dimensions import BACKED
from trajopt.figures.primitives.notes import BESIDE, ON_THE_POINT
from trajopt.figures.sheet import Sheet
from trajopt.problem.obstacles import solids_of
from trajopt.problem.problem import Problem
from trajopt.wording import shown_name

MOST_NAMES = 60


def draw_names(sheet: Sheet, ax: Axes, problem: Problem, roads: bool = True) -> None:
    """Write each name at the middle of its thing, where there is room.

    Without `roads`, zones and lanes are left out, as their names would hide a path.
    """
    scenario = problem.scenario
    if sheet.narrow and len(scenario.slots) > 1:  # the slots' numbers need the room
        return
    lanes = problem.car_park.lanes if problem.car_park else ()
    given = {item.name for items in (problem.zones, lanes) for item in items if roads}
    named = [obstacle for obstacle in problem.obstacles if obstacle.name]
    shapes = [(solid.name, solid.points) for solid in solids_of(named)]
    shapes += [(zone.name, zone.points) for zone in scenario.zones if zone.name in given]
    shapes += [(lane.name, lane.corners) for lane in scenario.lanes if lane.name in given]
    for name, points in shapes[:MOST_NAMES]:
        middle = np.mean(points, axis=0)
        shown = shown_name(name, sheet.lang)
        is_small = np.ptp(points, axis=0).max() < abs(ax.viewLim.width) / 12  # a name would hide it
        sheet.note(
            ax, shown, middle, [*ON_THE_POINT * (not is_small), *BESIDE], parse_math=False, **BACKED
        )
