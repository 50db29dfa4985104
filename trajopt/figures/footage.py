"""Frames of a video, with the real and the optimal drive drawn on the ground."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from trajopt.core.geometry import Array
from trajopt.figures.primitives.style import INK, ORANGE, SKY
from trajopt.figures.sheet import Sheet

_LOOKS = {"real": (ORANGE, "-"), "optimal": (SKY, "--")}

Panel = tuple[float, Array, Mapping[str, Sequence[Array]], Array]
"""A frame's time (s) and colours, each drive's way and body in pixels, and the marked pixels."""


def draw_frames(panels: Sequence[Panel], size: tuple[int, int], lang: str = "en") -> Figure:
    """Draw each frame of `size` pixels, with both cars where they are at that time."""
    width, height = size
    columns = 2 if width >= height and len(panels) % 2 == 0 else len(panels)
    with Sheet(lang=lang) as sheet:
        axes = sheet.panels(len(panels) // columns, columns, aspect=height / width)
        for ax, (time, picture, drives, marked) in zip(axes, panels, strict=True):
            ax.imshow(picture, extent=(0, width, height, 0))
            for name, (way, body) in drives.items():
                colour, line = _LOOKS[name]
                ax.plot(*way.T, line, color=colour, label=sheet.say(f"footage.{name}"))
                ax.plot(*np.vstack([body, body[:1]]).T, line, color=colour, linewidth=0.9)
            label = sheet.say("footage.marks")
            ax.plot(*marked.T, "o", color="white", mec=INK, mew=0.5, markersize=3, label=label)
            ax.set(xlim=(0, width), ylim=(height, 0), title=f"$t$ = {time:.1f} s")
            ax.set_axis_off()
    return sheet.figure
