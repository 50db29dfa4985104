"""Pydantic's errors, reworded to name the field, the value and the remedy."""

import re
import reprlib
from collections.abc import Collection, Mapping

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from trajopt.errors import Issue
from trajopt.problem.schema import FieldError, UnknownField, suggest
from trajopt.wording import Message, catalogue, known_as, message_of
from trajopt.wording.causes import pydantic_message

MOST_SHOWN = 5


def explain(
    error: ValidationError,
    homes: Mapping[str, str] | None = None,
    tags: Collection[str] = (),
    table: str = "",
) -> list[Issue]:
    """Give an issue for each fault.

    Args:
        homes: The table that each stray field belongs in, or "" for the top of the file.
        tags: The names of the members of unions, which are not fields.
        table: The name of the table that was validated, if that was not the whole file.
    """
    faults = error.errors(include_url=False)
    # pydantic does not count a list's faulty entries, and so may also call the list too short.
    parents = {fault["loc"][:n] for fault in faults for n in range(len(fault["loc"]))}
    faults = [f for f in faults if not (f["type"] == "too_short" and f["loc"] in parents)]
    issues = [_issue(fault, homes or {}, tags, table) for fault in faults[:MOST_SHOWN]]
    if len(faults) > MOST_SHOWN:
        issues.append(Issue("", Message("problem.and_more", count=len(faults) - MOST_SHOWN)))
    return issues


def _issue(
    fault: ErrorDetails, homes: Mapping[str, str], tags: Collection[str], table: str
) -> Issue:
    steps = [str(step) for step in fault["loc"] if step not in tags]
    cause = fault.get("ctx", {}).get("error")
    message = message_of(cause) if isinstance(cause, Exception) else cause or _message(fault)
    if isinstance(cause, UnknownField):
        home = homes.get(cause.field)
        if steps and home == "":
            message = Message("problem.belongs_no_table")
        elif home and not steps:
            message = Message("problem.belongs_full_name", home=home, field=cause.field)
    if isinstance(cause, FieldError):
        steps.append(cause.field)
    if fault["type"] == "json_invalid":
        message = known_as(message, "library.pydantic.json_invalid", error=message)
    return Issue(".".join([table, *steps] if table else steps), message)


def _message(fault: ErrorDetails) -> str:
    kind, value, context = fault["type"], fault["input"], fault.get("ctx", {})
    if kind == "missing":
        in_point = isinstance(fault["loc"][-1], int)
        return Message("problem.point_missing") if in_point else Message("problem.missing")
    if kind == "too_long":
        if context["max_length"] == 2:
            return Message("problem.not_point", value=_shown(value))
        return Message("problem.too_many_entries", count=len(value), limit=context["max_length"])
    if kind == "union_tag_not_found":
        return Message("problem.needs_kind")
    if kind == "union_tag_invalid":
        known = re.findall(r"'(.*?)'", context["expected_tags"])
        return Message(
            "problem.unknown_kind", tag=_shown(context["tag"]), hint=suggest(context["tag"], known)
        )
    if kind == "tuple_type" and isinstance(value, dict):
        return Message("problem.list_of_tables", name=fault["loc"][-1])
    if kind == "literal_error":
        demand = pydantic_message(fault).values["expected"]
    elif (key := f"problem.demand.{kind}") in catalogue("en"):
        demand = Message(key, **context)
    else:
        return pydantic_message(fault)
    return Message("problem.must_be", demand=demand, value=_shown(value))


def _shown(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else reprlib.repr(value)
