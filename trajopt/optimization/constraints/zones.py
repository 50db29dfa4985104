"""Speed zones: a stage that may be faster than a zone allows must stay out of that zone."""

from collections.abc import Iterator

import numpy as np
import shapely

from trajopt.core.equation import Equation
from trajopt.core.geometry import Array
from trajopt.optimization.constraints.half_planes import HalfPlanes, inside_of, keep_axle_inside
from trajopt.optimization.grid import Grid
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.ocp import OptimalControlProblem
from trajopt.scene.scenario import Zone


def equations(ocp: OptimalControlProblem) -> Iterator[Equation]:
    if ocp.scenario.zones:
        rule = r"\boldsymbol{p}(t) \in \mathcal{Z}_i \;\Rightarrow\; |v(t)| \le \bar{v}_i"
        yield Equation("zones", (rule,))


def add(nlp: Nlp, grid: Grid) -> None:
    for zone in grid.ocp.scenario.zones:
        intervals = np.flatnonzero(grid.around.top_speed > zone.max_speed)
        points = grid.around.middles[intervals].only("x", "y").table
        keep_axle_inside(nlp, grid, intervals, _outside_of(zone, points, grid.ocp.margin))


def _outside_of(zone: Zone, points: Array, margin: float) -> HalfPlanes:
    """For each point, the half-plane outside the zone that holds it best."""
    sides = inside_of(zone.points)
    nearest_side = sides.at(sides.depth(points[:, :1], points[:, 1:]).argmin(axis=1))
    normals = -np.column_stack([nearest_side.normal_x, nearest_side.normal_y])
    links = shapely.shortest_line(shapely.Polygon(zone.points), shapely.points(points))
    away = np.diff(shapely.get_coordinates(links).reshape(-1, 2, 2), axis=1)[:, 0]
    outside = np.hypot(*away.T) > 1e-9
    normals[outside] = away[outside] / np.hypot(*away[outside].T)[:, None]
    levels = (normals @ zone.points.T).max(axis=1) + zone.radius + margin
    return HalfPlanes(normals[:, 0], normals[:, 1], levels)
