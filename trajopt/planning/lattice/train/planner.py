"""The search with trailers as a planner: its tries, and the other routes after them."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from trajopt.collision.world import padded_world
from trajopt.core.diagnostics import Search
from trajopt.core.geometry import Array, Pose
from trajopt.core.path import Path
from trajopt.planning.lattice.best_first import (
    FROM_GOAL,
    FROM_START,
    Lattice,
    arcs_to,
    nodes_at,
    plant,
    word_of,
)
from trajopt.planning.lattice.distance_map import DistanceMap
from trajopt.planning.lattice.train.growth import AREAS, TrainSearch, grow_until_cheaper
from trajopt.planning.lattice.train.guides import guides_through_waypoints
from trajopt.planning.lattice.train.joining import no_joins
from trajopt.planning.lattice.train.manoeuvres import best_manoeuvres
from trajopt.planning.lattice.train.rig import Rig, build_rig, eased, fits, move, pass_waypoints
from trajopt.planning.outcome import Progress, report
from trajopt.planning.query import Query, ahead
from trajopt.planning.routes import Route, open_routes
from trajopt.planning.space import NONE
from trajopt.problem.settings import Settings


class Try(NamedTuple):
    """One search. The next one begins if it finds no path."""

    step: float  # as a share of the usual step
    slimming: float  # the share of the car's width that is taken off every side
    until: float  # times `search.max_iterations`; so many may have been used by its end
    prices_turning: bool = True  # that gives cheaper paths, but puts off a sharp turn
    crowding: float = 1.0  # times `CROWDING`; more spreads the search, and gives dearer paths
    serves_exact: bool = False  # whether an exact search makes it too, with whole bodies


# Slimmer bodies leave overlaps, which the optimizer can remove. Shorter steps suit a tight slot.
# A long, narrow lane uses up all iterations, unless the search is spread beyond it.
TRIES = {
    "usual": Try(step=1.0, slimming=0.0, until=0.3, serves_exact=True),
    "slim": Try(step=1.0, slimming=0.1, until=0.65, prices_turning=False),
    "slimmer-half-step": Try(step=0.5, slimming=0.125, until=1.0, prices_turning=False),
    "spread": Try(1.0, 0.1, until=1.5, prices_turning=False, crowding=8.0, serves_exact=True),
}
CROWDING = 1.0  # steps added to a node's priority, for each node expanded in its area
IMPROVING = {"quick": 1000, "normal": 4000, "thorough": 20_000}  # expansions after the first path
OTHER_ROUTES = {"quick": 0, "normal": 2, "thorough": 8}
# Along another route only the cores of the units must pass. The optimizer finds how wide to swing.
ROUTE_SLIMMING = 0.35
WALL = 3.0  # overall lengths
MAX_NODES = 1_000_000
MOST_ARCS = 20_000  # kept for the figure of the search


def search_with_trailers(query: Query, settings: Settings) -> Search:
    """Find manoeuvres, best first, then those of other routes. Each has its hitch angles."""
    local = query.scenario.local
    hitches = local.single_goal.end_hitches(local.car)
    rig = build_rig(query, hitches)
    lead_in, goals = _lead_in(query, rig), _ends(rig, query.goals, hitches, local.single_goal.speed)
    runs = _TrainRuns(rig, settings)
    ways = runs.search(query, np.concatenate([lead_in[-1:], goals])) if len(goals) else []
    paths = (_path(query, np.concatenate([lead_in, steps])) for steps in ways)
    allowed = [path for path in paths if query.allows(path)]
    return report(query, "hybrid-astar", allowed, runs.iterations, runs.arcs, runs.progress)


def _ends(rig: Rig, poses: Sequence[Pose], hitches: Sequence[float], speed: float) -> np.ndarray:
    """Give a root for the goal's tree at each of the poses where the whole vehicle fits."""
    roots = nodes_at(poses)
    roots["hitches"][:, : len(hitches)], roots["tree"] = hitches, FROM_GOAL
    for root in roots:
        pass_waypoints(rig, root)
    roots["length"] = -speed
    return roots[[fits(rig, root, 0.0) for root in roots]]


def _lead_in(query: Query, rig: Rig) -> np.ndarray:
    """Give the start, and then the steps in which a moving vehicle brakes."""
    local = query.scenario.local
    steps = nodes_at([ahead(local.start, local.car.pivot)])
    steps["hitches"][:, : len(rig.joints)] = local.start_hitches
    pass_waypoints(rig, steps[0])
    for length, curvature in (*query.driven, query.lead_in):
        parts = int(np.ceil(abs(length) / rig.step))
        for _ in range(parts):
            steps = np.concatenate([steps, steps[-1:]])
            move(rig, steps[-1], length / parts, curvature)
            pass_waypoints(rig, steps[-1])
            if len(steps) > 2 and not fits(rig, steps[-1], 0.0):
                return steps[:-1]
    return steps


