"""A study's folder: `table.csv`, `summary.csv`, `study.json` and what is drawn from them."""

import csv
import io
import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import get_args

from trajopt.errors import ProblemError
from trajopt.files.atomic import remove, uninterrupted, write_bytes
from trajopt.files.table_files import table_files
from trajopt.problem import Problem
from trajopt.studies.jobs import Row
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
    with uninterrupted():
        for file in study_files(folder):
            remove(file)


def save_study(study: Study, folder: str | os.PathLike[str]) -> None:
    """Replace the study in `folder`."""
    problems = [problem.to_data() for problem in study.problems]
    document = {"format_version": FORMAT_VERSION, "version": __version__}
    contents = {TABLE: spreadsheet(study.rows)}
    if study.summary:
        contents[SUMMARY] = spreadsheet(study.summary)
    contents[STUDY] = json.dumps({**document, **vars(study), "problems": problems}).encode()
    with uninterrupted():
        clear_study(Path(folder))
        for name, content in contents.items():
            write_bytes(Path(folder, name), content)


def load_study(source: str | os.PathLike[str]) -> Study:
    """Read a saved study, from its folder or its `study.json`."""
    file = Path(source, STUDY) if Path(source).is_dir() else Path(source)
    try:
        data = json.loads(file.read_bytes())
        if data["format_version"] > FORMAT_VERSION:
            raise ProblemError(
                f"has format {data['format_version']}, but this release reads only up to "
                f"{FORMAT_VERSION}. Upgrade trajopt, or run the study again."
            )
        if data["kind"] not in get_args(Kind) or not data["rows"] or not data["problems"]:
            raise ValueError("an unknown kind, or nothing in it")
        problems = tuple(map(Problem.from_data, data["problems"]))
        tables = [data[name] for name in ("rows", "summary", "details", "settings", "context")]
        return Study(data["kind"], problems, tuple(data["fields"]), *tables)
    except OSError as error:
        raise ProblemError(
            f"{file}: cannot be read ({error.strerror}). Give a folder that a study wrote."
        ) from None
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise ProblemError(
            f"{file}: is damaged, or is not a saved study ({error}). Run the study again."
        ) from None
    except ProblemError as error:
        raise ProblemError(f"{file}: {error}") from None


def spreadsheet(rows: Sequence[Row]) -> bytes:
    """CSV with the byte order mark by which Excel knows UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, rows[0]))
    writer.writerows(map(_cell, row.values()) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"  # or a spreadsheet would take it for a formula
    return value
