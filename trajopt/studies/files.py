"""A study's folder: `table.csv`, `summary.csv`, `study.json` and what is drawn from them."""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from trajopt.files.atomic import remove_all, replace_all
from trajopt.files.documents import reading, validated
from trajopt.files.spreadsheets import spreadsheet
from trajopt.files.table_files import table_files
from trajopt.problem import Problem
from trajopt.studies.study import Kind, Study
from trajopt.version import __version__

FORMAT_VERSION = 1
TABLE, SUMMARY, STUDY = "table.csv", "summary.csv", "study.json"
TRAJECTORY = "trajectories/row-{}.csv"
FIGURE_NAMES = (
    *("paths", "steering", "metrics", "front"),
    *("success", "convergence", "distributions", "improvement"),
    *("sensitivity", "threshold", "region", "slots", "times"),
)


def folder_name(kind: Kind, names: Iterable[str] = ()) -> str:
    """A study's folder under its problem's. `names` are a sweep's fields or a trade-off's terms."""
    return "-".join([f"compare-{kind}" if kind in ("costs", "planners") else kind, *names])


def study_files(folder: Path) -> list[Path]:
    """Every file of a study but its jobs. Spreadsheets lock the first two, so they lead."""
    figures = [f"figures/{name}.{kind}" for name in FIGURE_NAMES for kind in ("png", "pdf", "svg")]
    named = [folder / name for name in (TABLE, SUMMARY, STUDY, *figures)]
    return [*named, *table_files(folder), *folder.glob(TRAJECTORY.format("[0-9]*"))]


def clear_study(folder: Path) -> None:
    remove_all(study_files(folder))


def save_study(study: Study, folder: str | os.PathLike[str]) -> None:
    """Replace the study in `folder`."""
    problems = [problem.to_data() for problem in study.problems]
    document = {"format_version": FORMAT_VERSION, "version": __version__}
    contents = {TABLE: spreadsheet(study.rows)}
    if study.summary:
        contents[SUMMARY] = spreadsheet(study.summary)
    contents[STUDY] = json.dumps({**document, **vars(study), "problems": problems}).encode()
    files = {Path(folder, name): content for name, content in contents.items()}
    replace_all(study_files(Path(folder)), files)


def load_study(source: str | os.PathLike[str]) -> Study:
    """Read a saved study, from its folder or its `study.json`."""
    file = Path(source, STUDY) if Path(source).is_dir() else Path(source)
    with reading(file, FORMAT_VERSION, "the study") as data:
        study = validated(Study, {**data, "problems": [*map(Problem.from_data, data["problems"])]})
        _check_rows(study)
        return study


def _check_rows(study: Study) -> None:
    if not study.rows or not study.problems:
        raise ValueError("nothing is in it")
    if any(not row.keys() >= {"status", *study.fields, *study.rows[0]} for row in study.rows):
        raise ValueError("a row lacks a column")
    if len(study.details) not in (0, len(study.rows)):
        raise ValueError("the rows and their details differ in number")
