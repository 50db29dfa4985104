"""Growing the trees: each move steers toward a steady turn, so it is stable in reverse too."""

from typing import NamedTuple

import numpy as np

from trajopt.core.jit import kernel
from trajopt.planning.lattice.best_first import (
    Lattice,
    Node,
    add_child,
    best_first,
    grid_cell,
    is_taken,
    open_node,
    pose_of,
    time_direction,
)
from trajopt.planning.lattice.distance_map import DistanceMap, distance_at
from trajopt.planning.lattice.train.joining import NEARLY_BEST, Joins, join_trees
from trajopt.planning.lattice.train.rig import (
    Rig,
    fits,
    move,
    pass_waypoints,
    sharpest_at,
    step_cost,
    zone_charge,
)

STEPS_PER_MOVE = 4
SHORTEST_STEP = 0.2  # of a whole one; before an obstacle, a step is halved down to this
CELL_SIZE, CELL_ANGLE, CELL_HITCH = 1.5, 0.17, 0.25  # in steps and radians, after a whole move
AREA_SIZE, AREA_ANGLE, AREAS = 4.0, 0.5, 2**18  # the coarse cells, in which nodes are counted
ESTIMATE_WEIGHT = 1.2


class TrainSearch(NamedTuple):
    """`guides` has a grid for each tree and each count of waypoints passed.

    `crowds` is a hash table that counts each area's expanded nodes. Each of those adds
    `crowding` steps to the priority of a new node there.
    """

    rig: Rig
    joins: Joins
    guides: DistanceMap
    crowds: np.ndarray
    crowding: float


@kernel
def _cell(rig: Rig, node: Node, driven: float) -> int:
    """Give a node's cell. A move that was cut short is in a tight place, so its cells are finer."""
    level = 0 if driven > 2.9 * rig.step else 1 if driven > 1.1 * rig.step else 2
    fine, layer = 0.5**level, 4 * level + 2 * node["tree"] + int(node["length"] < 0)
    for n in range(len(rig.joints)):
        layer = 512 * layer + round(node["hitches"][n] / (fine * CELL_HITCH)) % 512
    layer = layer * (len(rig.waypoints) + 1) + node["passed"]
    size = fine * CELL_SIZE * rig.step
    return grid_cell(rig.frame, pose_of(node), (size, size, fine * CELL_ANGLE), layer)


@kernel
def _area(rig: Rig, node: Node) -> int:
    sizes = AREA_SIZE * rig.step, AREA_SIZE * rig.step, AREA_ANGLE
    return grid_cell(rig.frame, pose_of(node), sizes, 2 * node["passed"] + node["tree"]) % AREAS


@kernel
def _steer_toward(rig: Rig, node: Node, turn: Node, way: float) -> float:
    """Give the curvature that brings the hitch angles toward those of a steady turn."""
    gains, curvature = rig.forward_gains if way > 0 else rig.reverse_gains, turn["curvature"]
    for n in range(len(gains)):
        curvature -= gains[n] * (node["hitches"][n] - turn["hitches"][n])
    sharpest = sharpest_at(rig, node)
    return float(min(max(curvature, -sharpest), sharpest))


@kernel
def _add_step(rig: Rig, lattice: Lattice, parent: int, turn: Node, length: float) -> bool:
    """Add the node that is one step from `parent`, if the vehicle fits there."""
    node, child = lattice.nodes[parent], lattice.nodes[add_child(lattice, parent)]
    gear, changes_gear = length * time_direction(node["tree"]), length * node["length"] < 0
    move(rig, child, length, _steer_toward(rig, node, turn, length))
    child["gear_changes"] += changes_gear
    child["cost"] += rig.weights.gear_change * changes_gear
    child["cost"] += step_cost(rig, gear, length, child["curvature"], node["curvature"])
    pass_waypoints(rig, child)
    child["cost"] += zone_charge(rig, node, child)
    if child["cost"] < np.inf and fits(rig, child, gear):
        return True
    lattice.size[0] -= 1
    return False


@kernel
def _add_move(train: TrainSearch, lattice: Lattice, index: int, turn: Node, way: float) -> None:
    """Drive toward a steady turn for as long as there is room, and open the end if it is new."""
    rig, size = train.rig, lattice.size[0]
    length, driven, longest = rig.step, 0.0, 1.001 * STEPS_PER_MOVE * rig.step
    while driven + length <= longest and length > SHORTEST_STEP * rig.step:
        added = _add_step(rig, lattice, index, turn, way * length)
        if added:
            index, driven = lattice.size[0] - 1, driven + length
        if not added or length < rig.step:
            length /= 2
    end = lattice.nodes[index]
    cell, cost = _cell(rig, end, driven), end["cost"]
    if not driven or cost >= NEARLY_BEST * train.joins.least[0] or is_taken(lattice, cell, cost):
        lattice.size[0] = size
        return
    grids = train.guides
    guide = DistanceMap(grids.distances[end["tree"], end["passed"]], grids.x, grids.y, grids.cell)
    estimate = ESTIMATE_WEIGHT * distance_at(guide, pose_of(end))
    crowding = train.crowding * rig.step * train.crowds[_area(rig, end)]
    open_node(lattice, index, cell, cost + estimate + crowding)


@kernel
def _expand(train: TrainSearch, lattice: Lattice, index: int) -> None:
    rig, node = train.rig, lattice.nodes[index]
    train.crowds[_area(rig, node)] += 1
    for way in (1.0, -1.0):
        changes = node["gear_changes"] + (way * node["length"] < 0)
        may_drive = rig.can_advance if way * time_direction(node["tree"]) > 0 else rig.can_reverse
        if may_drive and changes <= rig.most_gear_changes:
            for turn in rig.turns:
                _add_move(train, lattice, index, turn, way)


@kernel
def _join(train: TrainSearch, lattice: Lattice, index: int) -> bool:
    return join_trees(train.rig, train.joins, lattice, index)


grow_until_cheaper = best_first(_join, _expand)
