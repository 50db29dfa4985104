"""The figures of a comparison of planners."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import LogLocator, MaxNLocator

from trajopt.core.columns import Columns
from trajopt.core.diagnostics import NO_PROGRESS
from trajopt.core.geometry import Array
from trajopt.figures.primitives.scales import logarithmic, widened
from trajopt.figures.primitives.scenery import draw_ends, draw_scene
from trajopt.figures.primitives.shapes import tint
from trajopt.figures.primitives.style import BLUE, GREY, INK, ORANGE, SMALL, series
from trajopt.figures.primitives.views import View
from trajopt.figures.sheet import Drawing, Sheet
from trajopt.figures.subjects import NothingToDraw
from trajopt.studies.engine.jobs import Row
from trajopt.studies.labels import metric_key, metric_values, planner_label
from trajopt.studies.planners import interval_of
from trajopt.studies.rows import headlines, is_solved
from trajopt.studies.study import Study
from trajopt.wording import Message

SPREADS = {
    "search_seconds": "study.search_seconds",
    "seconds": "run.seconds",
    "search_iterations": "study.search_iterations",
    "objective": "metric.cost",
}


@Drawing
def success(sheet: Sheet, study: Study) -> None:
    """Draw the share of runs that gave a verified trajectory, with its 95% interval."""
    rows = [row for row in study.summary if len(study.problems) == 1 or row["problem"] is None]
    if not (rows := [row for row in rows if row["runs"]]):
        raise NothingToDraw(Message("output.no_run_solved"))
    shares = [(row["success_rate"], *interval_of(row)) for row in rows]
    rate, low, high = 100 * np.array(shares, float).T
    [ax] = _by_planner(sheet, [row["planner"] for row in rows], 1)
    ax.barh(range(len(rows)), rate, 0.66, color=tint(BLUE, 0.35), ec=GREY)
    whiskers: dict[str, Any] = {"fmt": "none", "color": INK, "capsize": 2, "linewidth": 0.8}
    label = sheet.say("study.interval")
    if np.isfinite(low).any():
        ax.errorbar(rate, range(len(rows)), xerr=[rate - low, high - rate], label=label, **whiskers)
    for place, row in enumerate(rows):
        ax.text(103, place, f"{row['solved']}/{row['runs']}", va="center", fontsize=SMALL)
    ax.set(xlim=(0, 130 if sheet.narrow else 113), xlabel=sheet.label("study.success"))
    ax.set_xticks(range(0, 101, 20))
    count = len(study.problems)
    sheet.title(
        ax, sheet.say("study.all_problems", count=count) if count > 1 else study.problem.name
    )


@Drawing
def convergence(sheet: Sheet, study: Study) -> None:
    """Over the search's time: the share of runs with a path, and the median of their best cost.

    A cost counts relative to the least that any run reached on its problem. A run with no path
    yet counts as infinite, so a median begins when half of the runs have one.
    """
    runs = [
        (row, NO_PROGRESS.holding(np.reshape(d["progress"], (-1, 3))))
        for row, d in zip(study.rows, study.details, strict=True)
    ]
    least: dict[str, float] = {}
    for row, progress in runs:
        least[row["problem"]] = min([least.get(row["problem"], np.inf), *progress.cost])
    moments = [moment for _, progress in runs for moment in progress.seconds if moment > 0]
    if not moments:
        raise NothingToDraw(Message("output.no_path_recorded"))
    times = np.geomspace(min(moments) / 2, 2 * max(moments), 400)
    found, costs = sheet.panels(*((2, 1) if sheet.narrow else (1, 2)), aspect=0.7)
    for index, planner in enumerate(dict.fromkeys(study.column("planner"))):
        own = [run for run in runs if run[0]["planner"] == planner]
        if all(row.get("search_seconds") is None or row.get("applies") is False for row, _ in own):
            continue
        best = np.array([_best_by(times, p, least[row["problem"]]) for row, p in own])
        look = {**series(index), "where": "post", "label": planner_label(planner, sheet.lang)}
        found.step(times, 100 * np.isfinite(best).mean(axis=0), **look)
        costs.step(times, np.quantile(best, 0.5, axis=0, method="lower"), **look)
    found.set(ylabel=sheet.label("study.solved_runs"), ylim=(-3, 103))
    costs.set_ylabel(sheet.label("study.excess"))
    for ax in (found, costs):
        ax.set(xlabel=sheet.label("study.search_seconds"), xlim=(times[0], times[-1]))
        _logarithmic(ax)
        ax.grid(True)


@Drawing
def distributions(sheet: Sheet, study: Study) -> None:
    """Draw box plots of the solved runs' times, iterations and final cost."""
    groups = _solved_by_planner(study)
    panels = _by_planner(sheet, list(groups), len(SPREADS))
    for ax, (column, key) in zip(panels, SPREADS.items(), strict=True):
        samples = [np.array([row.get(column) for row in rows], float) for rows in groups.values()]
        _boxes(ax, samples, 0.0, 0.6, tint(BLUE, 0.35))
        ax.set_xlabel(sheet.label(key))
        values = np.concatenate(samples)
        values = values[np.isfinite(values)]
        if len(values) and 0 < 10 * values.min() < values.max():
            _logarithmic(ax)
        else:
            ax.set_xlim(widened(*ax.get_xlim()))


