"""Applying the page's edits to the content of a problem file."""

import math
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from trajopt.apps.editor.rewriting import rewritten
from trajopt.apps.editor.typed import read_typed
from trajopt.errors import ProblemError
from trajopt.files.problems import read_unsaved
from trajopt.files.text import read_toml
from trajopt.problem.named_vehicles import LIKE
from trajopt.problem.overrides import set_fields, spelt_out, with_value, without_other_forms
from trajopt.problem.parameters import evaluated
from trajopt.problem.schema import FieldError
from trajopt.wording import bad_input

LISTS = ("obstacles", "zones", "waypoints", "moves", "car_park.rows", "car_park.lanes")
"""These add up: an include's entries come first."""
_WHOLE = ("cost", "boundary", "vehicle.trailers", "goal.region", "vehicle.outline")
"""These replace an include's as a whole."""
_LENGTHS = ("rear_overhang", "front_overhang", "length")  # any two give the third
SAME = 1e-3  # the page rounds what it drags


def edited(
    file: Path,
    content: bytes,
    fields: Mapping[str, Any],
    typed: Collection[str] = (),
    replacing: bool = True,
) -> bytes:
    """Give the `content` of `file` with dotted `fields` set. `None` removes one.

    Entries of a list are counted as in the whole problem, with those of its includes first.
    A last step `new`, as in `obstacles.new`, adds an entry. A text is read by `read_typed`.

    Args:
        typed: Fields that the user typed earlier. They are never dropped to make room.
        replacing: Whether a field replaces the other forms of its figure, as with `--set`.

    Raises:
        ProblemError: The edit is about an included file, or it names another file.
    """
    own, (whole, _) = read_toml(file, content), read_unsaved(file, content)
    wanted, changes, known = dict(own), dict[str, object](), whole
    with suppress(ProblemError):
        known = evaluated(whole)[0]
    with suppress(FieldError, TypeError, KeyError):
        whole = {**whole, "vehicle": spelt_out(whole["vehicle"])}
    for field, value in fields.items():
        if isinstance(value, str):
            field, value = read_typed(field, value)
        elif value is not None:
            value = _with_formulas_kept(field, value, _at(whole, field), _at(known, field))
        if field == f"vehicle.{LIKE}":
            wanted["vehicle"] = {LIKE: value} if value else _at(whole, "vehicle")
            continue
        for name in _WHOLE:
            if field.startswith(f"{name}.") and _at(wanted, name) is None:
                wanted = with_value(wanted, name.split("."), _at(whole, name), name)
        field = _in_own_file(field, own, whole)
        if field.endswith(".new") and not field.startswith("parameters."):
            field = field.removesuffix(".new")
            before = _at(wanted, field) or []
            value = [*(before if isinstance(before, list) else [before]), value]
        elif value is None and _at(wanted, field) is None:
            if _at(known, field) is not None:
                raise _included(field)
            continue
        changes[field] = value
    wanted = _with_changes(wanted, changes, typed, replacing)
    wanted = _without_empty(wanted, own)
    if any(name not in _named_files(own) for name in _named_files(wanted)):
        raise bad_input("output.no_other_files")
    return content if wanted == own else rewritten(content, wanted)


def _in_own_file(field: str, own: Mapping[str, Any], whole: Mapping[str, Any]) -> str:
    """Count a list's entry from the first that the file itself holds."""
    for name in LISTS:
        number, dot, rest = field.removeprefix(f"{name}.").partition(".")
        if field.startswith(f"{name}.") and number.isdecimal():
            if (index := int(number) - owned(own, whole, name).start) < 0:
                raise _included(field)
            return f"{name}.{index}{dot}{rest}"
    return field


def _with_changes(
    data: dict[str, Any], changes: Mapping[str, object], typed: Collection[str], replacing: bool
) -> dict[str, Any]:
    """Set the fields. A vehicle that is `like` another stays so."""
    of_vehicle = {f: v for f, v in changes.items() if f.startswith("vehicle.")}
    others = {f: v for f, v in changes.items() if f not in of_vehicle}
    as_is = {f: v for f, v in others.items() if not (replacing or f.startswith("cost."))}
    for field, value in (of_vehicle | as_is).items():
        data = with_value(data, field.split("."), value, field)
    data = set_fields(data, {f: v for f, v in others.items() if f not in as_is})
    written = [field.split(".")[1] for field, value in of_vehicle.items() if value is not None]
    if replacing and written:
        vehicle, safe = data["vehicle"], {f.removeprefix("vehicle.") for f in typed} | {*written}
        kept = {*without_other_forms("vehicle", vehicle, safe & vehicle.keys()), *safe, *_LENGTHS}
        if {"wheelbase", *_LENGTHS} & {*written} and vehicle.keys() >= {*_LENGTHS}:
            kept -= {next((name for name in _LENGTHS if name not in safe), "")}
        data = {**data, "vehicle": {name: v for name, v in vehicle.items() if name in kept}}
    return data


def _without_empty(table: Mapping[str, Any], own: Any) -> dict[str, Any]:
    """Drop the tables and lists that the edit emptied, unless being empty means something."""
    kept = {}
    for key, value in table.items():
        before = own.get(key) if isinstance(own, Mapping) else None
        value = _without_empty(value, before) if isinstance(value, dict) else value
        means = key in ("free", "occupied", "trailers")  # it may stand against an include's
        if value not in ([], {}) or before == value or means:
            kept[key] = value
    return kept


def owned(own: Mapping[str, Any], whole: Mapping[str, Any], name: str) -> range:
    """Give the entries of the list `name` that the file itself holds, and not its includes."""
    mine, everything = (len(entries(data, name)) for data in (own, whole))
    return range(everything - mine, everything)


def entries(data: Mapping[str, Any], name: str) -> list[Any]:
    """Give a list of data that is not validated; anything else counts as an empty one."""
    return value if isinstance(value := _at(data, name), list) else []


def _with_formulas_kept(field: str, new: Any, written: Any, known: Any) -> Any:
    """Give a value from a drag, with each formula that it leaves at its `known` value.

    Raises:
        ProblemError: It would change the value of a formula. Only typing replaces one.
    """
    if isinstance(new, dict) and isinstance(written, Mapping):
        return {
            key: _with_formulas_kept(f"{field}.{key}", inner, written.get(key), known.get(key))
            for key, inner in new.items()
        }
    if isinstance(new, list) and isinstance(written, list) and written != known:
        if len(new) == len(written):
            triples = enumerate(zip(new, written, known, strict=True))
            return [_with_formulas_kept(f"{field}.{n}", *triple) for n, triple in triples]
        return [written[known.index(item)] if item in known else item for item in new]
    if not isinstance(written, str) or not isinstance(new, int | float):
        return new
    if isinstance(known, int | float) and not math.isclose(new, known, abs_tol=SAME):
        raise bad_input("output.is_formula", field, text=repr(written))
    return written if isinstance(known, int | float) or field == "start.heading_deg" else new


def _at(data: Any, field: str) -> Any:
    """Give the value of a dotted field, or `None`."""
    for step in field.split("."):
        if isinstance(data, list) and step.isdecimal() and int(step) < len(data):
            data = data[int(step)]
        else:
            data = data.get(step) if isinstance(data, Mapping) else None
    return data


def _included(field: str) -> ProblemError:
    return bad_input("output.from_included", field)


def _named_files(data: Mapping[str, Any]) -> list[object]:
    motions = [item.get("motion") for item in entries(data, "obstacles") if isinstance(item, dict)]
    tables = [(key, data[key]) for key in ("include", "map") if key in data]
    return [*tables, *(motion for motion in motions if isinstance(motion, str))]
