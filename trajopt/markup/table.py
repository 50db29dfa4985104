"""The one kind of table, from which every format is written."""

import itertools
import textwrap
import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from trajopt.markup.notation import parse, spans
from trajopt.markup.text import (
    Line,
    Math,
    Number,
    Piece,
    pieces,
)

LONG = 36  # rows; a table with more may break across pages
PAGE_WIDTH = 455.0  # points, of A4 with 25 mm margins
TEXT_SIZE = 9.0  # points
LEAST_GAP, WIDEST_GAP = 1.0, 2.4  # em, between two columns
HEADING_WIDTH = 12  # Latin letters; a heading above numbers wraps there


class Column(NamedTuple):
    """The heading of a column, with its unit and alignment."""

    heading: Line
    unit: str = ""
    align: Literal["left", "center", "right"] = "left"

    @property
    def lines(self) -> list[Line]:
        """The heading as it is stacked in print, with the unit last."""
        words: list[Line] = [self.heading]
        if self.align == "right" and isinstance(self.heading, str):
            words = [*textwrap.wrap(self.heading, HEADING_WIDTH, break_long_words=False)]
        return [*words, f"({self.unit})"] if self.unit else words

    @property
    def on_one_line(self) -> Line:
        return (*pieces(self.heading), f" ({self.unit})") if self.unit else self.heading


@dataclass(frozen=True)
class Table:
    """A table, worded in one language and rounded. `name` is the stem of its files."""

    name: str
    lang: str
    caption: Line
    columns: tuple[Column, ...]
    rows: tuple[tuple[Line, ...], ...]
    note: Line = ()

    @cached_property
    def widths(self) -> list[float]:
        """An estimate of each column's width, in em."""
        return [
            max(map(_width, (*column.lines, *(row[index] for row in self.rows))))
            for index, column in enumerate(self.columns)
        ]

    @property
    def text_size(self) -> float:
        """The size of text (points) at which the table fits the page."""
        fitting = PAGE_WIDTH / (sum(self.widths) + LEAST_GAP * len(self.columns))
        return max(6.0, min(TEXT_SIZE, int(2 * fitting) / 2))

    @property
    def gap(self) -> float:
        """The gap between columns (em): as much as the page has room for."""
        room = (PAGE_WIDTH / self.text_size - sum(self.widths)) / len(self.columns)
        return max(LEAST_GAP, min(room, WIDEST_GAP))

    def folded(self) -> "Table":
        """Put the second half of the rows beside the first."""
        half, blank = (len(self.rows) + 1) // 2, ("",) * len(self.columns)
        pairs = itertools.zip_longest(self.rows[:half], self.rows[half:], fillvalue=blank)
        rows = tuple((*first, "", *second) for first, second in pairs)
        return replace(self, columns=(*self.columns, Column(""), *self.columns), rows=rows)


def plain(line: Line) -> str:
    """Give a line as bare characters, such as `δ_max` and `3.1e-07`."""
    return "".join(map(_plain, pieces(line)))


def is_wide(letter: str) -> bool:
    """Whether it is Chinese, or as wide."""
    return unicodedata.east_asian_width(letter) in "WF"


def _plain(piece: Piece) -> str:
    if isinstance(piece, Math):
        runs = itertools.groupby(spans(parse(piece.latex)), lambda span: span.script)
        return "".join(script + "".join(span.text for span in run) for script, run in runs)
    return piece.digits if isinstance(piece, Number) else str(piece)


def _width(line: Line) -> float:
    powers = sum(isinstance(piece, Number) and "e" in piece.digits for piece in pieces(line))
    return powers + sum(1.0 if is_wide(letter) else 0.5 for letter in plain(line))
