"""Choosing a manoeuvre among obstacles that move: go first, slow down, wait or swerve."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from trajopt.collision.distance import clearance_at
from trajopt.collision.movers import gaps_along
from trajopt.collision.world import build_world
from trajopt.core.deadline import Deadline
from trajopt.core.diagnostics import Candidate
from trajopt.core.path import Path
from trajopt.core.trajectory import Trajectory
from trajopt.costs import Cost
from trajopt.motion.cost_heuristic import cost_model_for
from trajopt.motion.metrics import measure
from trajopt.motion.time_parameterization import time_path
from trajopt.optimization import Optimized, optimize_manoeuvres
from trajopt.optimization.warm_start import from_path
from trajopt.pipeline.blocking import blocked_by
from trajopt.planning import search
from trajopt.planning.query import build_query
from trajopt.planning.timed.detours import find_detour
from trajopt.planning.timed.retiming import clear_delays, delayed
from trajopt.planning.timed.schedules import Schedule, Scheduler
from trajopt.problem.route_checks import with_clear_aim
from trajopt.problem.settings import Settings
from trajopt.scene.goals import PoseGoal
from trajopt.scene.movers import last_motion
from trajopt.scene.scenario import Scenario
from trajopt.scene.surroundings import Surroundings
from trajopt.verification import verify_trajectory

WAIT_AT_START = "wait at the start"
MOST_DELAYS = 12  # that the verifier is asked about
STATIC_SHARE = 0.4  # of the time left, for the optimum without the movers
HELD_UP = 1.15  # times the duration; other routes are tried only if the best one is delayed more
OTHER_ROUTES = {"quick": 0, "normal": 2, "thorough": 6}
ESTIMATE_RATIO = 1.5  # a schedule that costs so many times the best is not optimized at first
# Levels of speed and expansions of the forward search: to beat a schedule, and if there is none.
TO_IMPROVE, TO_RESCUE = ((2, 2000),), ((1, 20_000), (2, 60_000), (4, 200_000))

Accept = Callable[[Trajectory], bool]


def after_waiting(scenario: Scenario, motion: Trajectory, accept: Accept) -> Trajectory | None:
    """Give `motion` after the shortest wait at the start that makes it pass, if one does."""
    delays = itertools.islice(clear_delays(scenario, motion), MOST_DELAYS)
    return next(filter(accept, map(partial(delayed, motion), delays)), None)


@dataclass
class AmongMovers:
    """One optimization in a scene with movers. `accept` is the verifier's word on a trajectory."""

    scenario: Scenario
    cost: Cost
    settings: Settings
    accept: Accept
    deadline: Deadline
    iterations: Counter[str]

    def optimize(self, starts: Sequence[Path | Trajectory]) -> Optimized:
        """Give the cheapest manoeuvre that passes.

        The optimum without the movers comes first. If they disturb it, it is the route that is
        scheduled, and waiting at the start until it is clear is the answer to beat.
        """
        static = self._without_movers(self._still, starts)
        paths = [start for start in starts if isinstance(start, Path) and start.segments]
        given = [start for start in starts if isinstance(start, Trajectory)]
        route, safe = static.trajectory, None
        if route is not None and self.accept(route):
            if not self._passes_near(route):
                return static
            safe = route
        elif route is not None:
            safe = after_waiting(self.scenario, route, self.accept)
        routes = [*filter(None, [route]), *map(self._rough, paths)]
        if not paths and any(isinstance(start, Path) for start in starts):  # it is parked already
            routes = [delayed(time_path(self._still, Path(self.scenario.start, ())), 1.0)]
        if not routes and not given:
            return static

        best = Optimized(None, None, (), None, "no way past the moving obstacles was found")
        for guesses in self._guesses(routes, given, safe):
            found = self._from(guesses)
            tried = (*best.candidates, *found.candidates)
            best = replace(found, path=static.path, candidates=tried)
            if best.trajectory is not None or safe is not None or self.deadline.is_over():
                break
        if best.trajectory is None and safe is None and routes and not self.deadline.is_over():
            best = replace(best, failure=blocked_by(self.scenario, routes[0]) or best.failure)
        return self._or_waiting(best, static, safe)

    @cached_property
    def _still(self) -> Scenario:
        return replace(self.scenario, movers=())

    def _without_movers(self, still: Scenario, starts: Sequence[Path | Trajectory]) -> Optimized:
        def passes(trajectory: Trajectory) -> bool:
            return verify_trajectory(still, trajectory).passed

        deadline = self.deadline.share(STATIC_SHARE)
        return optimize_manoeuvres(
            still, self.cost, self.settings, starts, passes, deadline, self.iterations
        )

    def _passes_near(self, route: Trajectory) -> bool:
        """Whether the movers add to the cost of a motion that keeps clear of them."""
        wanted = self.scenario.comfortable_clearance * bool(self.cost.weight("proximity"))
        return bool(wanted and gaps_along(self.scenario, route, wanted).min() < wanted)

    def _rough(self, path: Path) -> Trajectory:
        """Give a search path the times that the optimizer would start from."""
        local = self.scenario.local
        guess = from_path(local, cost_model_for(local.car, self.cost), path)
        states = dict(zip(guess.states.names, guess.states.table.T, strict=True))
        states["x"], states["y"] = (guess.positions + local.origin).T
        return Trajectory(t=guess.t, omega=np.gradient(guess.states.delta, guess.t), **states)

    def _guesses(
        self, routes: list[Trajectory], given: list[Trajectory], safe: Trajectory | None
    ) -> Iterator[list[tuple[str, Trajectory]]]:
        """Give lists of named guesses. Each later list takes more work, and is for a rescue."""
        named = [("given", trajectory) for trajectory in given]
        if not routes:
            yield named
            return
        route = routes[0]
        horizon = (
            1.2 * safe.duration if safe else last_motion(self.scenario.movers) + 2 * route.duration
        )
        scheduler = Scheduler(self.scenario, self.cost, route, horizon)
        schedules = scheduler.schedules()
        if safe is not None:
            wait = np.array([safe.duration - route.duration, safe.duration])
            if scheduler.order_of(wait, route.t[[0, -1]]) not in [
                s.order for s in schedules if s.origin != "swerve"
            ]:
                named.append((WAIT_AT_START, safe))
        clear = [s.guess for s in schedules if s.origin != "swerve"]
        soonest = min(
            (motion.duration for motion in filter(None, [*clear, safe])), default=math.inf
        )
        if soonest > HELD_UP * route.duration:
            schedules += self._on_other_routes(routes, min(horizon, soonest))
        if soonest > HELD_UP * route.duration and self.settings.effort != "quick":
            schedules += self._detours(route, min(horizon, soonest), TO_IMPROVE)
        least = min((s.cost for s in schedules if s.origin != "swerve"), default=math.inf)
        schedules.sort(key=lambda schedule: schedule.cost)
        likely = sum(schedule.cost <= ESTIMATE_RATIO * least for schedule in schedules)
        rounds = itertools.chain(
            [schedules[:likely], schedules[likely:]],
            (self._detours(route, horizon + route.duration, [effort]) for effort in TO_RESCUE),
            (self._after_all_stops(horizon) for _ in range(1)),
        )
        for found in rounds:
            if guesses := [*((schedule.origin, schedule.guess) for schedule in found), *named]:
                yield guesses
            named = []

    def _on_other_routes(self, routes: list[Trajectory], horizon: float) -> list[Schedule]:
        """Give the best schedule of each of the search's next paths. Its first is the optimum's."""
        found = []
        for route in routes[2 : 2 + OTHER_ROUTES[self.settings.effort]]:
            if route.duration < horizon:
                schedules = Scheduler(self.scenario, self.cost, route, horizon).schedules()
                found += sorted(schedules, key=lambda schedule: schedule.cost)[:1]
        return found

    def _detours(
        self, route: Trajectory, horizon: float, efforts: Sequence[tuple[int, int]]
    ) -> list[Schedule]:
        query = build_query(self.scenario, self.cost, self.deadline)
        for levels, expansions in efforts:
            if guess := find_detour(query, route, horizon, expansions, levels):
                schedules = Scheduler(
                    self.scenario, self.cost, guess, horizon + route.duration / 2
                ).schedules()
                schedules = [s for s in schedules if s.origin != "swerve"] or schedules
                best = min(schedules, key=lambda s: s.cost, default=Schedule(guess, 0.0, "", ()))
                return [best._replace(origin="move aside")]
        return []

    def _after_all_stops(self, horizon: float) -> list[Schedule]:
        """Schedule a route round the places where the movers stay for good."""
        stopped = tuple(
            mover.solid_at(math.inf) for mover in self.scenario.movers if not mover.vanishes
        )
        still = replace(self._still, solids=(*self.scenario.solids, *stopped))
        if isinstance(goal := still.goal, PoseGoal):
            still = replace(still, goal=with_clear_aim(still, Surroundings(still), goal))
        ends, world = (still.local.start, still.local.goal_pose), build_world(still)
        if min(clearance_at(world, end) for end in ends) <= still.clearance:
            return []
        paths = search(still, self.cost, self.settings, self.deadline.share(STATIC_SHARE)).paths
        if not paths or (route := self._without_movers(still, paths).trajectory) is None:
            return []
        return Scheduler(self.scenario, self.cost, route, horizon + route.duration).schedules()

    def _from(self, guesses: list[tuple[str, Trajectory]]) -> Optimized:
        """Optimize the guesses, and enter each among the candidates under its own name."""
        moving = [(origin, guess) for origin, guess in guesses if guess.v.any()]
        starts, origins = [guess for _, guess in moving], (origin for origin, _ in moving)
        found = optimize_manoeuvres(
            self.scenario,
            self.cost,
            self.settings,
            starts,
            self.accept,
            self.deadline,
            self.iterations,
        )
        named = (
            replace(c, origin=next(origins)) if c.origin == "given" else c for c in found.candidates
        )
        return replace(found, candidates=tuple(named))

    def _or_waiting(self, best: Optimized, static: Optimized, safe: Trajectory | None) -> Optimized:
        """Enter the static optimum, after its wait, as a candidate. Choose it if it is cheaper."""
        if safe is None:
            return best
        chosen = next(c for c in static.candidates if c.outcome == "chosen")
        waiting = Candidate(
            WAIT_AT_START,
            chosen.gears,
            None,
            None,
            self._cost(safe),
            sum(c.iterations for c in static.candidates),
            "costlier",
        )
        if best.trajectory is not None and self._cost(best.trajectory) <= self._cost(safe):
            return replace(best, candidates=(*best.candidates, waiting))
        beaten = (
            replace(c, outcome="costlier") if c.outcome == "chosen" else c for c in best.candidates
        )
        return replace(
            static, trajectory=safe, candidates=(*beaten, replace(waiting, outcome="chosen"))
        )

    def _cost(self, trajectory: Trajectory) -> float:
        return self.cost.total(measure(self.scenario, trajectory, None, self.cost.own_terms))
