"""A lesson: the phases with their turning centres, the cues' windows, and the optimum beside."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from trajopt.core.geometry import Array, place
from trajopt.core.path import along
from trajopt.figures.animation import Clip
from trajopt.figures.drives import CONTACT
from trajopt.figures.primitives import routes
from trajopt.figures.primitives.cars import GOAL, CarDrawing, draw_outlines
from trajopt.figures.primitives.dimensions import BACKED, THIN, draw_angle
from trajopt.figures.primitives.scenery import draw_ends, draw_scene, draw_start, scene_panels
from trajopt.figures.primitives.shapes import tint
from trajopt.figures.primitives.style import BLUE, GREEN, INK, ORANGE, PURPLE, RED, SMALL, series
from trajopt.figures.primitives.views import MARGIN, View, close_view, whole_view
from trajopt.figures.sheet import Drawing, Sheet
from trajopt.figures.subjects import NothingToDraw
from trajopt.motion import metrics
from trajopt.motion.swept import swept_area
from trajopt.simulation.driving.teaching import instructions
from trajopt.simulation.driving.teaching.lessons import Lesson
from trajopt.wording import Message, say

CUE: dict[str, Any] = {**routes.CUSP, "markersize": 4.5, "linestyle": "none", "zorder": 12}
CENTRE: dict[str, Any] = {"marker": "+", "markersize": 7, "color": INK, "linestyle": "none"}
TOUCH: dict[str, Any] = {**CONTACT, "markersize": 6.5, "markeredgewidth": 1.5}
LINE = 0.18  # inches for each line of instructions
MOST_MOVES = 12  # that are written below a way out
BAR = 0.46  # of the distance between two cues' bars


@Drawing
def phases(sheet: Sheet, lesson: Lesson) -> None:
    """Draw the textbook's lines and arcs, the cues, and the ground that the simulated car swept."""
    scenario, run = lesson.problem.scenario, lesson.run
    car, motion = scenario.car, run.trajectory
    joints = np.array(lesson.manoeuvre.path(scenario.start).joints)
    centres = {
        index: place([(0, 1 / phase.curvature)], joints[index])[0]
        for index, phase in enumerate(lesson.manoeuvre.phases)
        if phase.curvature and phase.name != "align"
    }
    scene = whole_view(scenario, np.vstack([joints, motion.poses])).corners
    around = [View.around(centre, margin=MARGIN * car.length) for centre in centres.values()]
    view = View.around(scene, *(part.corners for part in around))
    view = view.shaped(0.25, 1.0 if sheet.narrow else 0.68)
    steps = [instructions.instruction(lesson, i, sheet.lang) for i in range(len(lesson.cues))]
    ax = _panel_above(sheet, view, steps)
    draw_scene(sheet, ax, scenario, view)
    draw_start(sheet, ax, scenario)
    colour = GOAL if run.ending.outcome == "parked" else RED
    CarDrawing(ax, car, motion.poses[-1], motion.delta[-1], colour, sheet.say("scenery.end"))
    routes.draw_swept_area(sheet, ax, swept_area(car, motion.poses))
    draw_outlines(ax, car, joints[1:-1])
    _draw_phases(sheet, ax, lesson, centres)
    if lesson.mistimed is not None:
        label = sheet.say("lesson.mistimed")
        ax.plot(motion.x, motion.y, color=PURPLE, linewidth=1.6, zorder=6.5, label=label)
    if (contact := run.ending.contact) is not None:
        ax.plot(contact.x, contact.y, label=sheet.say("drive.contact_point"), **TOUCH)
    sheet.title(ax, _title(lesson, sheet.lang))


@Drawing
def windows(sheet: Sheet, lesson: Lesson) -> None:
    """Draw how early or late each cue may be, while the other cues are on time."""
    limits = [(cue.early, cue.late) for cue in lesson.cues if cue.early and cue.late]
    if not limits:
        raise NothingToDraw(Message("output.never_parks"))
    reach = 1.5 * max(limit.parks for pair in limits for limit in pair)
    [ax] = sheet.panels(aspect=(0.2 if sheet.narrow else 0.085) * len(limits))
    for row, (early, late) in enumerate(limits):
        look: dict[str, Any] = {"height": BAR, "edgecolor": INK, "linewidth": 0.5}
        label, colour = sheet.say("lesson.parks"), tint(GREEN, 0.5)
        ax.barh(row, early.parks + late.parks, left=-early.parks, color=colour, label=label, **look)
        for side, limit in ((-1, early), (1, late)):
            parks, clear = side * limit.parks, side * limit.clear
            if clear != parks:
                label, colour = sheet.say("lesson.clear"), tint(ORANGE, 0.15)
                ax.barh(row, clear - parks, left=parks, color=colour, label=label, **look)
            if limit.contact is not None and limit.clear < reach:
                ax.plot(clear, row, label=sheet.say("drive.outcome.contact"), **TOUCH)
            text = f"{parks:+.2f}".replace("-", "−")
            sheet.note(ax, text, (parks, row - BAR / 2), [(0, 1), (side, 1)])
    ax.axvline(0, color=INK, linewidth=0.6)
    names = [sheet.say("lesson.cue", number=row + 1) for row in range(len(limits))]
    ax.set_yticks(range(len(limits)), names)
    ax.set(xlim=(-reach, reach), ylim=(len(limits) - 0.55, -0.8))
    ax.set_xlabel(sheet.say("lesson.timing"))


