"""Paths to one goal from many starts, through one tree that is grown from the goal."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from trajopt.collision.advancement import SafetyMargin
from trajopt.collision.distance import clearance_at
from trajopt.collision.lane_rules import may_drive
from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.core.path import Path
from trajopt.planning.clustering import allowed_paths
from trajopt.planning.query import Query, ahead
from trajopt.planning.rrt_star.connections import connection_costs, no_connections, try_connection
from trajopt.planning.rrt_star.escape import enlarged, escape_step, open_frontier
from trajopt.planning.rrt_star.extend_rewire import extend, rewire_around
from trajopt.planning.rrt_star.run import Forest, RrtStarRun
from trajopt.planning.rrt_star.sampling import Sampler
from trajopt.planning.rrt_star.tree import ROOT, nearest_nodes, new_tree, node_pose
from trajopt.planning.space import NONE, Space, cheapest
from trajopt.planning.tuning import BATCH, DETOUR
from trajopt.problem.settings import Settings

NODES_PER_ITERATION = 6  # room in a tree; an escape step adds several
NEAREST, NEAR_THE_GOAL = 40, 60  # nodes that a start tries to join directly


class TreeBudget(NamedTuple):
    """Iterations for the shared tree and for one start's search; paths smoothed for each start."""

    shared: int
    brief: int
    patient: int
    smoothed: int


BUDGETS = {
    "quick": TreeBudget(1500, 100, 1000, 2),
    "normal": TreeBudget(5000, 250, 4000, 6),
    "thorough": TreeBudget(15_000, 2000, 20_000, 20),
}


@kernel
def _spread(space: Space, forest: Forest, targets: Array, draws: Array) -> None:
    """Iterations of RRT* on the goal's tree alone. One in eight works out of a tight place."""
    tree = forest.trees[1]
    for index in range(len(targets)):
        if index % 8 == 0:
            escape_step(space, tree, forest.frontiers[1], 0.3 + 0.5 * draws[index], forest.trees[0])
            continue
        target = Pose(targets[index, 0], targets[index, 1], targets[index, 2])
        node = extend(space, tree, target, forest.stride)
        if node != NONE:
            rewire_around(space, tree, node)


@kernel
def _join_directly(space: Space, forest: Forest, gateways: np.ndarray) -> float:
    """Bridge from the start itself to the `gateways` and its nearest nodes; gives the best cost."""
    best = np.inf
    near = nearest_nodes(space, forest.trees[1], node_pose(forest.trees[0], ROOT), NEAREST)
    for nodes in (gateways, near):
        for node in nodes:
            ends, below = (ROOT, node), DETOUR * best
            if try_connection(space, forest.trees, forest.connections, 0, ends, below):
                costs = connection_costs(space, forest.trees, forest.connections)
                best = costs[cheapest(costs)]
    return best


@dataclass(frozen=True)
class GoalTree:
    """The goal's tree. No start changes it, so a start's paths depend on no other start."""

    query: Query
    forest: Forest
    gateways: np.ndarray
    budget: TreeBudget
    seed: int

    @classmethod
    def grow(cls, query: Query, settings: Settings, corners: Array) -> Self:
        """Over the box between two `corners` (2, 2), given in the problem's coordinates."""
        budget = BUDGETS[settings.effort]
        # The problem's own search first: it goes on until the tree is out of a tight slot.
        run = RrtStarRun.begin(query, settings)
        run.find_first_path(settings.search.max_iterations)
        forest = _with_room(query.space, run.forest, budget.shared)
        random, (low, high) = run.sampler.random, corners - query.scenario.local.origin
        for _ in range(budget.shared // BATCH):
            if query.deadline.is_over():
                break
            targets = run.sampler.poses(BATCH, 0)
            targets[1::3, :2] = random.uniform(low, high, targets[1::3, :2].shape)
            _spread(query.space, forest, targets, random.random(BATCH))
        # The oldest nodes lie on the ways out of the goal, and most paths end through one.
        gateways = np.arange(min(NEAR_THE_GOAL, forest.trees[1].size[0]), dtype=np.int64)
        return cls(query, forest, gateways, budget, settings.seed)

    def is_on_lane(self, start: Pose) -> bool:
        """Whether the lanes let a car at `start` move in some gear."""
        lane_rules, pose = self.query.space.lane_rules, self.query.scenario.to_local(start)
        return bool(may_drive(lane_rules, pose, 1.0) or may_drive(lane_rules, pose, -1.0))

    def paths_from(self, start: Pose, patient: bool = False) -> Iterator[list[Path]]:
        """Paths from rest at `start`, where the car must fit: a few at a time, cheapest first.

        Each further list comes from a longer search.
        """
        most = self.budget.patient if patient else self.budget.brief
        scenario, space = self.query.scenario, self.query.space
        pose = ahead(scenario.to_local(start), scenario.car.pivot)
        if (room := clearance_at(space.world, pose)) < space.safety_margin.distance:
            space = space._replace(
                safety_margin=SafetyMargin(room, min(space.safety_margin.slack, room / 2))
            )
        query = replace(self.query, space=space, start=pose)
        own = new_tree([pose], 1, NODES_PER_ITERATION * most)
        trees = own, self.forest.trees[1]
        frontiers = open_frontier(own), self.forest.frontiers[1]
        forest = Forest(
            trees,
            frontiers,
            no_connections(),
            np.zeros(2, np.int64),
            self.forest.stride,
            self.forest.goal_bias,
        )
        sampler = Sampler(query, np.random.default_rng(self.seed))
        run = RrtStarRun(query, forest, sampler, time.perf_counter())
        if (cost := _join_directly(space, forest, self.gateways)) < np.inf:
            run.progress.append((0, 0.0, cost))
        while True:
            paths = allowed_paths(query, run.smoothed(self.budget.smoothed), self.budget.smoothed)
            yield [replace(path, start=start) for path in paths]
            if run.iterations >= most or query.deadline.is_over():
                return
            if run.forest is forest:  # most starts need no search, and so no copy of the tree
                run.forest = _with_room(space, forest, most)
            run.advance_to(min(most, 3 * run.iterations + BATCH // 2))


def _with_room(space: Space, forest: Forest, iterations: int) -> Forest:
    """With a copy of the goal's tree, which has room to grow."""
    spare = NODES_PER_ITERATION * iterations
    tree, frontier = enlarged(space, forest.trees[1], forest.frontiers[1], spare)
    trees, frontiers = (forest.trees[0], tree), (forest.frontiers[0], frontier)
    return forest._replace(trees=trees, frontiers=frontiers)
