"""CSV that opens correctly in Excel."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# Such as 10/10, 3-4, 1 2/3, 12:30, May 5 and 3月4日.
_DATE_OR_TIME = re.compile(
    rf"(?:\d+ +)?\d+(?: *[-/:] *\d+)+|{_MONTH}[-/ ]*\d+|\d+[-/ ]*{_MONTH}|\d+[年月][\d月日]*",
    re.IGNORECASE,
)


def spreadsheet(rows: Sequence[Mapping[str, object]]) -> bytes:
    """Give rows as CSV under their keys, with the byte order mark by which Excel knows UTF-8."""
    lines: list[Iterable[object]] = [rows[0], *(row.values() for row in rows)]
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, line) for line in lines)
    return text.getvalue().encode("utf-8-sig")


def as_text(words: str) -> str:
    """Mark a cell as text, if a spreadsheet would take it for a formula, a date or a time."""
    bare = words.strip()
    is_misread = bare.startswith(("=", "+", "-", "@")) or _DATE_OR_TIME.fullmatch(bare)
    return f"'{words}" if is_misread else words


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.15g}"
    return as_text(value) if isinstance(value, str) else value
