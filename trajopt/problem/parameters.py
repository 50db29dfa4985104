"""The `[parameters]` table, and the numbers of a problem that are formulas of it."""

import ast
import graphlib
import keyword
import math
import unicodedata
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from functools import cache
from itertools import chain
from numbers import Real
from typing import Any, TypeAlias, get_args

from pydantic import BaseModel

from trajopt.errors import ProblemError
from trajopt.problem.arithmetic import CONSTANTS, FUNCTIONS, Radians, evaluate, names_in, parsed
from trajopt.problem.schema import ANY, KMH, Schema, suggest
from trajopt.wording import Message, bad_input, message_of

TABLE = "parameters"
PREFIX = f"{TABLE}."
MAX_PARAMETERS, LONGEST_NAME = 200, 40
_MAY_BE_ANY = ("heading_deg", "speed", "slot")
_WHOLE = (TABLE, "cost")  # tables whose keys are all numbers

Steps: TypeAlias = tuple[str | int, ...]
Formulas: TypeAlias = dict[Steps, Any]
"""By its place in the data, each field that has a formula anywhere in it, as it was written."""


def evaluated(data: Mapping[str, Any]) -> tuple[dict[str, Any], Formulas]:
    """Give a problem's data with a number in place of each formula, and those formulas.

    Raises:
        ProblemError: A parameter or a formula is faulty.
    """
    known, formulas = _values(data.get(TABLE, {})), Formulas()

    def number(text: str, steps: Steps) -> object:
        tree = parsed(text)
        is_word = steps[-1] in _MAY_BE_ANY and isinstance(tree, ast.Name) and tree.id not in known
        if text == ANY or (is_word and not get_close_matches(text, known)):
            return text
        if not known and (tree is None or isinstance(tree, ast.Name)):
            return text  # a word or a typing error, which the field itself will explain
        value = _value(text, known, steps)
        return int(value) if value.is_integer() and abs(value) < 2**53 else float(value)

    def numbers(value: Any, steps: Steps) -> Any:
        if isinstance(value, str):
            return number(value, steps)
        if isinstance(value, Mapping):
            return {key: numbers(inner, (*steps, key)) for key, inner in value.items()}
        if isinstance(value, list | tuple):
            return [numbers(inner, (*steps, index)) for index, inner in enumerate(value)]
        return value.tolist() if hasattr(value, "tolist") else value

    def field(value: Any, steps: Steps) -> Any:
        key = steps[-1]
        if key in (_WHOLE if isinstance(value, Mapping) else _number_fields()):
            if not _has_text(value) or (key in ("cost", "motion") and isinstance(value, str)):
                return value
            if (found := numbers(value, steps)) != (written := _plain(value)) and not _is_number(
                value
            ):
                formulas[steps] = written
            return found
        if isinstance(value, Mapping) and key != "map" and len(steps) < 6:
            return {name: field(inner, (*steps, name)) for name, inner in value.items()}
        if isinstance(value, list | tuple) and isinstance(key, str):
            return [field(inner, (*steps, index)) for index, inner in enumerate(value)]
        return value

    return {name: field(value, (name,)) for name, value in data.items()}, formulas


def with_formulas(data: Mapping[str, Any], formulas: Formulas) -> dict[str, Any]:
    """Undo `evaluated`, in data whose tables may be models by now."""

    def put(holder: Any, steps: Steps, written: Any) -> Any:
        if not steps:
            return _plain(written)
        if isinstance(holder, BaseModel):
            holder = holder.model_dump(exclude_none=True)
        edited: Any = dict(holder) if isinstance(holder, Mapping) else list(holder)
        if isinstance(edited, list) and isinstance(steps[0], str):  # one table stood for a list
            steps = (0, *steps)
        edited[steps[0]] = put(edited[steps[0]], steps[1:], written)
        return edited

    whole = dict(data)
    for steps, written in formulas.items():
        whole = put(whole, steps, written)
    return whole


def in_full(field: str, names: Collection[str]) -> str:
    """Give the dotted field of one of the parameters' `names`. Any other field stays as it is."""
    return PREFIX + field if field in names else field


