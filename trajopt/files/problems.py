"""Problem files: TOML, with the files that it includes and its map, or a TPCAP case."""

import os
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import BaseModel, ValidationError

from trajopt.errors import ProblemError
from trajopt.files.maps.formats import format_of
from trajopt.files.maps.merging import explained, located, with_map
from trajopt.files.motions import with_motions, without_long_motions
from trajopt.files.shell import command_line, typed_path
from trajopt.files.text import read_toml
from trajopt.files.tpcap import read_case
from trajopt.files.watching import needed
from trajopt.problem.overrides import merge, set_fields
from trajopt.problem.parameters import evaluated, named_in_full
from trajopt.problem.problem import Problem
from trajopt.problem.resolve import Description, Site, sketch
from trajopt.wording import Message, bad_input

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
    return load_with_notes(file, overrides)[0]


def load_with_notes(
    file: str | os.PathLike[str], overrides: Mapping[str, object] | None = None
) -> tuple[Problem, list[tuple[str, str]]]:
    """As `load`. It also gives what was read of the problem's map, as labels and texts."""
    file = Path(file)
    files: list[Path] = []
    data, content = {"name": file.stem, **_read(file, files)}, None
    try:
        data, content = with_map(_overridden(data, file, overrides))
        return Problem.from_data(data), content.notes if content else []
    except ProblemError as error:
        others = ", ".join([*(included.name for included in files[1:]), *(overrides or ())])
        source = Message("files.with_others", file=file, others=others) if others else str(file)
        issues = [explained(issue, data, content) for issue in error.issues]
        raise ProblemError(issues, file=source) from None


def load_description(
    file: str | os.PathLike[str], overrides: Mapping[str, object] | None = None
) -> tuple[Description | Site | None, list[tuple[str, str]]]:
    """Read as much of a file's scene as can be drawn, valid or not, and the notes on its map."""
    file = Path(file)
    try:
        data = _overridden({"name": file.stem, **_read(file, [])}, file, overrides)
        data, content = with_map(evaluated(data)[0], solving=False)
    except ProblemError:
        return None, []
    notes = content.notes if content else []
    with suppress(ProblemError, ValidationError):
        scene = Description.model_validate(_fields_of(Description, data))
        sketch(scene)  # refuses a scene that has no start
        return scene, notes
    with suppress(ProblemError, ValidationError):
        site = Site.model_validate(_fields_of(Site, data))
        if site.solids or site.boundary:
            return site, notes
    return None, notes


def _fields_of(model: type[BaseModel], data: Mapping[str, Any]) -> dict[str, Any]:
    return {field: data[field] for field in data.keys() & model.model_fields.keys()}


def _overridden(
    data: Mapping[str, Any], file: Path, overrides: Mapping[str, object] | None
) -> dict[str, Any]:
    """Apply `overrides`. A file that they name is found from the problem's folder too."""
    edited = with_motions(set_fields(data, named_in_full(data, overrides or {})), file.parent)
    return located(edited, file.parent) if {"map", "map.file"} & set(overrides or ()) else edited


def is_outline(file: Path) -> bool:
    """Tell whether a file is the outline of a paper, and no problem."""
    return file.suffix.lower() == ".toml" and _outlines(read_toml(file))


def _outlines(data: Mapping[str, Any]) -> bool:
    has_vehicle = bool(data.keys() & {"vehicle", "include"})
    return "questions" in data or (
        bool(data.keys() & {"question", "keywords", "title"}) and not has_vehicle
    )


def source_files(file: str | os.PathLike[str]) -> tuple[Path, ...]:
    """List `file` and every file that it includes."""
    files: list[Path] = []
    _read(Path(file), files)
    return tuple(files)


def read_unsaved(file: Path, content: bytes) -> tuple[dict[str, Any], list[Path]]:
    """Give the data that `file` would have with this content, and the files that it includes.

    The data is not validated, and its map is not yet read.
    """
    files: list[Path] = []
    return {"name": file.stem, **_read(file, files, unsaved=content)}, files[1:]


def parse_override(text: str) -> tuple[str, object]:
    """Split FIELD=VALUE. The value is as in a file, but text needs no quotes; `none` unsets."""
    field, equals, value = (
        part.strip() for part in re.sub("[=＝]", "=", text, count=1).partition("=")
    )
    if not (field and equals and value):
        raise ProblemError(Message("files.override_form"), repr(text))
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


def problem_files(problem: Problem, name: str) -> dict[str, bytes]:
    """Give a problem's file of this `name`, and any files beside it that hold long motions.

    It includes no other problem, and loads as an equal one.
    """
    data = problem.to_data()
    motions = without_long_motions(data, f"{Path(name).stem}-motions")
    return motions | {name: tomli_w.dumps(data).encode()}


def _read(
    file: Path, files: list[Path], chain: tuple[Path, ...] = (), unsaved: bytes | None = None
) -> dict[str, Any]:
    """The data of `file` on top of its includes. `files` collects every file that is read."""
    files.append(file)
    if file.suffix.lower() == ".csv":
        return read_case(file)
    if kind := format_of(file):
        command = command_line(["trajopt", "new", "--map", typed_path(file)])
        raise bad_input("files.is_a_map", title=kind.title, command=command, file=file)
    own = located(read_toml(file, unsaved), file.parent)
    if _outlines(own):
        command = command_line(["trajopt", "report", typed_path(file)])
        raise bad_input("files.is_an_outline", command=command, file=file)
    includes = own.pop("include", [])
    names = includes if isinstance(includes, list) else [includes]
    if not all(isinstance(name, str) and "\0" not in name for name in names):
        raise bad_input("files.include_form", "include", file=file)
    chain = (*chain, file.resolve())
    data: dict[str, Any] = {}
    for name in names:
        included = file.parent / name.replace("\\", "/")
        if not needed(included).is_file():
            raise bad_input("files.no_included_file", "include", included=included, file=file)
        if included.resolve() in chain:
            raise bad_input("files.include_circle", "include", name=name, file=file)
        if included.resolve() in (read.resolve() for read in files):
            continue
        if len(files) >= MAX_FILES:
            raise bad_input("files.too_many_files", "include", limit=MAX_FILES, file=file)
        data = merge(data, _read(included, files, chain))
    data.pop("name", None)
    try:
        return merge(data, with_motions(own, file.parent))
    except ProblemError as error:
        raise ProblemError(error.issues, file=file) from None