def _path(query: Query, steps: np.ndarray) -> Path:
    """Give the path of the steps after the first, which is the start, with their hitch angles."""
    car = query.scenario.car
    path = car.path(query.scenario.start, [*word_of(steps).tolist(), query.lead_out])
    driven = np.cumsum(np.abs(steps["length"]))
    hitches = np.column_stack([driven, steps["hitches"][:, : len(car.trailers)]])
    return replace(path, hitches=tuple(map(tuple, hitches.tolist())))


@dataclass
class _TrainRuns:
    """The effort of all runs, and the trees and improvements of the one that found a first path."""

    rig: Rig
    settings: Settings
    began: float = field(default_factory=time.perf_counter)
    iterations: int = 0
    progress: Progress = field(default_factory=list)
    arcs: Array = field(default_factory=lambda: np.empty((0, 6)))

    def search(self, query: Query, roots: np.ndarray) -> list[np.ndarray]:
        """Give the manoeuvres from the first of the roots to any of the others."""
        roots["cost"] = roots["gear_changes"] = roots["curvature"] = 0
        first, *lasts = (Pose(*pose) for pose in roots[list(Pose._fields)].tolist())
        query = replace(query, start=first, goals=tuple(lasts))
        guides, legs = guides_through_waypoints(query), len(self.rig.waypoints) + 1
        for step, slimming, until, prices_turning, crowding, serves_exact in TRIES.values():
            if query.is_exact and not serves_exact:
                continue
            limit = round(until * legs * self.settings.search.max_iterations) - self.iterations
            rig = eased(self.rig, step, 0.0 if query.is_exact else slimming)
            if not prices_turning:
                rig = rig._replace(weights=rig.weights._replace(turning_metre=0.0))
            lattice, ways = self._run(query, rig, roots, guides, limit, self.progress, crowding)
            if self.progress or query.should_give_up():
                break
        self.arcs = arcs_to(lattice, lattice.nodes[: min(lattice.size[0], MOST_ARCS)])
        if not ways or legs > 1 or query.is_exact or query.scenario.lanes:
            return ways
        words = [_word(steps) for steps in ways]
        others = (route for route in open_routes(query, words) if len(route.posts))
        for route in islice(others, OTHER_ROUTES[self.settings.effort]):
            walled, limit = _walled(query, route), IMPROVING[self.settings.effort]
            slim = eased(self.rig, 1.0, ROUTE_SLIMMING)._replace(world=walled.space.world)
            more = self._run(query, slim, roots, guides_through_waypoints(walled), limit, [])[1]
            ways += more
            words += map(_word, more)
        return ways

    def _run(
        self,
        query: Query,
        rig: Rig,
        roots: np.ndarray,
        guides: DistanceMap,
        limit: int,
        progress: Progress,
        crowding: float = 1.0,
    ) -> tuple[Lattice, list[np.ndarray]]:
        """Look for a first path for up to `limit` expansions, and then for cheaper ones."""
        lattice = plant(roots, MAX_NODES, (FROM_START, FROM_GOAL))
        crowds = np.zeros(AREAS, np.int32)
        train = TrainSearch(rig, no_joins(lattice), guides, crowds, crowding * CROWDING)
        improving = self.settings.search.improving_iterations
        improving = IMPROVING[self.settings.effort] if improving is None else improving
        must_stop = query.deadline.is_over if self.progress else query.should_give_up
        while grow_until_cheaper(train, lattice, limit, must_stop) != NONE:
            done, seconds = int(lattice.expansions[0]), time.perf_counter() - self.began
            if not progress:
                limit, must_stop = done + improving, query.deadline.is_over
            progress.append((self.iterations + done, seconds, float(train.joins.least[0])))
        self.iterations += int(lattice.expansions[0])
        return lattice, best_manoeuvres(rig, train.joins, lattice)


def _walled(query: Query, route: Route) -> Query:
    """Give the query with walls that leave only this route."""
    local, car = query.scenario.local, query.scenario.car
    walls = route.walls(WALL * car.overall_length, local.ground_at_ends(car.width))
    world = padded_world(replace(local, solids=(*local.solids, *walls))).about(car.pivot)
    return replace(query, space=query.space._replace(world=world))


def _word(steps: np.ndarray) -> Array:
    return np.column_stack([steps["length"], steps["curvature"]])
