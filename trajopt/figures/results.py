"""The table of a result's figures, and their files in a result's folder."""

from collections.abc import Callable
from pathlib import Path

from matplotlib.figure import Figure

from trajopt.figures import method, paths, progress, scene, signals, vehicle
from trajopt.figures.animation import movie
from trajopt.figures.plotting import PlotOptions, draw_figures, save_figures
from trajopt.figures.saving import render
from trajopt.figures.subjects import trajectory_of
from trajopt.files.outputs import save_output
from trajopt.files.results import load_result
from trajopt.problem.resolve import Description
from trajopt.result import Result

FIGURES: dict[str, Callable[..., Figure]] = {
    "vehicle": vehicle.vehicle,
    "scene": scene.scene,
    "method": method.method,
    "search": paths.search,
    "warm-start": paths.warm_start,
    "path": paths.path,
    "signals": signals.signals,
    "all-signals": signals.all_signals,
    "clearance": signals.clearance,
    "convergence": progress.convergence,
    "ranking": progress.ranking,
}
"""Each is `function(result, ax=None, lang="en", width="page")`."""


def solve_figures(result: Result, lang: str = "en") -> dict[str, bytes]:
    """Give the files of the path and the signals, to be saved with the result."""
    names = ("path",) if result.trajectory is None else ("path", "signals")
    return draw_figures(FIGURES, result, PlotOptions(names, lang, formats=("png",)))


def save_scene(problem: Description, folder: Path, lang: str = "en") -> Path:
    """Write the dimensioned scene as `folder/scene.png`."""
    picture = render(scene.scene(problem, lang=lang), "png")
    save_output(folder, "check", {"scene.png": picture}, quality=0)  # too cheap to keep aside
    return folder / "scene.png"


def redraw(folder: Path, options: PlotOptions) -> list[Path]:
    """Draw from the result saved in `folder`."""
    result, animation = load_result(folder), None
    if options.animate:
        scenario, title = result.problem.scenario, result.problem.name or ""
        animation = movie(scenario, trajectory_of(result), options.animate, options.lang, title)
    return save_figures(FIGURES, result, folder, options, animation)
