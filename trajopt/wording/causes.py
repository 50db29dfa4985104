"""Errors from messages, and messages from errors. A library's is known by its class or code."""

import errno
from os import PathLike
from typing import Any

from trajopt.errors import FaultShape, ProblemError
from trajopt.wording.entries import catalogue
from trajopt.wording.message import Joint, Message, join, known_as


def bad_input(
    key: str,
    field: str = "",
    /,
    *,
    file: str | PathLike[str] | None = None,
    shape: FaultShape | None = None,
    **values: object,
) -> ProblemError:
    """Give a `ProblemError` of one issue, whose message has this key and these values."""
    return ProblemError(Message(key, **values), field, file=file, shape=shape)


def bad_value(key: str, /, **values: object) -> ValueError:
    """Give a `ValueError` with this message, for a caller that knows the file or the field."""
    return ValueError(Message(key, **values))


def message_of(error: BaseException, joint: Joint = "line") -> str:
    """Give an error's text as a message. `joint` stands between the issues of a `ProblemError`."""
    if isinstance(error, ProblemError):
        return join((join(issue.parts, "colon") for issue in error.issues), joint)
    if len(error.args) == 1 and isinstance(error.args[0], Message):
        return error.args[0]
    kind = type(error)
    key = f"library.{kind.__module__.partition('.')[0]}.{kind.__name__}"
    if (coded := f"{key}_{getattr(error, 'code', '')}") in catalogue("en"):
        key = coded
    unknown = (getattr(error, "lineno", 0), getattr(error, "colno", 0))
    line, column = getattr(error, "position", unknown)
    return known_as(str(error), key, line=line, column=column)


def strerror(error: OSError) -> str:
    """Give the operating system's reason for an error."""
    name = errno.errorcode.get(error.errno or 0)
    return known_as(error.strerror or str(error), f"library.os.{name}")


def pydantic_message(fault: Any) -> Message:
    """Give pydantic's own sentence for one entry of a `ValidationError`."""
    values = dict(fault.get("ctx", {}))
    if fault["type"] == "literal_error":  # pydantic has joined the choices already
        values["expected"] = join(values["expected"].rsplit(" or ", 1), "or")
    return known_as(fault["msg"], f"library.pydantic.{fault['type']}", **values)
