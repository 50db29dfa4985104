"""CSV that opens correctly in Excel."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence


def spreadsheet(rows: Sequence[Mapping[str, object]]) -> bytes:
    """Under a header of the rows' keys, with the byte order mark by which Excel knows UTF-8."""
    lines: list[Iterable[object]] = [rows[0], *(row.values() for row in rows)]
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, line) for line in lines)
    return text.getvalue().encode("utf-8-sig")


def as_text(words: str) -> str:
    """Marked as text, if a spreadsheet would take it for a formula."""
    return f"'{words}" if words.lstrip().startswith(("=", "+", "-", "@")) else words


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.15g}"
    return as_text(value) if isinstance(value, str) else value
