"""One run of RRT* from both ends, with exact steering and edges that cannot miss a contact."""

import math
import time
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from trajopt.core.deadline import Deadline
from trajopt.core.geometry import Array, Indices, Pose
from trajopt.core.jit import kernel
from trajopt.motion.variety import cheap_and_varied
from trajopt.planning.clustering import smooth
from trajopt.planning.heap import push
from trajopt.planning.query import Query
from trajopt.planning.rrt_star.connections import (
    Connections,
    connection_costs,
    no_connections,
    try_connection,
    whole_word,
)
from trajopt.planning.rrt_star.escape import (
    Frontier,
    aimed_frontier,
    enlarged,
    escape_step,
    open_frontier,
)
from trajopt.planning.rrt_star.extend_rewire import extend, reach, rewire_around
from trajopt.planning.rrt_star.sampling import Sampler
from trajopt.planning.rrt_star.tree import (
    ROOT,
    Tree,
    both_trees,
    nearest_nodes,
    node_pose,
    resized,
)
from trajopt.planning.space import CHEAPER, NONE, Space, cheapest
from trajopt.planning.tuning import (
    AIM_AFTER,
    AIMED_ITERATIONS,
    BATCH,
    CONNECTION_TRIES,
    DETOUR,
    ESCAPE_SEEDS,
    ESCAPE_SHARE,
    FAR_AHEAD,
    HASTY,
    MAX_NODES,
    MAX_NODES_IF_PATIENT,
    ROUGH_NOVELTY,
    ROUTE_POSES,
    STEP_IN_CAR_LENGTHS,
    STEPS_APART,
)
from trajopt.problem.settings import Settings

FIRST_CAPACITY, NODES_PER_ITERATION = 500, 12  # trees are enlarged as they fill


class Forest(NamedTuple):
    """The start's tree and the goal's, and all that joins them."""

    trees: tuple[Tree, Tree]
    frontiers: tuple[Frontier, Frontier]
    connections: Connections
    extensions: Indices
    stride: float
    goal_bias: float
    detour: float = DETOUR  # paths are kept up to this many times the best one's cost


@kernel
def _whose_turn(forest: Forest, iteration: int) -> int:
    """The trees alternate, but one that has got far ahead leaves most turns to the other."""
    for side in range(2):
        if forest.extensions[side] > FAR_AHEAD * (forest.extensions[1 - side] + 20):
            return side if iteration % 16 == 0 else 1 - side
    return (iteration + 1) % 2


@kernel
def _best_cost(space: Space, forest: Forest) -> float:
    costs = connection_costs(space, forest.trees, forest.connections)
    return float(costs[cheapest(costs)]) if len(costs) else np.inf


@kernel
def _join_root(space: Space, forest: Forest, side: int, node: int, below: float) -> bool:
    return try_connection(space, forest.trees, forest.connections, side, (node, ROOT), below)


@kernel
def _join_nearest(space: Space, forest: Forest, side: int, node: int, below: float) -> bool:
    """Try to bridge from a node to its nearest nodes in the other tree."""
    pose = node_pose(forest.trees[side], node)
    for other in nearest_nodes(space, forest.trees[1 - side], pose, CONNECTION_TRIES):
        if try_connection(space, forest.trees, forest.connections, side, (node, other), below):
            return True
    return False


@kernel
def grow(
    space: Space, forest: Forest, done: int, targets: Array, draws: Array
) -> tuple[int, float]:
    """One iteration for each target, until the best path improves; gives their count and its cost.

    An iteration extends a tree toward its target. If that is blocked, and also now and then by
    choice, it takes an escape step.
    """
    best = _best_cost(space, forest)
    for index in range(len(targets)):
        side, draw = _whose_turn(forest, done + index), draws[index]
        tree, other, node = forest.trees[side], forest.trees[1 - side], NONE
        target = Pose(targets[index, 0], targets[index, 1], targets[index, 2])
        if draw < forest.goal_bias:
            target = node_pose(other, ROOT)
        improving = best < np.inf or done + index >= HASTY
        first_steps = done + index < len(forest.trees)  # one from each root
        if not (first_steps or (improving and 0.5 < draw < 0.5 + ESCAPE_SHARE)):
            node = extend(space, tree, target, forest.stride)
        if node != NONE:
            forest.extensions[side] += 1
            if improving:
                rewire_around(space, tree, node)
            if draw > 1 - ESCAPE_SEEDS:
                push(forest.frontiers[side].waiting, 1.0, node)
        else:
            node = escape_step(space, tree, forest.frontiers[side], 0.3 + 0.5 * draw, other)
            if node == NONE:
                continue
        if not _join_root(space, forest, side, node, forest.detour * best):
            _join_nearest(space, forest, side, node, forest.detour * best)
        cost = _best_cost(space, forest)
        if cost < CHEAPER * best:
            return index + 1, cost
    return len(targets), best


@kernel
def _follow(space: Space, forest: Forest, poses: Array) -> None:
    """Grow each tree from its own end through poses (n, 3) that are in order along a route."""
    for side in range(2):
        for index in range(len(poses)):
            row = len(poses) - 1 - index if side else index
            node = reach(
                space, forest.trees[side], Pose(poses[row, 0], poses[row, 1], poses[row, 2])
            )
            if node != NONE and not _join_root(space, forest, side, node, np.inf):
                _join_nearest(space, forest, side, node, np.inf)


