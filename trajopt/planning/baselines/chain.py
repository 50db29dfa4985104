"""A path as direct curves, its legs, between joins where the car stands clear."""

from typing import NamedTuple

import numpy as np

from trajopt.collision.distance import is_inside_solid, nearest_edge
from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.curves.arcs import (
    CURVATURE,
    LENGTH,
    advance,
    copy_word,
    pose_along,
    retrace,
    word_length,
)
from trajopt.curves.reeds_shepp_words import WORD_ROWS
from trajopt.planning.space import Space, cheapest, costed_curves, free_length

WORDS_TRIED = 3  # for each leg, cheapest first


class Chain(NamedTuple):
    """Leg i drives `words[i]` from `joins[i]`; `blocked[i]` spans its first contact to its last."""

    joins: Array
    words: Array
    blocked: Array


@kernel
def _new_chain(legs: int) -> Chain:
    return Chain(np.zeros((legs + 1, 3)), np.zeros((legs, WORD_ROWS, 2)), np.zeros(legs))


@kernel
def join_pose(chain: Chain, index: int) -> Pose:
    return Pose(chain.joins[index, 0], chain.joins[index, 1], chain.joins[index, 2])


@kernel
def _put_join(chain: Chain, index: int, pose: Pose) -> None:
    chain.joins[index, 0], chain.joins[index, 1], chain.joins[index, 2] = pose


@kernel
def stands_clear(space: Space, pose: Pose) -> bool:
    distance = space.safety_margin.distance
    touches = nearest_edge(space.world, pose, distance)[0] < distance
    return not (touches or is_inside_solid(space.world, pose))


@kernel
def _blocked_length(space: Space, first: Pose, word: Array) -> float:
    beyond = word_length(word) - free_length(space, first, word, 1.0)
    if beyond == 0:
        return 0.0
    last = pose_along(first, word, np.inf)
    retrace(word)
    from_the_end = free_length(space, last, word, -1.0)
    retrace(word)
    return max(beyond - from_the_end, space.safety_margin.slack)


@kernel
def _lay_leg(space: Space, chain: Chain, leg: int) -> None:
    """Give a leg the least blocked of the cheapest curves between its joins."""
    first = join_pose(chain, leg)
    words, costs = costed_curves(space, first, join_pose(chain, leg + 1))
    chain.blocked[leg] = np.inf
    for _ in range(min(WORDS_TRIED, len(costs))):
        index = cheapest(costs)
        blocked, costs[index] = _blocked_length(space, first, words[index]), np.inf
        if blocked < chain.blocked[leg]:
            chain.blocked[leg] = blocked
            copy_word(words[index], chain.words[leg])
        if blocked == 0:
            break


@kernel
def cut_curve(space: Space, start: Pose, word: Array) -> Chain:
    """A direct curve, cut at each of its joints where the car stands clear."""
    chain, leg, pose = _new_chain(len(word)), 0, start
    _put_join(chain, leg, start)
    for row in range(WORD_ROWS):
        length, curvature = word[row, LENGTH], word[row, CURVATURE]
        chain.words[leg, row, LENGTH], chain.words[leg, row, CURVATURE] = length, curvature
        pose = advance(pose, length, curvature)
        goes_on = length != 0 and word_length(word[row + 1 :]) > 0
        if row == WORD_ROWS - 1 or (goes_on and stands_clear(space, pose)):
            chain.blocked[leg] = _blocked_length(space, join_pose(chain, leg), chain.words[leg])
            leg += 1
            _put_join(chain, leg, pose)
    return Chain(chain.joins[: leg + 1], chain.words[:leg], chain.blocked[:leg])


@kernel
def rejoined(space: Space, chain: Chain, low: int, high: int, via: Pose, added: int) -> Chain:
    """The chain with the joins between `low` and `high` replaced by `added` (0 or 1) at `via`."""
    growth = added - (high - low - 1)
    changed = _new_chain(len(chain.words) + growth)
    _put_join(changed, low + 1, via)
    for old in range(len(chain.joins)):
        new = old if old <= low else old + growth
        if not low < old < high:
            _put_join(changed, new, join_pose(chain, old))
        if not low <= old < high and old < len(chain.words):
            copy_word(chain.words[old], changed.words[new])
            changed.blocked[new] = chain.blocked[old]
    for leg in range(low, low + added + 1):
        _lay_leg(space, changed, leg)
    return changed
