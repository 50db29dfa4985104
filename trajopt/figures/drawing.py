"""Any figure of any subject: drawn by its name, or saved in the subject's folder."""

import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from trajopt.figures import results
from trajopt.figures.animation import Clip, movie
from trajopt.figures.saving import SUBFOLDER, render
from trajopt.figures.sheet import Drawing
from trajopt.figures.site import site
from trajopt.figures.site_sheet import drawing_on
from trajopt.figures.subjects import NothingToDraw
from trajopt.figures.timing import snapshots_at
from trajopt.files.outputs import add_to_output, save_output
from trajopt.problem.problem import Problem
from trajopt.problem.resolve import Description, Site
from trajopt.result import Result
from trajopt.wording import Message, bad_input, message_of

if TYPE_CHECKING:
    from trajopt.simulation.driving.teaching.lessons import Lesson
    from trajopt.simulation.driving.tracking.drives import Drive
    from trajopt.studies.study import Study

Subject: TypeAlias = "Result | Study | Drive | Lesson"
NEED_NO_SOLVE = ("scene", "vehicle", "method")


@dataclass(frozen=True)
class PlotOptions:
    """With no `names`, every figure that has data is drawn, or only the animation if asked for.

    `times` (s) are those of a result's snapshots, and `run` is the run of a study of traffic.
    `paper` is that of a result's drawing.
    """

    names: tuple[str, ...] = ()
    lang: str = "en"
    formats: tuple[str, ...] = ("pdf", "png")
    width: str = "page"
    animate: str | None = None
    window: Sequence[float] | None = None
    times: tuple[float, ...] = ()
    run: int | None = None
    paper: str = "A4"


def draw(
    subject: "Problem | Subject",
    name: str | None = None,
    ax: Axes | None = None,
    lang: str = "en",
    width: str = "page",
    window: Sequence[float] | None = None,
    times: Sequence[float] = (),
    run: int | None = None,
    paper: str = "A4",
) -> Figure:
    """Draw one figure of a problem, result, study, drive or lesson, and give it.

    If the program has imported pyplot, `plt.show()` shows the figure and `plt.close()` frees it.

    Args:
        name: The figure, such as "path" or "signals"; by default the subject's main one.
        ax: Draw in the place of these axes, instead of in a new figure.
        lang: "en" or "zh".
        width: Of a new figure: "column" (85 mm) or "page" (160 mm).
        window: Left, bottom, right and top (m) of a scene's close-up.
        times: The moments (s) of a result's "snapshots"; by default six, evenly spaced.
        run: The run in the "timeline" of traffic; by default the one with the most replans.
        paper: Of a result's "drawing": "A4" or "A3".

    Raises:
        NothingToDraw: The subject lacks the data of this figure.
        ProblemError: There is no such name, language or width.
    """
    if isinstance(subject, Problem) and name in results.FIGURES and name not in NEED_NO_SOLVE:
        allowed = ", ".join(NEED_NO_SOLVE)
        raise bad_input("output.solve_problem_first", name, allowed=allowed)
    table, _ = _pictures_of(subject, times, run, paper)
    figure = _choose(table, name or next(iter(table)))(subject, ax, lang, width, window=window)
    pyplot = sys.modules.get("matplotlib.pyplot")
    if pyplot and ax is None and threading.current_thread() is threading.main_thread():
        pyplot.figure(figure)  # windows can be made only in the main thread
    return figure


def save_figures(subject: Subject, folder: Path, options: PlotOptions) -> list[Path]:
    """Add figures or an animation to the output of `subject` in `folder`, and give the files."""
    table, clip = _pictures_of(subject, options.times, options.run, options.paper)
    if options.animate and clip is None:
        raise bad_input("output.study_no_animation", file=folder)
    contents = _render_all(table, subject, options)
    if clip and (kind := options.animate):
        played = movie(clip(subject, options.lang), kind, options.lang)
        contents[f"{SUBFOLDER}/animation.{kind}"] = played
    return add_to_output(folder, type(subject).__name__.lower(), contents, subject.provenance)


def solve_figures(result: Result, lang: str = "en") -> dict[str, bytes]:
    """Give the files of the path and the signals, to be saved with the result."""
    names = ("path",) if result.trajectory is None else ("path", "signals")
    return _render_all(results.FIGURES, result, PlotOptions(names, lang, formats=("png",)))


def save_scene(problem: Description | Site, folder: Path, lang: str = "en") -> Path:
    """Write the dimensioned scene, or a site's map, as `folder/scene.png`."""
    drawing = site if isinstance(problem, Site) else results.FIGURES["scene"]
    picture = render(drawing(problem, lang=lang), "png")
    save_output(folder, "check", {"scene.png": picture}, quality=0)  # too cheap to keep aside
    return folder / "scene.png"


def _choose(table: Mapping[str, Drawing], name: str) -> Drawing:
    """Look up a figure. Raises `ProblemError`, with the choices, if there is no such name."""
    if name not in table:
        raise bad_input("output.not_figure", name=repr(name), table=", ".join(table))
    return table[name]


def _render_all(
    table: Mapping[str, Drawing], data: object, options: PlotOptions
) -> dict[str, bytes]:
    """Give the file `figures/NAME.FORMAT` of each figure of `data` that is asked for."""
    names = options.names or (() if options.animate else table)
    functions = {name: _choose(table, name) for name in names}
    contents: dict[str, bytes] = {}
    for name, function in functions.items():
        try:
            figure = function(data, lang=options.lang, width=options.width, window=options.window)
        except NothingToDraw as error:
            if options.names:
                raise NothingToDraw(
                    Message("output.cannot_draw", name=name, reason=message_of(error))
                ) from None
            continue
        contents |= {f"{SUBFOLDER}/{name}.{kind}": render(figure, kind) for kind in options.formats}
    return contents


def _pictures_of(
    subject: object, times: Sequence[float], run: int | None, paper: str
) -> tuple[Mapping[str, Drawing], Callable[..., Clip] | None]:
    """Give the subject's table of figures, and the function that gives its animation."""
    if isinstance(subject, Problem):
        return {name: results.FIGURES[name] for name in NEED_NO_SOLVE}, None
    if isinstance(subject, Result):
        chosen = {"snapshots": snapshots_at(times), "drawing": drawing_on(paper)}
        return results.FIGURES | chosen, results.clip
    # Imported late, so that a solve's figures load neither the simulator nor the studies.
    from trajopt.figures import drives, lessons, studies
    from trajopt.simulation.driving.teaching.lessons import Lesson
    from trajopt.simulation.driving.tracking.drives import Drive
    from trajopt.studies.study import Study

    if isinstance(subject, Study) and subject.kind == "traffic":
        table = studies.FIGURES["traffic"] | {"timeline": studies.traffic.timeline_of(run)}
        return table, partial(studies.traffic.clip, run=run)
    if isinstance(subject, Study):
        return studies.FIGURES[subject.kind], None
    if isinstance(subject, Drive | Lesson):
        module = drives if isinstance(subject, Drive) else lessons
        return module.FIGURES, module.clip
    raise TypeError(f"draw takes a problem, result, study, drive or lesson, not {type(subject)}")
