"""A drive: the bundle of runs, their errors over time, and how they ended."""

from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from trajopt.core.geometry import Array, wrap
from trajopt.figures.animation import Clip
from trajopt.figures.primitives.cars import draw_outlines, poses_of
from trajopt.figures.primitives.scenery import draw_start, scene_panels
from trajopt.figures.primitives.style import BLUE, INK, LIMIT, ORANGE, RED, SKY
from trajopt.figures.sheet import Drawing, Sheet
from trajopt.figures.signals import time_panels
from trajopt.quantities import quantity
from trajopt.simulation.driving.plant import configurations
from trajopt.simulation.driving.runs import Outcome, outcome_label
from trajopt.simulation.driving.teaching.instructions import outcome
from trajopt.simulation.driving.tracking.drives import Drive
from trajopt.wording import say

COLOURS: dict[Outcome, str] = {"parked": BLUE, "missed": ORANGE, "contact": RED, "jackknifed": INK}
DASHES: dict[Outcome, Any] = {
    "parked": "-",
    "missed": (0, (1.5, 1.5)),
    "contact": (0, (6, 2)),
    "jackknifed": "-.",
}
MARKERS: dict[Outcome, str] = {"parked": "o", "missed": "^", "contact": "x", "jackknifed": "s"}
CONTACT: dict[str, Any] = {"marker": "x", "color": INK, "linestyle": "none", "zorder": 11}
PLAN: dict[str, Any] = {"color": INK, "linewidth": 0.8, "dashes": (4, 2.5), "zorder": 8}
MOST_VECTOR_MARKS = 2000  # more are a picture inside the PDF


@Drawing
def runs(sheet: Sheet, drive: Drive) -> None:
    """Draw the rear axle's tracks and the final outlines by outcome, and every point of contact."""
    scenario, plan, traces = drive.scenario, drive.plan.trajectory, drive.traces
    outcomes = np.array([ending.outcome for ending in drive.endings[: len(traces)]])
    contacts = [(e.contact.x, e.contact.y) for e in drive.endings if e.contact is not None]
    seen = np.vstack([configurations(traces[:, -1]), poses_of(scenario.car, plan)])
    panels = scene_panels(sheet, scenario, seen)
    for ax in panels:
        draw_start(sheet, ax, scenario)
        for name, colour in COLOURS.items():
            if not len(own := traces[outcomes == name]):
                continue
            look: dict[str, Any] = {"color": colour, "linestyle": DASHES[name]}
            faint: dict[str, Any] = {"alpha": _faintness(len(own)), "zorder": 6}
            tracks = LineCollection(list(own[..., 1:3]), linewidth=0.6, **look, **faint)
            ax.add_collection(tracks, autolim=False)
            faint["alpha"] *= 0.5 if len(own) > 1 else 1
            draw_outlines(ax, scenario.car, configurations(own[:, -1]), color=colour, **faint)
            label = f"{outcome_label(name, drive.scenario, sheet.lang)} ({drive.count(name)})"
            sheet.key(Line2D([], [], linewidth=0.9, label=label, **look))
        ax.plot(plan.x, plan.y, label=sheet.say("drive.plan"), **PLAN)
        if contacts:
            label, dense = sheet.say("drive.contact_point"), len(contacts) > MOST_VECTOR_MARKS
            ax.plot(*np.transpose(contacts), label=label, rasterized=dense, **CONTACT)
    sheet.title(panels[0], _title(drive, sheet.lang))


