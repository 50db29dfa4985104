"""Searching through waypoints, one leg at a time, with any planner.

A leg must end in a pose from which the next can go on well. So a few poses at each waypoint are
first priced by direct curves, from the goal backward. If a leg fails, the leg before it is
searched again for another pose.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from trajopt.collision.lane_rules import may_drive
from trajopt.core.diagnostics import Search
from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.core.path import Path, Segment
from trajopt.curves.arcs import LENGTH
from trajopt.planning.query import NO_SEGMENT, Query, ahead, clear_poses, spread
from trajopt.planning.space import Space, costed_curves, is_clear, word_cost
from trajopt.problem.settings import Settings
from trajopt.scene.goals import Waypoint
from trajopt.wording import Message

FORWARD, REVERSE = range(2)
BLOCKED = 2.0  # times the price of a direct curve that is not clear, for the way round
MOST_FAILURES = 3  # of legs, each of which takes a whole search
PROHIBITIVE = 1e6  # m; a price for a gear change, beside which all distance is as nothing
SAME_POSE = 1e-4  # m


def leg_by_leg(planner: Callable[[Query, Settings], Search]) -> Callable[[Query, Settings], Search]:
    """Make a planner that passes waypoints from one that knows only a start and goals."""

    def plan(query: Query, settings: Settings) -> Search:
        if not query.scenario.waypoints:
            return planner(query, settings)
        return _through_waypoints(query, lambda leg: planner(leg, settings))

    return plan


def _through_waypoints(query: Query, plan: Callable[[Query], Search]) -> Search:
    """Run `plan` for each leg. The paths differ in the last leg, and have a joint at each stop."""
    forward = replace(query, space=query.space._replace(can_reverse=False))
    for attempt in (forward, query) if _lacks_gear_changes(query, plan) else (query,):
        legs = _Legs(attempt, plan)
        if paths := next(legs.onward(legs.passed_in_braking, attempt, ()), ()):
            break
    runs, last = legs.runs, legs.runs[-1]
    progress = last.progress.holding(
        last.progress.table.copy() if paths else last.progress.table[:0]
    )
    progress.iteration[:] += sum(run.iterations for run in runs[:-1])
    progress.seconds[:] += sum(run.progress.seconds.max(initial=0) for run in runs[:-1])
    if paths and len(progress):
        progress.cost[:] += word_cost(query.space, np.array(paths[0].segments)) - progress.cost[-1]
    return replace(
        last,
        paths=paths,
        iterations=sum(run.iterations for run in runs),
        arcs=last.arcs.holding(np.vstack([run.arcs.table for run in runs])),
        progress=progress,
        failure="" if paths else legs.failures[0],
        nearest=None,
    )


def _lacks_gear_changes(query: Query, plan: Callable[[Query], Search]) -> bool:
    """Whether direct curves need more gear changes than are allowed, so that a loop is better."""
    limit = query.scenario.max_gear_changes
    if limit is None or not query.space.can_reverse:
        return False

    def least_price(gear_change: float) -> float:
        weights = query.space.path_weights._replace(gear_change=gear_change)
        legs = _Legs(replace(query, space=query.space._replace(path_weights=weights)), plan)
        prices, _ = _hop_prices(legs.whole.space, np.array([query.start]), legs.poses[0])
        return float((prices[0] + legs.to_go[0]).min())

    if limit == 0:  # a loop in reverse would also do, but it is no way to drive, and hard to find
        return least_price(PROHIBITIVE) > least_price(query.scenario.car.length) + SAME_POSE
    return least_price(PROHIBITIVE) >= (limit + 1) * PROHIBITIVE


class _Legs:
    """`poses[k]` are the ends that leg k may have; `to_go[k]` (poses, gears) prices the rest."""

    def __init__(self, query: Query, plan: Callable[[Query], Search]) -> None:
        self.whole, self.plan = query, plan
        self.waypoints = query.scenario.local.waypoints
        self.runs: list[Search] = []
        self.failures: list[str] = []
        self.poses = [*(_poses_at(query, point) for point in self.waypoints), np.array(query.goals)]
        self.to_go = [np.zeros((len(query.goals), 2))]
        for here, there in reversed(list(itertools.pairwise(self.poses))):
            prices, _ = _hop_prices(query.space, here, there)
            self.to_go.insert(0, (prices + self.to_go[0]).min(axis=(2, 3)))

    @property
    def passed_in_braking(self) -> int:
        """How many waypoints a moving start passes before the search takes over."""
        scenario, count = self.whole.scenario.local, 0
        braking = scenario.car.path(scenario.start, [*self.whole.driven, self.whole.lead_in])
        poses = braking.sample(scenario.car.wheelbase / 100)
        for waypoint in self.waypoints:
            inside = np.flatnonzero(waypoint.area.holds(*poses.T))
            if waypoint.stop or not len(inside):
                break
            poses, count = poses[inside[0] :], count + 1
        return count

    def onward(
        self, leg: int, query: Query, stops: tuple[float, ...]
    ) -> Iterator[tuple[Path, ...]]:
        """Whole paths that go on from `query.start`. `stops` are the distances driven to each."""
        if leg == len(self.waypoints):
            if paths := self._search(leg, query):
                yield tuple(path.split(stops) for path in paths)
            return
        for path in self._arrivals(leg, query):
            *driven, last = path.segments or (NO_SEGMENT,)
            further = replace(self.whole, driven=tuple(driven), lead_in=last, start=self._end(path))
            stop = (path.length,) if self.waypoints[leg].stop else ()
            yield from self.onward(leg + 1, further, stops + stop)
            if len(self.failures) >= MOST_FAILURES or query.deadline.is_over():
                return

    def _arrivals(self, leg: int, query: Query) -> Iterator[Path]:
        """Paths to different poses at a waypoint, the most promising first."""
        poses, to_go = self.poses[leg], self.to_go[leg]
        query = replace(query, lead_out=NO_SEGMENT)
        if self.waypoints[leg].area.holds(*ahead(query.start, -query.scenario.car.pivot)):
            yield query.path(np.empty((0, 2)))
        prices, clear = _hop_prices(query.space, np.array([query.start]), poses)
        totals = prices[0, _gear(query.lead_in)] + to_go
        left = np.argsort(totals.min(axis=1), kind="stable").tolist()

        def reached(path: Path) -> int:
            x, y, theta = (poses - self._end(path)).T
            return int(np.argmin(np.hypot(x, y) + abs(np.sin(theta / 2))))

        def price(path: Path) -> float:
            rest = to_go[reached(path), _gear(path.segments[-1])]
            return float(word_cost(query.space, np.array(path.segments)) + rest)

        while left:
            # The prices are only a guess behind an obstacle, so there the planner may choose.
            aims = left[:1] if clear[0, left[0]] else left
            goals = tuple(Pose(*pose) for pose in poses[aims].tolist())
            space = query.space._replace(frame=goals[0])
            paths = self._search(leg, replace(query, goals=goals, space=space))
            if not (paths := tuple(path for path in paths if path.segments)):
                return
            best = min(paths, key=price)
            yield best
            # A pose that faces the same way is likely to be the same dead end.
            facing = np.cos(poses[:, 2] - best.end.theta)
            others = [index for index in left if facing[index] < 0.9]
            left = others or [index for index in left if index != reached(best)]

    def _search(self, leg: int, query: Query) -> tuple[Path, ...]:
        self.runs.append(found := self.plan(query))
        if not found.paths:
            names = [
                Message("solving.start"),
                *(waypoint.name for waypoint in self.waypoints),
                Message("solving.goal"),
            ]
            self.failures.append(
                Message(
                    "solving.between",
                    first=names[leg],
                    second=names[leg + 1],
                    failure=found.failure,
                )
            )
        return found.paths

    def _end(self, path: Path) -> Pose:
        scenario = self.whole.scenario
        return ahead(replace(path, start=scenario.local.start).end, scenario.car.pivot)


def _gear(segment: Segment) -> int:
    return REVERSE if segment.length < 0 else FORWARD


def _poses_at(query: Query, waypoint: Waypoint) -> Array:
    """Poses (n, 3) in the waypoint that are clear and, if any are, that follow a lane."""
    car, space = query.scenario.car, query.space
    samples = [
        ahead(pose, car.pivot) for pose in waypoint.area.sample_poses(car, space.mirror_sign)
    ]
    poses = clear_poses(space, samples) or samples
    for gear in (1.0, -1.0):
        if lawful := [p for p in poses if may_drive(space.lane_rules, ahead(p, -car.pivot), gear)]:
            return np.array(spread(lawful, car.length))
    return np.array(poses[:1])


@kernel
def _hop_prices(space: Space, firsts: Array, lasts: Array) -> tuple[Array, np.ndarray]:
    """Prices by first pose, gear before it, last pose and last gear; and which hops are clear."""
    prices = np.full((len(firsts), 2, len(lasts), 2), np.inf)
    clear = np.zeros((len(firsts), len(lasts)), np.bool_)
    gear_change = space.path_weights.gear_change
    for i in range(len(firsts)):
        first = Pose(firsts[i, 0], firsts[i, 1], firsts[i, 2])
        for j in range(len(lasts)):
            words, costs = costed_curves(space, first, Pose(lasts[j, 0], lasts[j, 1], lasts[j, 2]))
            for row in range(len(words)):
                opening, closing = _end_gears(words[row])
                price = costs[row]
                if price >= prices[i, opening, j, closing]:
                    continue
                if is_clear(space, first, words[row]):
                    clear[i, j] = True
                else:
                    price = BLOCKED * price + math.pi * space.radius
                for gear in range(2):
                    total = price + gear_change * (gear != opening)
                    prices[i, gear, j, closing] = min(prices[i, gear, j, closing], total)
    return prices, clear


@kernel
def _end_gears(word: Array) -> tuple[int, int]:
    first = last = 0.0
    for row in range(len(word)):
        if abs(word[row, LENGTH]) > SAME_POSE:
            first, last = first or word[row, LENGTH], word[row, LENGTH]
    return int(first < 0), int(last < 0)
