"""The folders of a drive and of a lesson. Their JSON files hold all that the figures need."""

import dataclasses
import math
import os
from pathlib import Path
from typing import Any, TypeVar

from pydantic_core import to_json

from trajopt.driving.runs import Ending
from trajopt.driving.teaching.lessons import Lesson
from trajopt.driving.tracking.drives import Drive
from trajopt.files.documents import FORMAT_VERSION, pack_array, reading, validated
from trajopt.files.outputs import PLAN, save_output
from trajopt.files.results import result_contents
from trajopt.files.spreadsheets import spreadsheet
from trajopt.files.trajectories import trajectory_csv
from trajopt.problem.problem import Problem
from trajopt.result import Result

DRIVE, LESSON = "drive.json", "lesson.json"

Saved = TypeVar("Saved", Drive, Lesson)
Folder = str | os.PathLike[str]


def save_drive(drive: Drive, folder: Folder, plan: Result | None = None) -> None:
    """Replace the drive in `folder`. `plan` is the solve of its plan, to be saved with it."""
    rows = [
        {"run": number, **_ending_cells(ending), "steering_bias_deg": math.degrees(bias)}
        for number, (ending, bias) in enumerate(zip(drive.endings, drive.biases, strict=True), 1)
    ]
    worst = trajectory_csv(drive.scenario.car, drive.worst.trajectory).encode()
    counts = {outcome: drive.count(outcome) for outcome in ("parked", "contact", "missed")}
    summary = {**counts, "success_rate": drive.success_rate, "interval": drive.interval}
    planned = result_contents(plan) if plan else {}
    contents = {f"{PLAN}/{name}": content for name, content in planned.items()}
    contents |= {"runs.csv": spreadsheet(rows), "worst-run.csv": worst}
    contents[DRIVE] = _encode(drive, summary)
    save_output(Path(folder), "drive", contents, drive.provenance)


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
    contents = {"cues.csv": spreadsheet(rows), "run.csv": run, LESSON: _encode(lesson, summary)}
    save_output(Path(folder), "lesson", contents, lesson.provenance)


def load_drive(folder: Folder) -> Drive:
    return _decode(Drive, folder, DRIVE)


def load_lesson(folder: Folder) -> Lesson:
    return _decode(Lesson, folder, LESSON)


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
    with reading(file, f"`trajopt {Path(name).stem}`") as data:
        return validated(kind, {**data, "problem": Problem.from_data(data["problem"])})
