"""The search with trailers as a planner: its legs between waypoints, and its tries for each."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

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
from trajopt.planning.lattice.distance_map import distance_map
from trajopt.planning.lattice.train.growth import AREAS, TrainSearch, grow_until_cheaper
from trajopt.planning.lattice.train.joining import no_joins
from trajopt.planning.lattice.train.manoeuvres import best_manoeuvres
from trajopt.planning.lattice.train.rig import Rig, build_rig, eased, fits, move
from trajopt.planning.outcome import Progress, report
from trajopt.planning.query import Query, ahead, clear_poses, spread
from trajopt.planning.space import NONE
from trajopt.problem.settings import Settings
from trajopt.scene.goals import PoseGoal


class Try(NamedTuple):
    """One search of a leg. The next one begins if it finds no path."""

    step: float  # as a share of the usual step
    slimming: float  # the share of the car's width that is taken off every side
    until: float  # the share of all iterations that may have been used by its end


# Shorter steps suit a tight slot. Slimmer bodies leave overlaps, which the optimizer can remove.
TRIES = {
    "usual": Try(step=1.0, slimming=0.0, until=0.3),
    "half-step": Try(step=0.5, slimming=0.0, until=0.33),
    "quarter-step": Try(step=0.25, slimming=0.0, until=0.35),
    "slim": Try(step=1.0, slimming=0.1, until=0.6),
    "slim-half-step": Try(step=0.5, slimming=0.1, until=0.8),
    "slimmer-half-step": Try(step=0.5, slimming=0.2, until=1.0),
}
IMPROVING = {"quick": 1000, "normal": 4000, "thorough": 20_000}  # expansions after the first path
MAX_NODES = 1_000_000
MOST_ARCS = 20_000  # kept for the figure of the search


def search_with_trailers(query: Query, settings: Settings) -> Search:
    """Find several different manoeuvres, best first. Each path has its hitch angles.

    Each waypoint is searched for as a goal with straight trailers. The optimizer frees them.
    """
    local = query.scenario.local
    hitches = local.single_goal.end_hitches(local.car)
    rig = build_rig(query, hitches)
    ends = [_ends(rig, _aims(query, point.area), [], 0.0) for point in local.waypoints]
    ends.append(_ends(rig, query.goals, hitches, local.single_goal.speed))
    legs, found = _TrainLegs(rig, settings), [_lead_in(query, rig)]
    for goals in ends:
        ways = legs.search(query, found[0][-1:], goals) if found and len(goals) else []
        found = [np.concatenate([found[0], steps]) for steps in ways]
    paths = [path for steps in found if query.allows(path := _path(query, steps))]
    return report(query, "hybrid-astar", paths, legs.iterations, legs.arcs, legs.progress)


def _aims(query: Query, area: PoseGoal) -> list[Pose]:
    car = query.scenario.car
    poses = clear_poses(query.space, [ahead(p, car.pivot) for p in area.sample_poses(car, 1.0)])
    return poses and spread(poses, car.length)


def _ends(rig: Rig, poses: Sequence[Pose], hitches: Sequence[float], speed: float) -> np.ndarray:
    """Give a root for the goal's tree at each of the poses where the whole vehicle fits."""
    roots = nodes_at(poses)
    roots["hitches"][:, : len(hitches)], roots["length"] = hitches, -speed
    return roots[[fits(rig, root, 0.0) for root in roots]]


def _lead_in(query: Query, rig: Rig) -> np.ndarray:
    """Give the start, and then the steps in which a moving vehicle brakes."""
    local = query.scenario.local
    steps = nodes_at([ahead(local.start, local.car.pivot)])
    steps["hitches"][:, : len(rig.joints)] = local.start_hitches
    for length, curvature in (*query.driven, query.lead_in):
        parts = int(np.ceil(abs(length) / rig.step))
        for _ in range(parts):
            steps = np.concatenate([steps, steps[-1:]])
            move(rig, steps[-1], length / parts, curvature)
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
class _TrainLegs:
    """The effort of all legs, and the trees and improvements of the last."""

    rig: Rig
    settings: Settings
    began: float = field(default_factory=time.perf_counter)
    iterations: int = 0
    progress: Progress = field(default_factory=list)
    arcs: Array = field(default_factory=lambda: np.empty((0, 6)))

    def search(self, query: Query, start: np.ndarray, goals: np.ndarray) -> list[np.ndarray]:
        """Give the manoeuvres from the one node in `start` to any of the goals."""
        roots, before, self.progress = np.concatenate([start, goals]), self.iterations, []
        roots["cost"] = roots["gear_changes"] = roots["curvature"] = 0
        first, *lasts = (Pose(*pose) for pose in roots[list(Pose._fields)].tolist())
        query = replace(query, start=first, goals=tuple(lasts))
        guides = distance_map(query, lasts[0], 1.0), distance_map(query, first, -1.0)
        for step, slimming, until in TRIES.values():
            lattice = plant(roots, MAX_NODES, (FROM_START, FROM_GOAL))
            rig, crowds = eased(self.rig, step, slimming), np.zeros(AREAS, np.int32)
            train = TrainSearch(rig, no_joins(lattice), guides, crowds)
            limit = before + round(until * self.settings.search.max_iterations) - self.iterations
            self._grow(query, train, lattice, limit)
            if self.progress or query.should_give_up():
                break
        self.arcs = arcs_to(lattice, lattice.nodes[: min(lattice.size[0], MOST_ARCS)])
        return best_manoeuvres(rig, train.joins, lattice)

    def _grow(self, query: Query, train: TrainSearch, lattice: Lattice, limit: int) -> None:
        """Look for a first path for up to `limit` expansions, and then for cheaper ones."""
        improving, must_stop = self.settings.search.improving_iterations, query.should_give_up
        improving = IMPROVING[self.settings.effort] if improving is None else improving
        while grow_until_cheaper(train, lattice, limit, must_stop) != NONE:
            done, seconds = int(lattice.expansions[0]), time.perf_counter() - self.began
            if not self.progress:
                limit, must_stop = done + improving, query.deadline.is_over
            self.progress.append((self.iterations + done, seconds, float(train.joins.least[0])))
        self.iterations += int(lattice.expansions[0])