def step_length(query: Query, settings: Settings) -> float:
    """The longest extension of a tree (m): `search.step`, or one that suits the car and scene."""
    apart, car = math.dist(query.start[:2], query.goals[0][:2]), query.scenario.car
    usual = max(STEP_IN_CAR_LENGTHS * car.length, query.space.radius, apart / STEPS_APART)
    return settings.search.step or usual


@dataclass
class RrtStarRun:
    """A search in progress."""

    query: Query
    forest: Forest
    sampler: Sampler
    began: float
    most_nodes: int = MAX_NODES
    iterations: int = 0
    progress: list[tuple[int, float, float]] = field(default_factory=list)

    @classmethod
    def begin(
        cls, query: Query, settings: Settings, number: int = 0, route: Array | None = None
    ) -> "RrtStarRun":
        """Plant the trees. Each `number` gives the run other random draws."""
        began = time.perf_counter()
        trees = both_trees(query, FIRST_CAPACITY)
        trees[1].nodes["cost"][: len(query.goals)] = query.goal_costs()
        frontiers = open_frontier(trees[0]), open_frontier(trees[1])
        stride, bias = float(step_length(query, settings)), settings.search.goal_bias
        random = np.random.default_rng((settings.seed + 7919 * number) % 2**32)
        detour = DETOUR ** (1 + query.cost_model.uncertainty)
        extensions = np.zeros(2, np.int64)
        forest = Forest(trees, frontiers, no_connections(), extensions, stride, bias, detour)
        most_nodes = min(max(2 * settings.search.max_iterations, MAX_NODES), MAX_NODES_IF_PATIENT)
        run = cls(query, forest, Sampler(query, random, route), began, most_nodes)
        if route is not None:
            poses = run.sampler.along(route, ROUTE_POSES * len(route), in_order=True)
            run.make_room(len(poses))
            _follow(query.space, run.forest, poses)
        return run

    def advance(self, most: int) -> None:
        """Up to `most` iterations, or fewer if one of them improves the best path."""
        stalled = self.progress[0][0] if self.progress else self.iterations
        targets = self.sampler.poses(min(most, BATCH if self.iterations else HASTY), stalled)
        self.make_room(NODES_PER_ITERATION * len(targets))
        draws = self.sampler.random.random(len(targets))
        count, cost = grow(self.query.space, self.forest, self.iterations, targets, draws)
        self.iterations += count
        if cost < CHEAPER * (self.progress[-1][2] if self.progress else math.inf):
            self.progress.append((self.iterations, time.perf_counter() - self.began, cost))

    def make_room(self, spare: int) -> None:
        """For `spare` more nodes in each tree, up to `most_nodes`."""
        pairs = list(zip(self.forest.trees, self.forest.frontiers, strict=True))
        for side, (tree, frontier) in enumerate(pairs):
            size = int(tree.size[0])
            if size + spare > len(tree.nodes) < self.most_nodes:
                room = min(max(3 * size, 2 * spare), self.most_nodes - size)
                pairs[side] = enlarged(self.query.space, tree, frontier, room)
        (one, its), (other, others) = pairs
        self.forest = self.forest._replace(trees=(one, other), frontiers=(its, others))

    def find_first_path(self, limit: int) -> None:
        """Go on until there is a path, or `limit` iterations or the time are spent."""
        pauses = list(AIM_AFTER)
        while self._goes_on(limit):
            if pauses and self.iterations >= pauses[0]:
                del pauses[0]
                self._close_the_gap(min(limit, self.iterations + AIMED_ITERATIONS))
            else:
                self.advance(limit - self.iterations)

    def _goes_on(self, limit: int) -> bool:
        if self.progress or (self.iterations and self.query.should_give_up()):
            return False
        return self.iterations < limit

    def _close_the_gap(self, limit: int) -> None:
        """Work each tree toward the other. It is done on copies, which stay only if they meet."""
        before, space = self.forest, self.query.space
        spare = NODES_PER_ITERATION * AIMED_ITERATIONS
        one, other = (resized(tree, spare) for tree in before.trees)
        frontiers = aimed_frontier(space, one, other), aimed_frontier(space, other, one)
        self.forest = before._replace(trees=(one, other), frontiers=frontiers)
        while self._goes_on(limit):
            self.advance(limit - self.iterations)
        if not self.progress:
            self.forest = before

    def advance_to(self, iterations: int, deadline: Deadline | None = None) -> None:
        while self.iterations < iterations and not (deadline or self.query.deadline).is_over():
            self.advance(iterations - self.iterations)

    def smoothed(self, most: int) -> list[Array]:
        """Up to `most` of the paths found, unlike each other, each with random shortcuts."""
        trees, connections = self.forest.trees, self.forest.connections
        costs = connection_costs(self.query.space, trees, connections)
        words = [whole_word(trees, connections, index) for index in range(len(costs))]
        size = self.query.scenario.car.length
        rough = [
            words[index] for index in cheap_and_varied(words, costs, size, ROUGH_NOVELTY, most)
        ]
        cost_model, random = self.query.cost_model, self.sampler.random
        # Shortcuts that shun gear changes to different degrees end in different manoeuvres.
        stop = math.sqrt(cost_model.wheelbase / cost_model.acceleration)
        return [
            smooth(self.query, rough[turn % len(rough)], random, stop * (turn % 3))
            for turn in range(min(most, 4 * len(rough)))
        ]
