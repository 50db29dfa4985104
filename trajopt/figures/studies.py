"""The table of each study's figures, and their files in a study's folder."""

from collections.abc import Callable
from pathlib import Path

from matplotlib.figure import Figure

from trajopt.errors import ProblemError
from trajopt.figures import study_costs, study_maps, study_planners, study_sweeps
from trajopt.figures.plotting import PlotOptions, save_figures
from trajopt.studies.files import load_study
from trajopt.studies.study import Kind, Study

FIGURES: dict[Kind, dict[str, Callable[..., Figure]]] = {
    "costs": {
        "paths": study_costs.paths,
        "steering": study_costs.steering,
        "metrics": study_costs.metrics,
    },
    "pareto": {
        "front": study_costs.front,
        "paths": study_costs.paths,
        "steering": study_costs.steering,
    },
    "planners": {
        "success": study_planners.success,
        "convergence": study_planners.convergence,
        "distributions": study_planners.distributions,
        "improvement": study_planners.improvement,
    },
    "sweep": {"sensitivity": study_sweeps.sensitivity, "threshold": study_sweeps.threshold},
    "region": {"region": study_maps.region},
    "occupancy": {"slots": study_maps.slots, "times": study_maps.times},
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
