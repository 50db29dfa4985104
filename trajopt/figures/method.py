"""A flow chart of the method. It runs across a page, and down a column."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from trajopt.core.geometry import Array
from trajopt.figures.primitives.dimensions import draw_arrow
from trajopt.figures.primitives.shapes import draw_polygons, tint
from trajopt.figures.primitives.style import BLUE, GREEN, GREY, INK, ORANGE, RED, SMALL
from trajopt.figures.sheet import Drawing, Sheet
from trajopt.figures.subjects import problem_of
from trajopt.problem.problem import Problem
from trajopt.result import Result

STEPS = {
    "problem": GREY,
    "search": ORANGE,
    "shortlist": ORANGE,
    "screen": BLUE,
    "refine": BLUE,
    "verify": GREEN,
    "result": GREY,
}


class ChartLayout(NamedTuple):
    """The chart's proportions. Steps are 1 apart along the flow, and it spans 0 to 1 across."""

    down: bool
    aspect: float
    box: float  # along the flow
    heading: float  # where a step's heading ends, across the flow
    main: float  # where its box ends
    side: float  # where the boxes for failures begin

    def point(self, along: float, across: float) -> Array:
        """Give the page's x and y of a place in the chart."""
        return np.array((across, along) if self.down else (along, across))

    def rectangle(self, first: float, last: float, near: float, far: float) -> Array:
        """Give the corners of a box about the steps `first` to `last`."""
        begin, end = first - self.box / 2, last + self.box / 2
        corners = (begin, near), (end, near), (end, far), (begin, far)
        return np.array([self.point(*corner) for corner in corners])


ACROSS = ChartLayout(down=False, aspect=0.3, box=0.85, heading=0.13, main=0.45, side=0.66)
DOWN = ChartLayout(down=True, aspect=1.3, box=0.76, heading=0.19, main=0.48, side=0.62)


@Drawing
def method(sheet: Sheet, subject: Problem | Result) -> None:
    """Draw the stages from the problem to a verified trajectory, and what follows a failure."""
    planner = problem_of(subject).planner
    layout = DOWN if sheet.narrow else ACROSS
    [ax] = sheet.panels(aspect=layout.aspect)
    low, high = layout.point(-0.45, -0.01), layout.point(len(STEPS) - 0.55, 1.01)
    ax.set(xlim=(low[0], high[0]), ylim=(high[1], low[1]))
    ax.set_axis_off()
    for step, (name, colour) in enumerate(STEPS.items()):
        text = sheet.say(f"method.{name}.text")
        if name == "search" and planner != "rrt-star":
            text = sheet.say(f"planner.{planner}").replace(" ", "\n")
        heading = sheet.say(f"method.{name}.heading")
        _box(ax, layout.rectangle(step, step, 0, layout.heading), heading, colour, 0.35)
        _box(ax, layout.rectangle(step, step, layout.heading, layout.main), text, colour, 0.06)
        if step:
            tail = layout.point(step - 1 + layout.box / 2, layout.main / 2)
            draw_arrow(ax, tail, layout.point(step - layout.box / 2, layout.main / 2))
    _draw_failures(sheet, ax, layout)


def _draw_failures(sheet: Sheet, ax: Axes, layout: ChartLayout) -> None:
    spread = 0.0 if layout.down else 0.35
    no_path = layout.rectangle(1 - spread, 1 + spread, layout.side, 1)
    _box(ax, no_path, sheet.say("method.no_path"), RED, 0.08)
    remedies = sheet.say("method.fallback.narrow" if layout.down else "method.fallback.wide")
    _box(ax, layout.rectangle(3, 5, layout.side, 1), remedies, RED, 0.08, "left")
    for step, word in ((1, "fails"), (3, "retry"), (4, "fails"), (5, "fails")):
        ends = [layout.point(step, layout.main), layout.point(step, layout.side)]
        draw_arrow(ax, ends[0], ends[1], "<|-" if word == "retry" else "-|>", color=RED)
        side = (0, 2) if layout.down else (3, 0)
        sheet.note(ax, sheet.say(f"method.{word}"), np.mean(ends, axis=0), [side])


def _box(
    ax: Axes, corners: Array, text: str, colour: str, strength: float, align: Any = "center"
) -> None:
    draw_polygons(ax, [corners], facecolor=tint(colour, strength), edgecolor=INK, linewidth=0.5)
    x, y = corners.mean(axis=0)
    ax.text(x, y, text, ha="center", va="center", ma=align, fontsize=SMALL, linespacing=1.25)
