"""A table as CSV and as Markdown."""

import csv
import io
import re
from collections.abc import Iterable

from trajopt.files.spreadsheets import as_text
from trajopt.markup.table import Table, plain
from trajopt.markup.text import MISSING, Line, Math, Number, Piece, pieces

_RULES = {"left": ":---", "center": ":---:", "right": "---:"}
_MARKUP = re.compile(r"[\\`*_\[\]<>|$&#~]")


def to_csv(table: Table) -> str:
    """Give the heading and the rows of a table as CSV. A missing value is an empty cell."""
    text = io.StringIO()
    heading = [column.on_one_line for column in table.columns]
    csv.writer(text).writerows(map(_spreadsheet_cell, row) for row in (heading, *table.rows))
    return text.getvalue()


def to_markdown(table: Table) -> str:
    """Give a table as Markdown, with its caption and note."""
    lines = [
        f"**{_markdown(table.caption)}**",
        "",
        _markdown_row(column.on_one_line for column in table.columns),
        f"|{'|'.join(_RULES[column.align] for column in table.columns)}|",
        *map(_markdown_row, table.rows),
    ]
    return "\n".join([*lines, "", _markdown(table.note)]).rstrip() + "\n"


def _spreadsheet_cell(cell: Line) -> str:
    text = "" if cell == MISSING else plain(cell)
    return text if isinstance(cell, Number) else as_text(text)


def _markdown_row(cells: Iterable[Line]) -> str:
    return f"| {' | '.join(map(_markdown, cells))} |"


def _markdown(line: Line) -> str:
    return "".join(map(_markdown_piece, pieces(line)))


def _markdown_piece(piece: Piece) -> str:
    if isinstance(piece, Math):
        return "$" + piece.latex.replace("|", r"\vert ") + "$"
    if isinstance(piece, Number):
        return f"**{piece.digits}**" if piece.best else piece.digits
    return _MARKUP.sub(r"\\\g<0>", str(piece))
