"""Figures as files."""

import io
import os
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.text import Text

from trajopt.errors import ProblemError
from trajopt.figures.primitives.style import needs_chinese_font, styled
from trajopt.files.atomic import write_bytes

# With no date in it, the same figure always gives the same bytes.
_METADATA: dict[str, dict[str, Any]] = {
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
    "png": {},
}
FORMATS = tuple(_METADATA)
SUBFOLDER = "figures"  # of an output


def save(figure: Figure, file: str | os.PathLike[str]) -> Path:
    """Write a figure as PDF, SVG or 300 dpi PNG, by the file's suffix, and give the file.

    Raises `ProblemError` for another suffix, and `WriteError` if the write fails.
    """
    file = Path(file)
    kind = file.suffix.removeprefix(".").lower()
    if kind not in FORMATS:
        raise ProblemError(f"{file}: cannot save a figure as this. End it in .pdf, .svg or .png.")
    write_bytes(file, render(figure, kind))
    return file


def render(figure: Figure, kind: str, dpi: int = 300) -> bytes:
    """Give the content of the file, for one of `FORMATS`."""
    content = io.BytesIO()
    with styled():
        if kind == "pdf":
            # Publishers prefer TrueType (42), but the Chinese font has PostScript outlines, which
            # matplotlib embeds correctly only as Type 3.
            chinese = any(needs_chinese_font(text.get_text()) for text in figure.findobj(Text))
            matplotlib.rcParams["pdf.fonttype"] = 3 if chinese else 42
        figure.savefig(content, format=kind, dpi=dpi, metadata=_METADATA[kind])
    return content.getvalue()
