"""The figures of a sweep: metrics over one field or two."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import BoundaryNorm
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from trajopt.core.geometry import Array
from trajopt.figures.primitives.scales import draw_colour_bar, logarithmic, widened
from trajopt.figures.primitives.style import GREY, MARKERS, RED, SHADES, plain, series
from trajopt.figures.sheet import Drawing, Sheet
from trajopt.figures.subjects import NothingToDraw
from trajopt.problem.parameters import PREFIX
from trajopt.quantities import quantity
from trajopt.studies.engine.jobs import INVALID, LOST, Row
from trajopt.studies.labels import (
    also_changed,
    field_key,
    metric_key,
    metric_values,
)
from trajopt.studies.rows import cell_edges, headlines, is_solved
from trajopt.studies.study import Study
from trajopt.studies.values import is_number
from trajopt.wording import Message, catalogue, say

MOST_CURVES = 4  # a second field with more values makes maps
MOST_MARKERS = 40
FLAT = 1e-3  # a metric that varies by a smaller share is left out, unless all do
FAILURES: dict[str, dict[str, Any]] = {
    "not_solved": {"marker": "x", "color": RED},
    "invalid": {"marker": "s", "color": GREY, "markerfacecolor": "none"},
    "lost": {"marker": "+", "color": GREY},
}


@Drawing
def sensitivity(sheet: Sheet, study: Study) -> None:
    """Draw the main metrics that vary: as curves over one field, or as maps over two."""
    if not any(map(is_solved, study.rows)):
        raise NothingToDraw(Message("output.no_variant_solved"))
    sizes = {field: len(set(study.column(field))) for field in study.fields}
    is_map = len(sizes) == 2 and min(sizes.values()) > MOST_CURVES
    every = headlines(study.rows)
    metrics = [metric for metric in every if not _is_flat(study, metric)] or every
    columns = 1 if sheet.narrow else 2 if len(metrics) == 4 else len(metrics)
    aspect = 0.7 if is_map or columns == 3 else 0.55 if columns == 2 or sheet.narrow else 0.35
    panels = sheet.panels(len(metrics) // columns, columns, aspect=aspect)
    for ax, metric in zip(panels, metrics, strict=True):
        if is_map:
            _draw_map(sheet, ax, study, metric)
        else:
            _draw_curves(sheet, ax, study, metric, sorted(sizes, key=lambda f: -sizes[f]))
    add_remark(sheet, also_changed(study, sheet.lang))


def _is_flat(study: Study, metric: str) -> bool:
    values = metric_values(study.rows, metric)
    return bool(np.nanmax(values) <= (1 + FLAT) * np.nanmin(values))


def field_label(sheet: Sheet, field: str) -> str:
    """Give the name of a varied field, with its unit."""
    table, _, term = field.partition(".")
    if table == "cost" and f"metric.{term}.name" in catalogue(sheet.lang):
        return sheet.say("study.weight", term=quantity(f"metric.{term}", sheet.lang).name.lower())
    key = field_key(field)
    return plain(field.removeprefix(PREFIX)) if key is None else sheet.label(key)


def value_label(field: str, value: object, lang: str) -> str:
    """Give a value of a varied field in words."""
    if isinstance(value, bool):
        return say("table.yes" if value else "table.no", lang)
    if field in ("cost", "planner"):
        entries = catalogue(lang)
        value = entries.get(f"preset.{value}") or entries.get(f"planner.{value}") or value
    return plain(f"{value:g}" if isinstance(value, float) else str(value))


def add_remark(sheet: Sheet, text: str) -> None:
    """Add a sentence to the legend, unless it is empty."""
    if text:
        sheet.key(Line2D([], [], linestyle="none", label=sheet.wrapped(text)))


def _draw_curves(sheet: Sheet, ax: Axes, study: Study, metric: str, fields: list[str]) -> None:
    """Over the first of `fields`, with a curve for each value of the second."""
    places = place_rows(sheet, ax.xaxis, study, fields[0])
    values = metric_values(study.rows, metric)
    kinds = study.column(fields[1]) if len(fields) > 1 else [None] * len(values)
    is_scale = all(map(is_number, study.column(fields[0]))) and fields[0] != "seed"
    for index, kind in enumerate(dict.fromkeys(kinds)):
        own = np.flatnonzero([other == kind for other in kinds])
        own = own[np.argsort(places[own])]
        look = {**series(index), "marker": MARKERS[index], "markersize": 3}
        if not is_scale:
            look |= {"linestyle": "none", "markersize": 4}
        elif len(own) > MOST_MARKERS:
            look["markersize"] = 1.2
        if len(fields) > 1:
            value = value_label(fields[1], kind, sheet.lang)
            look["label"] = f"{field_label(sheet, fields[1])}: {value}"
        drawstyle = "steps-mid" if metric == "gear_changes" else "default"
        ax.plot(places[own], values[own], drawstyle=drawstyle, **look)
    low, high = _span(values, metric)
    failed = not all(map(is_solved, study.rows))
    floor = low - (0.12 if failed else 0.0) * (high - low)
    _mark_failures(sheet, ax, study.rows, places, np.full(len(places), floor))
    ax.set_ylim(floor - 0.07 * (high - low), high + 0.07 * (high - low))
    ax.yaxis.set_major_locator(_ticks(metric))
    ax.set_ylabel(sheet.label(metric_key(metric)))
    ax.grid(True)


def _draw_map(sheet: Sheet, ax: Axes, study: Study, metric: str) -> None:
    x, y = (
        place_rows(sheet, axis, study, field)
        for axis, field in zip((ax.xaxis, ax.yaxis), study.fields, strict=True)
    )
    (xs, column), (ys, row) = (np.unique(places, return_inverse=True) for places in (x, y))
    grid, values = np.full((len(ys), len(xs)), np.nan), metric_values(study.rows, metric)
    grid[row, column] = values
    low, high = _span(values, metric)
    scale: dict[str, Any] = {"vmin": low, "vmax": high}
    colours = SHADES
    if metric == "gear_changes":
        scale = {"norm": BoundaryNorm(np.arange(low - 0.5, high + 1), colours.N)}
    edges = [
        np.exp(cell_edges(np.log(centres))) if axis.get_scale() == "log" else cell_edges(centres)
        for axis, centres in ((ax.xaxis, xs), (ax.yaxis, ys))
    ]
    mesh = ax.pcolormesh(*edges, grid, cmap=colours, rasterized=grid.size > 2000, **scale)
    draw_colour_bar(ax, mesh, ticks=_ticks(metric))
    ax.set_title(sheet.label(metric_key(metric)))
    _mark_failures(sheet, ax, study.rows, x, y)


def place_rows(sheet: Sheet, axis: Axis, study: Study, field: str) -> Array:
    """Where each row stands on the axis, which is set up for its field."""
    axis.set_label_text(field_label(sheet, field))
    letter = "x" if axis is axis.axes.xaxis else "y"
    values = study.column(field)
    distinct = list(dict.fromkeys(values))
    if all(map(is_number, distinct)) and field != "goal.slot":
        ordered = np.sort(distinct)
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        if len(ordered) > 2 and 0 < 10 * ordered[0] < ordered[-1] > 4 * np.median(ordered):
            logarithmic(axis)
        return np.array(values, dtype=float)
    labels = [value_label(field, value, sheet.lang) for value in distinct]
    slanted = letter == "x" and sum(len(label) + 2 for label in labels) > 30
    slant: dict[str, Any] = {"rotation": 90} if slanted else {}
    axis.set_ticks(range(len(labels)), labels, **slant)
    axis.axes.set(**{f"{letter}lim": (-0.5, len(labels) - 0.5)})
    return np.array([distinct.index(value) for value in values], dtype=float)


def _span(values: Array, metric: str) -> tuple[float, float]:
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    if metric == "gear_changes":
        return low, max(high, low + 1)
    return widened(low, high, 0 if high else 1)


def _ticks(metric: str) -> MaxNLocator:
    return MaxNLocator(5, steps=[1, 2, 5, 10], integer=metric == "gear_changes")


def _mark_failures(sheet: Sheet, ax: Axes, rows: Sequence[Row], x: Array, y: Array) -> None:
    names = {INVALID: "invalid", **dict.fromkeys(LOST, "lost")}
    kinds = np.array(["" if is_solved(r) else names.get(r["status"], "not_solved") for r in rows])
    for kind, look in FAILURES.items():
        if (own := kinds == kind).any():
            label = sheet.say(f"study.{kind}")
            ax.plot(x[own], y[own], linestyle="none", markersize=3.5, label=label, **look)
