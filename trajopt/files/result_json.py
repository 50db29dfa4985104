"""A whole `Result` as one strict JSON document, which reads back exactly."""

import base64
import dataclasses
import functools
import json
import zlib
from typing import Any

import numpy as np
from pydantic import ConfigDict, TypeAdapter, ValidationError
from pydantic_core import to_json

from trajopt.errors import ProblemError
from trajopt.problem import Problem
from trajopt.result import Result

FORMAT_VERSION = 1
MAX_ARRAY_SIZE = 50_000_000  # numbers

# What people read comes first, and the packed arrays last.
_FIRST = ("status", "message", "metrics", "verdict", "seconds", "iterations", "seed", "versions")
_LAST = ("path", "trajectory", "convergence", "search")
_PACKED = "float64_zlib_base64"


def encode(result: Result) -> bytes:
    data = {field.name: getattr(result, field.name) for field in dataclasses.fields(result)}
    data |= {"problem": result.problem.to_data(), "seed": result.seed}
    if result.verdict is not None:
        data["verdict"] = {"passed": result.verdict.passed, "checks": result.verdict.checks}
    order = [*_FIRST, *(name for name in data if name not in _FIRST + _LAST), *_LAST]
    document = {"format_version": FORMAT_VERSION, **{name: data[name] for name in order}}
    return to_json(document, indent=2, inf_nan_mode="strings", fallback=pack_array) + b"\n"


def decode(content: bytes) -> Result:
    """Raises `ProblemError` if `content` is damaged, or in a newer format."""
    try:
        version = json.loads(content)["format_version"]
        if version > FORMAT_VERSION:
            raise ProblemError(
                f"has format {version}, but this release reads only up to {FORMAT_VERSION}. "
                "Upgrade trajopt, or solve the problem again."
            )
        data = json.loads(content, object_hook=unpack_array)
        data["problem"] = Problem.from_data(data["problem"])
        (result,) = _reader().validate_python((data,))
        _check_rows(result)
    except (ValueError, LookupError, TypeError, RecursionError, zlib.error) as error:
        raise ProblemError(
            f"is damaged, or is not a saved result ({cause_of(error)}). Solve the problem again."
        ) from None
    counts = {name: value for name, value in data.get("metrics", {}).items() if type(value) is int}
    return dataclasses.replace(result, metrics=result.metrics | counts)


@functools.cache
def _reader() -> TypeAdapter[tuple[Result]]:
    # pydantic takes a configuration for a plain dataclass only from a type around it.
    return TypeAdapter(tuple[Result], config=ConfigDict(arbitrary_types_allowed=True))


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


def _check_rows(result: Result) -> None:
    if (result.trajectory is None) == (result.status in ("verified", "unoptimized")):
        raise ValueError(f"the status {result.status} does not fit the trajectory")
    for record in filter(None, (result.trajectory, result.convergence)):
        if len({column.shape for column in vars(record).values() if column is not None}) > 1:
            raise ValueError("columns differ in length")


def cause_of(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc'][1:]))}: {first['msg']}"
    return f"no {error}" if isinstance(error, KeyError) else str(error)
