"""Filling columns with words and numbers, and assembling them into a table."""

from collections.abc import Iterable, Sequence

from trajopt.markup.table import Column, Table
from trajopt.markup.text import MISSING, Line, Math, decimals_for, fixed, phrase
from trajopt.quantities import quantity
from trajopt.vehicles.car import Car
from trajopt.wording import catalogue, say

Filled = tuple[Column, Sequence[Line]]


def assemble(name: str, lang: str, filled: Iterable[Filled], **values: Line | float) -> Table:
    """Make a table of filled columns. The wording has its caption and note, which take `values`."""
    columns, cells = zip(*filled, strict=True)
    key = f"table.{name}"
    note = phrase(f"{key}.note", lang, **values) if f"{key}.note" in catalogue(lang) else ()
    caption = phrase(f"{key}.caption", lang, **values)
    return Table(name, lang, caption, columns, tuple(zip(*cells, strict=True)), note)


def words(heading: str, lang: str, cells: Iterable[Line]) -> Filled:
    """Give a column of text. `heading` is a key under `table.heading` in the wording."""
    return Column(say(f"table.heading.{heading}", lang)), list(cells)


def numbers(heading: str, lang: str, cells: Iterable[Line], unit: str = "") -> Filled:
    """As `words`, but aligned to the right, and with a unit."""
    return Column(say(f"table.heading.{heading}", lang), unit, "right"), list(cells)


def aligned(values: Iterable[float | None], digits: int = 4) -> list[Line]:
    """Round all values to the decimals that give the largest this many digits."""
    values = list(values)
    decimals = decimals_for(values, digits)
    return [fixed(value, decimals) for value in values]


def measured(
    key: str,
    lang: str,
    values: Iterable[float | None],
    decimals: int | None = None,
    car: Car | None = None,
) -> Filled:
    """Give a column of the quantity at `key`, from values in SI units and radians."""
    named = quantity(key, lang, car)
    shown = [None if value is None else named.shown(value) for value in values]
    cells = aligned(shown) if decimals is None else [fixed(value, decimals) for value in shown]
    return Column(named.name, named.unit, "right"), cells


def rates(heading: str, lang: str, shares: Sequence[Sequence[float | None]]) -> list[Filled]:
    """Give two columns in percent: each rate, and its confidence interval if it has one."""
    cells = [[fixed(share and 100 * share, 1) for share in row] for row in shares]
    intervals = (
        MISSING if low == MISSING else ("[", low, ", ", high, "]") for _, low, high in cells
    )
    return [
        numbers(heading, lang, (rate for rate, _, _ in cells), "%"),
        numbers("interval", lang, intervals, "%"),
    ]


def listing(
    name: str,
    lang: str,
    entries: Iterable[tuple[str, Line]],
    car: Car | None = None,
    **more: Line,
) -> Table:
    """Give a row for each quantity, from its key and its value. Speeds are in the `car`'s unit."""
    keys, values = zip(*entries, strict=True)
    named = [quantity(key, lang, car) for key in keys]
    filled = [
        words("quantity", lang, (entry.name for entry in named)),
        words("symbols", lang, (Math(entry.symbol) if entry.symbol else "" for entry in named)),
        numbers("value", lang, values),
        words("units", lang, (entry.unit for entry in named)),
    ]
    return assemble(name, lang, filled, **more)
