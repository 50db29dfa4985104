"""What `trajopt plot` asks of a saved folder, and the loop that writes a table of figures."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from matplotlib.figure import Figure

from trajopt.errors import ProblemError
from trajopt.figures.saving import save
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

    def animation_file(self, folder: Path) -> Path:
        return folder / SUBFOLDER / f"animation.{self.animate}"


def choose(table: Mapping[str, Callable[..., Figure]], name: str) -> Callable[..., Figure]:
    if name not in table:
        raise ProblemError(f"{name!r} is not a figure. Choose from {', '.join(table)}.")
    return table[name]


def save_figures(
    table: Mapping[str, Callable[..., Figure]], data: object, folder: Path, options: PlotOptions
) -> list[Path]:
    """Write `folder/figures/NAME.FORMAT` from each `function(data, lang=, width=)` asked for."""
    names = options.names or (() if options.animate else table)
    functions = {name: choose(table, name) for name in names}
    files = []
    for name, function in functions.items():
        try:
            figure = function(data, lang=options.lang, width=options.width)
        except NothingToDraw as error:
            if options.names:
                raise NothingToDraw(f"{folder}: cannot draw {name}: {error}") from None
            continue
        files += [save(figure, folder / SUBFOLDER / f"{name}.{kind}") for kind in options.formats]
    return files
