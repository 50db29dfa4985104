"""Reading a draft: its problem if it is valid, and otherwise its faults and what can be drawn."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from trajopt.apps.editor.derived import derived_values
from trajopt.apps.editor.edits import LISTS, entries, owned
from trajopt.apps.editor.starters import BLANK
from trajopt.errors import FaultShape, Issue, ProblemError
from trajopt.files.maps.base import MapContent
from trajopt.files.maps.merging import explained, with_map
from trajopt.files.problems import read_unsaved
from trajopt.files.text import read_toml
from trajopt.files.watching import noting_files
from trajopt.problem.parameters import evaluated
from trajopt.problem.problem import Problem
from trajopt.problem.resolve import Description, fault_shapes, sketch
from trajopt.scene.scenario import Scenario
from trajopt.wording import Message, join
from trajopt.wording.message import mentions

_STAND_INS = tomllib.loads(BLANK.decode())
_TABLES = ("vehicle", "layout", "car_park", "start", "goal")


@dataclass
class Inspection:
    """`data` has the includes and the map merged in. If the file cannot be read, it is the last.

    `editable` names the listed things that come from no other file. The `backdrop` has the car,
    its ends, the slots and what a layout makes, but nothing that `data` lists point by point.
    `faults` are measured from the backdrop's start. `sources` are the other files that it needs.
    """

    data: dict[str, Any] = field(default_factory=dict)
    written: dict[str, Any] = field(default_factory=dict)  # the same, with its formulas
    derived: dict[str, Any] = field(default_factory=dict)  # what follows from it, by table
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
        with noting_files(found.sources):
            found.written = found.data = read_unsaved(file, content)[0]
            found.editable = _editable(read_toml(file, content), found.data)
            found.data, map_content = with_map(found.data)
        found.written, found.data = found.data, evaluated(found.data)[0]
        found.problem = Problem.from_data(found.written)
    except ProblemError as error:
        found.issues = [_for_the_page(issue, found.data, map_content) for issue in error.issues]
        with suppress(ProblemError, ValidationError):
            known = {key: found.data[key] for key in found.data.keys() & Description.model_fields}
            found.faults = fault_shapes(sketch(Description.model_validate(known)))
    if found.data:
        found.backdrop = backdrop_of(found.data, before.backdrop if before else None)
        found.derived = derived_values(found.data, found.backdrop)
    elif before:
        found.data, found.written, found.backdrop = before.data, before.written, before.backdrop
    return found


def _for_the_page(issue: Issue, data: Mapping[str, Any], content: MapContent | None) -> Issue:
    """An end that is not placed yet is placed by dragging."""
    for end, key in (("start", "problem.start_missing"), ("goal", "problem.goal_form")):
        if end not in data and mentions(issue.message, key):
            return Issue(end, Message("editor.unplaced"))
    return explained(issue, data, content)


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
    if "layout" not in tables:
        ends = _stand_in_ends(data)
        needs_none = entries(data, "moves")
        tables = {
            "start": ends["start"],
            **({} if needs_none else {"goal": ends["goal"]}),
            **tables,
        }
    for attempt, candidate in enumerate(_with_stand_ins(tables)):
        if attempt and before:
            return before
        with suppress(ProblemError, ValidationError):
            return sketch(Description.model_validate(candidate))
    raise AssertionError("the blank problem is valid")


def _stand_in_ends(data: Mapping[str, Any]) -> dict[str, dict[str, float]]:
    """Give a start and a goal in the middle of the boundary or the obstacles, if there are any."""
    rings = [one.get("points") for one in entries(data, "obstacles") if isinstance(one, dict)]
    with suppress(ValueError, TypeError):
        points = np.vstack(
            [data.get("boundary") or [p for ring in filter(None, rings) for p in ring]]
        )
        (x, y), (wide, _) = (points.min(0) + points.max(0)) / 2, np.ptp(points, axis=0)
        shifts = {"start": -min(wide / 4, 8.0), "goal": min(wide / 8, 4.0)}
        return {
            end: {"x": round(x + dx, 1), "y": round(y, 1), "heading_deg": 0}
            for end, dx in shifts.items()
        }
    with suppress(KeyError, TypeError):
        beside = {axis: data["start"][axis] + _STAND_INS["goal"][axis] for axis in "xy"}
        return {**_STAND_INS, "goal": _STAND_INS["goal"] | beside}
    return _STAND_INS


def _with_stand_ins(tables: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The tables as they are, then with each in turn replaced, and last with all replaced."""
    yield tables
    blank = {name: _STAND_INS.get(name) for name in _TABLES}
    for name in _TABLES:
        yield {**tables, name: blank[name]}
    yield blank