@Drawing
def errors(sheet: Sheet, drive: Drive) -> None:
    """Draw each run against the plan at the same instant, and the steering that it took."""
    plan, t = drive.plan.trajectory, drive.traces[..., 0]
    times, found = t.max(axis=0), tracking_errors(drive)
    panels = time_panels(sheet, drive.scenario, plan, list(found), aspect=0.45)
    for ax, (key, values) in zip(panels, found.items(), strict=True):
        shown = quantity(key, sheet.lang, drive.scenario.car).shown(values)
        look: dict[str, Any] = {"color": BLUE, "linewidth": 0.4, "alpha": _faintness(len(t))}
        ax.add_collection(LineCollection(list(np.stack([t, shown], axis=-1)), **look))
        if len(t) >= 20 and not drive.count("contact") + drive.count("jackknifed"):
            low, high = np.percentile(shown, (5, 95), axis=0)
            label = sheet.say("drive.band")
            ax.fill_between(times, low, high, color=(SKY, 0.4), linewidth=0, label=label)
        ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
        ax.autoscale_view(scalex=False)
    panels[-1].plot(plan.t, np.degrees(plan.delta), label=sheet.say("drive.plan"), **PLAN)
    for lock in np.degrees(drive.scenario.car.max_steering) * np.array([-1, 1]):
        panels[-1].axhline(lock, label=sheet.say("signals.limit"), **LIMIT)
    sheet.key(Line2D([], [], color=BLUE, linewidth=0.6, label=sheet.say("drive.each_run")))


@Drawing
def endings(sheet: Sheet, drive: Drive) -> None:
    """Draw every run's final error and least clearance, against its steering bias."""
    outcomes = np.array([ending.outcome for ending in drive.endings])
    measures = {"drive.final_error": np.array([e.position_error for e in drive.endings])}
    if drive.endings[0].clearance is not None:
        measures["metric.clearance"] = np.array([e.clearance for e in drive.endings])
    shape = (len(measures), 1) if sheet.narrow else (1, len(measures))
    panels = sheet.panels(*shape, aspect=0.65 if sheet.narrow else 0.33 * len(measures))
    for ax, (key, values) in zip(panels, measures.items(), strict=True):
        for name, colour in COLOURS.items():
            if (own := outcomes == name).any():
                look: dict[str, Any] = {"color": colour, "markersize": 2.5, "clip_on": False}
                look["label"] = outcome_label(name, drive.scenario, sheet.lang)
                look["rasterized"] = len(values) > MOST_VECTOR_MARKS
                ax.plot(np.degrees(drive.biases)[own], values[own], MARKERS[name], **look)
        if key == "metric.clearance" and drive.scenario.least_clearance > 0:
            label = sheet.say("signals.required", distance=drive.scenario.least_clearance)
            ax.axhline(drive.scenario.least_clearance, label=label, **LIMIT)
        ax.set(xlabel=sheet.label("drive.bias"), ylabel=sheet.label(key))
        ax.set_ylim(0, 1.08 * ax.get_ylim()[1])
        ax.grid(True)


def tracking_errors(drive: Drive) -> dict[str, Array]:
    """Give each traced run's errors and steering (runs, rows), by their keys in the wording."""
    plan, (t, x, y, theta, _, delta, *_) = drive.plan.trajectory, np.moveaxis(drive.traces, -1, 0)
    heading = np.interp(t, plan.t, plan.theta)
    offset = x - np.interp(t, plan.t, plan.x) + 1j * (y - np.interp(t, plan.t, plan.y))
    offset *= np.exp(-1j * heading)
    return {
        "drive.lateral_error": offset.imag,
        "drive.heading_error": wrap(theta - heading),
        "drive.along_error": offset.real,
        "signal.delta": delta,
    }


FIGURES = {"runs": runs, "errors": errors, "endings": endings}


def clip(drive: Drive, lang: str) -> Clip:
    """Give the animation of the worst run, beside the plan."""
    title = say("drive.worst", lang, outcome=outcome(drive.worst.ending, lang))
    return Clip(drive.scenario, drive.worst.trajectory, title, drive.plan.trajectory)


def _faintness(count: int) -> float:
    return max(0.25, count**-0.4)


def _title(drive: Drive, lang: str) -> str:
    how = say("drive.open_loop" if drive.options.open_loop else "drive.closed_loop", lang)
    plan = say("drive.with_reserve" if drive.plan.has_reserve else "drive.as_solved", lang)
    title = say(
        "drive.rate",
        lang,
        plan=plan,
        how=how.lower(),
        parked=drive.count("parked"),
        runs=len(drive.endings),
    )
    if len(drive.traces) < len(drive.endings):
        return say("drive.first_runs", lang, title=title, shown=len(drive.traces))
    return title
