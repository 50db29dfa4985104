"""The table of a result's figures, and its animation."""

from trajopt.figures import (
    collision,
    method,
    moves,
    paths,
    progress,
    scene,
    search_chart,
    signals,
    site_sheet,
    timing,
    vehicle,
)
from trajopt.figures.animation import Clip
from trajopt.figures.subjects import trajectory_of
from trajopt.result import Result

FIGURES = {
    "path": paths.path,
    "vehicle": vehicle.vehicle,
    "scene": scene.scene,
    "method": method.method,
    "search-chart": search_chart.search_chart,
    "collision": collision.collision,
    "moves": moves.moves,
    "speed": moves.speed,
    "snapshots": timing.snapshots_at(),
    "distance-time": timing.distance_time,
    "search": paths.search,
    "warm-start": paths.warm_start,
    "signals": signals.signals,
    "all-signals": signals.all_signals,
    "clearance": signals.clearance,
    "convergence": progress.convergence,
    "ranking": progress.ranking,
    "drawing": site_sheet.drawing_on(),
}
"""Each is a `Drawing`. In every such table, the main figure comes first."""


def clip(result: Result, lang: str) -> Clip:
    """Give the animation of the trajectory."""
    return Clip(result.scenario, trajectory_of(result), result.problem.name or "")
