"""The solution in detail: its moves one by one, and its track coloured by speed."""

import math

import numpy as np
from matplotlib import colormaps
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap, Normalize

from trajopt.figures.primitives.cars import GOAL, START, CarDrawing, poses_of
from trajopt.figures.primitives.scales import draw_colour_bar
from trajopt.figures.primitives.scenery import draw_ends, draw_scene, scene_panels
from trajopt.figures.primitives.style import FORWARD, REVERSE
from trajopt.figures.primitives.views import MARGIN, View
from trajopt.figures.sheet import Drawing, Sheet
from trajopt.figures.subjects import NothingToDraw, settled_scenario, trajectory_of
from trajopt.motion import swept
from trajopt.quantities import quantity
from trajopt.result import Result
from trajopt.wording import Message

SPEEDS = ListedColormap(colormaps["plasma"](np.linspace(0, 0.78, 256)))  # its yellow is too pale
MOST_MOVES = 12  # of more, the first and the last are drawn


@Drawing
def moves(sheet: Sheet, result: Result) -> None:
    """Draw a panel for each move in one gear, with the car where the move begins and ends."""
    trajectory, scenario = trajectory_of(result), settled_scenario(result)
    car, poses = scenario.car, poses_of(scenario.car, trajectory)
    legs = list(enumerate(swept.legs(car, trajectory), start=1))
    if len(legs) < 2:
        raise NothingToDraw(Message("output.no_gear_change"))
    count, half = len(legs), MOST_MOVES // 2
    legs = legs if count <= MOST_MOVES else legs[:half] + legs[-half:]
    shuffle = poses[legs[1][1].rows.start :]  # the approach may be long, and is cut off
    view = View.around(*car.solids_at(shuffle), margin=2 * MARGIN * car.length).shaped(0.5, 0.9)
    columns = 2 if sheet.narrow or len(legs) in (2, 4) else 3
    panels = sheet.panels(math.ceil(len(legs) / columns), columns, view.aspect)
    for ax, (number, (gear, rows)) in zip(panels, legs, strict=False):
        draw_scene(sheet, ax, scenario, view)
        ax.set(xticks=[], yticks=[], xlabel="", ylabel="")
        for row, colour, key in ((rows.start, START, "begin"), (rows.stop - 1, GOAL, "end")):
            label = sheet.say(f"moves.{key}")
            CarDrawing(ax, car, poses[row], trajectory.delta[row], colour, label)
        name = sheet.say("gear.forward" if gear > 0 else "gear.reverse")
        track = poses[rows, :2]
        ax.plot(*track.T, zorder=7, label=name, **(FORWARD if gear > 0 else REVERSE))
        length = np.hypot(*np.diff(track, axis=0).T).sum()
        ax.set_title(sheet.say("moves.title", number=number, count=count, length=length))
    for ax in panels[len(legs) :]:
        ax.set_axis_off()


@Drawing
def speed(sheet: Sheet, result: Result) -> None:
    """Draw the rear axle's track, coloured by its speed."""
    trajectory, scenario = trajectory_of(result), settled_scenario(result)
    poses = poses_of(scenario.car, trajectory)
    pace = quantity("moves.speed", sheet.lang, scenario.car).shown(np.abs(trajectory.v))
    if not pace.any():
        raise NothingToDraw(Message("output.no_motion"))
    steps = list(np.stack([poses[:-1, :2], poses[1:, :2]], axis=1))
    [ax] = scene_panels(sheet, scenario, poses, close_up=False)
    draw_ends(sheet, ax, scenario, poses[-1])
    lines = LineCollection(steps, cmap=SPEEDS, norm=Normalize(0, pace.max()), capstyle="round")
    lines.set(array=(pace[:-1] + pace[1:]) / 2, linewidth=2.2, zorder=7)
    ax.add_collection(lines, autolim=False)
    draw_colour_bar(ax, lines, label=sheet.label("moves.speed", car=scenario.car))
