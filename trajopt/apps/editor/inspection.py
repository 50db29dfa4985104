"""Reading a draft: its problem if it is valid, and otherwise its faults and what can be drawn."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from trajopt.apps.editor.edits import LISTS, entries, owned
from trajopt.apps.editor.starters import BLANK
from trajopt.errors import FaultShape, Issue, ProblemError
from trajopt.files.maps.merging import explained, with_map
from trajopt.files.problems import read_unsaved
from trajopt.files.text import read_toml
from trajopt.problem.parameters import evaluated
from trajopt.problem.problem import Problem
from trajopt.problem.resolve import Description, fault_shapes, sketch
from trajopt.scene.scenario import Scenario
from trajopt.wording import join

_STAND_INS = tomllib.loads(BLANK.decode())
_TABLES = ("vehicle", "layout", "car_park", "start", "goal")


@dataclass
class Inspection:
    """`data` has the includes and the map merged in. If the file cannot be read, it is the last.

    `editable` names the listed things that come from no other file. The `backdrop` has the car,
    its ends, the slots and what a layout makes, but nothing that `data` lists point by point.
    `faults` are measured from the backdrop's start. `sources` are the other files that were read.
    """

    data: dict[str, Any] = field(default_factory=dict)
    written: dict[str, Any] = field(default_factory=dict)  # the same, with its formulas
    editable: list[str] = field(default_factory=list)
    problem: Problem | None = None
    issues: list[Issue] = field(default_factory=list)
    backdrop: Scenario | None = None
    faults: list[FaultShape] = field(default_factory=list)
    sources: list[Path] = field(default_factory=list)

    @property
    def errors(self) -> list[str]:
        """The whole line of each issue, as a message."""
        return [join(issue.parts, "colon") for issue in self.issues]


def inspect(file: Path, content: bytes, before: Inspection | None = None) -> Inspection:
    """Validate the `content` of `file`. What cannot be drawn stays as it was `before`."""
    found, map_content = Inspection(), None
    try:
        found.data, found.sources = read_unsaved(file, content)
        found.written = found.data
        found.editable = _editable(read_toml(file, content), found.data)
        if isinstance(table := found.data.get("map"), dict) and "file" in table:
            found.sources.append(Path(str(table["file"])))
        found.data, map_content = with_map(found.data)
        found.written, found.data = found.data, evaluated(found.data)[0]
        found.problem = Problem.from_data(found.written)
    except ProblemError as error:
        found.issues = [explained(issue, found.data, map_content) for issue in error.issues]
        with suppress(ProblemError, ValidationError):
            known = {key: found.data[key] for key in found.data.keys() & Description.model_fields}
            found.faults = fault_shapes(sketch(Description.model_validate(known)))
    if found.data:
        found.backdrop = backdrop_of(found.data, before.backdrop if before else None)
    elif before:
        found.data, found.written, found.backdrop = before.data, before.written, before.backdrop
    return found


def _editable(own: Mapping[str, Any], whole: Mapping[str, Any]) -> list[str]:
    return ["boundary"] * ("boundary" in whole) + [
        f"{name}.{index}"
        for name in LISTS
        for index, entry in zip(owned(own, whole, name), entries(own, name), strict=True)
        if isinstance(entry, dict) and not isinstance(entry.get("motion"), str)
    ]


def backdrop_of(data: Mapping[str, Any], before: Scenario | None = None) -> Scenario:
    """Give the scenario without its listed things, with stand-ins for ends that are missing."""
    tables = {name: data[name] for name in _TABLES if name in data}
    if "layout" not in tables and "car_park" not in tables:
        tables = {"start": _STAND_INS["start"], **tables}
        with suppress(KeyError, TypeError):
            tables.setdefault("goal", {**_STAND_INS["goal"], **_beside(tables["start"])})
    for attempt, candidate in enumerate(_with_stand_ins(tables)):
        if attempt and before:
            return before
        with suppress(ProblemError, ValidationError):
            return sketch(Description.model_validate(candidate))
    raise AssertionError("the blank problem is valid")


def _beside(start: Mapping[str, float]) -> dict[str, float]:
    return {axis: start[axis] + _STAND_INS["goal"][axis] for axis in "xy"}


def _with_stand_ins(tables: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The tables as they are, then with each in turn replaced, and last with all replaced."""
    yield tables
    blank = {name: _STAND_INS.get(name) for name in _TABLES}
    for name in _TABLES:
        yield {**tables, name: blank[name]}
    yield blank
