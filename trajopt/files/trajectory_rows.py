"""The numbers in anyone's trajectory file, as columns in SI units and radians."""

import csv
import io
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from trajopt.core.geometry import Array
from trajopt.core.trajectory import HITCHES
from trajopt.errors import ProblemError
from trajopt.files.columns import IGNORE, POSE, REQUIRED, SYNONYMS, Header, find_header
from trajopt.files.text import not_a_number, read_text, to_number
from trajopt.wording import Message, bad_value, join, message_of, term

MAX_ROWS = 200_000
MAX_BYTES = 64_000_000


def read_columns(
    file: Path, named: Mapping[str, str], needed: Sequence[str] = REQUIRED
) -> tuple[Header, dict[str, Array]]:
    """Give the header, and every column of a trajectory that it has, which must include `needed`.

    `named` is as for `find_header`. Raises `ProblemError`.
    """
    text = read_text(file, MAX_BYTES, Message("files.keep_fewer_rows"))
    lines = io.StringIO(text).readlines()
    try:
        header = find_header(lines, named)
        if not header.columns.keys() >= set(needed):
            raise ValueError(header.lack(needed))
        columns = columns_under(header, lines, MAX_ROWS)
        with np.errstate(all="ignore"):
            _refuse_unmarked_units(header, columns)
    except (ValueError, csv.Error) as error:
        raise ProblemError(message_of(error), file=file) from None
    return header, columns


def read_poses(file: Path, named: Mapping[str, str]) -> tuple[Array, Array] | None:
    """Times (n,) and poses (n, 3), whatever is wrong with other columns; `None` if unreadable.

    The times are NaN if they cannot be read.
    """
    for wanted in (("t", *POSE), POSE):
        only = {name: named[name] for name in wanted if name in named}
        with suppress(ProblemError):
            others = {name: IGNORE for name in SYNONYMS if name not in wanted}
            columns = read_columns(file, only | others, POSE)[1]
            poses = np.column_stack([columns[name] for name in POSE])
            return columns.get("t", np.full(len(poses), np.nan)), poses
    return None


def columns_under(header: Header, lines: list[str], most: int) -> dict[str, Array]:
    """Give the numbers in the `lines` of a file, of at most so many rows. Raises `ValueError`."""
    body = (line.lstrip(" ") for line in lines[header.lines :])
    reader = csv.reader(body, delimiter=header.delimiter, skipinitialspace=True)
    cells: dict[str, list[tuple[int, str]]] = {name: [] for name in header.columns}
    width = len(header.titles)
    for row in reader:
        line = header.lines + reader.line_num
        if not "".join(row).strip() or f"{row[0]} ".startswith("# "):  # but #N/A is an error
            continue
        if "".join(row[width:]).strip():
            raise bad_value("files.too_many_cells", line=line, count=len(row), width=width)
        if len(cells["x"]) == most:
            raise bad_value("files.too_many_rows", most=most)
        for name, (place, *_) in header.columns.items():
            cells[name].append((line, row[place].strip() if place < len(row) else ""))
    if not cells["x"]:
        raise bad_value("files.header_no_rows")
    columns = {
        name: column.in_si(_numbers(name, cells[name], header))
        for name, column in header.columns.items()
        if name in REQUIRED or any(text.lower() not in ("", "nan") for _, text in cells[name])
    }
    return _without_repeats(columns)


def _numbers(name: str, column: list[tuple[int, str]], header: Header) -> Array:
    numbers = np.zeros(len(column))
    if name not in (*REQUIRED, *HITCHES) and column[-1][1].lower() in ("", "nan"):
        column = column[:-1]  # n rows have only n - 1 held controls
    for row, (line, text) in enumerate(column):
        try:
            numbers[row] = to_number(text if header.delimiter == "," else text.replace(",", "."))
        except ValueError:
            place = Message("files.line_column", line=line, title=header.columns[name].title)
            raise ValueError(join([place, not_a_number(text)], "colon")) from None
    return numbers


def _without_repeats(columns: dict[str, Array]) -> dict[str, Array]:
    """Of rows with the same time and state, as where two segments join, keep the last."""
    states = np.array([columns[name] for name in REQUIRED if name in columns])
    keep = np.append((states[:, 1:] != states[:, :-1]).any(axis=0), True)
    return {name: column[keep] for name, column in columns.items()}


def _refuse_unmarked_units(header: Header, columns: dict[str, Array]) -> None:
    """Raise where the positions show that a column is not in the unit that it was read in."""

    def seems(name: str, words: str, unit: str) -> ValueError:
        title = header.columns[name].title
        return bad_value(
            "files.doubtful_unit", title=title, words=term("word", words), name=name, unit=unit
        )

    length = abs(np.diff(columns["x"] + 1j * columns["y"])).sum()
    if fits_degrees(columns):
        raise seems("theta", "degrees", "deg")
    if "t" in columns and "v" in columns:
        ratio = np.trapezoid(abs(columns["v"]), columns["t"]) / length
        if abs(ratio / 3.6 - 1) < 0.05:
            raise seems("v", "km/h", "km/h")
        if abs(ratio / 1000 - 1) < 0.05:
            raise seems("t", "milliseconds", "ms")


def sideways(columns: dict[str, Array], heading: Array) -> float:
    """Give the share of the motion that is across this `heading` (rad); NaN if there is none."""
    steps = np.diff(columns["x"] + 1j * columns["y"])
    return float(abs((steps * np.exp(-1j * heading[:-1])).imag).sum() / abs(steps).sum())


def fits_degrees(columns: dict[str, Array]) -> bool:
    """Tell whether the positions show that the headings are in degrees."""
    theta = columns["theta"]
    as_read, as_degrees = sideways(columns, theta), sideways(columns, np.radians(theta))
    # Any small angle, taken for degrees, fits a drive along x; so it must beat a heading of 0.
    telling = abs(theta).max() > 2 * np.pi or as_degrees < sideways(columns, 0 * theta) / 2
    return bool(telling and as_read > max(3 * as_degrees, 0.01))
