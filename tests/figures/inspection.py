"""Finds what would need retouching in a figure: `assert not faults(figure)`."""

import itertools
import logging
import warnings
from unittest import mock

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.transforms import Bbox

SMALLEST_TEXT = 8  # points
TOUCH = 0.5  # points by which boxes may overlap; a text's box is larger than its ink


def faults(figure):
    """Missing glyphs, clipped, small or overlapping text, and legends that cover data.

    The figure is drawn outside the package's style, as when a user saves it.
    """
    texts, found = _draw(figure)
    slack = TOUCH * figure.dpi / 72
    boxes = {text: Text.get_window_extent(text).padded(-slack) for text in texts}
    for text, box in boxes.items():
        if text.get_fontsize() < SMALLEST_TEXT:
            found.append(f"small text: {text.get_text()!r}")
        frames = [figure.bbox, text.get_clip_box() if text.get_clip_on() else None]
        if not all(_holds(frame, box) for frame in frames if frame is not None):
            found.append(f"clipped: {text.get_text()!r}")
    for (a, first), (b, second) in itertools.combinations(boxes.items(), 2):
        if first.overlaps(second):
            found.append(f"overlap: {a.get_text()!r} and {b.get_text()!r}")
    for legend, ax in itertools.product(figure.findobj(Legend), figure.axes):
        if _covers_data(legend.get_window_extent(), ax):
            found.append(f"legend covers data: {[t.get_text() for t in legend.get_texts()]}")
    return found


def words(figure):
    """Every text that is really drawn."""
    return [text.get_text() for text in _draw(figure)[0]]


def _draw(figure):
    """The texts that get drawn, and matplotlib's complaints, which name any missing glyph."""
    drawn, complaints, draw = {}, [], Text.draw

    def record(text, renderer):
        if text.get_visible() and text.get_text().strip():
            drawn[text] = None
        draw(text, renderer)

    listener = logging.Handler(logging.WARNING)
    listener.emit = lambda entry: complaints.append(entry.getMessage())
    logger = logging.getLogger("matplotlib")
    logger.addHandler(listener)
    try:
        with mock.patch.object(Text, "draw", record), warnings.catch_warnings(record=True) as seen:
            warnings.simplefilter("always")
            FigureCanvasAgg(figure).draw()
    finally:
        logger.removeHandler(listener)
    return list(drawn), sorted({*complaints, *(str(warning.message) for warning in seen)})


def _holds(frame, box):
    return frame.contains(*box.min) and frame.contains(*box.max)


def _covers_data(legend, ax):
    box = Bbox.intersection(legend, ax.bbox)
    if box is None:
        return False
    for artist in (*ax.lines, *ax.patches):
        path = artist.get_transform().transform_path(artist.get_path())
        if len(path) and path.intersects_bbox(box, filled=artist in ax.patches):
            return True
    for collection in ax.collections:
        if box.count_contains(
            collection.get_offset_transform().transform(collection.get_offsets())
        ):
            return True
        paths = map(collection.get_transform().transform_path, collection.get_paths())
        if any(path.intersects_bbox(box, filled=False) for path in paths):
            return True
    return bool(ax.images)
