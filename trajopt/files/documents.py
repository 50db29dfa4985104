"""What the JSON files of results, studies, drives and lessons share."""

import base64
import functools
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from pydantic import ConfigDict, TypeAdapter, ValidationError

from trajopt.errors import ProblemError, WriteError
from trajopt.files.swap import read_whole

FORMAT_VERSION = 2
MAX_ARRAY_SIZE = 50_000_000  # numbers
_PACKED = "float64_zlib_base64"

Record = TypeVar("Record")


@contextmanager
def reading(file: Path, maker: str) -> Iterator[dict[str, Any]]:
    """The data in `file`, which `maker` wrote. What the block finds wrong with it is damage."""
    try:
        content = read_whole(file)
        if (version := json.loads(content)["format_version"]) > FORMAT_VERSION:
            raise ProblemError(
                f"has format {version}, but this release reads only up to {FORMAT_VERSION}. "
                f"Upgrade trajopt, or run {maker} again."
            )
        yield json.loads(content, object_hook=unpack_array)
    except OSError as error:
        fault = f"cannot be read ({error.strerror}). Give a folder that {maker} wrote."
    except (ValueError, LookupError, TypeError, RecursionError, zlib.error) as error:
        fault = f"is damaged, or is another kind of file ({_cause(error)}). Run {maker} again."
    except WriteError:
        raise
    except ProblemError as error:
        fault = str(error)
    else:
        return
    raise ProblemError(f"{file}: {fault}")


def saved_provenance(file: Path) -> str:
    """Give the provenance of what is saved in `file`; it is empty if that is none of ours.

    What is saved may be reused if, and only if, this equals the provenance of what is wanted.
    """
    try:
        return str(json.loads(read_whole(file))["provenance"])
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return ""


def validated(kind: type[Record], data: object) -> Record:
    """A dataclass from plain data, with every field's type checked."""
    record: Record = _reader(kind).validate_python((data,))[0]  # type: ignore[arg-type]
    return record


def pack_array(value: np.ndarray[Any, Any] | np.generic) -> object:
    if isinstance(value, np.generic):
        return value.item()
    packed = zlib.compress(value.astype("<f8").tobytes(), level=1)
    return {"shape": value.shape, _PACKED: base64.b64encode(packed).decode("ascii")}


def unpack_array(table: dict[str, Any]) -> object:
    if _PACKED not in table:
        return table
    stream = zlib.decompressobj()
    content = stream.decompress(base64.b64decode(table[_PACKED]), 8 * MAX_ARRAY_SIZE)
    if not stream.eof:
        raise ValueError("an array is cut short, or too large")
    return np.frombuffer(content, "<f8").reshape(table["shape"]).astype(float)


@functools.cache
def _reader(kind: type) -> TypeAdapter[Any]:
    # pydantic takes a configuration for a plain dataclass only from a type around it.
    config = ConfigDict(arbitrary_types_allowed=True)
    return TypeAdapter(tuple[kind], config=config)  # type: ignore[valid-type]


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc'][1:]))}: {first['msg']}"
    return f"no {error}" if isinstance(error, KeyError) else str(error)
