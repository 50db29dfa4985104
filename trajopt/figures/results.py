"""The table of a result's figures, and their files in a result's folder."""

from collections.abc import Callable
from pathlib import Path

from matplotlib.figure import Figure

from trajopt.figures import method, paths, progress, scene, signals, vehicle
from trajopt.figures.animation import animate
from trajopt.figures.plotting import SUBFOLDER, PlotOptions, save_figures
from trajopt.figures.saving import save
from trajopt.figures.subjects import trajectory_of
from trajopt.files.atomic import remove
from trajopt.files.results import load_result, result_files
from trajopt.problem import Problem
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


def save_solve_figures(result: Result, folder: Path, lang: str = "en") -> list[Path]:
    """Replace the figures of any older result in `folder` with the path and the signals."""
    for file in result_files(folder):
        if file.parent == folder / SUBFOLDER:
            remove(file)
    names = ("path",) if result.trajectory is None else ("path", "signals")
    return save_figures(FIGURES, result, folder, PlotOptions(names, lang, formats=("png",)))


def save_scene(problem: Problem, folder: Path, lang: str = "en") -> Path:
    """Write the dimensioned scene as `folder/scene.png`."""
    return save(scene.scene(problem, lang=lang), folder / "scene.png")


def redraw(folder: Path, options: PlotOptions) -> list[Path]:
    """Draw from the result saved in `folder`."""
    result = load_result(folder)
    files = save_figures(FIGURES, result, folder, options)
    if options.animate:
        scenario, title = result.problem.scenario, result.problem.name or ""
        file = options.animation_file(folder)
        files.append(animate(scenario, trajectory_of(result), file, options.lang, title=title))
    return files
