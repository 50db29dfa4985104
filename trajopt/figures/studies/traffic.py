"""Parking among cars that come and go: the times of all runs, and the story of one."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from trajopt.core.trajectory import Trajectory
from trajopt.figures.animation import Clip, Passing
from trajopt.figures.primitives.cars import draw_parked_cars
from trajopt.figures.primitives.routes import draw_track
from trajopt.figures.primitives.scenery import draw_ends, draw_scene
from trajopt.figures.primitives.shapes import draw_polygons, tint
from trajopt.figures.primitives.style import BLUE, GREEN, GREY, INK, LIMIT, PALE, RED, SMALL, series
from trajopt.figures.primitives.views import whole_view
from trajopt.figures.sheet import Drawing, Sheet
from trajopt.figures.signals import signal_values
from trajopt.figures.subjects import NothingToDraw
from trajopt.scene.goals import SlotChoice
from trajopt.studies.busy_lot.log import POLICIES, choices, describe, liveliest_run
from trajopt.studies.busy_lot.lot import Lot
from trajopt.studies.engine.jobs import Row
from trajopt.studies.study import Study
from trajopt.wording import Message, bad_input, say

MOST_SLOTS = 16  # rows of a timeline
MARKS: dict[str, dict[str, Any]] = {
    "arrives": {"marker": "v", "color": RED},
    "leaves": {"marker": "^", "color": BLUE},
    "gives_way": {"marker": "x", "color": INK},
}
Span = tuple[float, float]


class Story(NamedTuple):
    """One run. For each slot, `stays` has when another car was in it, and `aims` when it was our
    car's choice."""

    number: int
    lot: Lot
    log: list[Row]
    motion: Trajectory
    stays: dict[str, list[Span]]
    aims: dict[str, list[Span]]

    @classmethod
    def of(cls, study: Study, run: int | None) -> "Story":
        """Read the run with this number; by default the one with the most replans."""
        number = liveliest_run(study) if run is None else run
        if not 1 <= number <= len(study.rows):
            raise bad_input("output.no_such_run", "run", count=len(study.rows), number=number)
        if not (details := study.details[number - 1]):
            raise NothingToDraw(Message("output.run_unfinished", number=number))
        lot, log = Lot(study.problem), details["log"]
        stays = {name: [(-math.inf, math.inf)] for name in lot.first}
        for entry in log:
            name, time = str(entry["slot"]), entry["time"]
            if entry["kind"] == "arrives":
                stays.setdefault(name, []).append((time, math.inf))
            elif entry["kind"] == "leaves":
                stays[name][-1] = stays[name][-1][0], time
        aims: dict[str, list[Span]] = {}
        times = [entry["time"] for entry in choices(log)]
        for entry, until in zip(choices(log), [*times[1:], math.inf], strict=True):
            if entry["slot"] is not None:
                aims.setdefault(str(entry["slot"]), []).append((entry["time"], until))
        motion = Trajectory(**{name: np.array(c) for name, c in details["motion"].items()})
        return cls(number, lot, log, motion, stays, aims)


@Drawing
def times(sheet: Sheet, study: Study) -> None:
    """Draw the distribution of the time to park in both ways, and each run's pair of times."""
    again, kept = (np.array(study.column(f"{p}time"), float) for p in POLICIES.values())
    if np.isnan(again).all():
        raise NothingToDraw(Message("output.no_run_parked"))
    spread, pairs = sheet.panels(*((2, 1) if sheet.narrow else (1, 2)), aspect=0.75)
    low, high = 0.95 * np.nanmin([again, kept]), 1.05 * np.nanmax([again, kept])
    for index, (policy, seconds) in enumerate(zip(POLICIES, (again, kept), strict=True)):
        steps = np.array([low, *np.sort(seconds[np.isfinite(seconds)]), high])
        shares = [100 * np.mean(seconds <= step) for step in steps]
        label = sheet.say(f"traffic.policy.{policy}")
        spread.step(steps, shares, where="post", label=label, **series(index))
    spread.set(xlabel=sheet.label("metric.time"), ylabel=sheet.label("traffic.parked_by"))
    pairs.plot([low, high], [low, high], label=sheet.say("traffic.alike"), **LIMIT)
    pairs.plot(kept, again, "o", color=BLUE, mfc="none", label=sheet.say("traffic.one_run"))
    pairs.set(xlabel=sheet.label("traffic.time_keep"), ylabel=sheet.label("traffic.time_again"))
    for ax in (spread, pairs):
        ax.grid(True)


