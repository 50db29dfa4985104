"""Applying the page's edits to the content of a problem file."""

import math
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from trajopt.apps.editor.rewriting import rewritten
from trajopt.errors import ProblemError
from trajopt.files.problems import parse_override, read_unsaved
from trajopt.files.text import read_toml
from trajopt.problem.overrides import set_fields
from trajopt.problem.parameters import evaluated
from trajopt.wording import bad_input

LISTS = ("obstacles", "zones", "waypoints", "moves")
SAME = 1e-3  # the page rounds what it drags


def edited(file: Path, content: bytes, fields: Mapping[str, Any]) -> bytes:
    """Give the `content` of `file` with dotted `fields` set, by the rules of `--set`.

    Entries of a list are counted as in the whole problem, with those of its includes first.
    The field `obstacles.new` adds an entry. A text is read as the value of `--set` would be.

    Raises:
        ProblemError: The edit is about an included file, or it names another file.
    """
    own, (whole, _) = read_toml(file, content), read_unsaved(file, content)
    wanted, changes, known = dict(own), {}, whole
    with suppress(ProblemError):
        known = evaluated(whole)[0]
    for field, value in fields.items():
        if isinstance(value, str):
            value = parse_override(f"{field}={value.strip() or 'none'}")[1]
        elif value is not None:
            value = _with_formulas_kept(field, value, _at(whole, field), _at(known, field))
        name, _, rest = field.partition(".")
        if name in LISTS and rest == "new":
            wanted[name] = [*wanted.get(name, []), value]
        elif name in LISTS and rest.partition(".")[0].isdecimal():
            number, dot, rest = rest.partition(".")
            index = int(number) - owned(own, whole, name).start
            if index < 0:
                raise _included(field)
            changes[f"{name}.{index}{dot}{rest}"] = value
        else:
            if name in ("cost", "boundary") and rest and name in whole:
                wanted.setdefault(name, whole[name])  # these replace an include's as a whole
            if value is None and _at(whole, field) is not None and _at(own, field) is None:
                raise _included(field)
            changes[field] = value
    wanted = set_fields(wanted, changes)
    wanted = {
        key: value
        for key, value in wanted.items()
        if value not in ([], {}) or own.get(key) == value
    }
    if any(name not in _named_files(own) for name in _named_files(wanted)):
        raise bad_input("output.no_other_files")
    return content if wanted == own else rewritten(content, wanted)


def owned(own: Mapping[str, Any], whole: Mapping[str, Any], name: str) -> range:
    """Give the entries of the list `name` that the file itself holds, and not its includes."""
    mine, everything = (len(entries(data, name)) for data in (own, whole))
    return range(everything - mine, everything)


def entries(data: Mapping[str, Any], name: str) -> list[Any]:
    """Give a list of data that is not validated; anything else counts as an empty one."""
    return value if isinstance(value := data.get(name), list) else []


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
