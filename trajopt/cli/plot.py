"""`trajopt plot`: draw from saved files."""

from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import Annotated, Literal

import typer

from trajopt.cli.app import app
from trajopt.cli.options import LangOption
from trajopt.cli.terminal import console
from trajopt.errors import ProblemError

# The file that marks each kind of folder, and the module with its `redraw(folder, options)`.
REDRAWN_BY = {
    "result.json": "trajopt.figures.results",
    "study.json": "trajopt.figures.studies",
    "drive.json": "trajopt.figures.drives",
    "lesson.json": "trajopt.figures.lessons",
}


class Format(StrEnum):
    pdf = "pdf"
    svg = "svg"
    png = "png"


@app.command()
def plot(
    saved: Annotated[
        Path,
        typer.Argument(metavar="RESULT", help="The folder of a solve, study, drive or lesson."),
    ],
    names: Annotated[
        list[str] | None,
        typer.Option(
            "--figure",
            metavar="NAME",
            help="Only this figure, such as `path` or `signals`. May be repeated.",
        ),
    ] = None,
    lang: LangOption = "en",
    formats: Annotated[
        list[Format] | None,
        typer.Option(
            "--format", case_sensitive=False, help="May be repeated. By default, PDF and PNG."
        ),
    ] = None,
    width: Annotated[
        Literal["column", "page"], typer.Option(help="85 mm or 160 mm, with the same text size.")
    ] = "page",
    animate: Annotated[
        Literal["gif", "mp4"] | None,
        typer.Option(help="Play the motion in real time. Draws only the figures that you name."),
    ] = None,
) -> None:
    """Draw the figures of a saved result into its `figures` folder. Nothing is solved."""
    folder, marker = _find(saved)

    from trajopt.figures.plotting import PlotOptions

    kinds = tuple(dict.fromkeys(map(str, formats or PlotOptions.formats)))
    options = PlotOptions(tuple(names or ()), lang, kinds, width, animate)
    for file in import_module(REDRAWN_BY[marker]).redraw(folder, options):
        console.print(str(file), soft_wrap=True)


def _find(saved: Path) -> tuple[Path, str]:
    """The folder and its marker. `saved` may be the marker itself."""
    if saved.name in REDRAWN_BY and saved.is_file():
        return saved.parent, saved.name
    for marker in REDRAWN_BY:
        if (saved / marker).is_file():
            return saved, marker
    fault = "holds no saved result" if saved.is_dir() else "is not a folder of results"
    raise ProblemError(
        f"{saved}: this {fault}. Give the folder that `trajopt solve` or a study wrote, "
        f"such as {Path('results', saved.stem if saved.is_file() else 'parallel')}."
    )
