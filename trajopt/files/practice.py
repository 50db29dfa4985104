"""The folders of a drive and of a lesson. Their JSON files hold all that the figures need."""

import dataclasses
import math
import os
from pathlib import Path
from typing import Any, TypeVar

from pydantic_core import to_json

from trajopt.driving.drives import Drive
from trajopt.driving.lessons import Lesson
from trajopt.driving.runs import Ending
from trajopt.files.atomic import replace_all
from trajopt.files.documents import pack_array, reading, validated
from trajopt.files.results import FIGURE_SUFFIXES, result_files
from trajopt.files.spreadsheets import spreadsheet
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
    _replace(drive_files(Path(folder)), [spreadsheet(rows), worst, _encode(drive, summary)])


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
    _replace(lesson_files(Path(folder)), [spreadsheet(rows), run, _encode(lesson, summary)])


def load_drive(folder: Folder) -> Drive:
    return _decode(Drive, folder, DRIVE)


def load_lesson(folder: Folder) -> Lesson:
    return _decode(Lesson, folder, LESSON)


def _files(folder: Path, names: tuple[str, ...], figures: tuple[str, ...]) -> list[Path]:
    drawn = [
        f"figures/{name}{kind}" for name in (*figures, "animation") for kind in FIGURE_SUFFIXES
    ]
    return [folder / name for name in (*names, *drawn)]


def _replace(files: list[Path], contents: list[bytes]) -> None:
    """`contents` belong to the first of `files`. The JSON file comes last."""
    replace_all(files, dict(zip(files, contents, strict=False)))


def _ending_cells(ending: Ending) -> dict[str, object]:
    contact = dataclasses.asdict(ending.contact) if ending.contact else {}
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


def _encode(saved: Drive | Lesson, summary: dict[str, Any]) -> bytes:
    data = {field.name: getattr(saved, field.name) for field in dataclasses.fields(saved)}
    document = {"format_version": FORMAT_VERSION, "summary": summary, **data}
    document["problem"] = saved.problem.to_data()
    return to_json(document, indent=2, fallback=pack_array) + b"\n"


def _decode(kind: type[Saved], source: Folder, name: str) -> Saved:
    """`source` is the folder, or the file itself."""
    file = Path(source) if Path(source).is_file() else Path(source, name)
    with reading(file, FORMAT_VERSION, f"`trajopt {Path(name).stem}`") as data:
        return validated(kind, {**data, "problem": Problem.from_data(data["problem"])})
