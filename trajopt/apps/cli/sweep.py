"""`trajopt sweep`."""

import re
import unicodedata
from typing import Annotated

import typer

from trajopt import studies
from trajopt.apps.cli.app import app
from trajopt.apps.cli.common.options import ProblemFile, takes_options
from trajopt.apps.cli.common.studying import StudyOptions
from trajopt.wording import bad_input


@app.command()
@takes_options
def sweep(
    file: ProblemFile,
    options: StudyOptions,
    vary: Annotated[list[str], typer.Option(metavar="FIELD=VALUES", help="help.sweep.vary")],
    threshold: Annotated[bool, typer.Option("--threshold", help="help.sweep.threshold")] = False,
    most_gear_changes: Annotated[
        int, typer.Option(metavar="N", help="help.sweep.most_gear_changes")
    ] = 3,
    tolerance: Annotated[
        float | None, typer.Option(metavar="STEP", help="help.sweep.tolerance")
    ] = None,
    alone: Annotated[bool, typer.Option("--alone", help="help.sweep.alone")] = False,
    runs: Annotated[int, typer.Option(metavar="N", help="help.sweep.runs")] = 100,
) -> None:
    """Solve a problem over a range of one or two of its fields."""
    axes = _axes(vary)
    problem, home = options.load(file)

    folder = home / studies.folder_name("sweep", axes)
    how = {"threshold": threshold, "most_gear_changes": most_gear_changes, "tolerance": tolerance}
    options.run(folder, studies.sweep, problem, axes, share=not alone, runs=runs, **how)


def _axes(texts: list[str]) -> dict[str, str]:
    axes: dict[str, str] = {}
    for text in texts:
        field, _, values = map(str.strip, unicodedata.normalize("NFKC", text).partition("="))
        if not (re.fullmatch(r"\w+(\.\w+)*", field) and values):
            raise bad_input("cli.not_field_values", "--vary", text=repr(text))
        if field in axes:
            raise bad_input("cli.field_twice", "--vary", field=field)
        axes[field] = values
    return axes
