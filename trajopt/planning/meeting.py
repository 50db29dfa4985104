"""Two trees that grow until they first meet within the limit on gear changes."""

import time
from typing import NamedTuple

import numpy as np

from trajopt.compiled import kernel
from trajopt.curves.arcs import LENGTH
from trajopt.geometry import Array
from trajopt.planning.bridges import Bridges, bridge_costs, no_bridges, try_bridge, whole_word
from trajopt.planning.space import Query, Space, word_cost
from trajopt.planning.tree import NONE, Tree, plant

UNLIMITED = 1 << 30


class Meeting(NamedTuple):
    """The start's tree and the goal's. A tree that does not grow holds only its roots."""

    trees: tuple[Tree, Tree]
    bridges: Bridges
    most_cusps: int


def cusp_limit(query: Query) -> int:
    limit = query.scenario.max_gear_changes
    return UNLIMITED if limit is None else limit


def arrange(query: Query, capacities: tuple[int, int]) -> Meeting:
    gear = float(np.sign(query.lead_in[LENGTH]))
    trees = plant([query.start], 1, capacities[0], gear), plant(query.goals, -1, capacities[1])
    return Meeting(trees, no_bridges(), cusp_limit(query))


def best_word(space: Space, meeting: Meeting) -> Array | None:
    """From the start to a goal, once the trees have met."""
    costs = bridge_costs(space, meeting.trees, meeting.bridges)
    return whole_word(meeting.trees, meeting.bridges, int(costs.argmin())) if len(costs) else None


def only_improvement(
    query: Query, word: Array | None, iterations: int, began: float
) -> list[tuple[int, float, float]]:
    """The progress of a planner that stops at its first path."""
    if word is None:
        return []
    return [(iterations, time.perf_counter() - began, word_cost(query.space, word))]


@kernel
def count_cusps(before: float, word: Array, after: float) -> int:
    """Gear changes in a word that is entered and left in these gears; 0 is no gear."""
    count = 0
    for row in range(len(word)):
        if word[row, LENGTH] != 0:
            count += before * word[row, LENGTH] < 0
            before = word[row, LENGTH]
    return count + (before * after < 0)


@kernel
def cusps_to_root(meeting: Meeting, tree: Tree, node: int) -> int:
    """Gear changes between a node and its root; 0 when nothing limits them."""
    count = 0
    while meeting.most_cusps != UNLIMITED and tree.nodes[node]["parent"] != NONE:
        parent = tree.nodes[node]["parent"]
        gear = tree.nodes[parent]["gear"]
        before, after = (gear, 0.0) if tree.direction > 0 else (0.0, gear)
        count += count_cusps(before, tree.words[node], after)
        node = parent
    return count


@kernel
def drop_newest(tree: Tree) -> None:
    tree.size[0] -= 1
    entry = tree.nodes[tree.size[0]]
    tree.nodes[entry["parent"]]["first_child"] = entry["next_sibling"]


@kernel
def meet(space: Space, meeting: Meeting, side: int, node: int, other: int) -> bool:
    """Join a node of tree `side` to a node of the other tree by a direct curve, if one is clear."""
    trees, bridges = meeting.trees, meeting.bridges
    before, after = (other, node) if side else (node, other)
    if not try_bridge(space, trees, bridges, (before, after), np.inf):
        return False
    word = bridges.words[bridges.size[0] - 1]
    cusps = count_cusps(trees[0].nodes[before]["gear"], word, trees[1].nodes[after]["gear"])
    cusps += cusps_to_root(meeting, trees[0], before) + cusps_to_root(meeting, trees[1], after)
    if cusps > meeting.most_cusps:
        bridges.size[0] -= 1
    return cusps <= meeting.most_cusps


@kernel
def meet_roots(space: Space, meeting: Meeting, side: int, node: int) -> bool:
    """Try every root of the other tree."""
    other, met = meeting.trees[1 - side], False
    for root in range(other.size[0]):
        if other.nodes[root]["parent"] != NONE:
            break
        met |= meet(space, meeting, side, node, root)
    return met
