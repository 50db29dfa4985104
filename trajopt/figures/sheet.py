"""The frame that every figure is drawn in.

@Drawing
def acceleration(sheet, result):
    [ax] = sheet.panels(aspect=0.5)
    ax.plot(result.trajectory.t, result.trajectory.a, label=sheet.say("gear.forward"))
    ax.set(xlabel=sheet.label("signal.t"), ylabel=sheet.label("signal.a"))
"""

import io
import textwrap
from collections.abc import Callable, Sequence
from typing import Any, Self

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec, GridSpecBase
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.path import Path
from matplotlib.text import Text
from numpy.typing import ArrayLike

from trajopt.figures.primitives import legends, style
from trajopt.figures.primitives.notes import AROUND, Note, place_notes
from trajopt.quantities import quantity
from trajopt.vehicles.car import Car
from trajopt.wording import bad_input, say

MINOR_KEYS = (  # things that a reader knows without a legend, the plainest first
    *(
        "scenery.frame",
        "scenery.other_slot",
        "scenery.lane",
        "route.outlines",
        "scenery.parked_car",
    ),
    *("scenery.boundary", "scenery.obstacle", "scenery.wall", "route.swept_area", "scenery.slot"),
)


class PaperFigure(Figure):
    """A figure that shows itself in a notebook, though pyplot does not know of it."""

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=130)
        return picture.getvalue()


