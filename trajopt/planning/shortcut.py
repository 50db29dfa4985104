"""Random shortcuts: replace a stretch of a path by a direct curve that is clear and cheaper."""

import math

import numpy as np

from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.curves.arcs import CURVATURE, LENGTH, pose_along, word_length
from trajopt.curves.reeds_shepp_words import WORD_ROWS, word_buffer
from trajopt.motion.cost_heuristic import CostModel, estimate_cost
from trajopt.planning.space import NONE, Space, curves_between, first_clear, penalty
from trajopt.planning.tuning import (
    AT_A_JOINT,
    AT_AN_END,
    LONGER,
)

DRAWS, WIDTH = 5, 4  # random numbers for each attempt, and the one that widens its arcs
SLIVER = 1e-7  # m; a shorter piece is rounding


@kernel
def _append(word: Array, size: int, source: Array, low: float, high: float) -> int:
    """Add the stretch of `source` between two distances to the first `size` rows of `word`."""
    passed = 0.0
    for row in range(len(source)):
        length, curvature = source[row, LENGTH], source[row, CURVATURE]
        kept = min(high, passed + abs(length)) - max(low, passed)
        passed += abs(length)
        if kept < SLIVER:
            continue
        last = size - 1
        if size == 0 or word[last, CURVATURE] != curvature or word[last, LENGTH] * length < 0:
            word[size, LENGTH], word[size, CURVATURE] = 0.0, curvature
            size += 1
        word[size - 1, LENGTH] += math.copysign(kept, length)
    return size


@kernel
def _splice(word: Array, stretch: tuple[float, float], insert: Array, spliced: Array) -> Array:
    size = _append(spliced, 0, word, 0.0, stretch[0])
    size = _append(spliced, size, insert, 0.0, np.inf)
    return spliced[: _append(spliced, size, word, stretch[1], np.inf)]


@kernel
def _pick(word: Array, where: float, kind: float, end: float) -> float:
    """A distance along the word. Segments are equally likely, so that short ones get their turn."""
    if kind < AT_AN_END:
        return end
    row = int(where * len(word))
    share = 0.0 if kind < AT_A_JOINT else where * len(word) - row
    return word_length(word[:row]) + share * abs(float(word[row, LENGTH]))


@kernel
def shortcut(space: Space, cost_model: CostModel, start: Pose, word: Array, draws: Array) -> Array:
    """The word after one attempt for each row of `draws`, which are uniform in [0, 1).

    Only the column WIDTH is not: it holds the radius of the attempt's arcs, in turning radii.
    """
    unit = space.path_weights.unit  # costs are in metres here, as a `penalty` is
    words, charged = word_buffer(), penalty(space, start, word)
    cost = estimate_cost(cost_model, word) / unit + charged
    for attempt in range(len(draws) if len(word) else 0):
        one, other = draws[attempt, 0], draws[attempt, 1]
        if attempt % 2:  # every other attempt stays local, as long ones mostly collide
            other = min(one + other * 6 / len(word), 1 - 1e-9)
        low = _pick(word, min(one, other), draws[attempt, 2], 0.0)
        high = _pick(word, max(one, other), draws[attempt, 3], word_length(word))
        if high - low < SLIVER:
            continue
        first, last = pose_along(start, word, low), pose_along(start, word, high)
        longest = (1 + LONGER * cost_model.uncertainty) * (high - low) + space.radius / 2
        radius = space.radius * draws[attempt, WIDTH]
        costs = np.empty(curves_between(space, first, last, radius, longest, words))
        spliced = np.empty((len(word) + WORD_ROWS + 1, 2))
        elsewhere = 0.0
        if charged:
            replaced = spliced[: _append(spliced, 0, word, low, high)]
            elsewhere = max(charged - penalty(space, first, replaced), 0.0)
        for index in range(len(costs)):
            trial = _splice(word, (low, high), words[index], spliced)
            costs[index] = estimate_cost(cost_model, trial) / unit + elsewhere
        chosen = first_clear(space, first, words, costs, cost * (1 - 1e-6))
        if chosen != NONE:
            word = _splice(word, (low, high), words[chosen], spliced)
            charged = penalty(space, start, word)
            cost = estimate_cost(cost_model, word) / unit + charged
            if len(word) == 0:
                break
    return word
