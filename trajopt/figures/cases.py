"""Several solved problems against each other."""

from collections.abc import Mapping

import numpy as np
from matplotlib.ticker import MaxNLocator

from trajopt.figures.primitives.shapes import tint
from trajopt.figures.primitives.style import BLUE, GREY, SMALL, plain, series
from trajopt.figures.sheet import Drawing, Sheet
from trajopt.figures.subjects import NothingToDraw
from trajopt.quantities import quantity
from trajopt.result import Result
from trajopt.wording import Message

METRICS = ("time", "length", "gear_changes")


@Drawing
def cases(sheet: Sheet, results: Mapping[str, Result]) -> None:
    """Draw the speed over time of each named result, and below it three of their metrics."""
    solved = {plain(name): r for name, r in results.items() if r.trajectory is not None}
    if len(solved) < 2:
        raise NothingToDraw(Message("output.too_few_solved"))
    speeds, below = sheet.panels(2, aspect=(0.28, 0.12 + 0.03 * len(solved)))
    car = next(iter(solved.values())).problem.scenario.car
    for index, (name, result) in enumerate(solved.items()):
        assert result.trajectory is not None
        shown = quantity("signal.v", sheet.lang, car).shown(result.trajectory.v)
        speeds.plot(result.trajectory.t, shown, label=name, **series(index))
    speeds.set(xlabel=sheet.label("signal.t"), ylabel=sheet.label("signal.v", car=car))
    speeds.set_xlim(left=0)
    speeds.grid(True)
    for ax, metric in zip(sheet.split(below, [1] * len(METRICS)), METRICS, strict=True):
        values = np.array([result.metrics[metric] for result in solved.values()], float)
        bars = ax.barh(range(len(values)), values, 0.66, color=tint(BLUE, 0.35), ec=GREY)
        ax.bar_label(bars, fmt="%.4g", padding=2, fontsize=SMALL)
        ax.set_yticks(range(len(values)), [name * (metric == METRICS[0]) for name in solved])
        ax.set(xlabel=sheet.label(f"metric.{metric}"), xlim=(0, 1.3 * values.max() or 1))
        ax.xaxis.set_major_locator(MaxNLocator(4, integer=True))
        ax.invert_yaxis()
