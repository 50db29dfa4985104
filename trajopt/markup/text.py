"""A line of text with mathematics and numbers in it. Whatever is a plain `str` stays plain."""

import math
import string
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

from trajopt.wording import Message, catalogue, worded

MISSING = "—"
SMALLEST_FIXED = 1e-4  # a smaller number gets a power of ten


@dataclass(frozen=True)
class Math:
    """Mathematics in the LaTeX that `notation` reads, without dollar signs. Never a user's text."""

    latex: str


@dataclass(frozen=True)
class Number:
    """Already rounded: `digits` reads as `-1.25` or `3.1e-07`. The `best` of a column is bold."""

    digits: str
    best: bool = False

    @property
    def parts(self) -> tuple[str, str]:
        """The mantissa and the exponent, which may be empty, with true minus signs."""
        mantissa, _, exponent = self.digits.partition("e")
        return mantissa.replace("-", "−"), exponent and str(int(exponent)).replace("-", "−")


@dataclass(frozen=True)
class Label:
    """The number of a figure, table or equation. In a line of text it is a cross-reference."""

    word: str
    number: int
    target: str  # its key in LaTeX
    bracketed: bool = False

    @property
    def around(self) -> tuple[str, str]:
        """What stands before the number, and after it."""
        before = f"{self.word}\N{NO-BREAK SPACE}"
        return (f"{before}(", ")") if self.bracketed else (before, "")

    def __str__(self) -> str:
        return str(self.number).join(self.around)


Piece: TypeAlias = str | Math | Number | Label
Line: TypeAlias = Piece | tuple[Piece, ...]


def pieces(line: Line) -> tuple[Piece, ...]:
    """Give a line as a tuple, even if it is one piece."""
    return line if isinstance(line, tuple) else (line,)


def joined(lines: Iterable[Line], separator: str = "") -> tuple[Piece, ...]:
    """Join lines into one, with `separator` between them."""
    return tuple(piece for line in lines for piece in (separator, *pieces(line)))[1:]


def phrase(key: str, lang: str, /, **values: Line | float) -> tuple[Piece, ...]:
    """As `wording.say`, but `$...$` in the entry is mathematics. In a value it is not."""
    line: list[Piece] = []
    for index, part in enumerate(catalogue(lang)[key].split("$")):
        if index % 2:
            line.append(Math(part))
            continue
        for literal, name, _, _ in string.Formatter().parse(part):
            value = "" if name is None else values[name]
            value = worded(value, lang) if isinstance(value, Message) else value
            line += [literal, *pieces(rounded(value) if isinstance(value, int | float) else value)]
    return tuple(piece for piece in line if piece != "")


def fixed(value: float | None, decimals: int) -> str | Number:
    """Round to this many decimals. A zero has no sign, and an unknown value is a dash."""
    if value is None or not math.isfinite(value):
        return MISSING
    return Number(f"{value:z.{decimals}f}")


def decimals_for(values: Iterable[float | None], digits: int = 4) -> int:
    """Give the decimals that give the largest of `values` this many digits; none for counts."""
    known = [value for value in values if value is not None and math.isfinite(value)]
    largest = max(map(abs, known), default=0)
    if not largest or all(isinstance(value, int) for value in known):
        return 0
    return min(6, max(0, digits - 1 - int(f"{largest:.{digits - 1}e}".partition("e")[2])))


def rounded(value: float | None, digits: int = 4) -> str | Number:
    """Round a computed value to this many significant digits."""
    if value and abs(value) < SMALLEST_FIXED:
        return Number(f"{value:.1e}")
    return fixed(value, decimals_for([value], digits))


def given(value: float | None) -> str | Number:
    """Show a value that someone chose: with three decimals or five digits, and no added zeros."""
    if value is None or not math.isfinite(value):
        return MISSING
    digits = f"{value:z.{max(3, decimals_for([float(value)], 5))}f}"
    return Number(digits.rstrip("0").removesuffix("."))
