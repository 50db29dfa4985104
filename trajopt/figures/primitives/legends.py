"""One legend below a figure's panels, where it covers nothing."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.transforms import Bbox, offset_copy

from trajopt.figures.primitives.style import pin_fonts

MOST_ENTRIES = 9
DROP = 26  # points from an axes down to its legend, past the ticks and the label


def is_in_view(artist: Artist) -> bool:
    """Tell whether any of a line, a patch or a collection of lines lies within its axes."""
    if not isinstance(artist, Line2D | Patch | LineCollection) or (ax := artist.axes) is None:
        return True
    if artist.get_transform() is not ax.transData and not isinstance(artist, PathPatch):
        return True
    paths = artist.get_paths() if isinstance(artist, LineCollection) else [artist.get_path()]
    box, is_filled = (
        Bbox(np.sort(ax.viewLim.get_points(), axis=0)),
        isinstance(artist, Patch) and artist.get_fill(),
    )
    is_joined = not (isinstance(artist, Line2D) and artist.get_linestyle() == "None")
    for path in paths:
        points = np.asarray(path.vertices)
        if ((box.min <= points) & (points <= box.max)).all(axis=1).any():
            return True
        if is_joined and path.intersects_bbox(box, filled=is_filled):
            return True
    return False


def shortened(handles: list[Artist], minor: Sequence[str]) -> list[Artist]:
    """Leave out handles with `minor` labels, in that order, while there are too many labels."""
    for label in minor:
        if len({handle.get_label() for handle in handles}) > MOST_ENTRIES:
            handles = [handle for handle in handles if handle.get_label() != label]
    return handles


def below_figure(figure: Figure, handles: Iterable[Artist]) -> None:
    """Put the legend below a figure that has constrained layout."""
    _fitted(partial(figure.legend, loc="outside lower center"), handles, 0.98 * figure.bbox.width)


def inside(ax: Axes, handles: Iterable[Artist], room: float) -> None:
    """Put the legend at the right of an empty panel, at most `room` pixels wide."""
    _fitted(
        partial(ax.legend, loc="center right", borderaxespad=1, labelspacing=0.2),
        handles,
        room,
    )


def below_panels(figure: Figure, panels: Sequence[Axes], handles: Iterable[Artist]) -> None:
    """Put the legend below panels in a user's figure. Without a layout engine, they shrink."""
    last = panels[-1]
    span = Bbox.union([ax.get_position(original=True) for ax in panels])
    middle = (span.x0 + span.width / 2 - last.get_position().x0) / last.get_position().width
    anchor: dict[str, Any] = {
        "bbox_to_anchor": (0.5 if figure.get_layout_engine() else middle, 0),
        "bbox_transform": offset_copy(last.transAxes, figure, y=-DROP, units="points"),
    }
    room = last.bbox.width if figure.get_layout_engine() else span.width * last.figure.bbox.width
    legend = _fitted(partial(last.legend, loc="upper center", **anchor), handles, 1.1 * room)
    if legend is None or figure.get_layout_engine():
        return
    kept = max(0.5, 1 - legend.get_window_extent().height / last.figure.bbox.height / span.height)
    for ax in panels:
        left, bottom, wide, tall = ax.get_position(original=True).bounds
        ax.set_position((left, span.y1 - (span.y1 - bottom) * kept, wide, tall * kept))
        ax.set_in_layout(True)  # which `set_position` turns off


def _fitted(make: Callable[..., Legend], handles: Iterable[Artist], room: float) -> Legend | None:
    """The first handle of each label, in the fewest rows that are at most `room` pixels wide."""
    entries: dict[str, Artist] = {}
    for handle in handles:
        entries.setdefault(str(handle.get_label()), handle)
    for columns in dict.fromkeys(math.ceil(len(entries) / (n + 1)) for n in range(len(entries))):
        legend = make(list(entries.values()), list(entries), ncols=columns)
        for text in legend.get_texts():
            pin_fonts(text)
        if columns == 1 or legend.get_window_extent().width <= room:
            return legend
        legend.remove()
    return None
