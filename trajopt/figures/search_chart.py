"""A flow chart of the two-tree RRT* search."""

import numpy as np
from matplotlib.axes import Axes

from trajopt.figures.primitives.dimensions import draw_arrow
from trajopt.figures.primitives.shapes import draw_polygons, tint
from trajopt.figures.primitives.style import BLUE, GREY, INK, ORANGE, SMALL
from trajopt.figures.sheet import Drawing, Sheet

STEPS = ("plant", "draw", "extend", "extended", "rewire", "join", "done", "shorten")
QUESTIONS = ("extended", "done")
MAIN, SIDE, LOOP = 0.38, 0.855, 0.02  # across the chart, which is 1 wide; steps are 1 apart
HALF_WIDTH, HALF_SIDE, HALF_HEIGHT, HALF_QUESTION = 0.29, 0.14, 0.27, 0.4


@Drawing
def search_chart(sheet: Sheet, subject: object) -> None:
    """Draw the steps of one run of RRT*, from the two roots to the shortlist of paths."""
    [ax] = sheet.panels(aspect=1.2 if sheet.narrow else 0.56)
    spare = 0.0 if sheet.narrow else 0.35
    ax.set(xlim=(-spare, 1 + spare), ylim=(len(STEPS) - 0.6, -0.4))
    ax.set_axis_off()
    halves = [HALF_QUESTION if name in QUESTIONS else HALF_HEIGHT for name in STEPS]
    for row, name in enumerate(STEPS):
        colour = ORANGE if name in QUESTIONS else GREY if row in (0, len(STEPS) - 1) else BLUE
        _box(sheet, ax, name, (MAIN, row), (HALF_WIDTH, halves[row]), colour)
        if row:
            draw_arrow(ax, (MAIN, row - 1 + halves[row - 1]), (MAIN, row - halves[row]))
    draw, extended, join, done = map(STEPS.index, ("draw", "extended", "join", "done"))
    left, right = MAIN - HALF_WIDTH, MAIN + HALF_WIDTH
    _box(sheet, ax, "escape", (SIDE, extended + 1), (HALF_SIDE, 0.5), BLUE)
    _elbow(ax, (right, extended), (SIDE, extended), (SIDE, extended + 0.5))
    _elbow(ax, (SIDE, extended + 1.5), (SIDE, join), (right, join))
    _elbow(ax, (left, done), (LOOP, done), (LOOP, draw), (left, draw))
    for word, x, y in (
        ("yes", MAIN + 0.05, extended + 0.55),
        ("no", right + 0.06, extended - 0.17),
        ("yes", MAIN + 0.05, done + 0.55),
        ("no", left - 0.03, done - 0.2),
    ):
        ax.text(x, y, sheet.say(f"table.{word}"), ha="center", va="center", fontsize=SMALL)


def _box(
    sheet: Sheet,
    ax: Axes,
    name: str,
    centre: tuple[float, float],
    half: tuple[float, float],
    colour: str,
) -> None:
    diamond, square = [(-1, 0), (0, -1), (1, 0), (0, 1)], [(-1, -1), (1, -1), (1, 1), (-1, 1)]
    corners = np.array(diamond if name in QUESTIONS else square) * half + centre
    draw_polygons(ax, [corners], facecolor=tint(colour, 0.14), edgecolor=INK, linewidth=0.5)
    ax.text(*centre, sheet.say(f"search_chart.{name}"), ha="center", va="center", fontsize=SMALL)


def _elbow(ax: Axes, *points: tuple[float, float]) -> None:
    ax.plot(*np.transpose(points[:-1]), color=INK, linewidth=0.6)
    draw_arrow(ax, points[-2], points[-1])
