"""Searching from a start whose heading is free: a few headings, each with a search of its own."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from trajopt.core.diagnostics import Search
from trajopt.core.geometry import wrap
from trajopt.costs import Cost
from trajopt.motion.path_cost import estimate_path
from trajopt.planning.query import Query, ahead, build_query, natural_headings
from trajopt.planning.routes import open_routes
from trajopt.planning.space import direct_cost
from trajopt.problem.checks import pose_fault
from trajopt.problem.settings import Settings
from trajopt.scene.goals import HEADINGS
from trajopt.scene.scenario import Scenario
from trajopt.scene.surroundings import Surroundings

SEARCHES = {"quick": 2, "normal": 4, "thorough": 8}  # twice as many, while none has found a path
BRIEF = 2000  # iterations
ROUTES = 2  # whose first directions are tried
ALIKE = math.radians(20)  # the optimizer turns the start by so much with ease


def from_any_heading(
    scenario: Scenario,
    cost: Cost,
    settings: Settings,
    search: Callable[[Scenario, Settings], Search],
) -> Search:
    """Pool the paths from several headings. The recorded trees are those of the best path."""
    query = build_query(scenario, cost)
    searches: list[Search] = []
    most = SEARCHES[settings.effort]
    for heading in itertools.islice(_headings(query), 2 * most):
        if any(one.paths for one in searches):
            if len(searches) >= most:
                break
            settings = _brief(settings)
        searches.append(search(scenario.facing(heading), settings))
    pairs = [(path, one) for one in searches for path in one.paths]
    pairs.sort(key=lambda pair: estimate_path(scenario, query.cost_model, pair[0]))
    paths, iterations = tuple(path for path, _ in pairs), sum(one.iterations for one in searches)
    return replace(pairs[0][1] if pairs else searches[0], paths=paths, iterations=iterations)


def _brief(settings: Settings) -> Settings:
    """Once there is a path, a heading that is hard to leave is not worth a long search."""
    limit = {"max_iterations": min(settings.search.max_iterations, BRIEF)}
    same = {name: getattr(settings, name) for name in Settings.model_fields}
    return Settings.model_validate(same | {"search": settings.search.model_copy(update=limit)})


def _headings(query: Query) -> Iterator[float]:
    """Give headings at which the vehicle fits, unlike each other, the most promising first."""
    scenario, around = query.scenario, Surroundings(query.scenario)
    taken: list[float] = []
    for heading in itertools.chain(_likely(query), [scenario.start.theta]):
        placed = (*scenario.start[:2], heading, *scenario.start_hitches)
        is_new = all(abs(wrap(heading - other)) > ALIKE for other in taken)
        if is_new and not pose_fault(scenario, around, placed):
            taken.append(heading)
            yield float(wrap(heading))


def _likely(query: Query) -> Iterator[float]:
    """Give the ways in which the shortest routes begin, then other headings by a direct curve."""
    local, car = query.scenario.local, query.scenario.car
    if local.waypoints:
        query = replace(query, goals=(local.waypoints[0].area.target(car),))
    routes = itertools.islice(open_routes(query, []), ROUTES)
    ways = [math.atan2(route.points[1, 1], route.points[1, 0]) for route in routes]
    yield from (way + math.pi * (not car.can_advance) for way in ways)
    along = natural_headings(query.space.world, local.start, [])
    along.append(query.goals[0].theta)
    even = local.start.theta + np.arange(HEADINGS) * math.tau / HEADINGS

    def price(heading: float) -> float:
        first = ahead(local.start._replace(theta=heading), car.pivot)
        return round(min(direct_cost(query.space, first, goal) for goal in query.goals), 6)

    best, *others = sorted([*along, *(a + math.pi for a in along), *even.tolist()], key=price)
    yield from (best, *(way + math.pi for way in ways[: len(car.speed_limits) - 1]))
    yield from (*others[::3], *others)
