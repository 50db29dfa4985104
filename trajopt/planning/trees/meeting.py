"""Two trees that grow until they first meet within the limit on gear changes."""

import time
from typing import NamedTuple

import numpy as np

from trajopt.core.geometry import Array
from trajopt.core.jit import kernel
from trajopt.core.path import Path
from trajopt.curves.arcs import LENGTH
from trajopt.planning.query import Query
from trajopt.planning.space import Space, word_cost
from trajopt.planning.trees.connections import (
    Connections,
    connection_costs,
    no_connections,
    try_connection,
    whole_word,
)
from trajopt.planning.trees.tree import NONE, Tree, new_tree

UNLIMITED = 1 << 30


class Meeting(NamedTuple):
    """The start's tree and the goal's. A tree that does not grow holds only its roots."""

    trees: tuple[Tree, Tree]
    connections: Connections
    most_cusps: int


def cusp_limit(query: Query) -> int:
    limit = query.scenario.max_gear_changes
    used = Path.joined(query.start, [*query.driven, query.lead_in]).gear_changes
    return UNLIMITED if limit is None else limit - used


def arrange(query: Query, capacities: tuple[int, int]) -> Meeting:
    gear = float(np.sign(query.lead_in[LENGTH]))
    trees = (
        new_tree([query.start], 1, capacities[0], gear),
        new_tree(query.goals, -1, capacities[1]),
    )
    return Meeting(trees, no_connections(), cusp_limit(query))


def best_word(space: Space, meeting: Meeting) -> Array | None:
    """From the start to a goal, once the trees have met."""
    costs = connection_costs(space, meeting.trees, meeting.connections)
    return (
        whole_word(meeting.trees, meeting.connections, int(costs.argmin())) if len(costs) else None
    )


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
    trees, connections = meeting.trees, meeting.connections
    before, after = (other, node) if side else (node, other)
    if not try_connection(space, trees, connections, (before, after), np.inf):
        return False
    word = connections.words[connections.size[0] - 1]
    cusps = count_cusps(trees[0].nodes[before]["gear"], word, trees[1].nodes[after]["gear"])
    cusps += cusps_to_root(meeting, trees[0], before) + cusps_to_root(meeting, trees[1], after)
    if cusps > meeting.most_cusps:
        connections.size[0] -= 1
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
