"""Trajectories as CSV: ours, and anyone's."""

import csv
import io
import os
import re
from pathlib import Path

import numpy as np

from trajopt.car import Car
from trajopt.errors import ProblemError
from trajopt.files.atomic import write_text
from trajopt.files.text import read_text
from trajopt.geometry import Array
from trajopt.metrics import signals
from trajopt.trajectory import Trajectory, held_rate

REQUIRED = ("t", "x", "y", "theta", "v", "delta")
CONTROLS = ("a", "omega", "jerk")
COLUMNS = (*REQUIRED, "a", "omega", "s", "curvature", "jerk", "yaw_rate", "yaw_acceleration")
MAX_ROWS = 200_000
MAX_BYTES = 64_000_000

_UNITS = {
    "t": ("s", "sec"),
    "x": ("m",),
    "y": ("m",),
    "theta": ("rad",),
    "v": ("m/s",),
    "delta": ("rad",),
    "a": ("m/s2",),
    "omega": ("rad/s",),
    "jerk": ("m/s3",),
}
_HEADING = re.compile(r"(?P<name>\w+)\s*(?:[(\[（](?P<unit>.*)[)\]）])?")
_HEADER_LINES = 50  # a title and notes may stand above the header


def trajectory_csv(car: Car, trajectory: Trajectory) -> str:
    """Every number reads back exactly. An undefined jerk is an empty cell."""
    named = {**vars(trajectory), **signals(car, trajectory)._asdict()}
    cells = [
        [""] * len(trajectory.t) if named[name] is None else map(repr, (named[name] + 0.0).tolist())
        for name in COLUMNS
    ]
    return "".join(",".join(row) + "\n" for row in (COLUMNS, *zip(*cells, strict=True)))


def write_trajectory(file: str | os.PathLike[str], car: Car, trajectory: Trajectory) -> None:
    write_text(Path(file), trajectory_csv(car, trajectory))


def read_trajectory(file: str | os.PathLike[str]) -> Trajectory:
    """Read the columns t, x, y, theta, v and delta, and any of a, omega and jerk.

    Order, letter case and other columns do not matter. Missing controls come from differences.
    Whether the numbers make a trajectory is for the verifier to say.
    """
    file = Path(file)
    text = read_text(file, MAX_BYTES, "keep fewer rows or columns")
    try:
        columns = _columns(io.StringIO(text, newline=None).readlines())
    except (ValueError, csv.Error) as error:
        raise ProblemError(f"{file}: {error}") from None
    if "a" not in columns:
        columns.pop("jerk", None)  # a jerk promises that `a` is continuous
    with np.errstate(all="ignore"):
        columns.setdefault("a", held_rate(columns["t"], columns["v"]))
        columns.setdefault("omega", held_rate(columns["t"], columns["delta"]))
    return Trajectory(**columns)


def _columns(lines: list[str]) -> dict[str, Array]:
    above, delimiter = _find_header(lines)
    reader = csv.reader(lines[above:], delimiter=delimiter, skipinitialspace=True)
    header = next(reader)
    places = _places(header)
    cells: dict[str, list[tuple[int, str]]] = {name: [] for name in places}
    for row in reader:
        line = above + reader.line_num
        if not "".join(row).strip() or row[0].startswith("# "):  # but #N/A is an error
            continue
        if "".join(row[len(header) :]).strip():
            raise ValueError(f"line {line} has {len(row)} cells, but the header has {len(header)}")
        if len(cells["t"]) == MAX_ROWS:
            raise ValueError(f"has more than the limit of {MAX_ROWS:,} rows; 50 a second will do")
        for name, place in places.items():
            cells[name].append((line, row[place].strip() if place < len(row) else ""))
    if not cells["t"]:
        raise ValueError("has a header, but no rows under it")
    return {
        name: _numbers(name, column, decimal_comma=delimiter != ",")
        for name, column in cells.items()
        if name in REQUIRED or any(text.lower() not in ("", "nan") for _, text in column)
    }


def _find_header(lines: list[str]) -> tuple[int, str]:
    """The number of lines above the header, and the delimiter."""
    missing = list(REQUIRED)
    for above, line in enumerate(lines[:_HEADER_LINES]):
        for delimiter in ",;\t":
            cells = next(
                csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), []
            )
            names = {_heading(cell)[0] for cell in cells}
            missing = min(missing, [name for name in REQUIRED if name not in names], key=len)
            if not missing:
                return above, delimiter
    raise ValueError(
        f"no header names the column{'s' * (len(missing) > 1)} {', '.join(missing)}. A trajectory "
        f"needs the header {','.join(REQUIRED)}, with values in seconds, metres and radians"
    )


def _heading(cell: str) -> tuple[str, str]:
    """(Name, unit), from `Theta`, `v (m/s)` or numpy's `# t`."""
    match = _HEADING.fullmatch(cell.lower().lstrip("#").strip())
    return (match["name"], (match["unit"] or "").strip()) if match else ("", "")


def _places(header: list[str]) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, (name, unit) in enumerate(map(_heading, header)):
        if name not in _UNITS:
            continue
        if name in places:
            raise ValueError(f"two columns are called {name}; remove or rename one")
        if unit and unit.translate(str.maketrans("²³", "23", "^")) not in _UNITS[name]:
            raise ValueError(f"column {name} is in {unit}; convert it to {_UNITS[name][0]}")
        places[name] = place
    return places


def _numbers(name: str, column: list[tuple[int, str]], decimal_comma: bool) -> Array:
    numbers = np.zeros(len(column))
    if name in CONTROLS and column[-1][1].lower() in ("", "nan"):
        column = column[:-1]  # n rows have only n - 1 held controls
    for row, (line, text) in enumerate(column):
        try:
            numbers[row] = float(text.replace(",", ".") if decimal_comma else text)
        except ValueError:
            found = f"{text[:40]!r} is not a number" if text else "the cell is empty"
            raise ValueError(
                f"line {line}, column {name}: {found}; write one such as -1.25"
            ) from None
    return numbers
