"""What `trajopt plot` asks of a saved folder, and the loop that draws a table of figures."""

from collections.abc import Mapping
from dataclasses import dataclass

from trajopt.errors import ProblemError
from trajopt.figures.saving import render
from trajopt.figures.sheet import Drawing
from trajopt.figures.subjects import NothingToDraw

SUBFOLDER = "figures"


@dataclass(frozen=True)
class PlotOptions:
    """With no `names`, every figure that has data is drawn, or only the animation if asked for."""

    names: tuple[str, ...] = ()
    lang: str = "en"
    formats: tuple[str, ...] = ("pdf", "png")
    width: str = "page"
    animate: str | None = None


def choose(table: Mapping[str, Drawing], name: str) -> Drawing:
    """Look up a figure. Raises `ProblemError`, with the choices, if there is no such name."""
    if name not in table:
        raise ProblemError(f"{name!r} is not a figure. Choose from {', '.join(table)}.")
    return table[name]


def draw_figures(
    table: Mapping[str, Drawing], data: object, options: PlotOptions
) -> dict[str, bytes]:
    """Give the file `figures/NAME.FORMAT` of each figure of `data` that is asked for."""
    names = options.names or (() if options.animate else table)
    functions = {name: choose(table, name) for name in names}
    contents: dict[str, bytes] = {}
    for name, function in functions.items():
        try:
            figure = function(data, lang=options.lang, width=options.width)
        except NothingToDraw as error:
            if options.names:
                raise NothingToDraw(f"cannot draw {name}: {error}") from None
            continue
        contents |= {f"{SUBFOLDER}/{name}.{kind}": render(figure, kind) for kind in options.formats}
    return contents
