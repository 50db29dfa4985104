"""The header of a trajectory file: which column holds which quantity, and in what unit."""

import csv
import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from trajopt.core.geometry import Array
from trajopt.core.trajectory import HITCHES
from trajopt.files.text import NOT_UTF_8, UNREADABLE
from trajopt.wording import Message, bad_value

POSE = ("x", "y", "theta")
REQUIRED = ("t", *POSE, "v", "delta")
IGNORE = "none"  # as a column's name: read no column for this quantity
HEADER_LINES = 50  # a title and notes may stand above the header

# `phi` is the heading in some books and the steering angle in others: it fills the first gap.
SYNONYMS = {
    "t": "time times timestamp relative_time 时间 时刻",
    "x": "pos_x x_pos position_x px 横坐标 x坐标",
    "y": "pos_y y_pos position_y py 纵坐标 y坐标",
    "theta": "θ yaw yaw_angle heading heading_angle orientation psi ψ 朝向 航向 航向角 横摆角",
    "v": "speed velocity vel 速度 车速",
    "delta": "δ delta_f sigma σ steer steering steer_angle steering_angle 前轮转角 转角",
    "a": "acc accel acceleration 加速度",
    "omega": "ω steer_rate steering_rate delta_dot",
    "jerk": "加加速度",
    "hitch_1": "hitch1 hitch hitch_angle 铰接角 铰接角1",
    "hitch_2": "hitch2 铰接角2",
    "hitch_3": "hitch3 铰接角3",
}
_EITHER_ANGLE = ("phi", "φ")

_DEGREE = math.pi / 180
_LENGTHS = {"m": 1, "米": 1, "cm": 0.01, "mm": 0.001}
_ANGLES = dict.fromkeys(("rad", "radians", "弧度"), 1.0)
_ANGLES |= dict.fromkeys(("deg", "degree", "degrees", "°", "度"), _DEGREE)
UNITS: dict[str, Mapping[str, float]] = {  # each unit's size in SI, which comes first
    "t": {"s": 1, "sec": 1, "seconds": 1, "秒": 1, "ms": 0.001},
    "x": _LENGTHS,
    "y": _LENGTHS,
    "theta": _ANGLES,
    "v": {"m/s": 1, "mps": 1, "km/h": 1 / 3.6, "kmh": 1 / 3.6, "kph": 1 / 3.6},
    "delta": _ANGLES,
    "a": {"m/s2": 1, "mps2": 1},
    "omega": {"rad/s": 1, "radps": 1, "deg/s": _DEGREE, "°/s": _DEGREE},
    "jerk": {"m/s3": 1, "mps3": 1},
    **dict.fromkeys(HITCHES, _ANGLES),
}
_ORIGINS = {"t": r"since(-?\d+\.?\d*)", "theta": "from(x|north)"}
_SUFFIXES = {unit for units in UNITS.values() for unit in units}


class ColumnTitle(NamedTuple):
    """A column's title, split into a name and a unit."""

    name: str
    unit: str


class FileColumn(NamedTuple):
    """A column of the file: its `place` from 0, its `title`, and the `scale` to SI units.

    It `has_unit` if its title names one. That may go on with an `origin`: the reading since which
    a time counts, or the direction from which a heading does.
    """

    place: int
    title: str
    scale: float
    has_unit: bool
    origin: str

    def in_si(self, numbers: Array) -> Array:
        """Give its numbers in SI units, with times from 0 and headings anticlockwise from x."""
        if self.origin == "north":
            return math.pi / 2 - numbers * self.scale
        return (numbers - float(self.origin.strip("x") or 0)) * self.scale


class Header(NamedTuple):
    """The header of a file. `lines` is the number of lines above the first row of numbers."""

    lines: int
    delimiter: str
    titles: list[str]
    columns: dict[str, FileColumn]

    def lack(self, needed: Sequence[str] = REQUIRED, remedy: str = "") -> str:
        """Say which columns are missing, and what to do. With a `remedy`, only `needed` counts."""
        wanted = dict.fromkeys(needed if remedy else (*REQUIRED, *needed))
        missing = [name for name in wanted if name not in self.columns]
        remedy = remedy or Message("files.name_the_column", column=missing[0])
        if UNREADABLE in "".join(self.titles):
            remedy = Message("files.header_unreadable", fault=NOT_UTF_8)
        names, header = ", ".join(missing), ",".join(wanted)
        if len(missing) > 1:
            return Message("files.no_columns", names=names, header=header, remedy=remedy)
        return Message("files.no_column", names=names, header=header, remedy=remedy)


