"""Pydantic's errors, reworded to name the field, the value and the remedy."""

import re
import reprlib
from collections.abc import Collection, Mapping

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from trajopt.problem.schema import FieldError, UnknownField, suggest

MOST_SHOWN = 5

_DEMANDS = {
    "bool_type": "true or false, in lower case and without quotes",
    "dict_type": "a table",
    "finite_number": "a finite number",
    "float_type": "a number, with no quotes or unit",
    "greater_than": "more than {gt:g}",
    "greater_than_equal": "at least {ge:g}",
    "int_type": "a whole number, with no quotes or decimal point",
    "less_than": "less than {lt:g}",
    "less_than_equal": "at most {le:g}",
    "literal_error": "{expected}",
    "model_attributes_type": "a table",
    "model_type": "a table",
    "string_too_long": "at most {max_length} characters",
    "string_type": "text in quotes",
    "tuple_type": "a list in [square brackets]",
}


def explain(error: ValidationError, homes: Mapping[str, str], tags: Collection[str]) -> str:
    """One line for each fault.

    `homes` gives the table that a stray field belongs in, or "" for the top of the file. `tags`
    name the members of unions, and are not fields.
    """
    faults = error.errors(include_url=False)
    lines = [_line(fault, homes, tags) for fault in faults[:MOST_SHOWN]]
    if len(faults) > MOST_SHOWN:
        lines.append(f"and {len(faults) - MOST_SHOWN} more")
    return "\n".join(lines)


def _line(fault: ErrorDetails, homes: Mapping[str, str], tags: Collection[str]) -> str:
    steps = [str(step) for step in fault["loc"] if step not in tags]
    cause = fault.get("ctx", {}).get("error")
    message = str(cause) if cause else _message(fault)
    if isinstance(cause, UnknownField):
        home = homes.get(cause.field)
        if steps and home == "":
            message = "belongs to no table; move it to the top of the file, above the first [table]"
        elif home and not steps:
            message = f"belongs in [{home}]; its full name is {home}.{cause.field}"
    if isinstance(cause, FieldError):
        steps.append(cause.field)
    return f"{'.'.join(steps)}: {message}" if steps else message


def _message(fault: ErrorDetails) -> str:
    kind, value, context = fault["type"], fault["input"], fault.get("ctx", {})
    if kind == "missing":
        in_point = isinstance(fault["loc"][-1], int)
        return "missing; a point is two numbers, [x, y]" if in_point else "missing; add it"
    if kind == "too_long":
        if context["max_length"] == 2:
            return f"a point is two numbers, [x, y], not {_shown(value)}"
        return f"has {len(value):,} entries, and the limit is {context['max_length']:,}"
    if kind == "union_tag_not_found":
        return 'needs a kind, such as kind = "polygon"'
    if kind == "union_tag_invalid":
        known = re.findall(r"'(.*?)'", context["expected_tags"])
        return f"unknown kind {_shown(context['tag'])}; {suggest(context['tag'], known)}"
    if kind == "tuple_type" and isinstance(value, dict):
        return f"is a list of tables; write [[{fault['loc'][-1]}]] with double brackets"
    if kind in _DEMANDS:
        return f"must be {_DEMANDS[kind].format(**context)}, not {_shown(value)}"
    return fault["msg"]


def _shown(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else reprlib.repr(value)