@Drawing
def comparison(sheet: Sheet, lesson: Lesson) -> None:
    """Draw the textbook manoeuvre as it was driven, against the optimum: tracks and steering."""
    if lesson.optimized is None:
        raise NothingToDraw(Message("output.no_optimum"))
    scenario = lesson.problem.scenario
    motions = {"textbook": lesson.on_time.trajectory, "optimized": lesson.optimized}
    looks = {"textbook": series(1), "optimized": {"color": BLUE}}
    poses = np.vstack([motion.poses for motion in motions.values()])
    *scenes, steering = scene_panels(sheet, scenario, poses, below=[0.4 if sheet.narrow else 0.2])
    for scene in scenes:
        draw_ends(sheet, scene, scenario)
    for name, motion in motions.items():
        s = metrics.signals(scenario.car, motion).s
        travel = math.degrees(abs(np.diff(motion.delta)).sum())
        label = sheet.say(f"lesson.{name}", length=s[-1], travel=travel)
        for scene in scenes:
            scene.plot(motion.x, motion.y, zorder=7, label=label, **looks[name])
        steering.plot(s, np.degrees(motion.delta), **looks[name])
    steering.set(xlabel=sheet.label("signal.s"), ylabel=sheet.label("signal.delta", named=False))
    steering.grid(True)


@Drawing
def way_out(sheet: Sheet, lesson: Lesson) -> None:
    """Draw the mistimed run up to where the car stops, and the manoeuvre that parks from there."""
    if lesson.way_out is None or (motion := lesson.way_out.trajectory) is None:
        raise NothingToDraw(Message("output.no_mistake"))
    scenario, before = lesson.problem.scenario, lesson.run.trajectory
    car, driven = scenario.car, before.poses[before.t <= lesson.way_out.time]
    view = close_view(scenario, motion.poses).shaped(0.4, 1.0 if sheet.narrow else 0.68)
    moves = instructions.way_out_moves(car, motion, sheet.lang)
    ax = _panel_above(sheet, view, moves[:MOST_MOVES] + ["…"] * (len(moves) > MOST_MOVES))
    draw_scene(sheet, ax, scenario, view)
    ax.plot(*driven[:, :2].T, color=PURPLE, zorder=6.5, label=sheet.say("lesson.mistimed"))
    CarDrawing(ax, car, motion.poses[0], motion.delta[0], RED, sheet.say("lesson.way_out.stop"))
    CarDrawing(ax, car, motion.poses[-1], colour=GOAL, label=sheet.say("scenery.end"))
    routes.draw_swept_area(sheet, ax, swept_area(car, motion.poses))
    routes.draw_track(sheet, ax, car, motion)
    sheet.title(ax, sheet.say("lesson.way_out.title"))


FIGURES = {"phases": phases, "windows": windows, "comparison": comparison, "way-out": way_out}


def clip(lesson: Lesson, lang: str) -> Clip:
    """Give the animation of the lesson's run, which names each cue as it is taken."""
    motion = lesson.run.trajectory
    captions = [
        (time, instructions.instruction(lesson, index, lang))
        for index, time in enumerate(lesson.run.cue_times)
    ]
    captions.append((motion.t[-1], _title(lesson, lang)))
    plan = lesson.on_time.trajectory if lesson.mistimed else None
    return Clip(lesson.problem.scenario, motion, instructions.opening(lesson, lang), plan, captions)


def _panel_above(sheet: Sheet, view: View, steps: list[str]) -> Axes:
    """Give a panel for `view`, with the instructions written below it."""
    text = "\n".join(map(sheet.wrapped, steps))
    height = LINE * len(text.splitlines()) / (sheet.inches - 0.4)
    ax, below = sheet.panels(2, aspect=[view.aspect, height])
    below.set_axis_off()
    below.text(0, 0.5, text, fontsize=SMALL, va="center", linespacing=1.4)
    return ax


def _draw_phases(sheet: Sheet, ax: Axes, lesson: Lesson, centres: dict[int, Array]) -> None:
    scenario, manoeuvre = lesson.problem.scenario, lesson.manoeuvre
    joints = manoeuvre.path(scenario.start).joints
    for index, (name, length, curvature) in enumerate(manoeuvre.phases):
        track = along(joints[index], curvature, np.linspace(0, length, 40))[:, :2]
        label = sheet.say(f"lesson.phase.{name}")
        ax.plot(*track.T, linewidth=1.4, zorder=7, label=label, **series(index))
        if (centre := centres.get(index)) is not None:
            ax.plot(*np.transpose([track[0], centre, track[-1]]), **THIN)
            ax.plot(*centre, zorder=11, label=sheet.say("lesson.centre"), **CENTRE)
            begin, turn = math.atan2(*(track[0] - centre)[::-1]), length * curvature
            draw_angle(ax, centre, 0.14 / abs(curvature), begin, begin + turn, "")
            away = centre - track[len(track) // 2]
            right, up = np.round(5 * away / np.hypot(*away), 1)
            text = f"{abs(math.degrees(turn)):.1f}°"
            sheet.note(ax, text, centre, [(right, up), (6, 0), (-6, 0)], **BACKED)
    for number, cue in enumerate(lesson.cues, 1):
        ax.plot(*cue.pose[:2], label=sheet.say("lesson.cue_point"), **CUE)
        sheet.note(ax, str(number), cue.pose[:2], [(0, 5), (0, -5), (5, 0), (-5, 0)], **BACKED)


def _title(lesson: Lesson, lang: str) -> str:
    outcome, options = instructions.outcome(lesson.run.ending, lang), lesson.options
    if lesson.mistimed is None:
        return outcome
    key = "lesson.late" if options.late > 0 else "lesson.early"
    return say(key, lang, number=options.cue, distance=abs(options.late), outcome=outcome)
