"""From the joins of the trees to a few different routes. A route is an array of steps."""

from dataclasses import replace

import numpy as np

from trajopt.core.geometry import Array
from trajopt.core.path import Path
from trajopt.planning.query import Query
from trajopt.planning.towing.forest import (
    FOLLOWER,
    GEARS,
    JOINS,
    JUMP,
    LEADER,
    TOTAL,
    TREE,
    Forest,
    branch,
)
from trajopt.planning.towing.joining import follow, scratch_for, shortest_word
from trajopt.planning.towing.rig import HITCH, LENGTH, STATE, Rig, X, Y

MOST_ROUTES = 8
PER_GEARS = 8  # joins that are looked at, of those with the same gears
ALIKE = 0.4  # overall lengths; routes in the same gears that stay this close are one manoeuvre


def best_routes(rig: Rig, forest: Forest) -> list[Array]:
    """The cheapest routes that differ in their gears, or in where they go."""
    joins = forest.joins[: forest.counts[JOINS]]
    joins = joins[np.argsort(joins[:, TOTAL], kind="stable")]
    chosen: set[int] = set()
    for gears in np.unique(joins[:, GEARS]):
        same = np.flatnonzero(joins[:, GEARS] == gears)
        ranks = np.geomspace(1, len(same), PER_GEARS).astype(int) - 1
        chosen |= {*same[ranks], same[joins[same, JUMP].argmin()]}
    kept: list[tuple[float, Array, Array]] = []
    for join in joins[sorted(chosen)]:
        route = _route(rig, forest, int(join[LEADER]), int(join[FOLLOWER]))
        if not len(route):
            continue
        driven = np.cumsum(np.abs(route[:, LENGTH]))
        places = route[:, STATE + X] + 1j * route[:, STATE + Y]
        shape = np.interp(np.linspace(0, driven[-1], 9), driven, places)
        others = (other for gears, other, _ in kept if gears == join[GEARS])
        if all(np.abs(other - shape).max() > ALIKE * rig.size for other in others):
            kept.append((join[GEARS], shape, route))
        if len(kept) == MOST_ROUTES:
            break
    return [route for _, _, route in kept]


def _route(rig: Rig, forest: Forest, leader: int, follower: int) -> Array:
    words, steps = scratch_for(forest)
    word = shortest_word(rig, forest, leader, follower, words)
    count, reached, _ = follow(rig, forest, leader, follower, word, steps)
    outward = np.vstack([forest.steps[branch(forest, leader)[::-1]], steps[1 : count + 1]])
    whole = np.vstack([outward, _retraced(forest.steps[branch(forest, reached)[::-1]])[1:]])
    return (_retraced(whole) if forest.links[leader, TREE] else whole)[1:]


def _retraced(steps: Array) -> Array:
    """The same steps, driven the other way. In both, the first row only gives the first state."""
    back = steps[::-1].copy()
    back[1:, :STATE] = back[:-1, :STATE] * [-1, 1]
    return back


def as_path(query: Query, steps: Array) -> Path:
    """The path of the steps after the first, which is the start, with their hitch angles."""
    segments = [*steps[1:, :STATE].tolist(), query.lead_out]
    path = query.scenario.car.path(query.scenario.start, segments)
    driven = np.cumsum(np.abs(steps[:, LENGTH]))
    hitches = np.column_stack([driven, steps[:, STATE + HITCH :]])
    return replace(path, hitches=tuple(map(tuple, hitches.tolist())))
