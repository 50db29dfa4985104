"""Many solves of one problem: comparisons, sweeps and maps.

Names load on first use, so that drawing a saved study imports no solver.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from trajopt.studies.costs import compare
    from trajopt.studies.engine.processes import keep_workers
    from trajopt.studies.files import load_study, save_study
    from trajopt.studies.occupancies import occupancy
    from trajopt.studies.planners import compare_planners
    from trajopt.studies.regions import region
    from trajopt.studies.study import Study
    from trajopt.studies.sweeps import sweep
    from trajopt.studies.tradeoff import pareto

_HOMES = {
    "Study": "study",
    "compare": "costs",
    "compare_planners": "planners",
    "keep_workers": "engine.processes",
    "load_study": "files",
    "occupancy": "occupancies",
    "pareto": "tradeoff",
    "region": "regions",
    "save_study": "files",
    "sweep": "sweeps",
}

__all__ = [
    "Study",
    "compare",
    "compare_planners",
    "keep_workers",
    "load_study",
    "occupancy",
    "pareto",
    "region",
    "save_study",
    "sweep",
]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
