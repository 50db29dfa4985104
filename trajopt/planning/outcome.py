"""What every planner hands back."""

from collections.abc import Sequence

import numpy as np

from trajopt.geometry import Array
from trajopt.path import Path
from trajopt.planning.space import Query
from trajopt.records import Search


def report(
    query: Query,
    planner: str,
    paths: Sequence[Path],
    iterations: int,
    arcs: Array,
    progress: Sequence[tuple[int, float, float]],
) -> Search:
    """`arcs` are about the world's origin. A failure names the budget, and claims no more."""
    failure = ""
    if not paths:
        limit = query.scenario.max_gear_changes
        within = "" if limit is None else f" with at most {limit} gear changes"
        failure = (
            f"{planner} found no path{within} in {iterations:,} iterations. One may still exist: "
            "try another planner or seed, a larger search.max_iterations, or a smaller clearance"
        )
    placed = arcs.reshape(-1, 6) + np.array([*query.scenario.start[:2], 0, 0, 0, 0])
    history = np.array(progress, dtype=float).reshape(-1, 3)
    return Search(planner, tuple(paths), iterations, placed, history, failure)
