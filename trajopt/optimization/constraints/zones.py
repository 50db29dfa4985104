"""Speed zones: a stage that may be faster than a zone allows must stay out of that zone."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from trajopt.collision.world import World, world_of
from trajopt.core.equation import BODY, Equation
from trajopt.core.threads import USUAL_THREADS
from trajopt.optimization.constraints.lines import add_lines
from trajopt.optimization.constraints.separation import Separation, separate
from trajopt.optimization.control_points import control_frames
from trajopt.optimization.grid import Grid
from trajopt.optimization.iterate import Iterate
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.ocp import OptimalControlProblem
from trajopt.optimization.tuning import Horizon, RoundSettings
from trajopt.scene.obstacles import Solid
from trajopt.scene.scenario import Zone
from trajopt.vehicles.car import Car
from trajopt.wording import Message

SIGHT = 3  # times the horizon for solids


def equations(ocp: OptimalControlProblem) -> Iterator[Equation]:
    limit = r" \;\Rightarrow\; |v(t)| \le \bar{v}_i"
    kinds = {zone.on_axle for zone in ocp.scenario.zones}
    if False in kinds:
        yield Equation("zones", (rf"\operatorname{{dist}}({BODY}, \mathcal{{Z}}_i) = 0" + limit,))
    if True in kinds:
        yield Equation("axle_zones", (r"\boldsymbol{p}(t) \in \mathcal{Z}_i" + limit,))


def add(nlp: Nlp, grid: Grid) -> None:
    for body, separation in _separations(grid.ocp, grid.around, grid.settings.horizon):
        add_lines(nlp, grid, body, separation, grid.ocp.margin)


def breach(ocp: OptimalControlProblem, iterate: Iterate, settings: RoundSettings) -> str:
    """Name the zones, unless every stage that is too fast for one stays out of it."""
    least = ocp.margin / 2 - settings.overlap * ocp.model.wheelbase
    found = (separation.lines for _, separation in _separations(ocp, iterate, settings.horizon))
    is_outside = all((lines["gap"] - lines["radius"] >= least).all() for lines in found)
    return "" if is_outside else Message("solving.zone_speed_limit")


@lru_cache(USUAL_THREADS)  # one round's check and the next round's NLP need the same lines
def _separations(
    ocp: OptimalControlProblem, iterate: Iterate, horizon: Horizon
) -> list[tuple[int, Separation]]:
    """The lines for each zone and each part that it applies to, with the unit's number."""
    car, found = ocp.scenario.car, []
    frames = control_frames(ocp.model, iterate) if ocp.scenario.zones else []
    # A fast stage always presses on to the zone, so it must see as far as it can move.
    metres = Horizon(*(SIGHT * share * car.wheelbase for share in horizon))
    for zone in ocp.scenario.zones:
        fast = np.flatnonzero(iterate.top_speed > zone.max_speed)
        for body, part in zone.parts_of(car):
            separation = separate(_world(car, zone), part, frames[body][fast], metres)
            separation.lines["interval"] = fast[separation.lines["interval"]]
            found += [(body, separation)] if len(separation.lines) else []
    return found


@lru_cache(maxsize=256)
def _world(car: Car, zone: Zone) -> World:
    return world_of(car, [Solid(zone.name, zone.points, closed=True, radius=zone.radius)])
