"""The cost of `proximity`, by a variable for the room that the car keeps at each knot.

The separating lines keep the car that far from everything. The room changes evenly between knots.
"""

from functools import partial
from typing import Any

import numpy as np

from trajopt.core.geometry import Array, Indices
from trajopt.costs import Comfort
from trajopt.motion.proximity import rooms
from trajopt.optimization.blocks import Variables
from trajopt.optimization.grid import Grid, Interval, intervals_of
from trajopt.optimization.iterate import Iterate
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.ocp import length_unit
from trajopt.vehicles.model import simpson


def add_room(nlp: Nlp, grid: Grid, lines: np.ndarray) -> Variables | None:
    """The room, from the safety distance to the comfortable one; `None` if it has no cost."""
    ocp, gaps = grid.ocp, np.full(len(grid.states), np.inf)
    if ocp.wanted_distance <= ocp.safety_distance:
        return None
    for knot in (lines["interval"], lines["interval"] + 1):
        np.minimum.at(gaps, knot, lines["gap"] - lines["radius"] + lines["padding"])
    least = np.where(np.isfinite(gaps), ocp.safety_distance, ocp.wanted_distance)
    room = nlp.variables(gaps, least, ocp.wanted_distance, length_unit(ocp.model))
    near = np.isfinite(gaps[:-1]) | np.isfinite(gaps[1:])
    nlp.minimize(
        proximity,
        comfort=Comfort.of(ocp.scenario),
        weight=ocp.cost.weight("proximity"),
        first=room[:-1][near],
        last=room[1:][near],
        gear=grid.around.gear[near],
        interval=grid.intervals(near),
    )
    grid.corrections.append(partial(_error, grid, room))
    return room


def add_mover_room(nlp: Nlp, grid: Grid, interval: Indices, least: Array, gap: Array) -> Any:
    """Give each line its distance. As for solids, more than the `least` may lower `proximity`.

    Lines share a variable if they have the same clearance and `interval`, which is -1 once parked.
    """
    ocp, weight = grid.ocp, grid.ocp.cost.weight("proximity")
    keys, group = np.unique(np.column_stack([interval, least]), axis=0, return_inverse=True)
    intervals, low, guess = keys[:, 0].astype(int), keys[:, 1], np.full(len(keys), np.inf)
    np.minimum.at(guess, group, gap)
    wanted = ocp.scenario.comfortable_clearance if weight else 0.0
    priced = (intervals >= 0) & (low < wanted)
    room = nlp.variables(guess, low, np.where(priced, wanted, low), length_unit(ocp.model))
    nlp.minimize(
        proximity,
        comfort=Comfort.of(ocp.scenario),
        weight=weight,
        first=room[priced],
        last=None,
        gear=grid.around.gear[intervals[priced]],
        interval=grid.intervals(intervals[priced]),
    )
    return room[group]


def proximity(
    comfort: Comfort, weight: Any, first: Any, last: Any, gear: Any, interval: Interval
) -> Any:
    """The formula for an interval's cost. Its room is `first` throughout if `last` is `None`."""
    kept = (first,) * 3 if last is None else (first, (first + last) / 2, last)
    pairs = zip(kept, interval.samples()[1], strict=True)
    rates = [comfort.proximity_rate(room, gear * v) for room, v in pairs]
    return weight * simpson(rates, interval.seconds)


def _error(grid: Grid, room: Variables, values: Array, iterate: Iterate) -> float:
    """An iterate's true proximity cost, less the NLP's. That knows only the obstacles nearby."""
    ocp, interval, assumed = grid.ocp, intervals_of(grid.ocp, iterate), values[room]
    comfort, weight = Comfort.of(ocp.scenario), ocp.cost.weight("proximity")
    middles = iterate.at(ocp.model, iterate.t[:-1] + iterate.seconds / 2)
    placing = [channel.name for channel in ocp.model.configuration]
    poses = np.vstack([states.only(*placing).table for states in (iterate.states, middles)])
    knots, inner = np.split(rooms(ocp.scenario, poses), [len(assumed)])
    pairs = zip((knots[:-1], inner, knots[1:]), interval.samples()[1], strict=True)
    true = simpson([comfort.proximity_rate(r, abs(v)) for r, v in pairs], interval.seconds)
    seen = proximity(comfort, weight, assumed[:-1], assumed[1:], iterate.gear, interval)
    return float(weight * true.sum() - seen.sum())
