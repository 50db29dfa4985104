"""The folders of a drive and of a lesson. Their JSON files hold all that the figures need."""

import dataclasses
import math
import os
from pathlib import Path

from trajopt.files.documents import encode, reading, validated
from trajopt.files.outputs import PLAN, save_output
from trajopt.files.results import result_contents
from trajopt.files.spreadsheets import spreadsheet
from trajopt.files.trajectories import trajectory_csv
from trajopt.problem.problem import Problem
from trajopt.result import Result
from trajopt.simulation.driving.runs import Ending, outcomes_of
from trajopt.simulation.driving.teaching.lessons import Lesson
from trajopt.simulation.driving.tracking.drives import Drive

DRIVE, LESSON = "drive.json", "lesson.json"

Folder = str | os.PathLike[str]


def save_drive(drive: Drive, folder: Folder, plan: Result | None = None) -> None:
    """Replace the drive in `folder`. `plan` is the solve of its plan, to be saved with it."""
    rows = [
        {"run": number, **_ending_cells(ending), "steering_bias_deg": math.degrees(bias)}
        for number, (ending, bias) in enumerate(zip(drive.endings, drive.biases, strict=True), 1)
    ]
    worst = trajectory_csv(drive.scenario.car, drive.worst.trajectory).encode()
    counts: dict[str, int] = {
        outcome: drive.count(outcome) for outcome in outcomes_of(drive.scenario.car)
    }
    summary = {**counts, "success_rate": drive.success_rate, "interval": drive.interval}
    planned = result_contents(plan) if plan else {}
    contents = {f"{PLAN}/{name}": content for name, content in planned.items()}
    contents |= {"runs.csv": spreadsheet(rows), "worst-run.csv": worst}
    contents[DRIVE] = encode(drive, summary=summary)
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
    contents = {"cues.csv": spreadsheet(rows), "run.csv": run}
    if lesson.way_out and (way_out := lesson.way_out.trajectory) is not None:
        contents["way-out.csv"] = trajectory_csv(lesson.problem.scenario.car, way_out).encode()
    contents[LESSON] = encode(
        lesson, summary=summary, way_out=lesson.way_out and vars(lesson.way_out)
    )
    save_output(Path(folder), "lesson", contents, lesson.provenance)


def load_drive(folder: Folder) -> Drive:
    """Read a saved drive, from its folder or its `drive.json`. Raises `ProblemError`."""
    with reading(folder, DRIVE, "`trajopt drive`") as data:
        return validated(Drive, {**data, "problem": Problem.from_stored(data["problem"])})


def load_lesson(folder: Folder) -> Lesson:
    """Read a saved lesson, from its folder or its `lesson.json`. Raises `ProblemError`."""
    with reading(folder, LESSON, "`trajopt lesson`") as data:
        lesson = validated(Lesson, {**data, "problem": Problem.from_stored(data["problem"])})
        # Validation makes a message plain text.
        way_out = lesson.way_out and dataclasses.replace(
            lesson.way_out, message=data["way_out"].get("message", "")
        )
        return dataclasses.replace(lesson, fault=data.get("fault", ""), way_out=way_out)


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
