"""Where warm starts come from: the planner, the caller, and schedules among moving obstacles."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from trajopt.bounds import lower_bound
from trajopt.collision.movers import gaps_along
from trajopt.core.deadline import Deadline
from trajopt.core.diagnostics import Candidate, Search
from trajopt.core.path import Path
from trajopt.core.trajectory import Trajectory
from trajopt.motion.cost_heuristic import cost_model_for
from trajopt.motion.time_parameterization import time_path
from trajopt.optimization import Optimized
from trajopt.optimization.warm_start import from_path
from trajopt.pipeline.blocking import blocked_by
from trajopt.pipeline.obstruction import Prover
from trajopt.pipeline.own_starts import slow_enough, stricter
from trajopt.pipeline.stages import after_waiting, solve_scenario
from trajopt.pipeline.start_headings import from_any_heading
from trajopt.pipeline.task import Batch, Task, WarmStarts
from trajopt.pipeline.zone_faults import blocking_rules
from trajopt.planning import search
from trajopt.planning.timed.retiming import delayed
from trajopt.planning.timed.waiting import WAIT_AT_START, Guesses, timed_guesses
from trajopt.problem.checks import pose_fault
from trajopt.problem.route_checks import with_clear_aim
from trajopt.problem.settings import Settings
from trajopt.scene.goals import PoseGoal
from trajopt.scene.scenario import Scenario
from trajopt.scene.surroundings import Surroundings
from trajopt.wording import join

STATIC_SHARE = 0.4  # of the time left, for the optimum without the movers, or a second search


def find_paths(task: Task) -> tuple[Path, ...]:
    """Run the planner. The task keeps its `search`, or the proof that no planner could succeed."""
    task.deadline.report("search")
    with task.timed("search"):
        prover = Prover(task.scenario)
        found = _search(task, task.scenario, task.deadline, is_impossible=prover.is_impossible)
        task.obstruction = None if found.paths or task.deadline.was_reached else prover.finish()
    if not (found.paths or task.obstruction or task.deadline.is_over()) and found.applies:
        rules = blocking_rules(task.scenario, partial(_search_again, task))
        found = replace(found, failure=join([rules, found.failure]))
    task.search = None if task.obstruction else found
    return found.paths


def searched(task: Task, others: WarmStarts = ()) -> Iterator[Batch]:
    """Give the planner's paths, together with any `others`."""
    paths = find_paths(task)
    if paths:
        with task.timed("search"):
            task.bound = lower_bound(task.scenario, task.cost, min(path.length for path in paths))
    lawful = _within_own_constraints(task, paths)
    if not task.obstruction and task.settings.optimize and (paths or others):
        if lawful:
            yield from given(task, [*lawful, *others, *_slowed(task, lawful)])
        yield from given(task, [*paths, *others, *_slowed(task, paths)], may_search=bool(paths))
    yield Batch(paths=(*lawful, *paths))


def _search(task: Task, scenario: Scenario, deadline: Deadline, **how: Any) -> Search:
    def plan(posed: Scenario, settings: Settings) -> Search:
        return search(posed, task.cost, settings, deadline, **how)

    if scenario.any_heading:
        return from_any_heading(scenario, task.cost, task.settings, plan)
    return plan(scenario, task.settings)


def _search_again(task: Task, scenario: Scenario, *, is_exact: bool = False) -> tuple[Path, ...]:
    with task.timed("search"):
        deadline = task.deadline.share(STATIC_SHARE)
        return _search(task, scenario, deadline, is_exact=is_exact).paths


def _within_own_constraints(task: Task, paths: Sequence[Path]) -> Sequence[Path]:
    """Search again, if the best path uses a place or a gear that an own constraint forbids."""
    scenario = (
        stricter(task.scenario, paths[0]) if task.scenario.own_constraints and paths else None
    )
    return _search_again(task, scenario) if scenario else ()


def _slowed(task: Task, paths: Sequence[Path]) -> list[Trajectory]:
    """Give the best path at a slower pace, if the own constraints need that."""
    if not (task.scenario.own_constraints and paths and paths[0].segments):
        return []
    return [*slow_enough(task.scenario, _rough(task, paths[0]))]


