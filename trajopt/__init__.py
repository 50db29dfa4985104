"""Verified, optimal parking trajectories.

Names load on first use, so that `trajopt --help` imports no solver and no plotting library.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from trajopt.version import __version__

if TYPE_CHECKING:
    from trajopt.errors import NoPathFound, NotConverged, ProblemError, TrajoptError
    from trajopt.figures import draw
    from trajopt.files.problems import load
    from trajopt.files.results import load_result, save
    from trajopt.path import Path
    from trajopt.pipeline import optimize, plan, solve, verify
    from trajopt.problem import Problem
    from trajopt.result import Result
    from trajopt.trajectory import Trajectory
    from trajopt.verdict import Verdict

_HOMES = {
    "NoPathFound": "errors",
    "NotConverged": "errors",
    "Path": "path",
    "Problem": "problem",
    "ProblemError": "errors",
    "Result": "result",
    "Trajectory": "trajectory",
    "TrajoptError": "errors",
    "Verdict": "verdict",
    "draw": "figures",
    "load": "files.problems",
    "load_result": "files.results",
    "optimize": "pipeline",
    "plan": "pipeline",
    "save": "files.results",
    "solve": "pipeline",
    "verify": "pipeline",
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
    "__version__",
    "draw",
    "load",
    "load_result",
    "optimize",
    "plan",
    "save",
    "solve",
    "verify",
]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'trajopt' has no attribute {name!r}")
    return getattr(import_module(f"trajopt.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