def named_in_full(data: Mapping[str, Any], fields: Mapping[str, object]) -> dict[str, object]:
    """Give changes to `data` with each parameter as a dotted field.

    Raises:
        ProblemError: One adds a parameter that none of the others uses, so its name is mistyped.
    """
    names = table if isinstance(table := data.get(TABLE), Mapping) else {}
    full = {in_full(field, names): value for field, value in fields.items()}
    for field in full.keys() - _top_fields():
        close = get_close_matches(field.lower(), [name.lower() for name in names], cutoff=0.6)
        if close and "." not in field:
            meant = next(name for name in names if name.lower() == close[0])
            hint: str = "; " + Message("problem.did_you_mean", close=meant, unit="")
            raise bad_input("problem.formula.no_such_parameter", field, hint=hint)
    for field in full:
        name = field.removeprefix(PREFIX)
        if name != field and name not in names and not _uses([*full.values(), data], name):
            hint = suggest(name, names) if names else ""
            raise bad_input("problem.formula.no_such_parameter", field, hint=hint and "; " + hint)
    return full


def _uses(value: object, name: str) -> bool:
    if isinstance(value, Mapping | list | tuple):
        inner = value.values() if isinstance(value, Mapping) else value
        return any(_uses(part, name) for part in inner)
    return isinstance(value, str) and name in names_in(value)


def _values(table: object) -> dict[str, float]:
    """Evaluate the parameters. Each may be a formula of others."""
    if not isinstance(table, Mapping):
        raise bad_input("problem.formula.table_form", TABLE)
    if len(table) > MAX_PARAMETERS:
        raise bad_input("problem.too_many_entries", TABLE, count=len(table), limit=MAX_PARAMETERS)
    for name, value in table.items():
        _check(str(name), value)
    needs = {n: names_in(v) & table.keys() if isinstance(v, str) else () for n, v in table.items()}
    known = dict.fromkeys(table, math.nan)
    try:
        for name in graphlib.TopologicalSorter(needs).static_order():
            value = table[name]
            known[name] = _value(value, known, (TABLE, name)) if isinstance(value, str) else value
    except graphlib.CycleError as error:
        circle = error.args[1]
        raise bad_input(
            "problem.formula.circle", PREFIX + circle[0], names=" → ".join(circle)
        ) from None
    return {name: v if isinstance(v, Radians) else float(v) for name, v in known.items()}


def _check(name: str, value: object) -> None:
    is_plain = name.isidentifier() and name == unicodedata.normalize("NFKC", name)
    if not is_plain or len(name) > LONGEST_NAME:
        raise bad_input("problem.formula.bad_name", PREFIX + name, limit=LONGEST_NAME)
    if keyword.iskeyword(name) or name in (*FUNCTIONS, *CONSTANTS, "π", ANY, *_top_fields()):
        raise bad_input("problem.formula.taken_name", PREFIX + name, name=name)
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (isinstance(value, str) or (is_number and abs(value) < 1e300)):  # type: ignore[arg-type]
        raise bad_input("problem.formula.not_number", PREFIX + name, value=repr(value)[:40])


def _value(text: str, known: dict[str, float], steps: Steps) -> float:
    try:
        return evaluate(text, known)
    except ValueError as error:
        raise ProblemError(message_of(error), ".".join(map(str, steps))) from None


def _is_number(value: object) -> bool:
    """Tell whether this is only a number in quotes, which need not be kept as a formula."""
    return isinstance(value, str) and isinstance(parsed(value), ast.Constant)


def _has_text(value: object) -> bool:
    """Look through a number, a table, a list or a list of rows. Some lists are very long."""
    if not isinstance(value, Mapping | list | tuple):
        return isinstance(value, str)
    items = value.values() if isinstance(value, Mapping) else value
    rows = (item for item in items if isinstance(item, list | tuple))
    return str in set(map(type, chain(items, chain.from_iterable(rows))))


def _plain(value: Any) -> Any:
    """Copy a value as dictionaries and lists."""
    if isinstance(value, Mapping):
        return {key: _plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(inner) for inner in value]
    return value.tolist() if hasattr(value, "tolist") else value


@cache
def _tables() -> list[type[Schema]]:
    tables = [Schema]
    for table in tables:
        tables += table.__subclasses__()
    return tables


@cache
def _top_fields() -> set[str]:
    whole = (table for table in _tables() if TABLE in table.model_fields)
    return {"include", "map", *(name for table in whole for name in table.model_fields)}


@cache
def _number_fields() -> set[str]:
    """The names of the fields that hold numbers, in whichever table."""

    def holds_numbers(kind: object) -> bool:
        return kind in (int, float) or any(map(holds_numbers, get_args(kind)))

    fields = ((name, info) for table in _tables() for name, info in table.model_fields.items())
    names = {name for name, info in fields if holds_numbers(info.annotation)}
    return names | {name + KMH for name in names}
