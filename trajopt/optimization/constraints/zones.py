"""Zones: a stage either keeps a zone's rules and pays its penalty, or stays out of that zone."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import shapely

from trajopt.collision.world import World, world_of
from trajopt.core.equation import Equation
from trajopt.core.geometry import Indices, place
from trajopt.core.threads import USUAL_THREADS
from trajopt.costs import ZONE_PENALTY
from trajopt.optimization.constraints.limits import bound_both_knots
from trajopt.optimization.constraints.lines import add_lines
from trajopt.optimization.constraints.separation import Separation, separate
from trajopt.optimization.control_points import control_frames
from trajopt.optimization.grid import Grid
from trajopt.optimization.iterate import Iterate
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.objective import by_metre
from trajopt.optimization.ocp import OptimalControlProblem
from trajopt.optimization.tuning import Horizon, RoundSettings
from trajopt.scene.obstacles import Solid
from trajopt.scene.zones import Zone
from trajopt.vehicles.car import Car
from trajopt.wording import Message

SIGHT = 3  # times the horizon for solids


def equations(ocp: OptimalControlProblem) -> Iterator[Equation]:
    zones = ocp.scenario.zones
    rules = {
        r"|v| \le \bar{v}_i": [zone.max_speed for zone in zones],
        r"v \ge -\bar{u}_i": [zone.max_reverse_speed for zone in zones],
        r"|\delta| \le \bar{\delta}_i": [zone.max_steering for zone in zones],
    }
    if line := r", \quad ".join(rule for rule in rules if np.isfinite(rules[rule]).any()):
        yield Equation("zones", (rf"\chi_i(t) = 1 \;\Rightarrow\; {line}",))


def add(nlp: Nlp, grid: Grid) -> None:
    ocp, around = grid.ocp, grid.around
    if not ocp.scenario.zones:
        return
    bound_both_knots(nlp, grid.states.delta, -around.lock, around.lock)
    for _, body, separation in _separations(ocp, around, grid.settings.horizon):
        add_lines(nlp, grid, body, separation, ocp.margin)
    prices = sum(zone.penalty * around.pays(n) for n, zone in enumerate(ocp.scenario.zones))
    prices = ocp.cost.weight(ZONE_PENALTY) * np.asarray(prices) * around.gear
    nlp.minimize(by_metre, interval=grid.intervals(prices != 0), price=prices[prices != 0])


def breach(ocp: OptimalControlProblem, iterate: Iterate, settings: RoundSettings) -> str:
    """Name a zone that a stage enters without keeping its rules, if there is one."""
    least = ocp.margin / 2 - settings.overlap * ocp.model.wheelbase
    entered = [
        zone
        for zone, _, (lines, _) in _separations(ocp, iterate, settings.horizon)
        if (lines["gap"] - lines["radius"] < least).any()
    ]
    zone = next(iter(entered), None) or deeply_entered(ocp, iterate)
    return Message("solving.zone_rules", zone=zone.name) if zone else ""


def deeply_entered(ocp: OptimalControlProblem, iterate: Iterate) -> Zone | None:
    """Find a zone that holds the middle of a part which must stay out. No line can mend that."""
    car = ocp.scenario.car
    for number, zone in enumerate(ocp.scenario.zones):
        middles = iterate.middles[_must_stay_out(ocp, iterate, number)]
        poses = car.body_poses(middles.only(*(c.name for c in ocp.model.configuration)).table)
        for body, part in zone.parts_of(car):
            x, y = place([part.mean(axis=0)], poses[body])[:, 0].T
            if shapely.contains_xy(shapely.Polygon(zone.points), x, y).any():
                return zone
    return None


def _must_stay_out(ocp: OptimalControlProblem, iterate: Iterate, number: int) -> Indices:
    """The intervals that do not keep the rules of the zone with this number."""
    zone, car = ocp.scenario.zones[number], ocp.scenario.car
    breaks = iterate.top_speed > np.where(iterate.gear > 0, zone.max_speed, zone.top_speed(-1))
    breaks |= np.minimum(iterate.lock, car.max_steering) > zone.max_steering
    if zone.penalty and ocp.cost.weight(ZONE_PENALTY):
        breaks |= ~iterate.pays(number)
    return np.flatnonzero(breaks)


@lru_cache(USUAL_THREADS)  # one round's check and the next round's NLP need the same lines
def _separations(
    ocp: OptimalControlProblem, iterate: Iterate, horizon: Horizon
) -> list[tuple[Zone, int, Separation]]:
    """The lines for each zone and each part that it applies to, with the unit's number."""
    car, found = ocp.scenario.car, []
    frames = control_frames(ocp.model, iterate) if ocp.scenario.zones else []
    # A fast stage always presses on to the zone, so it must see as far as it can move.
    metres = Horizon(*(SIGHT * share * car.wheelbase for share in horizon))
    for number, zone in enumerate(ocp.scenario.zones):
        outside = _must_stay_out(ocp, iterate, number)
        for body, part in zone.parts_of(car):
            separation = separate(_world(car, zone), part, frames[body][outside], metres)
            separation.lines["interval"] = outside[separation.lines["interval"]]
            found += [(zone, body, separation)] if len(separation.lines) else []
    return found


@lru_cache(maxsize=256)
def _world(car: Car, zone: Zone) -> World:
    return world_of(car, [Solid(zone.name, zone.points, closed=True, radius=zone.radius)])
