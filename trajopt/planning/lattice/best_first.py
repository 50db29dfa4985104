"""The search that every form of Hybrid A* shares: its nodes, cells, open lists and loop.

A form of the search supplies two kernels. `expand` adds a node's children, each with an estimate
of the cost to go, and `join` tries to complete a path from a node.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from trajopt.core.geometry import Array, Indices, Pose
from trajopt.core.jit import kernel
from trajopt.core.trajectory import HITCHES
from trajopt.curves.arcs import wrap_angle
from trajopt.planning.cells import cell_hash
from trajopt.planning.heap import Heap, empty_heap, pop, push
from trajopt.planning.space import NONE

FROM_START, FROM_GOAL = range(2)  # the trees; the goal's grows backward in time
MOST_CHILDREN = 100  # no expansion adds more nodes
BATCH = 256  # expansions between returns to Python, where Ctrl-C and the time limit are noticed

NODE = np.dtype(
    [
        *((name, np.float64) for name in ("x", "y", "theta")),
        # The arc from the parent, which in the goal's tree is driven the other way. A root's
        # length gives only its gear, by its sign.
        ("length", np.float64),
        ("curvature", np.float64),
        ("cost", np.float64),  # from the root, as are the gear changes
        ("gear_changes", np.int64),
        ("tree", np.int64),
        ("parent", np.int64),
        ("cell", np.int64),  # NONE if the node holds none
        ("hitches", np.float64, len(HITCHES)),  # 0 for a trailer that is not there
        ("passed", np.int64),  # with trailers: the waypoints between the root and here
        # Among movers only:
        ("v", np.float64),
        ("lock", np.int32),  # the steering, in halves of full lock
        ("step", np.int32),  # the number of moves from the start
        ("joins", np.int32),  # the place on the route that the parent can reach, or NONE
        ("expanded", np.bool_),
    ],
    align=True,
)
Node: TypeAlias = Any  # one record of `NODE`
Form = TypeVar("Form")  # all that one form of the search needs, beside the lattice


class Lattice(NamedTuple):
    """The first `size[0]` of the `nodes` exist. They begin with the `roots`: start, then goals.

    `holders` is a hash table of the cheapest node in each cell, in which 0 is an empty place.
    Each tree has an open list, and the two trees in `turns` are expanded alternately.
    """

    nodes: np.ndarray
    size: Indices
    roots: int
    holders: np.ndarray
    open_lists: tuple[Heap, Heap]
    turns: tuple[int, int]
    expansions: Indices


def plant(roots: np.ndarray, capacity: int, turns: tuple[int, int]) -> Lattice:
    """Make a lattice with room for `capacity` more nodes. The first of the roots is the start."""
    count, capacity = len(roots), len(roots) + capacity + MOST_CHILDREN
    nodes, open_lists = (
        np.empty(capacity, NODE),
        (empty_heap(capacity), empty_heap(capacity)),
    )
    nodes[:count] = roots
    for root, node in enumerate(nodes[:count]):
        node["parent"], node["cell"], node["tree"] = NONE, NONE, FROM_GOAL if root else FROM_START
        push(open_lists[node["tree"]], float(root - count), root)
    size, holders = np.array([count], np.int64), np.zeros(2 * capacity + 1, np.int32)
    return Lattice(nodes, size, count, holders, open_lists, turns, np.zeros(1, np.int64))


def nodes_at(poses: Sequence[Pose]) -> np.ndarray:
    """Give a node at each pose, with zero in every other field."""
    nodes = np.zeros(len(poses), NODE)
    nodes["x"], nodes["y"], nodes["theta"] = np.reshape(poses, (-1, 3)).T
    return nodes


@kernel
def pose_of(node: Node) -> Pose:
    return Pose(node["x"], node["y"], node["theta"])


@kernel
def time_direction(tree: int) -> float:
    """Give 1 if the vehicle drives away from this tree's roots, and -1 if it drives toward them."""
    return 1.0 if tree == FROM_START else -1.0


@kernel
def grid_cell(origin: Pose, pose: Pose, sizes: tuple[float, float, float], layer: int) -> int:
    """Give the hash of a pose's cell. Its `sizes` are along `origin`, across it, and in heading."""
    (along, across, turn), cos, sin = sizes, math.cos(origin.theta), math.sin(origin.theta)
    x, y = pose.x - origin.x, pose.y - origin.y
    heading = math.floor(wrap_angle(pose.theta - origin.theta + turn / 2) / turn)
    row, column = round((x * cos + y * sin) / along), round((y * cos - x * sin) / across)
    return cell_hash(layer, (row, column, heading))


