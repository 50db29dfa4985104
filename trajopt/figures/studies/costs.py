"""The figures of a comparison of costs, and of a trade-off between two terms."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from trajopt.core.geometry import Array
from trajopt.figures.primitives.scenery import draw_ends, scene_panels
from trajopt.figures.primitives.shapes import tint
from trajopt.figures.primitives.style import BLUE, GREY, LIMIT, SMALL, plain, series, text_width
from trajopt.figures.sheet import Drawing, Sheet
from trajopt.figures.subjects import NothingToDraw
from trajopt.quantities import quantity
from trajopt.studies.comparison import aims, other_measures
from trajopt.studies.labels import cost_titles, metric_key, metric_values
from trajopt.studies.study import Study
from trajopt.wording import Message

LEAST_PANELS = 9
MOST_FRONT_CURVES = 5


@Drawing
def paths(sheet: Sheet, study: Study) -> None:
    """Draw the rear axle's track of each solution, with a dot at each gear change."""
    scenario, shown = study.problem.scenario, list(_curves(study, sheet.lang))
    poses = np.vstack([np.column_stack([c["x"], c["y"], c["theta"]]) for c, _ in shown[::-1]])
    panels = scene_panels(sheet, scenario, poses)
    for ax in panels:
        draw_ends(sheet, ax, scenario, poses[-1])
        for curve, look in shown:
            moving = np.flatnonzero(abs(curve["v"]) > 1e-3 * abs(curve["v"]).max())
            cusps = moving[1:][np.diff(np.sign(curve["v"][moving])) != 0]
            ax.plot(curve["x"], curve["y"], zorder=7, **look)
            ax.plot(curve["x"][cusps], curve["y"][cusps], "o", ms=3, c=look["color"], zorder=8)
    sheet.title(panels[0], study.problem.name)


@Drawing
def steering(sheet: Sheet, study: Study) -> None:
    """Draw the steering angle and the speed of each solution over time."""
    shown, car = list(_curves(study, sheet.lang)), study.problem.scenario.car
    lock = math.degrees(car.max_steering)
    angle, speed = sheet.panels(2, aspect=0.5 if sheet.narrow else 0.27)
    for curve, look in shown:
        angle.plot(curve["t"], np.degrees(curve["delta"]), **look)
        speed.plot(curve["t"], quantity("signal.v", sheet.lang, car).shown(curve["v"]), **look)
    for limit in (-lock, lock):
        angle.axhline(limit, zorder=1, **LIMIT)
    for ax, signal in ((angle, "delta"), (speed, "v")):
        ax.set(ylabel=sheet.label(f"signal.{signal}", car=car), xlim=(0, None))
        ax.grid(True)
    speed.set_xlabel(sheet.label("signal.t"))


@Drawing
def metrics(sheet: Sheet, study: Study) -> None:
    """Draw every cost on each cost's own measure, and then on others. The winners are marked."""
    if not (solved := [index for index, curve in enumerate(study.details) if curve]):
        raise NothingToDraw(Message("output.no_cost_solved"))
    columns, titles = 1 if sheet.narrow else 3, list(cost_titles(study, sheet.lang).values())
    names = [plain(titles[index]) for index in solved]
    inches = max(sheet.inches - 0.3 - max(map(text_width, names)) / 80, 1.0) / columns
    aimed = [measure for measure in aims(study, sheet.lang) if measure.owner in solved][:12]
    known = aimed + other_measures(study, sheet.lang)
    shown = known[: min(max(LEAST_PANELS, len(aimed) + 2), len(known)) // 3 * 3]
    panels = sheet.panels(len(shown) // columns, columns, (0.14 * len(names) + 0.1) / inches)
    for index, (ax, measure) in enumerate(zip(panels, shown, strict=True)):
        values, best = measure.values[solved], measure.winners[solved]
        others = ~best & np.isfinite(values)
        for chosen, colour, key in ((best, BLUE, "best"), (others, tint(BLUE, 0.25), "others")):
            if len(places := np.flatnonzero(chosen)):
                label = sheet.say(f"study.{key}")
                bars = ax.barh(places, values[places], 0.7, color=colour, ec=GREY, label=label)
                star = " ★" * (key == "best")  # a winner's bar may be too short to show its colour
                texts = [_three_digits(value) + star for value in values[places]]
                ax.bar_label(bars, texts, padding=2, fontsize=SMALL)
        for place in np.flatnonzero(np.isnan(values)).tolist():
            ax.text(0, place, " —", va="center", fontsize=SMALL)
        ax.set_yticks(range(len(names)), names if index % columns == 0 else [""] * len(names))
        ax.set(xlim=(0, 1.4 * np.nanmax(values, initial=0) or 1), ylim=(len(names) - 0.4, -0.6))
        ax.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10], prune="upper"))
        label = f"{plain(measure.named.name)} ({measure.named.unit})".removesuffix(" ()")
        ax.set_xlabel(sheet.wrapped(label, sheet.inches - 1.15 * inches), fontsize=SMALL)


