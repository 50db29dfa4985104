"""The default planner: several runs of RRT*, whose paths are pooled."""

import math
from dataclasses import replace

import numpy as np

from trajopt.core.diagnostics import Search
from trajopt.core.geometry import Array
from trajopt.motion.cost_heuristic import estimate_cost
from trajopt.planning.clustering import allowed_paths, smooth
from trajopt.planning.lattice.car import first_word
from trajopt.planning.outcome import report
from trajopt.planning.query import Query
from trajopt.planning.rrt_star.run import RrtStarRun
from trajopt.planning.rrt_star.tree import tree_arcs
from trajopt.planning.space import direct_cost
from trajopt.planning.tuning import (
    AGREEMENT,
    BATCH,
    BUDGETS,
    ENOUGH,
    HARD,
    IMPROVING_SHARE,
    LATTICE_ITERATIONS,
    PLAIN,
    SHORT_TURNS,
    UNCERTAIN_RUNS,
    SearchBudget,
)
from trajopt.problem.settings import Settings


def _search_once(
    query: Query, settings: Settings, budget: SearchBudget, number: int = 0
) -> tuple[RrtStarRun, list[Array]]:
    limit, improving = settings.search.max_iterations, settings.search.improving_iterations
    run = RrtStarRun.begin(query, settings, number)
    run.find_first_path(limit)
    if run.progress:
        if improving is None:  # a first path that was hard to find is far from the best
            extra = min(3 * run.iterations, budget.extra_iterations)
            improving = budget.improving_iterations + extra
        run.advance_to(run.iterations + improving, query.deadline.share(IMPROVING_SHARE))
    words = run.smoothed(budget.paths_smoothed)
    while not any(query.allows(query.path(word)) for word in words) and run.iterations < limit:
        if query.should_give_up():
            break
        run.advance_to(min(limit, 2 * run.iterations + BATCH))  # too many gear changes so far
        words = run.smoothed(budget.paths_smoothed)
    return run, words


def pooled_runs(query: Query, settings: Settings) -> Search:
    """Search with one pair of trees, or with several in turn, and pool their paths.

    The recorded trees and progress are those of the first pair.
    """
    budget = BUDGETS[settings.effort]
    first, words = _search_once(query, settings, budget)
    iterations = first.iterations
    deadline = query.deadline.share(IMPROVING_SHARE)
    query = replace(query, deadline=deadline, is_impossible=lambda: False)  # it has a path, or ends
    bests = [_best_estimate(query, words)]
    detour_ratio = _detour_ratio(query, first) if words else 0.0
    while words and len(bests) < budget.runs:
        is_settled = iterations > ENOUGH or _is_settled(query, detour_ratio, bests)
        if (budget.stops_early and is_settled) or query.deadline.is_over():
            break
        # Short runs find other routes, and long ones the narrow ways into a slot: take turns.
        turn = budget._replace(extra_iterations=0) if SHORT_TURNS and len(bests) % 2 else budget
        run, more = _search_once(query, settings, turn, len(bests))
        iterations, words = iterations + run.iterations, words + more
        bests.append(_best_estimate(query, more))
    if budget.runs > 1 and detour_ratio >= HARD:
        words += _lattice_paths(query, first.sampler.random)
    paths = allowed_paths(query, words, budget.manoeuvres)
    arcs = np.vstack([tree_arcs(tree) for tree in first.forest.trees])
    return report(query, "rrt-star", paths, iterations, arcs, first.progress, clear_arcs=True)


def _lattice_paths(query: Query, random: np.random.Generator) -> list[Array]:
    """Hybrid A*'s path, smoothed a few times. It has no luck, so it finds what every run missed."""
    word = first_word(query, LATTICE_ITERATIONS)[0]
    return [] if word is None else [word, *(smooth(query, word, random) for _ in range(3))]


def _detour_ratio(query: Query, run: RrtStarRun) -> float:
    """How many times costlier the obstacles make a run's best path than a direct curve."""
    return run.progress[-1][2] / max(direct_cost(query.space, query.start, query.goals[0]), 1e-9)


def _best_estimate(query: Query, words: list[Array]) -> float:
    return min((estimate_cost(query.cost_model, word) for word in words), default=math.inf)


def _is_settled(query: Query, detour_ratio: float, bests: list[float]) -> bool:
    """Whether another run is unlikely to do better: the scene is easy enough, and runs agree."""
    if len(bests) < UNCERTAIN_RUNS * query.cost_model.uncertainty:
        return False
    agreeing = sum(best < (1 + AGREEMENT) * min(bests) for best in bests)
    return detour_ratio < PLAIN or (detour_ratio < HARD and agreeing > 1)
