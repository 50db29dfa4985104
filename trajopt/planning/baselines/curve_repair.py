"""A direct curve as the prototype, with its join points moved until it is clear.

An iteration moves, adds or removes one join at a blocked leg, and keeps the change if less of
the path is then blocked. A repair that stalls gives way to the next prototype.
"""

import itertools
import math
import time
from typing import NamedTuple

import numpy as np

from trajopt.core.diagnostics import Search
from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.curves.arcs import (
    LENGTH,
    advance,
    pose_along,
    word_length,
)
from trajopt.planning.baselines.chain import Chain, cut_curve, join_pose, rejoined, stands_clear
from trajopt.planning.baselines.direct import direct_curves, word_arcs
from trajopt.planning.clustering import allowed_paths, smooth
from trajopt.planning.outcome import only_improvement, report
from trajopt.planning.query import Query
from trajopt.planning.space import Space, count_gear_changes, word_cost
from trajopt.problem.settings import Settings

MAX_LEGS = 12
PATIENCE = 250  # iterations in which a repair must clear GAIN of what is blocked
GAIN = 0.1
SMOOTHINGS = 4  # of the repaired path; one alone may leave a loop in it
COST_SHARE = 0.02  # a metre of path weighs this much against a blocked metre
SHIFTS = (0.02, 2.0)  # car lengths, or blocked lengths if those are longer


class Rules(NamedTuple):
    first_gear: float
    most_gear_changes: int


class Draw(NamedTuple):
    """An iteration's random numbers, each uniform in [0, 1)."""

    leg: float
    edit: float
    place: float
    size: float
    along: float
    across: float
    turn: float


DRAWS = len(Draw._fields)


@kernel
def _shifted(space: Space, pose: Pose, reach: float, draw: Draw) -> Pose:
    """A pose nearby: half of the time, one that a single arc leads to."""
    size = reach * SHIFTS[0] * (SHIFTS[1] / SHIFTS[0]) ** draw.size
    along, across, turn = size * (2 * draw.along - 1), 2 * draw.across - 1, 2 * draw.turn - 1
    if abs(across) > 0.5:
        return advance(pose, along, math.floor(1.5 * turn + 0.5) / space.radius)
    cos, sin, aside = math.cos(pose.theta), math.sin(pose.theta), 2 * across * size
    x, y = pose.x + along * cos - aside * sin, pose.y + along * sin + aside * cos
    return Pose(x, y, pose.theta + turn * size / space.radius)


@kernel
def _edited(space: Space, chain: Chain, draw: Draw) -> Chain:
    """After one random edit at the first blocked leg from a random one on; or unchanged."""
    legs = len(chain.words)
    leg = int(draw.leg * legs)
    for _ in range(legs):
        if chain.blocked[leg] == 0:
            leg = (leg + 1) % legs
    reach = max(space.world.body.front - space.world.body.back, chain.blocked[leg])
    join = leg + (draw.place < 0.5)
    if draw.edit < 0.6 and 0 < join < legs:  # move a join, or remove it
        low, high, added = join - 1, join + 1, int(draw.edit < 0.5)
        origin = join_pose(chain, join)
    else:  # add one, along the leg or by one of its ends
        low, high, added = leg, leg + 1, 1
        distance = (2 * draw.place - 0.5) * word_length(chain.words[leg])
        origin = pose_along(join_pose(chain, leg), chain.words[leg], distance)
    via = _shifted(space, origin, reach, draw)
    if added and (legs + 2 - (high - low) > MAX_LEGS or not stands_clear(space, via)):
        return chain
    return rejoined(space, chain, low, high, via, added)


@kernel
def _flaws(space: Space, chain: Chain, rules: Rules) -> tuple[float, float]:
    """The blocked length, plus a price for each gear change too many; and that with the cost."""
    word = chain.words.reshape(-1, 2)
    excess = max(0, count_gear_changes(rules.first_gear, word, 0.0) - rules.most_gear_changes)
    flaws = excess * (space.world.body.front - space.world.body.back)
    for blocked in chain.blocked:
        flaws += blocked
    return flaws, flaws + COST_SHARE * word_cost(space, word)


@kernel
def _repair(space: Space, chain: Chain, rules: Rules, draws: Array) -> tuple[Chain, int]:
    """One edit for each row of `draws`, until the chain is clear; gives it and their count."""
    best = _flaws(space, chain, rules)[1]
    for index in range(len(draws)):
        row = draws[index]
        trial = _edited(space, chain, Draw(row[0], row[1], row[2], row[3], row[4], row[5], row[6]))
        flaws, score = _flaws(space, trial, rules)
        if flaws == 0:
            return trial, index + 1
        if score < best:
            chain, best = trial, score
    return chain, len(draws)


def curve_repair(query: Query, settings: Settings) -> Search:
    began, limit = time.perf_counter(), settings.search.max_iterations
    space, random = query.space, np.random.default_rng(settings.seed)
    rules = Rules(float(query.lead_in[LENGTH]), query.gear_changes_left)
    prototypes = itertools.cycle(direct_curves(query, space))
    iterations, flaws, stalled = 0, math.inf, True
    tried: list[Array] = []
    while flaws and iterations < limit and not (tried and query.should_give_up()):
        if stalled:
            chain = cut_curve(space, query.start, next(prototypes))
            iterations, flaws = iterations + 1, _flaws(space, chain, rules)[0]
            tried.append(chain.words.reshape(-1, 2))
        draws = random.random((min(PATIENCE, limit - iterations) if flaws else 0, DRAWS))
        chain, count = _repair(space, chain, rules, draws)
        before, flaws = flaws, _flaws(space, chain, rules)[0]
        iterations, stalled = iterations + count, flaws > (1 - GAIN) * before
        tried.append(chain.words.reshape(-1, 2))
    word = None if flaws else tried[-1]
    progress = only_improvement(query, word, iterations, began)
    words = (
        [] if word is None else [word, *(smooth(query, word, random) for _ in range(SMOOTHINGS))]
    )
    paths = allowed_paths(query, words, 1)
    arcs = np.unique(np.vstack([word_arcs(query.start, curve) for curve in tried]), axis=0)
    return report(query, "curve-repair", paths, iterations, arcs, progress)