@Drawing
def front(sheet: Sheet, study: Study) -> None:
    """Draw one term against the other. The letters are those of the paths."""
    lettered = _lettered(study)
    x, y = (metric_values(study.rows, term) for term in study.settings["terms"])
    on_front = np.array(study.column("on_front"))
    order = np.flatnonzero(on_front)[np.argsort(x[on_front], kind="stable")]
    [ax] = sheet.panels(aspect=0.75 if sheet.narrow else 0.45)
    ax.plot(x[order], y[order], "o-", color=BLUE, label=sheet.say("study.on_front"))
    if (others := ~on_front & np.isfinite(x)).any():
        ax.plot(x[others], y[others], "x", color=GREY, label=sheet.say("study.dominated"))
    for letter, index in lettered.items():
        sheet.note(ax, letter, (x[index], y[index]))
    for axis, term in zip((ax.xaxis, ax.yaxis), study.settings["terms"], strict=True):
        axis.set_label_text(sheet.label(metric_key(term)))
        axis.set_major_locator(MaxNLocator(6, integer=term == "gear_changes", min_n_ticks=1))
    ax.margins(0.1)
    ax.grid(True)
    sheet.title(ax, study.problem.name)


def _lettered(study: Study) -> dict[str, int]:
    """A few rows, spread along the front."""
    on_front = np.flatnonzero(study.column("on_front"))
    if not len(on_front):
        raise NothingToDraw(Message("output.no_point_solved"))
    points = np.column_stack([metric_values(study.rows, t) for t in study.settings["terms"]])
    points = points[on_front] / np.maximum(np.ptp(points[on_front], axis=0), 1e-12)
    along = np.append(0, np.cumsum(np.hypot(*np.diff(points, axis=0).T)))
    stations = np.linspace(0, along[-1], MOST_FRONT_CURVES)
    picked = np.unique(abs(along - stations[:, None]).argmin(axis=1))
    return dict(zip("ABCDEFGH", on_front[picked].tolist(), strict=False))


def _curves(study: Study, lang: str) -> Iterator[tuple[dict[str, Array], dict[str, Any]]]:
    """The solutions to show, each with its look and label."""
    if study.kind == "pareto":
        labels = {
            index: f"{letter}: {_terms_of(study, index, lang)}"
            for letter, index in _lettered(study).items()
        }
    else:
        labels = {
            index: plain(cost_titles(study, lang)[row["cost"]])
            for index, row in enumerate(study.rows)
            if study.details[index]
        }
    if not labels:
        raise NothingToDraw(Message("output.no_cost_solved"))
    for place, (index, label) in enumerate(labels.items()):
        curve = {name: np.array(values) for name, values in study.details[index].items()}
        # matplotlib leaves a label that begins with an underscore out of the legend.
        yield curve, {**series(place), "label": f" {label}" if label[:1] == "_" else label}


def _terms_of(study: Study, index: int, lang: str) -> str:
    parts = []
    for term in study.settings["terms"]:
        [value] = metric_values([study.rows[index]], term)
        measure = quantity(metric_key(term), lang)
        parts.append(f"${measure.symbol}$ = {_three_digits(value)} {measure.unit}".strip())
    return ", ".join(parts)


def _three_digits(value: float) -> str:
    return f"{value:.0f}" if abs(value) >= 100 or value == int(value) else f"{value:#.3g}"
