"""`trajopt plot`: draw from saved files."""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperCommand

from trajopt.apps.cli.app import app
from trajopt.apps.cli.common.options import LangOption, listed
from trajopt.apps.cli.common.terminal import console
from trajopt.wording import bad_input

MOVIES = ("gif", "mp4", "html")


class _GifByDefault(TyperCommand):
    """typer has no option whose value may be left out."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        filled = [
            "--animate=gif" if word == "--animate" and after.lower() not in MOVIES else word
            for word, after in pairwise([*args, ""])
        ]
        return super().parse_args(ctx, filled)


@app.command(cls=_GifByDefault)
def plot(
    saved: Annotated[Path, typer.Argument(metavar="RESULT", help="help.plot.saved")],
    names: Annotated[
        list[str] | None, typer.Option("--figure", metavar="A,B,...", help="help.plot.names")
    ] = None,
    lang: LangOption = "en",
    formats: Annotated[
        list[str] | None, typer.Option("--format", metavar="A,B,...", help="help.plot.formats")
    ] = None,
    width: Annotated[Literal["column", "page"], typer.Option(help="help.plot.width")] = "page",
    animate: Annotated[
        Literal["gif", "mp4", "html"] | None,
        typer.Option(case_sensitive=False, help="help.plot.animate"),
    ] = None,
    window: Annotated[
        str | None, typer.Option(metavar="LEFT,BOTTOM,RIGHT,TOP", help="help.plot.window")
    ] = None,
    times: Annotated[
        list[str] | None, typer.Option(metavar="A,B,...", help="help.plot.times")
    ] = None,
    run: Annotated[int | None, typer.Option(metavar="N", help="help.plot.run")] = None,
    paper: Annotated[str, typer.Option(metavar="A4|A3", help="help.plot.paper")] = "A4",
) -> None:
    """Draw the figures of a saved result into its `figures` folder. Nothing is solved."""
    from trajopt.apps.cli.common.saved import load_saved
    from trajopt.figures.drawing import PlotOptions, save_figures
    from trajopt.figures.saving import FORMATS

    folder, subject = load_saved(saved)
    kinds = _each(formats) or PlotOptions.formats
    for kind in kinds:
        if kind not in FORMATS:
            raise bad_input("cli.not_pdf_svg", "--format", kind=repr(kind))
    try:
        moments = tuple(map(float, _each(times)))
    except ValueError:
        raise bad_input("cli.not_times", "--times") from None
    options = PlotOptions(
        _each(names), lang, kinds, width, animate, _window(window), moments, run, paper
    )
    if animate == "html":
        from trajopt.apps.editor.standalone import save_player

        files = save_player(subject, folder, lang)
        files += save_figures(subject, folder, replace(options, animate=None)) if names else []
    else:
        files = save_figures(subject, folder, options)
    if not files:
        raise bad_input("cli.nothing_to_draw", file=folder)
    for file in files:
        console.print(str(file), soft_wrap=True)


def _window(text: str | None) -> list[float] | None:
    try:
        return None if text is None else [float(part) for part in listed(text)]
    except ValueError:
        raise bad_input("cli.not_four_numbers", "--window", text=repr(text)) from None


def _each(texts: list[str] | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(part.lower() for text in texts or () for part in listed(text)))
