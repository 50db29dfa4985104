"""The blocks of a report. Each of the three writers sets every kind."""

from dataclasses import dataclass
from typing import TypeAlias

from trajopt.core.equation import Equation
from trajopt.markup.table import Table
from trajopt.markup.text import Label, Line, Piece

KEYWORDS = r"\b(WHILE|FOR|DO|IF|THEN|ELSE|REPEAT|UNTIL|RETURN)\b"  # of pseudocode
Words: TypeAlias = tuple[Piece, ...]


class Block:
    """A part of a report that stands by itself on the page."""


@dataclass(frozen=True)
class Title(Block):
    text: Words
    name: Words


@dataclass(frozen=True)
class Abstract(Block):
    """With `keywords`, it has the first page to itself."""

    label: Words
    paragraphs: list[Words]
    keywords_label: Words
    keywords: Words


@dataclass(frozen=True)
class References(Block):
    label: Words
    entries: list[Words]


@dataclass(frozen=True)
class Heading(Block):
    level: int
    number: str
    text: Words
    appendix: bool = False


@dataclass(frozen=True)
class Paragraph(Block):
    """Prose. If it `leads` into the next block, the two stay on one page."""

    text: Words
    leads: bool = False


class Sequel(Paragraph):
    """A paragraph that goes on from an equation, and so is not indented."""


@dataclass(frozen=True)
class NumberedList(Block):
    entries: list[Words]


@dataclass(frozen=True)
class NumberedEquation(Block):
    label: Label
    equation: Equation


@dataclass(frozen=True)
class NumberedFigure(Block):
    label: Label
    caption: Words
    file: str


@dataclass(frozen=True)
class NumberedTable(Block):
    label: Label
    table: Table


@dataclass(frozen=True)
class Algorithm(Block):
    label: Label
    caption: Words
    lines: list[Words]


@dataclass(frozen=True)
class CommandGroup:
    title: Words
    commands: list[str]


@dataclass(frozen=True)
class Commands(Block):
    entries: list[CommandGroup]


def indented(line: Words) -> tuple[int, Line]:
    """Give the depth of a line of pseudocode, at two spaces a level, and the rest of it."""
    first = str(line[0])
    return (len(first) - len(first.lstrip())) // 2, (first.lstrip(), *line[1:])
