"""The planner `hybrid-astar`, which takes the form that suits the vehicle."""

from trajopt.core.diagnostics import Search
from trajopt.planning.lattice.car import search_for_car
from trajopt.planning.lattice.train.planner import search_with_trailers
from trajopt.planning.query import Query
from trajopt.planning.waypoints import leg_by_leg
from trajopt.problem.settings import Settings


def hybrid_astar(query: Query, settings: Settings) -> Search:
    """Run Hybrid A*. An iteration expands one node. The seed has no effect."""
    form = search_with_trailers if query.scenario.car.trailers else leg_by_leg(search_for_car)
    return form(query, settings)