def given(task: Task, starts: WarmStarts, *, may_search: bool = False) -> Iterator[Batch]:
    """Give warm starts as they are, or scheduled if there are movers.

    Paths with trailers have small jumps and overlaps. If none of them mends quickly, and it
    `may_search`, exact ones come next.
    """
    if not task.scenario.movers:
        if may_search and task.scenario.car.trailers:
            yield Batch(starts, persist=False)
            if exact := _search_again(task, task.scenario, is_exact=True):
                yield Batch(exact)
        yield Batch(starts)
        return
    # The optimum without the movers comes first. If they disturb it, it is the route to schedule,
    # and waiting at the start until it is clear is the answer to beat.
    static = _without_movers(task, replace(task.scenario, movers=()), starts, may_search)
    route = static.trajectory
    safe = None if route is None else after_waiting(task, route)
    if route is not None and safe is route and not _passes_near(task, route):
        yield Batch(known=static)
        return
    paths = [start for start in starts if isinstance(start, Path)]
    routes = [*filter(None, [route]), *(_rough(task, path) for path in paths if path.segments)]
    if paths and not any(path.segments for path in paths):  # it is parked already
        routes = [delayed(time_path(task.scenario, paths[0]), 1.0)]
    named = [("given", start) for start in starts if isinstance(start, Trajectory)]
    known = _waiting(task, static, safe)
    scenario = task.scenario.facing(routes[0].theta[0]) if routes else task.scenario
    posed = scenario, task.cost, task.settings.effort, task.deadline
    batches = timed_guesses(*posed, routes, safe, lambda: _round_the_stopped(task))
    for guesses in _timed_as_search(task, batches if routes else [[]]):
        if guesses := [*guesses, *named]:
            origins, motions = zip(*guesses, strict=True)
            yield Batch(motions, origins=origins, known=known)
        named = []
        if task.deadline.is_over():
            break
    reason = blocked_by(task.scenario, routes[0]) if routes and not task.deadline.is_over() else ""
    yield Batch(known=known, failure=reason or static.failure)


def _timed_as_search(task: Task, batches: Iterable[Guesses]) -> Iterator[Guesses]:
    waiting = iter(batches)
    while True:
        with task.timed("search"):
            if (batch := next(waiting, None)) is None:
                return
        yield batch


def _without_movers(task: Task, still: Scenario, starts: WarmStarts, may_search: bool) -> Optimized:
    part = replace(task, scenario=still, deadline=task.deadline.share(STATIC_SHARE), judge=None)
    answer = solve_scenario(part, given(part, starts, may_search=may_search))
    return replace(answer.optimized, trajectory=answer.motion, path=answer.path)


def _passes_near(task: Task, route: Trajectory) -> bool:
    """Whether the movers add to the cost of a motion that keeps clear of them."""
    wanted = task.scenario.comfortable_clearance * bool(task.cost.weight("proximity"))
    return bool(wanted and gaps_along(task.scenario, route, wanted).min() < wanted)


def _rough(task: Task, path: Path) -> Trajectory:
    """Give a search path the times that the optimizer would start from."""
    local = task.scenario.local
    guess = from_path(local, cost_model_for(local.car, task.cost), path)
    states = dict(zip(guess.states.names, guess.states.table.T, strict=True))
    states["x"], states["y"] = (guess.positions + local.origin).T
    return Trajectory(t=guess.t, omega=np.gradient(guess.states.delta, guess.t), **states)


def _waiting(task: Task, static: Optimized, safe: Trajectory | None) -> Optimized:
    """Give the static optimum after its wait as one candidate; without one, only its path."""
    if safe is None:
        return Optimized(path=static.path)
    gears = next((c.gears for c in static.candidates if c.outcome == "chosen"), "")
    spent = sum(c.iterations for c in static.candidates)
    waiting = Candidate(WAIT_AT_START, gears, None, None, task.cost_of(safe), spent, "chosen")
    return replace(static, trajectory=safe, candidates=(waiting,))


def _round_the_stopped(task: Task) -> Trajectory | None:
    """Give the best route round the places where the movers stay for good."""
    scenario = task.scenario
    stopped = tuple(mover.solid_at(math.inf) for mover in scenario.movers if not mover.vanishes)
    still = replace(scenario, solids=(*scenario.solids, *stopped), movers=())
    around = Surroundings(still)
    if isinstance(goal := still.goal, PoseGoal):
        still = replace(still, goal=with_clear_aim(still, around, goal))
    ends = still.start_configuration, still.goal_configuration
    if any(pose_fault(still, around, end) for end in ends):
        return None
    paths = _search_again(task, still)
    return _without_movers(task, still, paths, may_search=True).trajectory if paths else None
