"""Any figure, by its name and what it shows."""

import sys
import threading
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from trajopt.errors import ProblemError
from trajopt.figures.plotting import choose
from trajopt.figures.results import FIGURES
from trajopt.problem.problem import Problem
from trajopt.result import Result

if TYPE_CHECKING:
    from trajopt.driving.teaching.lessons import Lesson
    from trajopt.driving.tracking.drives import Drive
    from trajopt.studies.study import Study

NEED_NO_SOLVE = ("scene", "vehicle", "method")


def draw(
    subject: "Problem | Result | Study | Drive | Lesson",
    name: str | None = None,
    ax: Axes | None = None,
    lang: str = "en",
    width: str = "page",
) -> Figure:
    """One figure of `subject`, by default its main one.

    It takes the place of `ax`, or else a new figure of "column" or "page" width. If the program
    has imported pyplot, `plt.show()` shows that figure and `plt.close()` frees it.
    """
    if isinstance(subject, Problem) and name in FIGURES and name not in NEED_NO_SOLVE:
        allowed = ", ".join(NEED_NO_SOLVE)
        raise ProblemError(f"{name}: solve the problem first, or draw one of {allowed}.")
    table = _figures_of(subject)
    figure = choose(table, name or next(iter(table)))(subject, ax, lang, width)
    pyplot = sys.modules.get("matplotlib.pyplot")
    if pyplot and ax is None and threading.current_thread() is threading.main_thread():
        pyplot.figure(figure)  # windows can be made only in the main thread
    return figure


def _figures_of(subject: object) -> Mapping[str, Callable[..., Figure]]:
    """The main figure comes first."""
    if isinstance(subject, Problem):
        return {name: FIGURES[name] for name in NEED_NO_SOLVE}
    if isinstance(subject, Result):
        return {"path": FIGURES["path"], **FIGURES}
    # Imported late, so that a solve's figures load neither the simulator nor the studies.
    from trajopt.driving.teaching.lessons import Lesson
    from trajopt.driving.tracking.drives import Drive
    from trajopt.figures import drives, lessons, studies
    from trajopt.studies.study import Study

    if isinstance(subject, Study):
        return studies.FIGURES[subject.kind]
    if isinstance(subject, Drive | Lesson):
        return drives.FIGURES if isinstance(subject, Drive) else lessons.FIGURES
    raise TypeError(f"draw takes a problem, result, study, drive or lesson, not {type(subject)}")
