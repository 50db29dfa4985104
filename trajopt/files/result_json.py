"""A whole `Result` as one strict JSON document, which reads back exactly."""

import dataclasses
from pathlib import Path

from pydantic_core import to_json

from trajopt.files.documents import FORMAT_VERSION, pack_array, reading, validated
from trajopt.problem.problem import Problem
from trajopt.result import Result

# What people read comes first, and the packed arrays last.
_FIRST = (
    "status",
    "message",
    "obstruction",
    "metrics",
    "verdict",
    "seconds",
    "iterations",
    "seed",
    "versions",
)
_LAST = ("path", "trajectory", "convergence", "search")


def encode(result: Result) -> bytes:
    data = {field.name: getattr(result, field.name) for field in dataclasses.fields(result)}
    data |= {"problem": result.problem.to_data(), "seed": result.seed}
    if result.verdict is not None:
        data["verdict"] = {"passed": result.verdict.passed, "checks": result.verdict.checks}
    order = [*_FIRST, *(name for name in data if name not in _FIRST + _LAST), *_LAST]
    document = {"format_version": FORMAT_VERSION, **{name: data[name] for name in order}}
    return to_json(document, indent=2, inf_nan_mode="strings", fallback=pack_array) + b"\n"


def read_result(file: Path) -> Result:
    with reading(file, "`trajopt solve`") as data:
        result = validated(Result, {**data, "problem": Problem.from_data(data["problem"])})
        _check_rows(result)
    counts = {name: value for name, value in data.get("metrics", {}).items() if type(value) is int}
    return dataclasses.replace(result, metrics=result.metrics | counts)


def _check_rows(result: Result) -> None:
    if (result.trajectory is None) == (result.status in ("verified", "unoptimized")):
        raise ValueError(f"the status {result.status} does not fit the trajectory")
    for record in filter(None, (result.trajectory, result.convergence)):
        if len({column.shape for column in vars(record).values() if column is not None}) > 1:
            raise ValueError("columns differ in length")
