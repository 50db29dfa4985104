"""The folders of a drive and of a lesson. Their JSON files hold all that the figures need."""

import csv
import dataclasses
import io
import json
import math
import os
import zlib
from pathlib import Path
from typing import Any, TypeVar, cast

from pydantic import ConfigDict, TypeAdapter
from pydantic_core import to_json

from trajopt.driving.drives import Drive
from trajopt.driving.lessons import Lesson
from trajopt.driving.runs import Ending
from trajopt.errors import ProblemError
from trajopt.files.atomic import remove, uninterrupted, write_bytes
from trajopt.files.result_json import cause_of, pack_array, unpack_array
from trajopt.files.results import FIGURE_SUFFIXES, result_files
from trajopt.files.table_files import table_files
from trajopt.files.trajectories import trajectory_csv
from trajopt.problem import Problem

FORMAT_VERSION = 1
DRIVE, LESSON, PLAN = "drive.json", "lesson.json", "plan"
DRIVE_FIGURES, LESSON_FIGURES = ("runs", "errors", "endings"), ("phases", "windows", "comparison")

Saved = TypeVar("Saved", Drive, Lesson)
Folder = str | os.PathLike[str]


def drive_files(folder: Path) -> list[Path]:
    """Every file that a drive in `folder` may have, apart from those of its plan."""
    return _files(folder, ("runs.csv", "worst-run.csv", DRIVE), DRIVE_FIGURES) + table_files(folder)


def lesson_files(folder: Path) -> list[Path]:
    return _files(folder, ("cues.csv", "run.csv", LESSON), LESSON_FIGURES)


def plan_files(folder: Path) -> list[Path]:
    return result_files(folder / PLAN)


def save_drive(drive: Drive, folder: Folder) -> None:
    """Replace the drive in `folder`. Its figures go too."""
    rows = [
        {"run": number, **_ending_cells(ending), "steering_bias_deg": math.degrees(bias)}
        for number, (ending, bias) in enumerate(zip(drive.endings, drive.biases, strict=True), 1)
    ]
    worst = trajectory_csv(drive.scenario.car, drive.worst.trajectory).encode()
    counts = {outcome: drive.count(outcome) for outcome in ("parked", "contact", "missed")}
    summary = {**counts, "success_rate": drive.success_rate, "interval": drive.interval}
    _replace(drive_files(Path(folder)), [_csv(rows), worst, _encode(drive, summary)])


def save_lesson(lesson: Lesson, folder: Folder) -> None:
    """Replace the lesson in `folder`. Its figures go too."""
    rows = [
        {
            "cue": index + 1,
            "ends_phase": lesson.manoeuvre.phases[index].name,
            "sight": cue.sight,
            "value": math.degrees(cue.value) if cue.sight == "heading" else cue.value,
            "unit": "deg" if cue.sight == "heading" else "m",
            "lead": cue.lead,
            "early_parks": cue.early and cue.early.parks,
            "late_parks": cue.late and cue.late.parks,
            "early_clear": cue.early and cue.early.clear,
            "late_clear": cue.late and cue.late.clear,
        }
        for index, cue in enumerate(lesson.cues)
    ]
    run = trajectory_csv(lesson.problem.scenario.car, lesson.run.trajectory).encode()
    summary = {
        "outcome": lesson.run.ending.outcome,
        "angle_deg": math.degrees(lesson.manoeuvre.angle),
    }
    _replace(lesson_files(Path(folder)), [_csv(rows), run, _encode(lesson, summary)])


def load_drive(folder: Folder) -> Drive:
    return _decode(Drive, Path(folder) / DRIVE)


def load_lesson(folder: Folder) -> Lesson:
    return _decode(Lesson, Path(folder) / LESSON)


def clear(files: list[Path]) -> None:
    with uninterrupted():
        for file in files:
            remove(file)


def _files(folder: Path, names: tuple[str, ...], figures: tuple[str, ...]) -> list[Path]:
    drawn = [
        f"figures/{name}{kind}" for name in (*figures, "animation") for kind in FIGURE_SUFFIXES
    ]
    return [folder / name for name in (*names, *drawn)]


def _replace(files: list[Path], contents: list[bytes]) -> None:
    """All that is old goes before anything new comes, and the JSON file comes last."""
    with uninterrupted():
        clear(files)
        for file, content in zip(files, contents, strict=False):
            write_bytes(file, content)


def _ending_cells(ending: Ending) -> dict[str, object]:
    contact = dataclasses.asdict(ending.contact) if ending.contact else {}
    if contact.get("obstacle", "").lstrip().startswith(("=", "+", "-", "@")):
        contact["obstacle"] = "'" + contact["obstacle"]  # or a spreadsheet would run it
    return {
        "outcome": ending.outcome,
        "position_error": ending.position_error,
        "along_error": ending.error.x,
        "lateral_error": ending.error.y,
        "heading_error_deg": math.degrees(ending.error.theta),
        "least_clearance": ending.clearance,
        "duration": ending.duration,
        **{f"contact_{name}": contact.get(name) for name in ("time", "x", "y", "part", "obstacle")},
    }


def _csv(rows: list[dict[str, Any]]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    # Excel needs the mark to read Chinese names; plain files stay plain for other programs.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def _encode(saved: Drive | Lesson, summary: dict[str, Any]) -> bytes:
    data = {field.name: getattr(saved, field.name) for field in dataclasses.fields(saved)}
    document = {"format_version": FORMAT_VERSION, "summary": summary, **data}
    document["problem"] = saved.problem.to_data()
    return to_json(document, indent=2, fallback=pack_array) + b"\n"


def _decode(kind: type[Saved], file: Path) -> Saved:
    command = f"`trajopt {file.stem}`"
    try:
        content = file.read_bytes()
        if (version := json.loads(content)["format_version"]) > FORMAT_VERSION:
            raise ProblemError(
                f"has format {version}, but this release reads only up to {FORMAT_VERSION}. "
                f"Upgrade trajopt, or run {command} again."
            )
        data = json.loads(content, object_hook=unpack_array)
        data["problem"] = Problem.from_data(data["problem"])
        # pydantic takes a configuration for a plain dataclass only from a type around it.
        config = ConfigDict(arbitrary_types_allowed=True)
        reader = TypeAdapter(tuple[kind], config=config)  # type: ignore[valid-type]
        return cast(Saved, reader.validate_python((data,))[0])
    except OSError as error:
        fault = f"cannot be read ({error.strerror}). Give a folder that {command} wrote."
    except (ValueError, LookupError, TypeError, RecursionError, zlib.error) as error:
        fault = f"is damaged ({cause_of(error)}). Run {command} again."
    except ProblemError as error:
        fault = str(error)
    raise ProblemError(f"{file}: {fault}")
