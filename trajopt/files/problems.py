"""Problem files: TOML, with the files that it includes, or a TPCAP case."""

import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import ValidationError

from trajopt.errors import ProblemError
from trajopt.files.text import read_toml
from trajopt.files.tpcap import read_case
from trajopt.problem.overrides import merge, set_fields
from trajopt.problem.problem import Problem
from trajopt.problem.resolve import Description, sketch

MAX_FILES = 16


def load(file: str | os.PathLike[str], overrides: Mapping[str, object] | None = None) -> Problem:
    """Read and validate a `.toml` problem file or a `.csv` TPCAP case.

    A file gives lengths in metres and times in seconds. Fields that end in `_deg` are in degrees.

    Args:
        overrides: New values for dotted fields, such as `{"vehicle.max_speed": 1.5}`.

    Raises:
        ProblemError: The file cannot be read or is invalid. The message names the field and a
            remedy.
    """
    file = Path(file)
    files: list[Path] = []
    data = {"name": file.stem, **_read(file, files)}
    try:
        return Problem.from_data(set_fields(data, overrides or {}))
    except ProblemError as error:
        others = ", ".join([*(included.name for included in files[1:]), *(overrides or ())])
        source = f"{file} (with {others})" if others else str(file)
        lines = [f"{source}: {line}" for line in str(error).splitlines()]
        raise ProblemError("\n".join(lines)) from None


def load_description(
    file: str | os.PathLike[str], overrides: Mapping[str, object] | None = None
) -> Description | None:
    """Read only the scene of a file, valid or not, to draw it. Gives `None` if that fails."""
    try:
        data = set_fields({"name": Path(file).stem, **_read(Path(file), [])}, overrides or {})
        fields = data.keys() & Description.model_fields.keys()
        scene = Description.model_validate({field: data[field] for field in fields})
        sketch(scene)  # refuses a scene that has no start
    except (ProblemError, ValidationError):
        return None
    return scene


def source_files(file: str | os.PathLike[str]) -> tuple[Path, ...]:
    """List `file` and every file that it includes."""
    files: list[Path] = []
    _read(Path(file), files)
    return tuple(files)


def parse_override(text: str) -> tuple[str, object]:
    """Split FIELD=VALUE. The value is as in a file, but text needs no quotes; `none` unsets."""
    field, equals, value = (
        part.strip() for part in re.sub("[=＝]", "=", text, count=1).partition("=")
    )
    if not (field and equals and value):
        raise ProblemError(f"{text!r}: write FIELD=VALUE, such as vehicle.wheelbase=2.8")
    if value.lower() == "none":
        return field, None
    if field.rpartition(".")[2] == "name" and not re.fullmatch(r"([\"']).*\1", value):
        return field, value  # even if it looks like a number
    if value.lower() in ("true", "false"):
        return field, value.lower() == "true"
    try:
        return field, tomllib.loads(f"value = {value}")["value"]
    except (ValueError, RecursionError):
        pass
    try:
        return field, float(value)
    except ValueError:
        return field, value


def to_toml(problem: Problem) -> str:
    """Give the text of a file that includes no other, and loads as an equal problem."""
    return tomli_w.dumps(problem.to_data())


def _read(file: Path, files: list[Path], chain: tuple[Path, ...] = ()) -> dict[str, Any]:
    """The data of `file` on top of its includes. `files` collects every file that is read."""
    files.append(file)
    if file.suffix.lower() == ".csv":
        return read_case(file)
    own = read_toml(file)
    includes = own.pop("include", [])
    names = includes if isinstance(includes, list) else [includes]
    if not all(isinstance(name, str) and "\0" not in name for name in names):
        raise ProblemError(f'{file}: include: must be a file\'s name, as in "lot.toml", or a list')
    chain = (*chain, file.resolve())
    data: dict[str, Any] = {}
    for name in names:
        included = file.parent / name.replace("\\", "/")
        if not included.is_file():
            raise ProblemError(
                f"{file}: include: there is no file {included}; "
                "the name is taken from the including file's folder"
            )
        if included.resolve() in chain:
            raise ProblemError(f"{file}: include: {name} leads back to this file; break the circle")
        if included.resolve() in (read.resolve() for read in files):
            continue
        if len(files) >= MAX_FILES:
            raise ProblemError(f"{file}: include: a problem may span at most {MAX_FILES} files")
        data = merge(data, _read(included, files, chain))
    data.pop("name", None)
    return merge(data, own)
