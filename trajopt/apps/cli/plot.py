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
from trajopt.errors import ProblemError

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
    saved: Annotated[
        Path,
        typer.Argument(metavar="RESULT", help="The folder of a solve, study, drive or lesson."),
    ],
    names: Annotated[
        list[str] | None,
        typer.Option(
            "--figure",
            metavar="A,B,...",
            help="Only these figures, such as `path,signals`.",
        ),
    ] = None,
    lang: LangOption = "en",
    formats: Annotated[
        list[str] | None,
        typer.Option(
            "--format", metavar="A,B,...", help="Of pdf, svg and png. By default pdf,png."
        ),
    ] = None,
    width: Annotated[
        Literal["column", "page"], typer.Option(help="85 mm or 160 mm, with the same text size.")
    ] = "page",
    animate: Annotated[
        Literal["gif", "mp4", "html"] | None,
        typer.Option(
            case_sensitive=False,
            help="Play the motion in real time, by default as a GIF; html is the editor's player. "
            "Draws only named figures.",
        ),
    ] = None,
    window: Annotated[
        str | None,
        typer.Option(metavar="LEFT,BOTTOM,RIGHT,TOP", help="The close-up of a scene, in metres."),
    ] = None,
    times: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B,...", help="The moments (s) that the figure `snapshots` shows."),
    ] = None,
    run: Annotated[
        int | None,
        typer.Option(metavar="N", help="The run of `traffic` in the timeline and the animation."),
    ] = None,
) -> None:
    """Draw the figures of a saved result into its `figures` folder. Nothing is solved."""
    from trajopt.apps.cli.common.saved import load_saved
    from trajopt.figures.drawing import PlotOptions, save_figures
    from trajopt.figures.saving import FORMATS

    folder, subject = load_saved(saved)
    kinds = _each(formats) or PlotOptions.formats
    for kind in kinds:
        if kind not in FORMATS:
            raise ProblemError(
                f"--format: {kind!r} is not pdf, svg or png. For a GIF or an MP4, use --animate."
            )
    try:
        moments = tuple(map(float, _each(times)))
    except ValueError:
        raise ProblemError("--times: give numbers of seconds, such as 0,2.5,5.") from None
    options = PlotOptions(_each(names), lang, kinds, width, animate, _window(window), moments, run)
    if animate == "html":
        from trajopt.apps.editor.standalone import save_player

        files = save_player(subject, folder, lang)
        files += save_figures(subject, folder, replace(options, animate=None)) if names else []
    else:
        files = save_figures(subject, folder, options)
    if not files:
        raise ProblemError(f"{folder}: there is nothing to draw, as no row was solved.")
    for file in files:
        console.print(str(file), soft_wrap=True)


def _window(text: str | None) -> list[float] | None:
    try:
        return None if text is None else [float(part) for part in listed(text)]
    except ValueError:
        raise ProblemError(f"--window: {text!r} is not four numbers, such as -5,-2,9,6.") from None


def _each(texts: list[str] | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(part.lower() for text in texts or () for part in listed(text)))
