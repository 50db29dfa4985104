"""Keeping a point of the car within half-planes. Lanes and slots are made of them."""

from typing import Any, NamedTuple

import numpy as np

from trajopt.core.geometry import Array, Indices
from trajopt.optimization.control_points import in_world
from trajopt.optimization.grid import ControlPoint, Grid
from trajopt.optimization.nlp import Nlp
from trajopt.vehicles.model import VehicleModel


class HalfPlanes(NamedTuple):
    """The points with normal · position ≥ level. The normals are unit vectors."""

    normal_x: Any
    normal_y: Any
    level: Any

    def at(self, rows: Any) -> "HalfPlanes":
        return HalfPlanes(*(field[rows] for field in self))

    def depth(self, x: Any, y: Any) -> Any:
        """How far inside a point is."""
        return x * self.normal_x + y * self.normal_y - self.level


def inside_of(corners: Array) -> HalfPlanes:
    """One half-plane for each side of an anticlockwise convex polygon (n, 2)."""
    run, rise = (np.roll(corners, -1, axis=0) - corners).T
    x, y = np.array([-rise, run]) / np.hypot(run, rise)
    return HalfPlanes(x, y, x * corners[:, 0] + y * corners[:, 1])


def keep_axle_inside(nlp: Nlp, grid: Grid, intervals: Indices, planes: HalfPlanes) -> None:
    """Throughout each interval, keep the rear axle in its half-plane, if it could leave that."""
    middles = grid.around.middles[intervals]
    near = planes.depth(middles.x, middles.y) < grid.reach[intervals]
    points, place = grid.throughout(intervals[near])
    nlp.require(_axle_inside, grid.ocp.model, at=points, plane=planes.at(near).at(place))


def point_inside(
    model: VehicleModel, body: int, at: ControlPoint, point: tuple[Any, Any], plane: HalfPlanes
) -> Any:
    """The formula for how far a point of a body is inside a half-plane."""
    return plane.depth(*in_world(at.frame(model, body), *point))


def _axle_inside(model: VehicleModel, at: ControlPoint, plane: HalfPlanes) -> Any:
    return point_inside(model, 0, at, (0, 0), plane)