def timeline_of(run: int | None = None) -> Drawing:
    """Give the figure of one run; by default of the one with the most replans."""

    def timeline(sheet: Sheet, study: Study) -> None:
        """Draw the route in the lot as it was at the end, and the events and choices in time."""
        story = Story.of(study, run)
        motion, made = story.motion, choices(story.log)
        parked = frozenset(name for name, spans in story.stays.items() if spans[-1][1] == math.inf)
        scenario = story.lot.scenario(parked)
        slots = (replace(slot, occupied=slot.name in parked) for slot in scenario.slots)
        scenario = replace(scenario, slots=tuple(slots))
        changed = (str(entry["slot"]) for entry in story.log if entry["kind"] in MARKS)
        names = sorted(list(dict.fromkeys([*story.aims, *changed]))[:MOST_SLOTS], key=int)
        view = whole_view(scenario, motion.poses).shaped(0.25, 0.62)
        aspects = [view.aspect, (0.06 + 0.028 * len(names)) * (1 + sheet.narrow), 0.14]
        scene, chart, speed = sheet.panels(3, aspect=aspects)
        draw_scene(sheet, scene, scenario, view)
        draw_ends(sheet, scene, scenario, motion.poses[-1])
        draw_track(sheet, scene, scenario.car, motion)
        sheet.title(scene, sheet.say("traffic.run", number=story.number))
        end = max(motion.t[-1], story.log[-1]["time"], 1.0)
        _draw_slots_in_time(sheet, chart, story, names, end)
        speed.plot(motion.t, signal_values(scenario, motion, "v"), color=BLUE)
        speed.set(xlim=chart.get_xlim(), xlabel=sheet.label("signal.t"))
        speed.set_ylabel(sheet.label("signal.v", named=False, car=scenario.car))
        for count, entry in enumerate(made[1:], start=1):
            time = entry["time"]
            at = [float(np.interp(time, motion.t, column)) for column in (motion.x, motion.y)]
            label = sheet.say("traffic.replan")
            scene.plot(*at, "D", color=INK, mfc="white", zorder=9, label=label)
            sheet.note(scene, str(count), at)
            sheet.note(
                chart, f"{count}. {describe(entry, sheet.lang)}", (time, -1.1), [(4, 0), (-4, 0)]
            )
            for ax in (chart, speed):
                ax.axvline(time, **LIMIT)

    return Drawing(timeline)


def _draw_slots_in_time(sheet: Sheet, ax: Axes, story: Story, names: list[str], end: float) -> None:
    bars = (story.stays, PALE, "occupied"), (story.aims, tint(GREEN, 0.6), "chosen")
    for row, name in enumerate(names):
        for spans, colour, key in bars:
            for first, last in np.clip(spans.get(name, []), 0, end).reshape(-1, 2):
                corners = np.array([(first, -1), (last, -1), (last, 1), (first, 1)])
                look = {
                    "facecolor": colour,
                    "edgecolor": GREY,
                    "label": sheet.say(f"traffic.{key}"),
                }
                draw_polygons(ax, [corners * (1, 0.3) + (0, row)], **look)
    for entry in story.log:
        if entry["kind"] in MARKS and str(entry["slot"]) in names:
            row, label = names.index(str(entry["slot"])), sheet.say(f"traffic.mark.{entry['kind']}")
            ax.plot(entry["time"], row, ls="none", ms=5, label=label, **MARKS[entry["kind"]])
    ax.set_yticks(range(len(names)), names)
    ax.set(xlim=(0, end), ylim=(len(names) - 0.4, -1.7), ylabel=sheet.say("study.slot"))
    ax.tick_params(labelbottom=False)


def clip(study: Study, lang: str, run: int | None = None) -> Clip:
    """Give the animation of one run, in which cars come and go and the chosen slot changes."""
    story = Story.of(study, run)
    lot, always = story.lot, [(-math.inf, math.inf)]
    lasting = frozenset(name for name, spans in story.stays.items() if spans == always)
    scenario = replace(lot.scenario(lasting), goal=SlotChoice(()))

    def car_in(name: str) -> Callable[[Axes], object]:
        def draw(ax: Axes) -> None:  # it hides the slot's number, so that is written again
            slot, backing = lot.slots[name], {"facecolor": PALE, "pad": 0.3, "linewidth": 0}
            draw_parked_cars(ax, [lot.cars[name].points])
            look: dict[str, Any] = {"ha": "center", "va": "center", "size": SMALL, "clip_on": True}
            ax.text(slot.x, slot.y, name, bbox=backing, in_layout=False, **look)

        return draw

    def aim_at(name: str) -> Callable[[Axes], object]:
        look = {"facecolor": (GREEN, 0.3), "edgecolor": GREEN, "linewidth": 1.2}
        label = say("traffic.chosen", lang)
        return lambda ax: draw_polygons(ax, [lot.slots[name].corners], label=label, **look)

    passing = [Passing(*span, aim_at(name)) for name, spans in story.aims.items() for span in spans]
    passing += [
        Passing(*span, car_in(name))
        for name, spans in story.stays.items()
        for span in spans
        if name not in lasting
    ]
    captions = {entry["time"]: describe(entry, lang) for entry in story.log}  # the last at a time
    title = say("traffic.run", lang, number=story.number)
    return Clip(scenario, story.motion, title, None, list(captions.items()), passing)
