"""Units that are no neighbours never touch. For neighbours, the hitch's limit sees to that.

In each interval, the side of either part that separates the two best must go on doing so.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from trajopt.core.equation import Equation
from trajopt.core.geometry import Array
from trajopt.optimization.constraints.half_planes import HalfPlanes, inside_of
from trajopt.optimization.control_points import ControlFrame, control_frames, in_body, in_world
from trajopt.optimization.grid import ControlPoint, Grid
from trajopt.optimization.iterate import Iterate
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.ocp import OptimalControlProblem
from trajopt.optimization.tuning import RoundSettings
from trajopt.vehicles.model import VehicleModel
from trajopt.vehicles.units import Pair
from trajopt.wording import Message

GAP = 0.01  # wheelbases that are kept between two units, for the error of integration


class Sides(NamedTuple):
    """The `corners` of unit `other`, and how far (n, 4, m) they are beyond a side of unit `own`.

    `planes` (n,) has the best side for each interval, in its unit's axes.
    """

    own: int
    other: int
    corners: Array
    planes: HalfPlanes
    depths: Array

    @property
    def gaps(self) -> Array:
        return np.asarray(self.depths.min(axis=(1, 2)))


def equations(ocp: OptimalControlProblem) -> Iterator[Equation]:
    if _pairs(ocp):
        yield Equation("folding", (r"\operatorname{dist}(\mathcal{B}_m(t), \mathcal{B}_n(t)) > 0",))


def add(nlp: Nlp, grid: Grid) -> None:
    ocp = grid.ocp
    reach = 2 * grid.settings.horizon.line * ocp.model.wheelbase
    for pair, both in _sides(ocp, grid.around):
        best = np.argmax([sides.gaps for sides in both], axis=0)
        for number, sides in enumerate(both):
            near = (sides.depths < reach) & (best == number)[:, None, None]
            near[0, 0] = False  # the start is given
            interval, control, corner = np.nonzero(near)
            nlp.require(
                _beyond,
                ocp.model,
                sides.own,
                sides.other,
                at=grid.control_points(interval, control),
                corner=tuple(sides.corners[corner].T),
                plane=sides.planes.at(interval),
                low=_kept(ocp, pair),
            )


def breach(ocp: OptimalControlProblem, iterate: Iterate, settings: RoundSettings) -> str:
    """Name the units' clearance, unless the iterate keeps it."""
    forgiven = settings.overlap * ocp.model.wheelbase
    for pair, (one, other) in _sides(ocp, iterate):
        if (np.maximum(one.gaps, other.gaps) < _kept(ocp, pair) / 2 - forgiven).any():
            return Message("solving.clearance_between_units")
    return ""


def _pairs(ocp: OptimalControlProblem) -> list[Pair]:
    return [pair for pair in ocp.scenario.car.apart if pair.behind > pair.ahead + 1]


def _kept(ocp: OptimalControlProblem, pair: Pair) -> float:
    return min(GAP * ocp.model.wheelbase, pair.gap / 2)


def _sides(ocp: OptimalControlProblem, iterate: Iterate) -> Iterator[tuple[Pair, list[Sides]]]:
    frames = control_frames(ocp.model, iterate) if _pairs(ocp) else []
    for pair in _pairs(ocp):
        parts = (pair.ahead, pair.first), (pair.behind, pair.second)
        yield pair, [_best_sides(frames, *own, *other) for own, other in (parts, parts[::-1])]


def _best_sides(frames: list[Array], own: int, part: Array, other: int, corners: Array) -> Sides:
    here, there = (ControlFrame(*np.moveaxis(frames[n], -1, 0)[..., None]) for n in (own, other))
    x, y = in_body(here, *in_world(there, *corners.T))
    outside = HalfPlanes(*(-field for field in inside_of(part)))
    depths = outside.depth(x[..., None], y[..., None])
    best = depths.min(axis=(1, 2)).argmax(axis=1)
    return Sides(own, other, corners, outside.at(best), depths[np.arange(len(best)), ..., best])


def _beyond(
    model: VehicleModel, own: int, other: int, at: ControlPoint, corner: Any, plane: HalfPlanes
) -> Any:
    return plane.depth(*in_body(at.frame(model, own), *in_world(at.frame(model, other), *corner)))
