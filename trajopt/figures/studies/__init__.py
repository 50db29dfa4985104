"""The table of each study's figures, and their files in a study's folder."""

from collections.abc import Callable
from pathlib import Path

from matplotlib.figure import Figure

from trajopt.errors import ProblemError
from trajopt.figures.plotting import PlotOptions, save_figures
from trajopt.figures.studies import costs, maps, planners, sweeps
from trajopt.studies.files import load_study
from trajopt.studies.study import Kind, Study

FIGURES: dict[Kind, dict[str, Callable[..., Figure]]] = {
    "costs": {
        "paths": costs.paths,
        "steering": costs.steering,
        "metrics": costs.metrics,
    },
    "pareto": {
        "front": costs.front,
        "paths": costs.paths,
        "steering": costs.steering,
    },
    "planners": {
        "success": planners.success,
        "convergence": planners.convergence,
        "distributions": planners.distributions,
        "improvement": planners.improvement,
    },
    "sweep": {"sensitivity": sweeps.sensitivity, "threshold": sweeps.threshold},
    "region": {"region": maps.region},
    "occupancy": {"slots": maps.slots, "times": maps.times},
}
"""By the kind of study. Each is `function(study, ax=None, lang="en", width="page")`."""


def save_study_figures(study: Study, folder: Path, lang: str = "en") -> list[Path]:
    """Every figure that has data, as PNG."""
    options = PlotOptions(lang=lang, formats=("png",))
    return save_figures(FIGURES[study.kind], study, folder, options)


def redraw(folder: Path, options: PlotOptions) -> list[Path]:
    """Draw from the study saved in `folder`."""
    if options.animate:
        raise ProblemError(f"{folder}: a study has no animation. Give the folder of a solve.")
    study = load_study(folder)
    return save_figures(FIGURES[study.kind], study, folder, options)
