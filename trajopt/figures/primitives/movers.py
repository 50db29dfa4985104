"""Obstacles that move: their shapes at one time, and their routes."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from trajopt.core.geometry import Array, place
from trajopt.figures.primitives.shapes import draw_polygons, grown, outline, tint
from trajopt.figures.primitives.style import PURPLE
from trajopt.figures.sheet import Sheet
from trajopt.scene.obstacles import Mover

EDGE = "#8A3D68"  # a dark shade of PURPLE


class MoversDrawing:
    """All movers at one time. `move` serves animations."""

    def __init__(
        self, ax: Axes, movers: Sequence[Mover], time: float, label: str = "", faint: bool = False
    ) -> None:
        self._movers, self._rings = movers, [_rings(mover) for mover in movers]
        fill = "none" if faint else tint(PURPLE, 0.7)
        look = {"facecolor": fill, "edgecolor": EDGE, "linestyle": "--" if faint else "-"}
        self.artist = draw_polygons(ax, self._placed(time), zorder=4.8, label=label, **look)

    def move(self, time: float) -> None:
        """Put the movers where they are at another time (s)."""
        self.artist.set_path(outline(self._placed(time)))

    def _placed(self, time: float) -> list[Array]:
        pairs = zip(self._movers, self._rings, strict=True)
        there = ((mover, rings) for mover, rings in pairs if mover.is_present(time))
        return [place(ring, mover.pose_at(time)) for mover, rings in there for ring in rings]


def draw_mover_routes(sheet: Sheet, ax: Axes, movers: Sequence[Mover]) -> None:
    """Draw the line that the middle of each mover follows."""
    if movers:
        routes = [route_of(mover) for mover in movers]
        lines = LineCollection(routes, color=EDGE, linewidth=0.7, linestyle=":", zorder=3.5)
        lines.set_label(sheet.say("movers.route"))
        ax.add_collection(lines, autolim=False)


def route_of(mover: Mover) -> Array:
    """Give the points (n, 2) that the middle of a mover passes, from time 0."""
    times = np.append(0.0, mover.times[mover.times > 0])
    return place([mover.shape.points.mean(axis=0)], mover.pose_at(times))[:, 0]


def _rings(mover: Mover) -> list[Array]:
    shape = mover.shape
    if shape.closed:
        return list(shape.rings)
    return grown(shape.points, shape.radius or mover.reach / 100, closed=False)
