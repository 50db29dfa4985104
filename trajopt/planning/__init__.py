"""The search for rough paths that are clear of obstacles."""

from collections.abc import Callable

from trajopt.costs import Cost
from trajopt.deadline import Deadline
from trajopt.planning.curve_repair import curve_repair
from trajopt.planning.direct import dubins, reeds_shepp
from trajopt.planning.geometric import geometric
from trajopt.planning.hybrid_astar import hybrid_astar
from trajopt.planning.rrt import rrt, rrt_connect
from trajopt.planning.rrt_star import rrt_star
from trajopt.planning.space import Query, build_query
from trajopt.records import Search
from trajopt.scene.scenario import Scenario
from trajopt.settings import Settings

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
    scenario: Scenario, cost: Cost, settings: Settings, deadline: Deadline | None = None
) -> Search:
    """Run the planner that `settings` names. A failure is a `Search` without paths."""
    return PLANNERS[settings.planner](build_query(scenario, cost, deadline), settings)
