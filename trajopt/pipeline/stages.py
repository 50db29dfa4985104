"""The one pipeline: warm starts are optimized, and the verifier decides what may be the answer."""

import itertools
import math
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from trajopt.core.path import Path
from trajopt.core.trajectory import Trajectory
from trajopt.motion.given_moves import drive_moves
from trajopt.motion.time_parameterization import time_path
from trajopt.optimization import Optimized, optimize_manoeuvres
from trajopt.pipeline.blocking import blocked_by
from trajopt.pipeline.task import Batch, Task
from trajopt.planning.timed.retiming import clear_delays, delayed
from trajopt.result import Status
from trajopt.scene.goals import PoseGoal
from trajopt.wording import Message, join

MOST_DELAYS = 12  # that the verifier is asked about


class Answer(NamedTuple):
    """The `trajectory` has passed, unless the status is `rejected`. It came from `path`."""

    status: Status
    message: str = ""
    trajectory: Trajectory | None = None
    path: Path | None = None
    optimized: Optimized = Optimized()

    @property
    def motion(self) -> Trajectory | None:
        """The trajectory, if it has passed."""
        return None if self.status == "rejected" else self.trajectory


def solve_scenario(task: Task, guesses: Iterable[Batch]) -> Answer:
    """Give the best trajectory of the first batch of `guesses` that has one which passes.

    Later batches are not made until they are needed. `guesses.py` has their sources.
    """
    if _may_be_parked(task) and task.passes(resting := _timed(task, Path(task.scenario.start, ()))):
        return Answer("verified", "", resting, Path(task.scenario.start, ()))
    answer, best = Answer("no_path"), Optimized(failure=Message("solving.optimizer_switched_off"))
    for batch in guesses:
        best = _optimized(task, batch, best)
        if best.trajectory is not None:
            return Answer("verified", best.caveat, best.trajectory, best.path, best)
        for path in batch.paths:
            answer = _with_stops(task, path, best.failure)
            if answer.motion is not None:
                return answer._replace(optimized=best)
    return answer._replace(optimized=best)


def drive_as_given(task: Task) -> Answer:
    """Answer with the scenario's own moves, if they pass."""
    motion = drive_moves(task.scenario)
    if task.passes(motion):
        return Answer("verified", "", motion)
    failures = task.verdicts[motion].failures
    broken = (Message("solving.broken_at", check=c.title, time=c.time) for c in failures)
    return Answer("rejected", Message("solving.moves_fail", broken=join(broken, "comma")), motion)


def after_waiting(task: Task, motion: Trajectory) -> Trajectory | None:
    """Give `motion` after the shortest wait at the start that makes it pass, if one does."""
    if task.passes(motion):
        return motion
    delays = clear_delays(task.scenario, motion) if task.scenario.movers else ()
    waits = map(partial(delayed, motion), itertools.islice(delays, MOST_DELAYS))
    return next(filter(task.passes, waits), None)


def _may_be_parked(task: Task) -> bool:
    scenario, goal, reach = task.scenario, task.scenario.single_goal, task.scenario.car.length
    reach += goal.position_tolerance if isinstance(goal, PoseGoal) else reach
    return not scenario.start_speed and math.dist(scenario.start[:2], goal.destination) <= reach


def _optimized(task: Task, batch: Batch, before: Optimized) -> Optimized:
    """Optimize a batch. The candidates of the batches `before` it stay on the list."""
    found = replace(before, candidates=())
    if batch.starts is not None:
        with task.timed("optimize"):
            posed = task.scenario, task.cost, task.settings, batch.starts
            found = optimize_manoeuvres(
                *posed,
                task.passes,
                task.deadline,
                task.iterations,
                batch.origins,
                batch.persist,
                task.good_enough,
            )
    if (known := batch.known) and known.trajectory is not None:
        own = math.inf if found.trajectory is None else task.cost_of(found.trajectory)
        winner, loser = (found, known) if own <= task.cost_of(known.trajectory) else (known, found)
        beaten = (
            replace(c, outcome="costlier") if c.outcome == "chosen" else c for c in loser.candidates
        )
        found = replace(winner, candidates=(*winner.candidates, *beaten))
    return replace(
        found,
        path=found.path or (known.path if known else None),
        candidates=(*before.candidates, *found.candidates),
        failure=batch.failure or found.failure,
    )


def _timed(task: Task, path: Path) -> Trajectory:
    """Make a trajectory of a path without the optimizer: the car stops to steer."""
    scenario = task.scenario
    continuous = task.cost.needs_continuous_acceleration(scenario.car)
    timed = time_path(scenario, path, continuous=continuous)
    early = scenario.earliest - timed.duration
    return delayed(timed, early) if early > 0 and not scenario.start_speed else timed


def _with_stops(task: Task, path: Path, reason: str) -> Answer:
    """Answer with a path as it is. `reason` says why the optimizer gave nothing."""
    timed = _timed(task, path)
    if (passed := after_waiting(task, timed)) is not None:
        message: str = Message("solving.search_path_stops", reason=reason)
        return Answer("unoptimized", message, passed, path)
    broken = join((check.title for check in task.verdicts[timed].failures), "comma")
    message = Message("solving.search_path_fails", reason=reason, broken=broken)
    if task.scenario.movers and not task.settings.optimize:
        message = blocked_by(task.scenario, timed) or message
    return Answer("rejected", message, timed, path)
