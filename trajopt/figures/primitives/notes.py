"""Labels that find their own room, once the size of the axes is known."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike

from trajopt.figures.primitives.style import SMALL, pin_fonts

ON_THE_POINT = ((0.0, 0.0),)
AROUND = ((3, 3), (-3, 3), (3, -3), (-3, -3), (0, 5), (0, -5), (5, 0), (-5, 0))
BESIDE = tuple((far * x, far * y) for far in (1, 2.5, 4) for x, y in AROUND)
TRACKS = 6  # the least z-order of the lines that no note may cover
GAP = 0.8  # points kept free about each note


class Note(NamedTuple):
    """A label that waits for its place. The fields are the arguments of `Sheet.note`."""

    ax: Axes
    text: str
    at: ArrayLike
    sides: Sequence[tuple[float, float]]
    room: float | None
    avoid: Sequence[Path]
    look: dict[str, Any]


def place_notes(notes: Iterable[Note]) -> None:
    """Put each note on its first side that lies inside the axes and clear of text and tracks."""
    taken: dict[Axes, list[Bbox]] = {}
    for note in sorted(notes, key=lambda note: note.room is not None):
        if note.ax not in taken:
            note.ax.apply_aspect()
            taken[note.ax] = [text.get_window_extent() for text in note.ax.texts if text.get_text()]
        _place(note, taken[note.ax])


def _place(note: Note, taken: list[Bbox]) -> None:
    ax, given = note.ax, np.asarray(note.at, dtype=float).reshape(-1, 2)
    points = [(x, y) for x, y in given if ax.bbox.contains(*ax.transData.transform((x, y)))]
    if not points:
        return
    points_per_unit = ax.bbox.width / abs(ax.viewLim.width) * 72 / ax.figure.dpi
    if note.room is not None and note.room * points_per_unit < SMALL:
        return
    look = {"fontsize": SMALL, "zorder": 20, "in_layout": False, **note.look}
    text = ax.annotate(note.text, points[0], (0, 0), textcoords="offset points", **look)
    pin_fonts(text)
    for (right, up), point in product(note.sides, points):
        text.xy = point
        # Turned text is set by its middle: its corners lie far from its letters.
        across, above = (0, 0) if "rotation" in look else np.sign([right, up]).astype(int)
        text.set(
            position=(right, up),
            horizontalalignment=("right", "center", "left")[across + 1],
            verticalalignment=("top", "center", "bottom")[above + 1],
        )
        box = text.get_window_extent().padded(GAP * ax.figure.dpi / 72)
        inside = ax.bbox.contains(*box.min) and ax.bbox.contains(*box.max)
        if inside and not box.count_overlaps(taken) and not _hides(note, box):
            taken.append(box)
            return
    text.remove()


def _hides(note: Note, box: Bbox) -> bool:
    ax = note.ax
    area = box.transformed(ax.transData.inverted())
    if any(shape.intersects_bbox(area) for shape in note.avoid):
        return True
    tracks = (
        line for line in ax.lines if TRACKS <= line.zorder < 8 and line.get_linestyle() != "None"
    )
    return any(line.get_path().intersects_bbox(area, filled=False) for line in tracks)
