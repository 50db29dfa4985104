"""Searching through waypoints, one leg at a time, with any planner.

A leg must end in a pose from which the next can go on well. So a few poses at each waypoint are
first priced by direct curves, from the goal backward. If a leg fails, the leg before it is
searched again for a pose that the failed search could have left.
"""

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
from trajopt.planning.lattice.best_first import FROM_GOAL
from trajopt.planning.query import (
    MOST_GOALS,
    NO_SEGMENT,
    Query,
    ahead,
    clear_poses,
    natural_headings,
    spread,
)
from trajopt.planning.space import Space, costed_curves, is_clear, word_cost
from trajopt.problem.settings import Settings
from trajopt.scene.goals import Waypoint
from trajopt.wording import Message

FORWARD, REVERSE = range(2)
BLOCKED = 2.0  # times the price of a direct curve that is not clear, for the way round
NEIGHBOURS = 2  # poses of the next place, toward which all of a waypoint's poses are priced
MOST_FAILURES = 4  # of legs, each of which takes a whole search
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
    if limit is None or not (query.space.can_advance and query.space.can_reverse):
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
        self.poses, self.to_go = [np.array(query.goals)], [np.zeros((len(query.goals), 2))]
        places = [query.start, *(point.area.pose for point in self.waypoints), query.goals[0]]
        for index, point in reversed(list(enumerate(self.waypoints))):
            clear = _poses_at(query, point, places[index], places[index + 2])
            poses = _most_promising(query, clear, places[index], self.poses[0], self.to_go[0])
            prices, _ = _hop_prices(query.space, poses, self.poses[0])
            self.poses.insert(0, poses)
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

    def _arrivals(self, leg: int, query: Query, *, is_learnt: bool = False) -> Iterator[Path]:
        """Paths to different poses at a waypoint, the most promising first.

        If the way on fails, its search shows better poses, and those are `learnt` once.
        """
        poses, to_go = self.poses[leg], self.to_go[leg]
        query = replace(query, lead_out=NO_SEGMENT)
        if not is_learnt and self.waypoints[leg].area.holds(
            *ahead(query.start, -query.scenario.car.pivot)
        ):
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
            if len(exits := self._exits(leg)) and not is_learnt:
                self.poses[leg], self.to_go[leg] = exits, np.zeros((len(exits), 2))
                yield from self._arrivals(leg, query, is_learnt=True)
                return
            # A pose that faces the same way is likely to be the same dead end.
            facing = np.cos(poses[:, 2] - best.end.theta)
            others = [index for index in left if facing[index] < 0.9]
            left = others or [index for index in left if index != reached(best)]

    def _exits(self, leg: int) -> Array:
        """Give poses in a waypoint from which the tree of the last search leads to its goal."""
        scenario, arcs = self.whole.scenario, self.runs[-1].arcs
        arcs, car = arcs[arcs.tree == FROM_GOAL], scenario.car
        x, y = arcs.x - scenario.start.x, arcs.y - scenario.start.y
        axle = x - car.pivot * np.cos(arcs.theta), y - car.pivot * np.sin(arcs.theta)
        inside = np.column_stack([x, y, arcs.theta])[
            self.waypoints[leg].area.holds(*axle, arcs.theta)
        ]
        poses = [Pose(*pose) for pose in inside.tolist()]
        return np.array(poses and spread(poses, car.length))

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


def _poses_at(query: Query, waypoint: Waypoint, before: Pose, after: Pose) -> list[Pose]:
    """Give poses in the waypoint that are clear and, if any are, that follow a lane."""
    car, space, area = query.scenario.car, query.space, waypoint.area
    headings = natural_headings(space.world, area.pose, [before, after])
    samples = [ahead(p, car.pivot) for p in area.sample_poses(car, space.mirror_sign, headings)]
    poses = clear_poses(space, samples) or samples
    for gear in (1.0, -1.0):
        if lawful := [p for p in poses if may_drive(space.lane_rules, ahead(p, -car.pivot), gear)]:
            return lawful
    return poses[:1]


def _most_promising(
    query: Query, poses: list[Pose], before: Pose, onward: Array, to_go: Array
) -> Array:
    """Choose a few poses (n, 3): some on the cheapest direct ways through, and some far apart."""
    if len(poses) <= MOST_GOALS:
        return np.array(poses)
    table, best = np.array(poses), np.argsort(to_go.min(axis=1), kind="stable")[:NEIGHBOURS]
    if before != query.start:  # its heading is still open
        before = before._replace(theta=math.atan2(poses[0].y - before.y, poses[0].x - before.x))
    prices = _hop_prices(query.space, np.array([before]), table)[0][0].min(axis=0)
    prices += (_hop_prices(query.space, table, onward[best])[0] + to_go[best]).min(axis=(2, 3))
    order = np.argsort(prices.min(axis=1).round(6), kind="stable")
    size = query.scenario.car.length
    cheap = spread([poses[index] for index in order[: 2 * MOST_GOALS]], size)[: MOST_GOALS // 3]
    return np.array([*dict.fromkeys([*cheap, *spread(poses, size)])][:MOST_GOALS])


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