@Drawing
def improvement(sheet: Sheet, study: Study) -> None:
    """Draw the search's path, timed with stops to steer, against the optimized trajectory."""
    groups, terms = _solved_by_planner(study), headlines(study.rows)
    stages = (("before", "_before", -0.2, tint(ORANGE, 0.25)), ("after", "", 0.2, tint(BLUE, 0.7)))
    panels = _by_planner(sheet, list(groups), len(terms), 0.18 if sheet.narrow else 0.22)
    for ax, metric in zip(panels, terms, strict=True):
        for _, suffix, shift, colour in stages:
            samples = [metric_values(rows, metric + suffix) for rows in groups.values()]
            _boxes(ax, samples, shift, 0.34, colour)
        ax.set_xlabel(sheet.label(metric_key(metric)))
        ax.set_xlim(widened(*ax.get_xlim(), 1.2 if metric == "gear_changes" else 0.0))
        if metric == "gear_changes":
            ax.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    for name, _, _, colour in stages:
        sheet.key(Patch(facecolor=colour, ec=INK, label=sheet.say(f"study.{name}")))


@Drawing
def paths(sheet: Sheet, study: Study) -> None:
    """Draw each planner's path before optimization, from its first seed that found one."""
    found: dict[str, Array] = {}
    for row, details in zip(study.rows, study.details, strict=True):
        if row["problem"] == study.rows[0]["problem"] and details.get("path"):
            found.setdefault(row["planner"], np.array(details["path"]))
    if not found:
        raise NothingToDraw(Message("output.no_path_recorded"))
    scenario, poses = study.problem.scenario, np.vstack(list(found.values()))
    view = View.around(*scenario.car.solids_at(poses), margin=0.3 * scenario.car.length)
    view, columns = view.shaped(0.3, 0.8), 1 if sheet.narrow else 2
    panels = sheet.panels(math.ceil(len(found) / columns), columns, view.aspect)
    for ax, (planner, path) in zip(panels, found.items(), strict=False):
        draw_scene(sheet, ax, scenario, view)
        draw_ends(sheet, ax, scenario, path[-1])
        ax.plot(*path[:, :2].T, color=BLUE, zorder=7, label=sheet.say("route.search_path"))
        ax.set_title(planner_label(planner, sheet.lang))
    for ax in panels[len(found) :]:
        ax.set_axis_off()


def _best_by(times: Array, progress: Columns, least: float) -> Array:
    costs: Array = np.append(np.inf, progress.cost / (least or 1))
    return costs[np.searchsorted(progress.seconds, times, side="right")]


def _solved_by_planner(study: Study) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    for row in filter(is_solved, study.rows):
        groups.setdefault(row["planner"], []).append(row)
    if not groups:
        raise NothingToDraw(Message("output.no_run_solved"))
    return groups


def _by_planner(
    sheet: Sheet, planners: Sequence[str], count: int, row_inches: float = 0.18
) -> list[Axes]:
    """`count` panels, with a row for each planner."""
    columns = 1 if sheet.narrow else min(count, 2)
    aspect = (row_inches * len(planners) + 0.15) / ((sheet.inches - 1.0) / columns)
    panels = sheet.panels(count // columns, columns, aspect)
    names = [planner_label(planner, sheet.lang) for planner in planners]
    for index, ax in enumerate(panels):
        ax.set_yticks(range(len(names)), [""] * len(names) if index % columns else names)
        ax.set_ylim(len(names) - 0.4, -0.6)
        ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        ax.grid(True, axis="x")
    return panels


def _boxes(ax: Axes, samples: Sequence[Array], shift: float, height: float, colour: Any) -> None:
    """A dot marks each median, which keeps a box of no width in sight."""
    for place, sample in enumerate(samples):
        if not len(values := sample[np.isfinite(sample)]):
            continue
        line = {"color": INK, "linewidth": 0.6}
        ax.boxplot(
            [values],
            positions=[place + shift],
            widths=height,
            orientation="horizontal",
            manage_ticks=False,
            patch_artist=True,
            boxprops={"facecolor": colour, "edgecolor": INK},
            medianprops={"linewidth": 0},
            whiskerprops=line,
            capprops=line,
            flierprops={"marker": ".", "markersize": 3, "markeredgecolor": GREY},
        )
        ax.plot(np.median(values), place + shift, "o", mfc=colour, mec=INK, zorder=3)


def _logarithmic(ax: Axes) -> None:
    logarithmic(ax.xaxis)
    low, high = ax.get_xlim()
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 3) if high < 100 * low else (1,), numticks=8))
