"""Dimension lines, arrows and angle marks, as in an engineering drawing."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch
from numpy.typing import ArrayLike

from trajopt.core.geometry import Array
from trajopt.figures.primitives.style import GREY, INK
from trajopt.figures.sheet import Sheet

THIN: dict[str, Any] = {"color": GREY, "linewidth": 0.4, "zorder": 10}
BACKED: dict[str, Any] = {"bbox": {"facecolor": "white", "alpha": 0.85, "linewidth": 0, "pad": 0.8}}


def direction(angle: float) -> Array:
    """Give the unit vector at an angle (rad)."""
    return np.array([math.cos(angle), math.sin(angle)])


def draw_arrow(ax: Axes, tail: ArrayLike, tip: ArrayLike, heads: str = "-|>", **look: Any) -> None:
    """Draw an arrow. `heads` is a matplotlib arrow style."""
    look = {"color": INK, "linewidth": 0.6, "mutation_scale": 7, "zorder": 10, **look}
    (x0, y0), (x1, y1) = np.asarray(tail), np.asarray(tip)
    shape = f"{heads},head_length=0.55,head_width=0.16"
    ax.add_artist(
        FancyArrowPatch((x0, y0), (x1, y1), arrowstyle=shape, shrinkA=0, shrinkB=0, **look)
    )


def draw_dimension(
    sheet: Sheet, ax: Axes, a: Array, b: Array, text: str, offset: float = 0.0, **look: Any
) -> None:
    """Draw the distance from `a` to `b`, drawn `offset` to the left of that direction."""
    angle = math.atan2(*(b - a)[::-1])
    left = direction(angle + math.pi / 2)
    shift = offset * left
    draw_arrow(ax, a + shift, b + shift, "<|-|>", linewidth=0.5)
    for end in (a, b) if offset else ():
        ax.plot(*np.transpose([end, end + 1.15 * shift]), **THIN)
    right, up = np.round(math.copysign(6.5 if "rotation" in look else 2.5, offset) * left, 1)
    sides = [(right, up), (-right, -up), (0.0, 0.0)]
    sheet.note(ax, text, (a + b) / 2 + shift, sides, **look)


def draw_angle(ax: Axes, corner: Array, radius: float, begin: float, end: float, text: str) -> None:
    """Draw an arc about `corner` between two directions (rad), with `text` just beyond it."""
    angles = np.linspace(begin, end, 24)
    ax.plot(*(corner + radius * np.column_stack([np.cos(angles), np.sin(angles)])).T, **_ARC)
    middle = direction((begin + end) / 2)
    x, y = corner + radius * middle
    right, up = 6 * middle
    ax.annotate(
        text, (x, y), (right, up), textcoords="offset points", ha="center", va="center", zorder=11
    )


_ARC: dict[str, Any] = {"color": INK, "linewidth": 0.6, "zorder": 10}
