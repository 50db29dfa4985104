"""Verified, optimal parking trajectories.

Names load on first use, so that `trajopt --help` imports no solver and no plotting library.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from trajopt.version import __version__

if TYPE_CHECKING:
    from trajopt.core.path import Path
    from trajopt.core.trajectory import Trajectory
    from trajopt.core.verdict import Verdict
    from trajopt.errors import NoPathFound, NotConverged, ProblemError, TrajoptError, WriteError
    from trajopt.figures import draw
    from trajopt.files.problems import load
    from trajopt.files.results import load_result, save
    from trajopt.files.simulations import load_drive, load_lesson
    from trajopt.pipeline import optimize, plan, solve, verify
    from trajopt.practice import drive, lesson
    from trajopt.problem.problem import Problem
    from trajopt.report import write_report
    from trajopt.result import Result
    from trajopt.studies import (
        compare,
        compare_planners,
        load_study,
        occupancy,
        pareto,
        region,
        sweep,
    )
    from trajopt.tables import save_tables

_HOMES = {
    "NoPathFound": "errors",
    "NotConverged": "errors",
    "Path": "core.path",
    "Problem": "problem.problem",
    "ProblemError": "errors",
    "Result": "result",
    "Trajectory": "core.trajectory",
    "TrajoptError": "errors",
    "Verdict": "core.verdict",
    "WriteError": "errors",
    "compare": "studies",
    "compare_planners": "studies",
    "draw": "figures",
    "drive": "practice",
    "lesson": "practice",
    "load": "files.problems",
    "load_drive": "files.simulations",
    "load_lesson": "files.simulations",
    "load_result": "files.results",
    "load_study": "studies",
    "occupancy": "studies",
    "optimize": "pipeline",
    "pareto": "studies",
    "plan": "pipeline",
    "region": "studies",
    "save": "files.results",
    "save_tables": "tables",
    "solve": "pipeline",
    "sweep": "studies",
    "verify": "pipeline",
    "write_report": "report",
}

__all__ = [
    "NoPathFound",
    "NotConverged",
    "Path",
    "Problem",
    "ProblemError",
    "Result",
    "Trajectory",
    "TrajoptError",
    "Verdict",
    "WriteError",
    "__version__",
    "compare",
    "compare_planners",
    "draw",
    "drive",
    "lesson",
    "load",
    "load_drive",
    "load_lesson",
    "load_result",
    "load_study",
    "occupancy",
    "optimize",
    "pareto",
    "plan",
    "region",
    "save",
    "save_tables",
    "solve",
    "sweep",
    "verify",
    "write_report",
]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'trajopt' has no attribute {name!r}")
    return getattr(import_module(f"trajopt.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
