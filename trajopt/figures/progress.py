"""How the answer was reached: convergence of the two stages, and the ranking of slots."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from trajopt.core.diagnostics import Convergence, Search
from trajopt.figures.primitives.shapes import tint
from trajopt.figures.primitives.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    LIMIT,
    RED,
    SILVER,
    SMALL,
    plain,
    series,
)
from trajopt.figures.sheet import Drawing, Sheet
from trajopt.figures.subjects import NothingToDraw
from trajopt.result import Result
from trajopt.wording import Message

SMALLEST_RESIDUAL = 1e-12
MOST_RANKED = 40


@Drawing
def convergence(sheet: Sheet, result: Result) -> None:
    """Draw the planner's best cost, and the optimizer's cost and residuals, by iteration."""
    search = result.search if result.search and len(result.search.progress) else None
    iterates = result.convergence if result.convergence and len(result.convergence.cost) else None
    count = bool(search) + 2 * bool(iterates)
    if not count:
        raise NothingToDraw(Message("output.no_progress"))
    if sheet.narrow:
        panels = sheet.panels(count, aspect=0.45)
    else:
        panels = sheet.panels(1, count, aspect=0.3 * count)
    for ax in panels:
        ax.grid(True)
        ax.set_xlabel(sheet.label("run.iterations"))
        ax.xaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]))
    if search:
        _draw_search(sheet, panels[0], search)
    if iterates:
        _draw_iterates(sheet, panels[-2], panels[-1], iterates)


def _draw_search(sheet: Sheet, ax: Axes, search: Search) -> None:
    iteration, cost = search.progress.iteration, search.progress.cost
    last = max(search.iterations, iteration[-1], 1)
    ax.step([*iteration, last], [*cost, cost[-1]], where="post", color=BLUE)
    ax.plot(iteration, cost, "o", color=BLUE, markersize=2.5)
    ax.set_xlim(-0.04 * last, 1.04 * last)
    ax.set_ylabel(sheet.label("progress.path_cost"))
    ax.set_title(sheet.say(f"planner.{search.planner}"))


def _draw_iterates(sheet: Sheet, costs: Axes, residuals: Axes, iterates: Convergence) -> None:
    costs.plot(iterates.cost, color=BLUE)
    costs.set_ylabel(sheet.say("progress.objective"))
    for index, name in enumerate(("infeasibility", "optimality"), start=1):
        values = np.maximum(getattr(iterates, name), SMALLEST_RESIDUAL)
        label = sheet.say(f"progress.{name}")
        residuals.semilogy(values, linewidth=0.9, label=label, **series(index))
    residuals.set_ylabel(sheet.say("progress.residual"))
    for ax in (costs, residuals):
        ax.set_title(sheet.say("stage.optimize"))
        for first in (np.flatnonzero(np.diff(iterates.solve)) + 1).tolist():
            label = sheet.say("progress.next_solve")
            ax.axvline(first, color=GREY, linewidth=0.5, linestyle=":", zorder=1, label=label)


@Drawing
def ranking(sheet: Sheet, result: Result) -> None:
    """Draw each free slot's lower bound, and its cost if it had to be solved."""
    if not result.ranking:
        raise NothingToDraw(Message("output.no_slot_choice"))
    ranked = sorted(result.ranking, key=lambda slot: (slot.lower_bound is None, slot.lower_bound))
    shown = ranked[:MOST_RANKED]
    shown += [slot for slot in ranked[MOST_RANKED:] if slot.outcome == "chosen"]
    inches = 0.3 + 0.14 * len(shown)
    [ax] = sheet.panels(aspect=inches / (sheet.inches - 0.5))
    for row, slot in enumerate(shown):
        if slot.lower_bound is None:
            words = sheet.say("outcome.out_of_reach")
            at_left = ax.get_yaxis_transform()
            ax.text(0.01, row, words, transform=at_left, va="center", size=SMALL, color=GREY)
            continue
        colour = tint(BLUE, 0.3) if slot.outcome != "cannot_win" else tint(SILVER, 0.35)
        key = "outcome.cannot_win" if slot.outcome == "cannot_win" else "progress.bound"
        ax.barh(row, slot.lower_bound, 0.66, color=colour, ec=GREY, label=sheet.say(key))
        if slot.cost is not None:
            ax.plot([slot.lower_bound, slot.cost], [row, row], color=SILVER, linewidth=0.6)
        label = sheet.say(f"outcome.{slot.outcome}")
        if slot.outcome == "unsolved":
            ax.plot(slot.lower_bound, row, "x", color=RED, label=label)
        elif slot.outcome == "chosen" and slot.cost is not None:
            ax.plot(slot.cost, row, "D", color=GREEN, mec=INK, ms=5, zorder=4, label=label)
            ax.axvline(slot.cost, label=sheet.say("progress.best", cost=slot.cost), **LIMIT)
        elif slot.cost is not None:
            ax.plot(slot.cost, row, "o", color=BLUE, label=label)
    ax.set_yticks(range(len(shown)), [plain(slot.slot) for slot in shown])
    ax.set(xlabel=sheet.label("metric.cost"), ylabel=sheet.say("progress.slot"))
    ax.set(xlim=(0, None), ylim=(len(shown) - 0.3, -0.7))
    ax.grid(True, axis="x")
    if len(shown) < len(ranked):
        ax.set_title(sheet.say("progress.best_of", shown=len(shown), total=len(ranked)))