def find_header(lines: list[str], named: Mapping[str, str]) -> Header:
    """Find the first line that names most required columns. Raises `ValueError` if unclear.

    `named` gives the titles of quantities, such as `{"delta": "wheel (deg)"}`.
    """
    if unknown := named.keys() - SYNONYMS.keys():
        raise bad_value("files.unknown_quantity", name=min(unknown), known=", ".join(SYNONYMS))
    wanted = {quantity: _label(title) for quantity, title in named.items()}

    def split(above: int, delimiter: str) -> list[str]:
        line = lines[above][:10_000].strip(" ") if above < len(lines) else ""
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])

    def merit(choice: tuple[int, str]) -> int:
        return len(_matches(split(*choice), wanted).keys() & REQUIRED)

    first_lines = range(max(1, min(len(lines), HEADER_LINES)))
    above, delimiter = max(((n, mark) for n in first_lines for mark in ",;\t "), key=merit)
    titles = split(above, delimiter)
    if delimiter == " " and titles[0] == "#":  # as numpy's savetxt writes it
        titles = titles[1:]
    matches = _matches(titles, wanted)
    for quantity, label in wanted.items():
        if quantity not in matches and label.name != IGNORE:
            there = ", ".join(filter(None, titles))[:200]
            raise bad_value(
                "files.no_such_column", quantity=quantity, title=repr(named[quantity]), titles=there
            )
    below = split(above + 1, delimiter)
    units = {p[0]: _label(f"({below[p[0]]})").unit for p in matches.values() if p[0] < len(below)}
    if units and all(unit in _SUFFIXES | {"", "-"} for unit in units.values()):  # a row of units
        above += 1
        for place, unit in units.items():
            if unit.strip("-") and not _label(titles[place]).unit:
                titles[place] += f" ({unit})"
    columns = {q: _column(q, places, titles, wanted.get(q)) for q, places in matches.items()}
    return Header(above + 1, delimiter, titles, columns)


def _label(title: str) -> ColumnTitle:
    """From `Theta`, `v (m/s)`, `v/(m·s⁻¹)`, `yaw_deg` or numpy's `# t`."""
    text = unicodedata.normalize("NFKC", title).lower().lstrip("#").strip()
    name, unit = [*re.split(r"[(\[/]", text, maxsplit=1), ""][:2]
    name = "_".join(name.split())
    stem, _, suffix = name.rpartition("_")
    if stem and not unit and suffix in _SUFFIXES:
        name, unit = stem, suffix
    unit = re.sub(r"[()\[\]^\s]", "", unit)
    return ColumnTitle(name, re.sub(r"[·*.]?([sh])[-−](?:1|(\d))$", r"/\1\2", unit))


def _matches(titles: list[str], wanted: Mapping[str, ColumnTitle]) -> dict[str, list[int]]:
    """The places that each quantity may be in: by the user's word, its own name, or a synonym."""
    labels = dict(enumerate(map(_label, titles)))
    found: dict[str, list[int]] = {}

    def take(quantity: str, names: list[str] | tuple[str, ...]) -> None:
        if quantity not in found and (places := [k for k in labels if labels[k].name in names]):
            found[quantity] = places
            for place in places:
                del labels[place]

    for quantity, label in wanted.items():
        if label.name == IGNORE:
            continue
        if exact := [place for place in labels if labels[place] == label]:
            found[quantity] = exact
            del labels[exact[0]]
        take(quantity, [label.name])
    for quantity in (q for q in SYNONYMS if q not in wanted):
        take(quantity, [quantity])
        take(quantity, SYNONYMS[quantity].split())
    for quantity in (q for q in ("theta", "delta") if q not in wanted):
        take(quantity, _EITHER_ANGLE)
    return found


def _column(
    quantity: str, places: list[int], titles: list[str], wanted: ColumnTitle | None
) -> FileColumn:
    title = titles[places[0]].lstrip("#").strip()
    if len(places) > 1:
        raise bad_value(
            "files.two_columns", quantity=quantity, first=title, second=titles[places[1]].strip()
        )
    unit, known = (wanted and wanted.unit) or _label(title).unit, UNITS[quantity]
    origin = ""
    if quantity in _ORIGINS and (parts := re.fullmatch(f"(.+){_ORIGINS[quantity]}", unit)):
        unit, origin = parts.groups()
    if unit and unit not in known:
        if UNREADABLE in unit:
            raise bad_value("files.unit_unreadable", quantity=quantity, fault=NOT_UTF_8)
        raise bad_value("files.wrong_unit", title=title, unit=unit, known=next(iter(known)))
    return FileColumn(places[0], title, known.get(unit, 1), bool(unit), origin)
