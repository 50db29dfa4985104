"""The search for a vehicle with trailers: Hybrid A* from both ends, joined by Dubins curves.

No formula steers a trailer to a given pose. But driving forward is stable: whatever the hitch
angles were, they settle to those of the car's path. So the trees are joined by a curve that is
exact for the car, and that is followed forward, from the start's tree for a forward move and from
the goal's tree for a reverse one. What is left is a small jump in the hitch angles, which the
optimizer closes.
"""

import time
from dataclasses import dataclass, field, replace

import numpy as np

from trajopt.core.diagnostics import Search
from trajopt.core.geometry import Array, Pose
from trajopt.planning.outcome import report
from trajopt.planning.planners.distance_map import distance_map
from trajopt.planning.query import Query, ahead, clear_poses, spread
from trajopt.planning.towing.forest import NO_NODE, NODES, PARENT, TREE, Forest, plant
from trajopt.planning.towing.growth import grow
from trajopt.planning.towing.joining import scratch_for
from trajopt.planning.towing.rig import HITCH, LENGTH, STATE, Rig, build_rig, eased, fits, move
from trajopt.planning.towing.routes import as_path, best_routes
from trajopt.problem.settings import Settings
from trajopt.scene.goals import PoseGoal

BATCH = 200  # expansions between two looks at the clock
IMPROVING = {"quick": 1000, "normal": 4000, "thorough": 20_000}  # expansions after the first path
# While there is no path, the search begins again: first with shorter steps, which suit a tight
# slot, and then with slimmer bodies, whose small overlaps the optimizer can remove. Each try has
# its share of the usual step, the share of the car's width that is taken off every side, and the
# share of all iterations that may have been used by its end.
TRIES = (
    (1.0, 0.0, 0.3),
    (0.5, 0.0, 0.33),
    (0.25, 0.0, 0.35),
    (1.0, 0.1, 0.6),
    (0.5, 0.1, 0.8),
    (0.5, 0.2, 1.0),
)
MOST_ARCS = 20_000  # kept for the figure of the search


def towing_search(query: Query, settings: Settings) -> Search:
    """Find several different manoeuvres, best first. Each path has its hitch angles.

    Each waypoint is searched for as a goal with straight trailers. The optimizer frees them.
    """
    local, car, run = query.scenario.local, query.scenario.car, _Run(settings)
    hitches = local.single_goal.end_hitches(car)
    rig = build_rig(query, hitches)
    legs = [(_aims(query, point.area), [0.0] * len(hitches), 0.0) for point in local.waypoints]
    routes = [_lead_in(query, rig)]
    for poses, angles, speed in [*legs, (query.goals, hitches, local.single_goal.speed)]:
        goals = [state for pose in poses if fits(rig, state := np.array([*pose, *angles]), 0.0)]
        if not (routes and goals):
            routes = []
            break
        before, gears = routes[0], (np.sign(routes[0][-1, LENGTH]), np.sign(speed))
        found = run.leg(query, rig, before[-1, STATE:], goals, gears)
        routes = [np.vstack([before, route]) for route in found]
    paths = [path for route in routes if query.allows(path := as_path(query, route))]
    return report(query, settings.planner, paths, run.iterations, run.arcs, run.progress)


def _aims(query: Query, area: PoseGoal) -> list[Pose]:
    car = query.scenario.car
    poses = clear_poses(query.space, [ahead(p, car.pivot) for p in area.sample_poses(car, 1.0)])
    return poses and spread(poses, car.length)


def _lead_in(query: Query, rig: Rig) -> Array:
    """The start as a step of no length, and then the steps in which a moving vehicle brakes."""
    local = query.scenario.local
    steps = [np.array([0.0, 0.0, *ahead(local.start, local.car.pivot), *local.start_hitches])]
    for length, curvature in (*query.driven, query.lead_in):
        parts = int(np.ceil(abs(length) / rig.step))
        for _ in range(parts):
            state = steps[-1][STATE:].copy()
            move(rig, state, length / parts, curvature)
            if len(steps) > 1 and not fits(rig, state, 0.0):
                return np.array(steps)
            steps.append(np.array([length / parts, curvature, *state]))
    return np.array(steps)


@dataclass
class _Run:
    """The effort of all legs, and the trees and improvements of the last."""

    settings: Settings
    began: float = field(default_factory=time.perf_counter)
    iterations: int = 0
    progress: list[tuple[int, float, float]] = field(default_factory=list)
    arcs: Array = field(default_factory=lambda: np.empty((0, 6)))

    def leg(
        self, query: Query, rig: Rig, start: Array, goals: list[Array], gears: tuple[float, float]
    ) -> list[Array]:
        """The routes from one state to any of some others."""
        poses = tuple(Pose(*state[:HITCH].tolist()) for state in (start, *goals))
        query, first = replace(query, start=poses[0], goals=poses[1:]), self.iterations
        guides = distance_map(query, poses[1], 1.0), distance_map(query, poses[0], -1.0)
        improving = self.settings.search.improving_iterations
        improving = IMPROVING[self.settings.effort] if improving is None else improving
        self.progress = []
        for fineness, slimming, share in TRIES:
            finer, forest = eased(rig, fineness, slimming), plant(start, goals, gears)
            limit = first + round(share * self.settings.search.max_iterations)
            scratch, done, batch = scratch_for(forest), 0, 0
            while self.iterations < limit and done == batch and not self._must_stop(query):
                batch = min(BATCH, limit - self.iterations)
                self.iterations += (done := grow(finer, forest, guides, scratch, batch))
                if (best := float(forest.best[0])) < (self.progress or [(0, 0, np.inf)])[-1][2]:
                    limit = limit if self.progress else self.iterations + improving
                    self.progress.append((self.iterations, time.perf_counter() - self.began, best))
            if self.progress or self._must_stop(query):
                break
        self.arcs = _arcs(forest)
        return best_routes(finer, forest)

    def _must_stop(self, query: Query) -> bool:
        return query.deadline.is_over() if self.progress else query.should_give_up()


def _arcs(forest: Forest) -> Array:
    nodes = np.flatnonzero(forest.links[: min(forest.counts[NODES], MOST_ARCS), PARENT] != NO_NODE)
    poses = forest.steps[forest.links[nodes, PARENT], STATE : STATE + HITCH]
    return np.column_stack([poses, forest.steps[nodes, :STATE], forest.links[nodes, TREE]])