class Sheet:
    """Inside its block our style holds. At the end it adds the legend and lays the figure out.

    The legend lists every labelled artist once, below the panels. Given `ax`, the sheet draws in
    that axes' place, and leaves the size and layout of the figure to its owner. `window` sets a
    scene's close-up, and without `whole` a scene that has a close-up shows only that. One that
    is not `titled` leaves out the problem's name, which a caption gives.
    """

    def __init__(
        self,
        ax: Axes | None = None,
        lang: str = "en",
        width: str = "page",
        whole: bool = True,
        window: Sequence[float] | None = None,
        titled: bool = True,
    ) -> None:
        if width not in style.WIDTHS:
            raise bad_input("output.not_width", "width", width=repr(width))
        self.lang, self.whole, self.window = lang, whole, _checked(window)
        self.inches = style.WIDTHS[width] if ax is None else ax.bbox.width / ax.figure.dpi
        self._given, self._titled = ax, titled
        self._panels: list[Axes] = []
        self._aspects: list[float] = []
        self._columns, self._paper = 1, (0.0, 0.0)
        self._notes: list[Note] = []
        self._keys: list[tuple[Artist, Artist | None]] = []

    def __enter__(self) -> Self:
        self._style = style.styled()
        self._style.__enter__()
        owner = None if self._given is None else self._given.get_figure(root=True)
        self.figure: Figure = owner or PaperFigure(figsize=(self.inches, self.inches))
        if owner is None:
            FigureCanvasAgg(self.figure)
        self._others = set(self.figure.axes) - {self._given}
        return self

    def __exit__(self, error: type[BaseException] | None, *details: object) -> None:
        try:
            if error is None:
                self._finish()
        finally:
            self._style.__exit__(None, None, None)

    @property
    def narrow(self) -> bool:
        """Whether there is about one column's room, and panels should be stacked."""
        return self.inches < 4.5

    def say(self, key: str, /, **values: object) -> str:
        """Give the wording at `key` in the sheet's language."""
        return say(key, self.lang, **values)

    def label(self, key: str, named: bool = True, car: Car | None = None) -> str:
        """Give an axis label with name, symbol and unit, for a quantity such as `signal.delta`.

        With a `car`, a speed is in that car's unit.
        """
        measure = quantity(key, self.lang, car)
        unit = f"({measure.unit})" if measure.unit else ""
        if measure.symbol:  # inside the mathematics, the unit keeps its font beside Chinese
            unit = rf"${measure.symbol}\text{{ {unit}}}$" if unit else f"${measure.symbol}$"
        return f"{measure.name} {unit}".strip() if named else unit

    def panels(
        self,
        rows: int = 1,
        columns: int = 1,
        aspect: float | Sequence[float] = 0.6,
        widths: Sequence[float] | None = None,
    ) -> list[Axes]:
        """Give a grid of axes, row by row. Call it once.

        `aspect` is the height of a row over the width of its first panel, for all rows or for
        each. `widths` are the columns' shares.
        """
        self._aspects = list(aspect) if isinstance(aspect, Sequence) else [aspect] * rows
        grid = self._grid(
            self._given, rows, columns, height_ratios=self._aspects, width_ratios=widths
        )
        self._columns = columns
        return self._fill(grid, self._given)

    def use_paper(self, width: float, height: float) -> None:
        """Give the figure a fixed size (mm). The caller then places every panel and the legend."""
        if self._given is not None:
            raise bad_input("output.needs_whole_figure", "ax")
        self._paper, self.inches = (width, height), width / 25.4
        self.figure.set_size_inches(width / 25.4, height / 25.4)

    def panel_at(self, left: float, bottom: float, width: float, height: float) -> Axes:
        """Give axes at this place (mm) on the paper."""
        wide, tall = self._paper
        ax = self.figure.add_axes((left / wide, bottom / tall, width / wide, height / tall))
        self._panels.append(ax)
        return ax

    def handles(self) -> list[Artist]:
        """Give the labelled artists that are in the picture, without minor ones if many are."""
        drawn = [handle for ax in self._panels for handle in ax.get_legend_handles_labels()[0]]
        pairs = [*((handle, handle) for handle in drawn), *self._keys]
        shown = [handle for handle, real in pairs if real is None or legends.is_in_view(real)]
        return legends.shortened(shown, [self.say(key) for key in MINOR_KEYS])

    def split(self, ax: Axes, widths: Sequence[float]) -> list[Axes]:
        """Put panels side by side in the place of one, whose aspect then includes their labels."""
        return self._fill(self._grid(ax, 1, len(widths), width_ratios=widths), ax)

    def title(self, ax: Axes, text: str) -> Text:
        """Write a user's own words above `ax`, exactly as typed."""
        return ax.set_title(self.wrapped(text) * self._titled, parse_math=False)

    def wrapped(self, text: str, spare: float = 0.7) -> str:
        """Break `text` into lines that leave `spare` inches of the sheet's width."""
        lines, letters = [text], len(text)
        while letters > 10 and max(map(style.text_width, lines)) > (self.inches - spare) * 72:
            letters = int(0.9 * letters)
            lines = textwrap.wrap(text, letters) or [""]
        return "\n".join(lines)

    def note(
        self,
        ax: Axes,
        text: str,
        at: ArrayLike,
        sides: Sequence[tuple[float, float]] = AROUND,
        room: float | None = None,
        avoid: Sequence[Path] = (),
        **look: Any,
    ) -> None:
        """Text beside the point `at`, on the first of `sides` that has room, or else left out.

        A side is an offset in points; (0, 0) is on the point itself. Earlier notes choose first.
        One with `room`, the width in data units of what it names, chooses last, and is left out
        if that is narrower than a letter. `at` may be several points to choose from. The text
        covers none of the shapes to `avoid`.
        """
        self._notes.append(Note(ax, text, at, sides, room, avoid, look))

    def key(self, handle: Artist, stands_for: Artist | None = None) -> None:
        """Add a labelled artist that is not drawn to the legend, if what it `stands_for` shows."""
        self._keys.append((handle, stands_for))

    def _grid(self, ax: Axes | None, rows: int, columns: int, **ratios: Any) -> GridSpecBase:
        """A grid in the place of `ax`, or over the whole figure."""
        if ax is None:
            return self.figure.add_gridspec(rows, columns, **ratios)
        managed = isinstance(self.figure.get_layout_engine(), ConstrainedLayoutEngine)
        if self._given is not None and not managed:
            ratios |= {"wspace": 0.35, "hspace": 0.55}
        if (cell := ax.get_subplotspec()) is not None:
            return cell.subgridspec(rows, columns, **ratios)
        left, bottom, right, top = ax.get_position().extents
        return GridSpec(rows, columns, self.figure, left, bottom, right, top, **ratios)

    def _fill(self, grid: GridSpecBase, first: Axes | None) -> list[Axes]:
        """Axes in every cell; `first` moves to the first."""
        cells = [grid[index] for index in range(grid.nrows * grid.ncols)]
        if first is None:
            first = self.figure.add_subplot(cells[0])
        elif len(cells) > 1:
            first.set_subplotspec(cells[0])
        panels = [first, *(first.figure.add_subplot(cell) for cell in cells[1:])]
        if first is self._given:
            style.restyle(first)
        for ax in panels:  # ticks that are made at a later save take these too
            ax.tick_params(labelsize=style.SMALL, labelfontfamily=style.FONTS)
        self._panels += [ax for ax in panels if ax not in self._panels]
        return panels

    def _finish(self) -> None:
        is_free = self._given is None and not any(self._paper)
        if is_free:
            legends.below_figure(self.figure, self.handles())
        elif self._given is not None:
            legends.below_panels(self.figure, self._panels, self.handles())
        ours = [ax for ax in self.figure.axes if ax not in self._others]
        for artist in ours if self._given else [self.figure]:
            for text in artist.findobj(Text):
                style.pin_fonts(text)
        if is_free:
            self._lay_out()
        place_notes(self._notes)

    def _lay_out(self) -> None:
        """Make the figure as tall as its panels' aspects ask. The layout then stays fixed."""
        engine = ConstrainedLayoutEngine(h_pad=0.03, w_pad=0.04, hspace=0.0, wspace=0.02)
        first, total = self._panels[0], sum(self._aspects)
        scaled = {ax: ax.get_aspect() for ax in self._panels}
        for ax in scaled:
            ax.set_aspect("auto")  # so that the margins are measured about the full boxes
        self.figure.set_figheight(
            total * self.inches / self._columns + 0.4 * len(self._aspects) + 0.6
        )
        for _ in range(2):
            engine.execute(self.figure)
            wide, tall = first.bbox.width / self.figure.dpi, first.bbox.height / self.figure.dpi
            lacking = total * (wide - tall / self._aspects[0])
            self.figure.set_figheight(self.figure.get_figheight() + lacking)
        for ax, aspect in scaled.items():
            ax.set_aspect(aspect)


def _checked(window: Sequence[float] | None) -> Sequence[float] | None:
    if window is None:
        return None
    sizes = [window[2] - window[0], window[3] - window[1]] if len(window) == 4 else [0.0]
    if not all(1e-3 <= size <= 1e6 for size in sizes):
        raise bad_input("output.window_form", "window")
    return window


class Drawing:
    """Decorates `on(sheet, subject)`, which draws a figure on a sheet, to give the whole figure."""

    def __init__(self, on: Callable[[Sheet, Any], None]) -> None:
        self.on, self.__doc__ = on, on.__doc__

    def __call__(
        self,
        subject: object,
        ax: Axes | None = None,
        lang: str = "en",
        width: str = "page",
        *,
        whole: bool = True,
        window: Sequence[float] | None = None,
        titled: bool = True,
    ) -> Figure:
        with Sheet(ax, lang, width, whole, window, titled) as sheet:
            self.on(sheet, subject)
        return sheet.figure
