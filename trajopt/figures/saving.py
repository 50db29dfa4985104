"""Figures as files."""

import io
import os
import string
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.text import Text

from trajopt.figures.primitives.style import CHINESE, needs_chinese_font, styled
from trajopt.files.atomic import write_bytes
from trajopt.wording import bad_input

# With no date in it, the same figure always gives the same bytes.
_OPTIONS: dict[str, dict[str, Any]] = {
    "pdf": {"metadata": {"CreationDate": None}},
    "svg": {"metadata": {"Date": None}},
    "png": {"pil_kwargs": {"compress_level": 3}},  # the default takes twice as long
}
FORMATS = tuple(_OPTIONS)
SUBFOLDER = "figures"  # of an output


def save(figure: Figure, file: str | os.PathLike[str]) -> Path:
    """Write a figure as PDF, SVG or 300 dpi PNG, by the file's suffix, and give the file.

    Raises `ProblemError` for another suffix, and `WriteError` if the write fails.
    """
    file = Path(file)
    kind = file.suffix.removeprefix(".").lower()
    if kind not in FORMATS:
        raise bad_input("output.cannot_save_figure", file=file)
    write_bytes(file, render(figure, kind))
    return file


def render(figure: Figure, kind: str, dpi: int = 300) -> bytes:
    """Give the content of the file, for one of `FORMATS`."""
    content = io.BytesIO()
    with styled(), _truetype(figure) if kind == "pdf" else nullcontext():
        figure.savefig(content, format=kind, dpi=dpi, **_OPTIONS[kind])
    return content.getvalue()


@contextmanager
def _truetype(figure: Figure) -> Iterator[None]:
    """Within the block, a PDF embeds the figure's fonts as TrueType, which publishers ask for."""
    matplotlib.rcParams["pdf.fonttype"] = 42
    families = {
        text: text.get_fontfamily()
        for text in figure.findobj(Text)
        if needs_chinese_font(text.get_text())
    }
    from trajopt.figures.primitives.truetype import truetype_family  # slow, and only for PDF

    letters = frozenset(string.printable).union(*(text.get_text() for text in families))
    try:
        for text, names in families.items():
            text.set_fontfamily([truetype_family(letters) if n == CHINESE else n for n in names])
        yield
    finally:
        for text, names in families.items():
            text.set_fontfamily(names)
