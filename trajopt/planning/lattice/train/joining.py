"""Joining the two trees by a Dubins curve, which the trailers follow forward.

The curve leads from a node of one tree, the *leader*, to a node of the other, the *follower*.
"""

import math
from typing import NamedTuple

import numpy as np

from trajopt.core.geometry import Array, Indices
from trajopt.core.jit import kernel
from trajopt.curves.arcs import CURVATURE, LENGTH, word_length
from trajopt.curves.reeds_shepp_words import find_words, word_buffer
from trajopt.planning.lattice.best_first import (
    FROM_START,
    NODE,
    Lattice,
    Node,
    pose_of,
    time_direction,
)
from trajopt.planning.lattice.train.rig import (
    Rig,
    fits,
    move,
    pass_waypoints,
    sharpest_at,
    step_cost,
    zone_charge,
)
from trajopt.planning.space import NONE

SETTLED = 0.01  # rad
JUMP_COST = 2.0  # overall lengths for each radian
NEARLY_BEST = 1.25  # a dearer manoeuvre is not worth optimizing
STRIDE = 7919  # a prime, so that stepping by it visits the nodes in a mixed order
MOST_JOINS, MOST_STEPS = 20_000, 4000  # in all, and of one join

JOIN = np.dtype(
    [
        *((name, np.float64) for name in ("cost", "jump")),
        *((name, np.int64) for name in ("leader", "follower", "gear_changes", "first_gear")),
    ]
)
# An expanded node, as the other tree sees it. Its `handicap` (m) is added to its distance.
PARTNER = np.dtype(
    [
        *((name, np.float64) for name in ("x", "y", "cos", "sin", "handicap")),
        ("node", np.int64),
        ("passed", np.int64),
    ]
)


class Joins(NamedTuple):
    """The first `size[0]` of `found` are joins, and the cheapest costs `least[0]`.

    Each tree has a row of `partners`, and a count of them. `words` and `steps` are working space.
    """

    found: np.ndarray
    size: Indices
    least: Array
    partners: np.ndarray
    partner_counts: Indices
    words: Array
    steps: np.ndarray


def no_joins(lattice: Lattice) -> Joins:
    return Joins(
        found=np.empty(MOST_JOINS, JOIN),
        size=np.zeros(1, np.int64),
        least=np.array([np.inf]),
        partners=np.empty((2, len(lattice.nodes)), PARTNER),
        partner_counts=np.zeros(2, np.int64),
        words=word_buffer(),
        steps=np.empty(MOST_STEPS, NODE),
    )


@kernel
def _shortest_word(rig: Rig, leader: Node, follower: Node, words: Array) -> Array:
    radius = rig.radius
    if len(rig.zone_rules.zones):
        sharpest = min(sharpest_at(rig, leader), sharpest_at(rig, follower))
        radius = max(radius, 1 / sharpest if sharpest else 0.0)
    count = find_words(pose_of(leader), pose_of(follower), radius, False, np.inf, words)
    best = 0
    for index in range(count):
        if word_length(words[index]) < word_length(words[best]):
            best = index
    return words[best]  # type: ignore[no-any-return]


@kernel
def _jump(one: Node, other: Node) -> float:
    """Give the largest difference between two nodes, in a hitch angle or a trailer's heading."""
    jump = in_heading = 0.0
    for n in range(len(one["hitches"])):
        in_hitch = one["hitches"][n] - other["hitches"][n]
        in_heading += in_hitch  # small jumps add up, and may swing the last trailer far aside
        jump = max(jump, abs(in_hitch), abs(in_heading))
    return jump


@kernel
def _add_step(rig: Rig, steps: np.ndarray, last: int, length: float, curvature: float) -> bool:
    """Drive from the `last` of the steps into the next, and tell whether the vehicle may do that.

    The step's cost grows only by what the zones charge.
    """
    if last + 1 == len(steps):
        return False
    steps[last + 1] = steps[last]
    move(rig, steps[last + 1], length, curvature)
    pass_waypoints(rig, steps[last + 1])
    steps[last + 1]["cost"] += zone_charge(rig, steps[last], steps[last + 1])
    is_lawful = bool(steps[last + 1]["cost"] < math.inf)
    return is_lawful and fits(rig, steps[last + 1], time_direction(steps[last]["tree"]))


@kernel
def follow(
    rig: Rig, joins: Joins, nodes: np.ndarray, leader: int, follower: int
) -> tuple[int, int]:
    """Drive from the leader to the follower, and on toward its root while that is forward.

    `joins.steps` receives the leader and the steps. Gives the last step, and the node that is at
    the same pose; that is NONE if something is in the way.
    """
    word = _shortest_word(rig, nodes[leader], nodes[follower], joins.words)
    steps, last = joins.steps, 0
    steps[0] = nodes[leader]
    for row in range(len(word)):
        parts = math.ceil(word[row, LENGTH] / rig.step - 1e-9)
        for _ in range(parts):
            if not _add_step(rig, steps, last, word[row, LENGTH] / parts, word[row, CURVATURE]):
                return last, NONE
            last += 1
    while nodes[follower]["parent"] != NONE and nodes[follower]["length"] < 0:
        node = nodes[follower]
        is_settled = _jump(steps[last], node) < SETTLED
        if is_settled or not _add_step(rig, steps, last, -node["length"], node["curvature"]):
            break
        last, follower = last + 1, node["parent"]
    return last, follower


