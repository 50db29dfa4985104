"""A study's folder: `table.csv`, `summary.csv`, `study.json` and what is drawn from them."""

import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from trajopt.core.trajectory import Trajectory
from trajopt.files.documents import FORMAT_VERSION, reading, validated
from trajopt.files.outputs import save_output
from trajopt.files.spreadsheets import spreadsheet
from trajopt.files.trajectories import trajectory_csv
from trajopt.problem.parameters import PREFIX
from trajopt.problem.problem import Problem
from trajopt.studies.study import Kind, Study
from trajopt.wording import Message, bad_value
from trajopt.wording.message import with_data

TABLE, SUMMARY, STUDY = "table.csv", "summary.csv", "study.json"
TRAJECTORY = "trajectories/row-{}.csv"


def folder_name(kind: Kind, names: Iterable[str] = ()) -> str:
    """Name a study's folder. `names` are a sweep's fields or a trade-off's terms."""
    stems = {"costs": "compare-costs", "planners": "compare-planners", "errors": "sweep"}
    return "-".join([stems.get(kind, kind), *(name.removeprefix(PREFIX) for name in names)])


def save_study(
    study: Study, folder: str | os.PathLike[str], trajectories: Sequence[Trajectory | None] = ()
) -> None:
    """Replace the study in `folder`. `trajectories` are those of its rows, to be saved with it."""
    problems = [problem.to_data() for problem in study.problems]
    document = {"format_version": FORMAT_VERSION}
    contents = {
        TRAJECTORY.format(number): trajectory_csv(study.problem.scenario.car, trajectory).encode()
        for number, trajectory in enumerate(trajectories, start=1)
        if trajectory is not None
    }
    contents[TABLE] = spreadsheet(study.rows)
    if study.summary:
        contents[SUMMARY] = spreadsheet(study.summary)
    contents[STUDY] = json.dumps(
        {**document, **with_data(vars(study)), "problems": problems}
    ).encode()
    save_output(Path(folder), "study", contents, study.provenance)


def load_study(source: str | os.PathLike[str]) -> Study:
    """Read a saved study, from its folder or its `study.json`. Raises `ProblemError`."""
    with reading(source, STUDY, Message("running.study")) as data:
        study = validated(
            Study, {**data, "problems": [*map(Problem.from_stored, data["problems"])]}
        )
        _check_rows(study)
        return study


def _check_rows(study: Study) -> None:
    if not study.rows or not study.problems:
        raise bad_value("running.empty")
    if any(not row.keys() >= {"status", *study.fields, *study.rows[0]} for row in study.rows):
        raise bad_value("running.row_lacks_column")
    detailed = study.summary if study.kind == "sweep" else study.rows  # a sweep's are of thresholds
    if len(study.details) not in (0, len(detailed)):
        raise bad_value("running.rows_details_differ")
