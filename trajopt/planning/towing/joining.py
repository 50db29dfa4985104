"""Joining the two trees by a Dubins curve, which the trailers follow forward."""

import math
from typing import NamedTuple

import numpy as np

from trajopt.core.geometry import Array
from trajopt.core.jit import kernel
from trajopt.curves.arcs import word_length
from trajopt.curves.reeds_shepp_words import find_words, word_buffer
from trajopt.planning.towing.forest import (
    CHANGES,
    FOLLOWER,
    GEARS,
    JOINS,
    JUMP,
    LEADER,
    NO_NODE,
    OPENED,
    PARENT,
    TOTAL,
    TREE,
    Forest,
)
from trajopt.planning.towing.rig import (
    CURVATURE,
    HITCH,
    LENGTH,
    STATE,
    Rig,
    copy_into,
    fits,
    move,
    pose_of,
    step_cost,
)

LARGEST_JUMP, SETTLED = 0.15, 0.01  # rad, in any hitch angle
JUMP_COST = 2.0  # overall lengths for each radian
NEARLY_BEST = 1.25  # a dearer manoeuvre is not worth optimizing
MOST_STEPS = 4000  # of one join


class Scratch(NamedTuple):
    """Room for the `words` of a join, and for its `steps`."""

    words: Array
    steps: Array


class Followed(NamedTuple):
    """The first `steps` of the scratch end at the node `reached`, but for the `jump`."""

    steps: int
    reached: int
    jump: float


def scratch_for(forest: Forest) -> Scratch:
    return Scratch(word_buffer(), np.empty((MOST_STEPS, forest.steps.shape[1])))


@kernel
def shortest_word(rig: Rig, forest: Forest, leader: int, follower: int, words: Array) -> Array:
    first, last = pose_of(forest.steps[leader, STATE:]), pose_of(forest.steps[follower, STATE:])
    best = 0
    for index in range(find_words(first, last, rig.radius, False, np.inf, words)):
        if word_length(words[index]) < word_length(words[best]):
            best = index
    return words[best]  # type: ignore[no-any-return]


@kernel
def _jump(one: Array, other: Array) -> float:
    """The largest difference between the hitch angles of two steps."""
    jump = 0.0
    for column in range(STATE + HITCH, len(one)):
        jump = max(jump, abs(one[column] - other[column]))
    return jump


@kernel
def _add_step(rig: Rig, steps: Array, count: int, length: float, bend: float, gear: float) -> bool:
    """Drive from row `count` into the next row, and tell whether the vehicle fits there."""
    if count + 1 == len(steps):
        return False
    step = steps[count + 1]
    copy_into(step, steps[count])
    step[LENGTH], step[CURVATURE] = length, bend
    move(rig, step[STATE:], length, bend)
    return fits(rig, step[STATE:], gear)


@kernel
def follow(
    rig: Rig, forest: Forest, leader: int, follower: int, word: Array, steps: Array
) -> Followed:
    """Drive `word` from the leader, and on toward the follower's root while that is forward.

    Row 0 of `steps` is the leader's, and the new steps come after it. If something is in the way
    of the word, the jump is infinite.
    """
    count, gear = 0, -1.0 if forest.links[leader, TREE] else 1.0
    copy_into(steps[0], forest.steps[leader])
    for row in range(len(word)):
        parts = math.ceil(word[row, LENGTH] / rig.step - 1e-9)
        for _ in range(parts):
            if not _add_step(
                rig, steps, count, word[row, LENGTH] / parts, word[row, CURVATURE], gear
            ):
                return Followed(count, follower, math.inf)
            count += 1
    node = follower
    while forest.links[node, PARENT] != NO_NODE and forest.steps[node, LENGTH] < 0:
        own = forest.steps[node]
        if _jump(steps[count], own) < SETTLED:
            break
        if not _add_step(rig, steps, count, -own[LENGTH], own[CURVATURE], gear):
            break
        count, node = count + 1, forest.links[node, PARENT]
    return Followed(count, node, _jump(steps[count], forest.steps[node]))


@kernel
def try_join(rig: Rig, forest: Forest, leader: int, follower: int, scratch: Scratch) -> None:
    """Record the join of two nodes, if it is clear, cheap enough, and leaves only a small jump."""
    steps, links, gear = forest.steps, forest.links, -1.0 if forest.links[leader, TREE] else 1.0
    turns_back = int(steps[leader, LENGTH] < 0), int(steps[follower, LENGTH] > 0)
    changes = links[leader, CHANGES] + links[follower, CHANGES] + turns_back[0] + turns_back[1]
    if changes > rig.most_gear_changes or not (gear > 0 or rig.can_reverse):
        return
    word = shortest_word(rig, forest, leader, follower, scratch.words)
    total, bend = forest.costs[leader] + forest.costs[follower], steps[leader, CURVATURE]
    for row in range(len(word)):
        if word[row, LENGTH]:
            total += step_cost(rig, gear, word[row, LENGTH], word[row, CURVATURE] - bend)
            bend = word[row, CURVATURE]
    total += step_cost(rig, gear, 0.0, steps[follower, CURVATURE] - bend)
    total += rig.weights.gear_change * (turns_back[0] + turns_back[1])
    full = forest.counts[JOINS] == len(forest.joins)
    if total >= forest.best[0] * (1.0 if full else NEARLY_BEST):
        return
    jump = follow(rig, forest, leader, follower, word, scratch.steps).jump
    if jump > LARGEST_JUMP:
        return
    total += JUMP_COST * rig.size * jump
    before = links[leader, CHANGES] + turns_back[0]
    if gear < 0:
        before = links[follower, CHANGES] + turns_back[1] + 1
    forest.counts[JOINS] += 0 if full else 1
    join = forest.joins[forest.counts[JOINS] - 1]
    join[TOTAL], join[JUMP], join[GEARS] = total, jump, 2 * changes + before % 2
    join[LEADER], join[FOLLOWER] = leader, follower
    forest.best[0] = min(forest.best[0], total)


@kernel
def partner(rig: Rig, forest: Forest, node: int, side: float) -> int:
    """An opened node of the other tree, ahead of `node` (side 1) or behind it (-1), or `NO_NODE`.

    It is the nearest that a gentle S-curve can reach. Each is handicapped by its cost, and more
    every time that it is chosen.
    """
    x, y, theta = pose_of(forest.steps[node, STATE:])
    cos, sin, other = math.cos(theta), math.sin(theta), 1 - forest.links[node, TREE]
    opened, best, least = forest.opened[other], NO_NODE, math.inf
    for row in range(forest.counts[OPENED + other]):
        run, rise = side * (opened[row, 0] - x), side * (opened[row, 1] - y)
        squared, reach = run * run + rise * rise, least - opened[row, 4]
        if reach <= 0 or squared >= reach * reach:
            continue
        if run * cos + rise * sin <= 0 or run * opened[row, 2] + rise * opened[row, 3] <= 0:
            continue
        # The curvatures at the ends of a cubic, from how far each heading misses the other end.
        here, there = run * sin - rise * cos, run * opened[row, 3] - rise * opened[row, 2]
        if max(abs(4 * here + 2 * there), abs(2 * here + 4 * there)) * rig.radius < squared:
            best, least = row, math.sqrt(squared) + opened[row, 4]
    if best == NO_NODE:
        return NO_NODE
    opened[best, 4] += rig.step / 4
    return int(opened[best, 5])