@kernel
def _curve_cost(rig: Rig, leader: Node, follower: Node, words: Array) -> float:
    word, gear = _shortest_word(rig, leader, follower, words), time_direction(leader["tree"])
    cost, curvature = 0.0, leader["curvature"]
    for row in range(len(word)):
        if word[row, LENGTH]:
            cost += step_cost(rig, gear, word[row, LENGTH], word[row, CURVATURE], curvature)
            curvature = word[row, CURVATURE]
    return cost + step_cost(rig, gear, 0.0, follower["curvature"], curvature)


@kernel
def _try_join(rig: Rig, joins: Joins, nodes: np.ndarray, leader: int, follower: int) -> None:
    """Record the join of two nodes, if it is clear, cheap enough, and leaves only a small jump."""
    first, last, is_forward = nodes[leader], nodes[follower], nodes[leader]["tree"] == FROM_START
    at_first, at_last = int(first["length"] < 0), int(last["length"] > 0)  # gear changes
    before, after = first["gear_changes"] + at_first, last["gear_changes"] + at_last
    if before + after > rig.most_gear_changes or not (
        rig.can_advance if is_forward else rig.can_reverse
    ):
        return
    cost = first["cost"] + last["cost"] + _curve_cost(rig, first, last, joins.words)
    cost += rig.weights.gear_change * (at_first + at_last)
    is_full = joins.size[0] == len(joins.found)  # then only a new best replaces the last
    if cost >= joins.least[0] * (1.0 if is_full else NEARLY_BEST):
        return
    step, reached = follow(rig, joins, nodes, leader, follower)
    jump = math.inf if reached == NONE else _jump(joins.steps[step], nodes[reached])
    if jump > rig.largest_jump or joins.steps[step]["passed"] + nodes[reached]["passed"] < len(
        rig.waypoints
    ):
        return
    cost += joins.steps[step]["cost"] - first["cost"]
    if is_full and cost >= joins.least[0]:
        return
    joins.size[0] += not is_full
    join = joins.found[joins.size[0] - 1]
    join["cost"], join["jump"] = cost + JUMP_COST * rig.size * jump, jump
    join["leader"], join["follower"], join["gear_changes"] = leader, follower, before + after
    join["first_gear"] = -1 if (before if is_forward else after + 1) % 2 else 1
    joins.least[0] = min(joins.least[0], join["cost"])


@kernel
def _other_root(lattice: Lattice, node: Node) -> int:
    """Give the start, or a goal: every other time the first, and otherwise each in turn."""
    turn = int(lattice.expansions[0]) // 2
    return int(node["tree"] == FROM_START) * (1 + turn % 2 * (turn // 2 % (lattice.roots - 1)))


@kernel
def _beyond_waypoints(rig: Rig, joins: Joins, node: Node, turn: int) -> int:
    """Give each node of the other tree in turn, if the two have passed all waypoints; or NONE.

    Between two waypoints the vehicle may have to turn round, which no gentle curve does.
    """
    count = joins.partner_counts[1 - node["tree"]]
    if not (len(rig.waypoints) and count):
        return NONE
    other = joins.partners[1 - node["tree"], turn * STRIDE % count]
    return int(other["node"]) if other["passed"] + node["passed"] >= len(rig.waypoints) else NONE


@kernel
def _partner(rig: Rig, joins: Joins, node: Node, side: float) -> int:
    """Choose a node of the other tree, ahead of `node` (side 1) or behind it (-1); or NONE.

    It is the nearest that a gentle S-curve can reach. Each is handicapped by its cost, and more
    every time that it is chosen.
    """
    cos, sin, tree = math.cos(node["theta"]), math.sin(node["theta"]), 1 - node["tree"]
    partners, best, least = joins.partners[tree], NONE, math.inf
    for index in range(joins.partner_counts[tree]):
        other = partners[index]
        run, rise = side * (other["x"] - node["x"]), side * (other["y"] - node["y"])
        squared, reach = run * run + rise * rise, least - other["handicap"]
        if other["passed"] + node["passed"] + 1 < len(rig.waypoints):  # the curve may pass one
            continue
        if reach <= 0 or squared >= reach * reach:
            continue
        if run * cos + rise * sin <= 0 or run * other["cos"] + rise * other["sin"] <= 0:
            continue
        # The curvatures at the ends of a cubic, from how far each heading misses the other end.
        here, there = run * sin - rise * cos, run * other["sin"] - rise * other["cos"]
        if max(abs(4 * here + 2 * there), abs(2 * here + 4 * there)) * rig.radius < squared:
            best, least = index, math.sqrt(squared) + other["handicap"]
    if best == NONE:
        return NONE
    partners[best]["handicap"] += rig.step / 4
    return int(partners[best]["node"])


@kernel
def _add_partner(joins: Joins, node: Node, index: int) -> None:
    partner = joins.partners[node["tree"], joins.partner_counts[node["tree"]]]
    joins.partner_counts[node["tree"]] += 1
    partner["x"], partner["y"], partner["node"] = node["x"], node["y"], index
    partner["cos"], partner["sin"] = math.cos(node["theta"]), math.sin(node["theta"])
    partner["handicap"], partner["passed"] = node["cost"] / 2, node["passed"]


@kernel
def join_trees(rig: Rig, joins: Joins, lattice: Lattice, index: int) -> bool:
    """Try to join a node to the other tree, ahead and behind; tells whether a join is the best."""
    node, least = lattice.nodes[index], joins.least[0]
    _add_partner(joins, node, index)
    far = _beyond_waypoints(rig, joins, node, lattice.expansions[0])
    for side in (1.0, -1.0):
        for other in (_other_root(lattice, node), _partner(rig, joins, node, side), far):
            if other != NONE:
                leader, follower = (index, other) if side > 0 else (other, index)
                _try_join(rig, joins, lattice.nodes, leader, follower)
    return bool(joins.least[0] < least)
