"""The scales of axes and of colours."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.ticker import FuncFormatter, NullFormatter

from trajopt.figures.primitives.style import SMALL

LEAST_SPAN = 0.05  # of an axis, as a share of its values


def widened(low: float, high: float, least: float = 0.0) -> tuple[float, float]:
    """Widen a range about its middle, so that differences in the last digits do not fill it."""
    lacking = max(0.0, max(least, LEAST_SPAN * abs(high)) - (high - low)) / 2
    return low - lacking, high + lacking


def logarithmic(axis: Axis) -> None:
    """Make an axis logarithmic, with plain numbers at its ticks."""
    axis.axes.set(**{"xscale" if axis is axis.axes.xaxis else "yscale": "log"})
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_formatter(NullFormatter())


def draw_colour_bar(ax: Axes, colours: ScalarMappable, **look: Any) -> None:
    """Draw a colour bar right of `ax`. It is part of `ax`, so the sheet's grid stays as it is."""
    width = 0.1 * ax.figure.dpi / ax.bbox.width
    bar = ax.figure.colorbar(colours, cax=ax.inset_axes((1 + 0.7 * width, 0, width, 1)), **look)
    bar.ax.tick_params(labelsize=SMALL)
    bar.minorticks_off()
