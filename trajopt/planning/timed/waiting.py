"""The warm starts among moving obstacles: go first, slow down, wait, swerve or move aside."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from trajopt.collision.movers import gaps_along
from trajopt.core.deadline import Deadline
from trajopt.core.trajectory import Trajectory
from trajopt.costs import Cost
from trajopt.planning.query import Query, build_query
from trajopt.planning.timed.detours import find_detour
from trajopt.planning.timed.schedules import Schedule, Scheduler
from trajopt.scene.obstacles import last_motion
from trajopt.scene.scenario import Scenario

WAIT_AT_START = "wait at the start"
ASIDE = 1.5  # widths of the vehicle, by which it pulls out to overtake
HELD_UP = 1.15  # times the duration; other routes are tried only if the best one is delayed more
OTHER_ROUTES = {"quick": 0, "normal": 2, "thorough": 6}
ESTIMATE_RATIO = 1.5  # a schedule that costs so many times the best is not optimized at first
# Levels of speed and expansions of the forward search: to beat a schedule, and if there is none.
TO_IMPROVE, TO_RESCUE = (2, 2000), ((1, 20_000), (2, 60_000), (4, 200_000))

Guesses = list[tuple[str, Trajectory]]  # each with a few words on what it does


def timed_guesses(
    scenario: Scenario,
    cost: Cost,
    effort: str,
    deadline: Deadline,
    routes: list[Trajectory],
    safe: Trajectory | None,
    last_route: Callable[[], Trajectory | None],
) -> Iterator[Guesses]:
    """Give lists of guesses. Each later list takes more work, and is for a rescue.

    Args:
        routes: Motions that ignore the movers: the optimum, and then the search's paths.
        safe: The optimum after a wait at the start, if that is clear.
        last_route: Finds the route to schedule if all else fails.
    """
    route = routes[0]
    horizon = 1.2 * safe.duration if safe else last_motion(scenario.movers) + 2 * route.duration
    scheduler, waits = Scheduler(scenario, cost, route, horizon), []
    schedules = scheduler.schedules()
    clear = [one for one in schedules if one.is_clear]
    if safe is not None:
        wait = np.array([safe.duration - route.duration, safe.duration])
        if scheduler.order_of(wait, route.t[[0, -1]]) not in [one.order for one in clear]:
            waits = [(WAIT_AT_START, safe)]
    soonest = min([safe.duration if safe else math.inf, *(one.guess.duration for one in clear)])
    aside = partial(_detours, partial(build_query, scenario, cost, deadline), cost, route)
    if soonest > HELD_UP * route.duration:
        within = min(horizon, soonest)
        for other in routes[2 : 2 + OTHER_ROUTES[effort]]:  # the first path led to the optimum
            found = (
                Scheduler(scenario, cost, other, within).schedules()
                if other.duration < within
                else []
            )
            schedules += sorted(found, key=lambda one: one.cost)[:1]
        schedules += aside(within, *TO_IMPROVE) if effort != "quick" else []
    least = min((one.cost for one in schedules if one.is_clear), default=math.inf)
    schedules.sort(key=lambda one: one.cost)
    likely = sum(one.cost <= ESTIMATE_RATIO * least for one in schedules)
    yield _named(schedules[:likely]) + waits
    yield _named(schedules[likely:])
    yield _overtaking(scenario, route)
    for levels, expansions in TO_RESCUE:
        yield _named(aside(horizon + route.duration, levels, expansions))
    if other_way := last_route():
        yield _named(Scheduler(scenario, cost, other_way, horizon + other_way.duration).schedules())


def _named(schedules: list[Schedule]) -> Guesses:
    return [(one.origin, one.guess) for one in schedules]


def _overtaking(scenario: Scenario, route: Trajectory) -> Guesses:
    """Give the route at its own pace, but moved to either side while a mover is in the way."""
    car, reach = scenario.car, scenario.clearance + scenario.car.width / 10
    blocked = route.t[gaps_along(scenario, route, reach) < reach]
    if not len(blocked) or not blocked[0]:
        return []
    marks = 0.0, blocked[0], blocked[-1], blocked[-1] + blocked[0]
    shift = ASIDE * car.width * np.sin(np.interp(route.t, marks, (0, 1, 1, 0)) * np.pi / 2) ** 2
    left = 1j * np.exp(1j * route.theta) * shift
    return [
        ("swerve", replace(route, x=route.x + side * left.real, y=route.y + side * left.imag))
        for side in (1, -1)
    ]


def _detours(
    query: Callable[[], Query],
    cost: Cost,
    route: Trajectory,
    horizon: float,
    levels: int,
    expansions: int,
) -> list[Schedule]:
    """Give the best schedule of a way that leaves the route and joins it again, if there is one."""
    posed = query()
    if (guess := find_detour(posed, route, horizon, expansions, levels)) is None:
        return []
    found = Scheduler(posed.scenario, cost, guess, horizon + route.duration / 2).schedules()
    best = min(
        found, key=lambda one: (not one.is_clear, one.cost), default=Schedule(guess, 0, "", ())
    )
    return [best._replace(origin="move aside", is_clear=True)]
