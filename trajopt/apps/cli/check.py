"""`trajopt check`: validate a problem, and show what it means."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table
from rich.text import Text

from trajopt.apps.cli.app import app
from trajopt.apps.cli.common.exits import BAD_INPUT
from trajopt.apps.cli.common.language import spoken
from trajopt.apps.cli.common.options import (
    CommonOptions,
    LangOption,
    OutputOption,
    ProblemFile,
    SetOption,
)
from trajopt.apps.cli.common.terminal import console, show_error, show_title
from trajopt.errors import ProblemError
from trajopt.files.folders import output_folder
from trajopt.wording import Message

if TYPE_CHECKING:
    from trajopt.problem.resolve import Description, Site


@app.command()
def check(
    file: ProblemFile,
    draw: Annotated[bool, typer.Option("--draw", help="help.check.draw")] = False,
    fields: SetOption = None,
    output: OutputOption = Path("results"),
    lang: LangOption = "en",
) -> None:
    """Validate a problem, and print the figures that follow from its vehicle."""
    from trajopt.apps.cli.common.descriptions import problem_rows, vehicle_rows
    from trajopt.files.problems import load_description, load_with_notes

    options = CommonOptions(fields=fields, output=output, lang=lang)
    try:
        problem, notes = load_with_notes(file, options.overrides)
    except ProblemError as error:
        scene, notes = load_description(file, options.overrides)
        show_error(error)
        _print_rows(notes)
        if draw and scene is not None:
            _draw(scene, file, options)
        raise typer.Exit(BAD_INPUT) from None
    show_title(problem.name, Text(spoken(Message("cli.valid")), "green"))
    for rows in (notes, problem_rows(problem), vehicle_rows(problem.vehicle)):
        _print_rows(list(rows))
    if draw:
        _draw(problem, file, options)


def _print_rows(rows: list[tuple[str, str]]) -> None:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim", min_width=34)
    table.add_column(overflow="fold")
    for row in rows:
        table.add_row(*(Text(spoken(cell)) for cell in row))
    if rows:
        console.print()
        console.print(table)


def _draw(scene: "Description | Site", file: Path, options: CommonOptions) -> None:
    from trajopt.figures import save_scene

    picture = save_scene(scene, output_folder(options.output, file) / "check", options.lang)
    console.print("\n" + Message("cli.wrote", picture=picture), soft_wrap=True)
