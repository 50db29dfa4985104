"""`trajopt tables`: write tables from saved files."""

from pathlib import Path
from typing import Annotated

import typer

from trajopt.apps.cli.app import app
from trajopt.apps.cli.common.options import LangOption
from trajopt.apps.cli.common.terminal import console
from trajopt.wording import Message, bad_input


@app.command()
def tables(
    saved: Annotated[Path, typer.Argument(metavar="RESULT", help="help.tables.saved")],
    lang: LangOption = "en",
    step: Annotated[float | None, typer.Option(metavar="SECONDS", help="help.tables.step")] = None,
) -> None:
    """Write the tables of a saved result as CSV, Markdown, LaTeX, Word and Excel."""
    from trajopt.apps.cli.common.saved import load_saved
    from trajopt.tables.saving import Subject, save_tables

    folder, subject = load_saved(saved)
    if not isinstance(subject, Subject):
        raise bad_input("cli.lesson_table_cues", file=folder)
    files = save_tables(subject, folder, lang, step)
    names = ", ".join(file.stem for file in files if file.suffix == ".csv")
    console.print(
        Message("cli.tables", names=names),
        Message("cli.files_in", folder=files[0].parent),
        sep="\n",
        soft_wrap=True,
    )
