"""The figures of a sweep's thresholds: their chart, and the manoeuvres at them."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from trajopt.core.geometry import Array
from trajopt.core.trajectory import HITCHES
from trajopt.figures.primitives import routes
from trajopt.figures.primitives.scenery import draw_ends, draw_scene
from trajopt.figures.primitives.style import BLUE, FORWARD, GREY, MARKERS, REVERSE, SMALL, series
from trajopt.figures.primitives.views import MARGIN, View
from trajopt.figures.sheet import Drawing, Sheet
from trajopt.figures.studies.sweeps import add_remark, field_label, place_rows, value_label
from trajopt.figures.subjects import NothingToDraw
from trajopt.motion.metrics import rest_speed
from trajopt.motion.swept import swept_area
from trajopt.quantities import quantity
from trajopt.scene.scenario import Scenario
from trajopt.studies.engine.jobs import Row, Variant
from trajopt.studies.labels import also_changed, both_ends_solved, field_key
from trajopt.studies.study import Study
from trajopt.studies.values import is_number
from trajopt.wording import Message

MOST_PANELS = 12
MOST_LABELS = 18  # of a design curve's points


@Drawing
def threshold(sheet: Sheet, study: Study) -> None:
    """Draw the last value that was solved: over the gear changes, or else over the second field."""
    field = study.fields[0]
    rows = [row for row in study.summary if row[field] is not None]
    if not rows:
        raise NothingToDraw(Message("output.no_threshold"))
    [ax] = sheet.panels(aspect=0.7 if sheet.narrow else 0.4 if len(study.fields) == 1 else 0.55)
    (_draw_limits if len(study.fields) == 1 else _draw_design_curves)(sheet, ax, study, rows)
    ax.margins(0.15 if len(study.fields) == 1 else 0.08)
    ax.grid(True)
    sheet.title(ax, study.problem.name)
    add_remark(sheet, both_ends_solved(study, sheet.lang) if len(study.fields) == 1 else "")
    add_remark(sheet, also_changed(study, sheet.lang))


def _draw_limits(sheet: Sheet, ax: Axes, study: Study, rows: list[Row]) -> None:
    field = study.fields[0]
    limits, values = (np.array([row[name] for row in rows]) for name in ("max_gear_changes", field))
    is_open = np.array([row["unsolved_at"] is None for row in rows])
    ax.plot(limits, values, color=BLUE, linewidth=0.8)
    for chosen, face, key in ((~is_open, BLUE, rows[0]["bound"]), (is_open, "w", "range_end")):
        if chosen.any():
            label = sheet.say(f"study.{key}")
            ax.plot(limits[chosen], values[chosen], "o", c=BLUE, mfc=face, label=label)
    for limit, value in zip(limits, values, strict=True):
        sheet.note(ax, f"{value:g}", (limit, value))
    ax.set(xlabel=sheet.label("study.allowed_gear_changes"), ylabel=field_label(sheet, field))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))


def _draw_design_curves(sheet: Sheet, ax: Axes, study: Study, rows: list[Row]) -> None:
    field, other = study.fields
    rows = study.summary
    places = place_rows(sheet, ax.xaxis, replace(study, rows=rows), other)
    values = np.array([row[field] for row in rows], dtype=float)
    limits = np.array([row["max_gear_changes"] for row in rows])
    is_open = np.array([row["unsolved_at"] is None for row in rows]) & ~np.isnan(values)
    for index, limit in enumerate(np.unique(limits[~np.isnan(values)])):
        own = np.flatnonzero(limits == limit)
        own = own[np.argsort(places[own])]
        look: dict[str, Any] = {**series(index), "marker": MARKERS[index % len(MARKERS)]}
        look["markersize"] = max(8.5 - 2.2 * index, 3)  # so that equal values all show
        look |= {} if all(is_number(row[other]) for row in rows) else {"linestyle": "none"}
        ax.plot(places[own], values[own], label=sheet.say("study.at_most", count=limit), **look)
        own = own[is_open[own]]
        look |= {"linestyle": "none", "mfc": "w"}
        ax.plot(places[own], values[own], **look)
    if is_open.any():
        label = sheet.say("study.range_end")
        sheet.key(Line2D([], [], linestyle="none", marker="o", c=GREY, mfc="w", label=label))
    points = {(x, y) for x, y in zip(places, values, strict=True) if not math.isnan(y)}
    for x, y in sorted(points) if len(points) <= MOST_LABELS else ():
        sheet.note(ax, f"{y:g}", (x, y))
    bound = sheet.say(f"study.{rows[0]['bound']}")
    ax.set_ylabel(f"{bound}\n{field_label(sheet, field)}")


@Drawing
def at_the_limit(sheet: Sheet, study: Study) -> None:
    """Draw the manoeuvre at each threshold, unless one with fewer gear changes reaches it too."""
    distinct: dict[str, tuple[Row, Row]] = {}
    for row, curves in zip(study.summary, study.details, strict=False):
        if curves:
            distinct.setdefault(repr([row[field] for field in study.fields]), (row, curves))
    if not (shown := list(distinct.values())):
        raise NothingToDraw(Message("output.no_threshold"))
    shown = [
        shown[n] for n in np.unique(np.linspace(0, len(shown) - 1, MOST_PANELS).round()).astype(int)
    ]
    columns = 1 if sheet.narrow else min(len(shown), 2 if len(shown) < 7 else 3)
    panels = sheet.panels(math.ceil(len(shown) / columns), columns, aspect=0.6)
    for ax, (row, curves) in zip(panels, shown, strict=False):
        fields = {field: None if row[field] == "none" else row[field] for field in study.fields}
        poses = np.column_stack([curves[n] for n in ("x", "y", "theta", *HITCHES) if n in curves])
        if (variant := Variant.of(study.problem, fields)).fault:  # a list is saved as its text
            raise NothingToDraw(variant.fault)
        scenario = variant.problem.scenario.facing(poses[0, 2])
        _draw_manoeuvre(sheet, ax, scenario, poses, np.array(curves["v"]))
        parts = [_setting(sheet, field, row[field]) for field in study.fields[::-1]]
        changes = sheet.say("study.changes", count=row["gear_changes"])
        ax.set_title("\n".join([sheet.say("study.comma").join(parts), changes]), fontsize=SMALL)
    for ax in panels[len(shown) :]:
        ax.set_axis_off()


def _draw_manoeuvre(sheet: Sheet, ax: Axes, scenario: Scenario, poses: Array, v: Array) -> None:
    car = scenario.car
    view = View.around(*car.solids_at(poses), margin=2 * MARGIN * car.length).shaped(0.6, 0.6)
    draw_scene(sheet, ax, scenario, view)
    ax.set(xlabel="", ylabel="", xticks=[], yticks=[])
    draw_ends(sheet, ax, scenario, poses[-1])
    routes.draw_swept_area(sheet, ax, swept_area(car, poses))
    moving = np.flatnonzero(abs(v) > rest_speed(car))
    cusps = moving[1:][np.diff(np.sign(v[moving])) != 0] - 1
    for first, last in pairwise([0, *cusps, len(v) - 1]):
        look, gear = (
            (FORWARD, "forward") if v[first : last + 1].sum() >= 0 else (REVERSE, "reverse")
        )
        ax.plot(*poses[first : last + 1, :2].T, zorder=7, label=sheet.say(f"gear.{gear}"), **look)


def _setting(sheet: Sheet, field: str, value: object) -> str:
    text, key = value_label(field, value, sheet.lang), field_key(field)
    if key is None:
        return f"{field_label(sheet, field)} = {text}"
    named = quantity(key, sheet.lang)
    return f"{named.name} {text} {named.unit}".replace(" °", "°").strip()
