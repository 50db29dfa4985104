"""`trajopt tables`: write tables from saved files."""

from pathlib import Path
from typing import Annotated

import typer

from trajopt.apps.cli.app import app
from trajopt.apps.cli.common.options import LangOption
from trajopt.apps.cli.common.terminal import console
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
    from trajopt.apps.cli.common.saved import load_saved
    from trajopt.tables.saving import Subject, save_tables

    folder, subject = load_saved(saved)
    if not isinstance(subject, Subject):
        raise ProblemError(f"{folder}: a lesson's table is its cues.csv. Give another folder.")
    files = save_tables(subject, folder, lang, step)
    names = ", ".join(file.stem for file in files if file.suffix == ".csv")
    console.print(f"Tables: {names}\nFiles are in {files[0].parent}", soft_wrap=True)
