"""The search for rough paths that are clear of obstacles."""

from collections.abc import Callable
from dataclasses import replace

from trajopt.core.deadline import Deadline
from trajopt.core.diagnostics import Search
from trajopt.costs import Cost
from trajopt.planning.baselines.curve_repair import curve_repair
from trajopt.planning.baselines.direct import dubins, reeds_shepp
from trajopt.planning.baselines.rrt import rrt, rrt_connect
from trajopt.planning.baselines.textbook import geometric
from trajopt.planning.lattice.hybrid_astar import hybrid_astar
from trajopt.planning.query import Query, build_query
from trajopt.planning.rrt_star.restarts import pooled_runs
from trajopt.planning.waypoints import leg_by_leg
from trajopt.problem.planners import refusal
from trajopt.problem.settings import Settings
from trajopt.scene.scenario import Scenario

# `trajopt.problem.planners.TRAITS` says what each can serve.
PLANNERS: dict[str, Callable[[Query, Settings], Search]] = {
    "rrt-star": leg_by_leg(pooled_runs),
    "rrt": leg_by_leg(rrt),
    "rrt-connect": leg_by_leg(rrt_connect),
    "hybrid-astar": hybrid_astar,
    "reeds-shepp": leg_by_leg(reeds_shepp),
    "dubins": leg_by_leg(dubins),
    "curve-repair": leg_by_leg(curve_repair),
    "geometric": geometric,
}


def search(
    scenario: Scenario,
    cost: Cost,
    settings: Settings,
    deadline: Deadline | None = None,
    is_impossible: Callable[[], bool] = lambda: False,
    *,
    is_exact: bool = False,
) -> Search:
    """Run the planner that `settings` names. A failure is a `Search` without paths.

    Until it has a path, the planner asks `is_impossible` now and then, and stops at a yes.
    """
    if reason := refusal(settings.planner, scenario):
        return Search(settings.planner, (), 0, failure=reason, applies=False)
    query = replace(
        build_query(scenario, cost, deadline), is_impossible=is_impossible, is_exact=is_exact
    )
    return PLANNERS[settings.planner](query, settings)
