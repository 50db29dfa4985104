"""What the JSON files of results, studies, drives and lessons share."""

import base64
import functools
import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from pydantic import ConfigDict, TypeAdapter, ValidationError
from pydantic_core import to_json

from trajopt.errors import ProblemError, WriteError
from trajopt.files.migrations import upgrade
from trajopt.files.swap import read_whole
from trajopt.wording import Message, bad_input, bad_value, join, message_of, strerror
from trajopt.wording.causes import pydantic_message
from trajopt.wording.message import with_data, with_messages

FORMAT_VERSION = 3
MAX_ARRAY_SIZE = 50_000_000  # numbers
_PACKED = "float64_zlib_base64"

Record = TypeVar("Record")


def encode(record: Any, **leading: object) -> bytes:
    """Give a dataclass as strict JSON, which `reading` and `validated` read back exactly.

    The `leading` entries come first, and replace any fields of the same name.
    """
    rest = {name: value for name, value in vars(record).items() if name not in leading}
    document = with_data({"format_version": FORMAT_VERSION, **leading, **rest})
    document["problem"] = record.problem.to_data()
    return to_json(document, indent=2, inf_nan_mode="strings", fallback=pack_array) + b"\n"


@contextmanager
def reading(source: str | os.PathLike[str], name: str, maker: str) -> Iterator[dict[str, Any]]:
    """Give the data in `source`, which is the file or a folder that holds it under this `name`.

    Raises `ProblemError` if the file is missing or too new, or if the block finds it damaged.
    The message tells the user to run `maker` again.
    """
    file = Path(source, name) if Path(source).is_dir() else Path(source)
    fault: str
    try:
        content = read_whole(file)
        if (version := json.loads(content)["format_version"]) > FORMAT_VERSION:
            raise bad_input(
                "files.newer_format", version=version, newest=FORMAT_VERSION, maker=maker
            )
        data = json.loads(content, object_hook=lambda table: unpack_array(with_messages(table)))
        upgrade(data)
        yield data
    except OSError as error:
        fault = Message("files.cannot_read_saved", reason=strerror(error), maker=maker)
    except (ValueError, LookupError, TypeError, RecursionError, zlib.error) as error:
        fault = Message("files.damaged", cause=_cause(error), maker=maker)
    except WriteError:
        raise
    except ProblemError as error:
        fault = message_of(error)
    else:
        return
    raise ProblemError(fault, file=file)


def saved_provenance(file: Path) -> str:
    """Give the provenance of what is saved in `file`; it is empty if that is none of ours.

    What is saved may be reused if, and only if, this equals the provenance of what is wanted.
    """
    try:
        return str(json.loads(read_whole(file))["provenance"])
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return ""


def validated(kind: type[Record], data: object) -> Record:
    """Make a dataclass from plain data, with every field's type checked."""
    record: Record = _reader(kind).validate_python((data,))[0]  # type: ignore[arg-type]
    return record


def pack_array(value: np.ndarray[Any, Any] | np.generic) -> object:
    """Give an array as JSON data: its shape, and its compressed bytes in base 64."""
    if isinstance(value, np.generic):
        return value.item()
    packed = zlib.compress(value.astype("<f8").tobytes(), level=1)
    return {"shape": value.shape, _PACKED: base64.b64encode(packed).decode("ascii")}


def unpack_array(table: dict[str, Any]) -> object:
    """Undo `pack_array`. Any other JSON table is given back as it is."""
    if _PACKED not in table:
        return table
    stream = zlib.decompressobj()
    content = stream.decompress(base64.b64decode(table[_PACKED]), 8 * MAX_ARRAY_SIZE)
    if not stream.eof:
        raise bad_value("files.array_cut_short")
    return np.frombuffer(content, "<f8").reshape(table["shape"]).astype(float)


@functools.cache
def _reader(kind: type) -> TypeAdapter[Any]:
    # pydantic takes a configuration for a plain dataclass only from a type around it.
    config = ConfigDict(arbitrary_types_allowed=True)
    return TypeAdapter(tuple[kind], config=config)  # type: ignore[valid-type]


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return join([".".join(map(str, first["loc"][1:])), pydantic_message(first)], "colon")
    cause = message_of(error)
    return Message("files.no_entry", name=cause) if isinstance(error, KeyError) else cause
