"""The search for rough paths that are clear of obstacles."""

from collections.abc import Callable
from dataclasses import replace

from trajopt.core.deadline import Deadline
from trajopt.core.diagnostics import Search
from trajopt.costs import Cost
from trajopt.planning.planners.curve_repair import curve_repair
from trajopt.planning.planners.direct import dubins, reeds_shepp
from trajopt.planning.planners.hybrid_astar import hybrid_astar
from trajopt.planning.planners.rrt import rrt, rrt_connect
from trajopt.planning.planners.rrt_star import rrt_star
from trajopt.planning.planners.textbook import geometric
from trajopt.planning.query import Query, build_query
from trajopt.planning.towing import towing_search
from trajopt.planning.waypoints import through_waypoints
from trajopt.problem.settings import Settings
from trajopt.scene.scenario import Scenario

PLANNERS: dict[str, Callable[[Query, Settings], Search]] = {
    "rrt-star": rrt_star,
    "rrt": rrt,
    "rrt-connect": rrt_connect,
    "hybrid-astar": hybrid_astar,
    "reeds-shepp": reeds_shepp,
    "dubins": dubins,
    "curve-repair": curve_repair,
    "geometric": geometric,
}


def search(
    scenario: Scenario,
    cost: Cost,
    settings: Settings,
    deadline: Deadline | None = None,
    is_impossible: Callable[[], bool] = lambda: False,
) -> Search:
    """Run the planner that `settings` names. A failure is a `Search` without paths.

    A vehicle with trailers has only one planner, which is a form of Hybrid A*.
    Until it has a path, the planner asks `is_impossible` now and then, and stops at a yes.
    """
    query = replace(build_query(scenario, cost, deadline), is_impossible=is_impossible)
    if scenario.car.trailers:
        return towing_search(query, settings)
    planner = PLANNERS[settings.planner]
    if planner is geometric and (scenario.waypoints or scenario.single_goal.speed):
        reason = "the textbook manoeuvre has no waypoints and ends at rest: use another planner"
        return Search(settings.planner, (), 0, failure=reason, applies=False)
    if scenario.waypoints:
        return through_waypoints(query, lambda leg: planner(leg, settings))
    return planner(query, settings)
