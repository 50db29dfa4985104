"""`trajopt tables`: write tables from saved files."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from trajopt.cli.app import app
from trajopt.cli.common.options import LangOption
from trajopt.cli.common.terminal import console
from trajopt.cli.plot import find_saved
from trajopt.errors import ProblemError


@app.command()
def tables(
    saved: Annotated[
        Path, typer.Argument(metavar="RESULT", help="The folder of a solve, study or drive.")
    ],
    lang: LangOption = "en",
    step: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="Between the trajectory's rows. By default 0.1."),
    ] = None,
) -> None:
    """Write the tables of a saved result as CSV, Markdown, LaTeX and Word. Nothing is solved."""
    folder, marker = find_saved(saved)

    from trajopt.files.results import RESULT, load_result
    from trajopt.files.simulations import DRIVE, load_drive
    from trajopt.studies.files import STUDY, load_study
    from trajopt.tables.saving import Subject, save_tables

    readers: dict[str, Callable[[Path], Subject]] = {
        RESULT: load_result,
        STUDY: load_study,
        DRIVE: load_drive,
    }
    if marker not in readers:
        raise ProblemError(f"{folder}: a lesson's table is its cues.csv. Give another folder.")
    files = save_tables(readers[marker](folder), folder, lang, step)
    names = ", ".join(file.stem for file in files if file.suffix == ".csv")
    console.print(f"Tables: {names}\nFiles are in {files[0].parent}", soft_wrap=True)
