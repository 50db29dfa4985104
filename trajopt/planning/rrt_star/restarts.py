"""The default planner: several runs of RRT*, whose paths are pooled."""

import itertools
import math
import sys
from contextlib import closing
from dataclasses import replace

import numpy as np

from trajopt.core.diagnostics import Search
from trajopt.core.geometry import Array
from trajopt.core.threads import side_by_side
from trajopt.planning.clustering import allowed_paths, smooth
from trajopt.planning.lattice.car import first_word
from trajopt.planning.outcome import report
from trajopt.planning.query import Query, with_gear_limit
from trajopt.planning.routes import goal_parts, open_routes
from trajopt.planning.rrt_star.run import RrtStarRun
from trajopt.planning.rrt_star.tree import tree_arcs
from trajopt.planning.space import direct_cost
from trajopt.planning.tuning import (
    AGREEMENT,
    BATCH,
    BUDGETS,
    ENOUGH,
    FEWER_CHANGES,
    HARD,
    IMPROVING_SHARE,
    LATTICE_ITERATIONS,
    PLAIN,
    ROUTE_ITERATIONS,
    SearchBudget,
)
from trajopt.problem.settings import Settings


def _search_once(
    query: Query,
    settings: Settings,
    budget: SearchBudget,
    number: int = 0,
    route: Array | None = None,
    limit: int = sys.maxsize,
) -> tuple[RrtStarRun, list[Array]]:
    limit = min(limit, settings.search.max_iterations)
    improving = settings.search.improving_iterations
    run = RrtStarRun.begin(query, settings, number, route)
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
    calm = replace(query, is_impossible=lambda: False)

    def search(number: int) -> tuple[RrtStarRun, list[Array]]:
        own = replace(calm, deadline=query.deadline.share(IMPROVING_SHARE)) if number else query
        return _search_once(own, settings, budget, number)

    with closing(side_by_side(search, range(budget.runs), query.deadline.heartbeat)) as runs:
        first, words = next(runs)
        iterations, bests = first.iterations, [_best_estimate(query, words)]
        calm = replace(calm, deadline=query.deadline.share(IMPROVING_SHARE))
        detour_ratio = _detour_ratio(query, first) if words else 0.0
        while words and len(bests) < budget.runs:
            is_settled = iterations > ENOUGH or _is_settled(detour_ratio, bests)
            if (budget.stops_early and is_settled) or calm.deadline.is_over():
                break
            run, more = next(runs)
            iterations, words = iterations + run.iterations, words + more
            bests.append(_best_estimate(query, more))
    if budget.runs > 1 and words:
        words += _lattice_paths(calm, words, detour_ratio, first.sampler.random)
    if words:
        iterations += _reach_each_side(calm, settings, words)
    if not (query.scenario.lanes or (not words and query.should_give_up())):
        iterations += _follow_routes(calm, settings, words)
    paths = allowed_paths(query, words, budget.manoeuvres)
    arcs = np.vstack([tree_arcs(tree) for tree in first.forest.trees])
    return report(query, "rrt-star", paths, iterations, arcs, first.progress, clear_arcs=True)


def _follow_routes(query: Query, settings: Settings, words: list[Array]) -> int:
    """Add paths along the routes that could still be best to `words`. Gives the iterations."""
    budget, iterations = BUDGETS[settings.effort]._replace(extra_iterations=0), 0
    routes = itertools.islice(open_routes(query, words), budget.routes)
    for number, route in enumerate(routes, budget.runs):
        if query.deadline.is_over():
            break
        run, more = _search_once(query, settings, budget, number, route.points, ROUTE_ITERATIONS)
        iterations += run.iterations
        words += more
    return iterations


def _reach_each_side(query: Query, settings: Settings, words: list[Array]) -> int:
    """Add paths to each part of the goal that zones with a penalty cut off. Gives the effort."""
    budget, iterations = BUDGETS[settings.effort]._replace(extra_iterations=0), 0
    for number, goals in enumerate(goal_parts(query)[: budget.routes], budget.runs):
        part = replace(query, goals=tuple(goals), space=query.space._replace(frame=goals[0]))
        run, more = _search_once(part, settings, budget, number, limit=ROUTE_ITERATIONS)
        iterations += run.iterations
        words += more
    return iterations


def _lattice_paths(
    query: Query, words: list[Array], detour_ratio: float, random: np.random.Generator
) -> list[Array]:
    """Give Hybrid A*'s paths, smoothed a few times. It has no luck, so it finds what runs miss.

    It searches a hard scene as it is, and also for fewer gear changes than the cheapest word has.
    """
    cheapest = min(words, key=lambda word: query.estimate(word))
    changes, queries = query.path(cheapest).gear_changes, [query] * (detour_ratio >= HARD)
    if changes in FEWER_CHANGES and detour_ratio >= PLAIN:
        queries.append(with_gear_limit(query, FEWER_CHANGES[changes]))
    found = side_by_side(
        lambda own: first_word(own, LATTICE_ITERATIONS)[0], queries, query.deadline.heartbeat
    )
    rough = [word for word in found if word is not None]
    return [*rough, *(smooth(query, word, random) for word in rough for _ in range(3))]


def _detour_ratio(query: Query, run: RrtStarRun) -> float:
    """How many times costlier the obstacles make a run's best path than a direct curve."""
    return run.progress[-1][2] / max(direct_cost(query.space, query.start, query.goals[0]), 1e-9)


def _best_estimate(query: Query, words: list[Array]) -> float:
    return min((query.estimate(word) for word in words), default=math.inf)


def _is_settled(detour_ratio: float, bests: list[float]) -> bool:
    """Whether another run is unlikely to do better: the scene is easy enough, and runs agree."""
    agreeing = sum(best < (1 + AGREEMENT) * min(bests) for best in bests)
    return detour_ratio < PLAIN or (detour_ratio < HARD and agreeing > 1)
