"""What `trajopt plot` asks of a saved folder, and the loop that draws a table of figures."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from matplotlib.figure import Figure

from trajopt.errors import ProblemError
from trajopt.figures.saving import render
from trajopt.figures.subjects import NothingToDraw
from trajopt.files.outputs import add_to_output

if TYPE_CHECKING:
    from trajopt.driving.teaching.lessons import Lesson
    from trajopt.driving.tracking.drives import Drive
    from trajopt.result import Result
    from trajopt.studies.study import Study

SUBFOLDER = "figures"


@dataclass(frozen=True)
class PlotOptions:
    """With no `names`, every figure that has data is drawn, or only the animation if asked for."""

    names: tuple[str, ...] = ()
    lang: str = "en"
    formats: tuple[str, ...] = ("pdf", "png")
    width: str = "page"
    animate: str | None = None

    @property
    def animation_name(self) -> str:
        return f"{SUBFOLDER}/animation.{self.animate}"


def choose(table: Mapping[str, Callable[..., Figure]], name: str) -> Callable[..., Figure]:
    if name not in table:
        raise ProblemError(f"{name!r} is not a figure. Choose from {', '.join(table)}.")
    return table[name]


def draw_figures(
    table: Mapping[str, Callable[..., Figure]], data: object, options: PlotOptions
) -> dict[str, bytes]:
    """Give the file `figures/NAME.FORMAT` of each `function(data, lang=, width=)` asked for."""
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


def save_figures(
    table: Mapping[str, Callable[..., Figure]],
    data: "Result | Study | Drive | Lesson",
    folder: Path,
    options: PlotOptions,
    animation: bytes | None = None,
) -> list[Path]:
    """Add the figures of `data`, and its `animation` if given, to its output in `folder`."""
    contents = draw_figures(table, data, options)
    if animation is not None:
        contents[options.animation_name] = animation
    return add_to_output(folder, type(data).__name__.lower(), contents, data.provenance)
