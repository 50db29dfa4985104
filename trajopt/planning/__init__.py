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
from trajopt.planning.space import Query, build_query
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

    Until it has a path, the planner asks `is_impossible` now and then, and stops at a yes.
    """
    query = replace(build_query(scenario, cost, deadline), is_impossible=is_impossible)
    return PLANNERS[settings.planner](query, settings)