@kernel
def _place_of(lattice: Lattice, cell: int) -> int:
    """Find the cell's place in `holders`, or the empty place that it would take."""
    holders = lattice.holders
    place = cell % len(holders)
    while holders[place] and lattice.nodes[holders[place]]["cell"] != cell:
        place = (place + 1) % len(holders)
    return place


@kernel
def is_taken(lattice: Lattice, cell: int, cost: float) -> bool:
    """Tell whether a cell has a node that is expanded already, or that costs no more."""
    holder = lattice.holders[_place_of(lattice, cell)]
    node = lattice.nodes[holder]
    return bool(holder != 0 and (node["expanded"] or node["cost"] <= cost))


@kernel
def add_child(lattice: Lattice, parent: int) -> int:
    """Add a copy of a node as its child, for the caller to move."""
    index = int(lattice.size[0])
    lattice.size[0] += 1
    lattice.nodes[index] = lattice.nodes[parent]
    child = lattice.nodes[index]
    child["parent"], child["cell"], child["expanded"] = parent, NONE, False
    return index


@kernel
def open_node(lattice: Lattice, index: int, cell: int, priority: float) -> None:
    """Put a node on its open list. It takes the `cell`, unless that is NONE."""
    node = lattice.nodes[index]
    node["cell"] = cell
    if cell != NONE:
        lattice.holders[_place_of(lattice, cell)] = index
    push(lattice.open_lists[node["tree"]], priority, index)


@kernel
def _take_next(lattice: Lattice) -> int:
    """Take the first open node that still holds its cell; NONE if none does, or all is full."""
    waiting = lattice.open_lists[lattice.turns[lattice.expansions[0] % 2]]
    while waiting.size[0] and lattice.size[0] + MOST_CHILDREN <= len(lattice.nodes):
        index = pop(waiting)
        node = lattice.nodes[index]
        if node["cell"] == NONE or lattice.holders[_place_of(lattice, node["cell"])] == index:
            node["expanded"] = True
            lattice.expansions[0] += 1
            return index
    return NONE


def best_first(
    join: Callable[[Form, Lattice, int], bool], expand: Callable[[Form, Lattice, int], None]
) -> Callable[[Form, Lattice, int, Callable[[], bool]], int]:
    """Make one form of the search from its two kernels, which are compiled into the loop."""

    @kernel
    def expand_until(form: Form, lattice: Lattice, limit: int) -> int:
        while lattice.expansions[0] < limit:
            node = _take_next(lattice)
            if node == NONE:
                break
            has_joined = join(form, lattice, node)
            expand(form, lattice, node)
            if has_joined:
                return node
        return NONE

    def search(form: Form, lattice: Lattice, limit: int, must_stop: Callable[[], bool]) -> int:
        """Give the next node that joins; NONE at `limit` expansions in all, or at a dead end."""
        while lattice.expansions[0] < limit and not must_stop():
            pause = min(int(lattice.expansions[0]) + BATCH, limit)
            node = expand_until(form, lattice, pause)
            if node != NONE or lattice.expansions[0] < pause:
                return node
        return NONE

    return search


def branch(lattice: Lattice, index: int) -> np.ndarray:
    """Give the nodes from a root to this node."""
    indices, parents = [index], lattice.nodes["parent"]
    while (parent := parents[indices[-1]]) != NONE:
        indices.append(parent)
    return lattice.nodes[indices[::-1]]


def word_of(nodes: np.ndarray) -> Array:
    """Give the arcs from the first of these nodes to the last."""
    return np.column_stack([nodes["length"], nodes["curvature"]])[1:]


def arcs_to(lattice: Lattice, nodes: np.ndarray) -> Array:
    """Give the arcs that lead to these nodes as rows of `Search.arcs`, as they are driven."""
    nodes = nodes[nodes["parent"] != NONE]
    backward = nodes["tree"] == FROM_GOAL
    firsts = np.where(backward, nodes, lattice.nodes[nodes["parent"]])
    lengths = np.where(backward, -nodes["length"], nodes["length"])
    poses = (firsts[name] for name in Pose._fields)
    return np.column_stack([*poses, lengths, nodes["curvature"], nodes["tree"]])
