"""The table of a result's figures, and their files in a result's folder."""

from pathlib import Path

from trajopt.figures import method, paths, progress, scene, signals, vehicle
from trajopt.figures.animation import Clip
from trajopt.figures.plotting import PlotOptions, draw_figures
from trajopt.figures.saving import render
from trajopt.figures.subjects import trajectory_of
from trajopt.files.outputs import save_output
from trajopt.problem.resolve import Description
from trajopt.result import Result

FIGURES = {
    "path": paths.path,
    "vehicle": vehicle.vehicle,
    "scene": scene.scene,
    "method": method.method,
    "search": paths.search,
    "warm-start": paths.warm_start,
    "signals": signals.signals,
    "all-signals": signals.all_signals,
    "clearance": signals.clearance,
    "convergence": progress.convergence,
    "ranking": progress.ranking,
}
"""Each is a `Drawing`. In every such table, the main figure comes first."""


def solve_figures(result: Result, lang: str = "en") -> dict[str, bytes]:
    """Give the files of the path and the signals, to be saved with the result."""
    names = ("path",) if result.trajectory is None else ("path", "signals")
    return draw_figures(FIGURES, result, PlotOptions(names, lang, formats=("png",)))


def save_scene(problem: Description, folder: Path, lang: str = "en") -> Path:
    """Write the dimensioned scene as `folder/scene.png`."""
    picture = render(scene.scene(problem, lang=lang), "png")
    save_output(folder, "check", {"scene.png": picture}, quality=0)  # too cheap to keep aside
    return folder / "scene.png"


def clip(result: Result, lang: str) -> Clip:
    """Give the animation of the trajectory."""
    return Clip(result.problem.scenario, trajectory_of(result), result.problem.name or "")
