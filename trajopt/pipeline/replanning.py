"""`replan`: solve a changed problem for a car that is already driving."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

from pydantic import ValidationError

from trajopt.core.deadline import Deadline
from trajopt.core.trajectory import Trajectory
from trajopt.errors import ProblemError, interruptible
from trajopt.motion.rollout import MAX_ROWS
from trajopt.motion.splicing import STILL
from trajopt.pipeline.own import Formulas, constrained, cost_with
from trajopt.pipeline.replanner import Replan, Replanner
from trajopt.pipeline.warm_up import compile_for
from trajopt.problem.overrides import set_fields
from trajopt.problem.parameters import TABLE, evaluated, named_in_full
from trajopt.problem.problem import Problem
from trajopt.problem.resolve import Description, without_blocked_goals
from trajopt.problem.traffic import REACTION_TIME
from trajopt.scene.scenario import Scenario
from trajopt.wording import Message, bad_input, join, message_of

NARROWER = (0.75, 0.5)  # shares of the clearance, for a measured car that cannot keep it all
FURTHER = math.radians(5)  # beyond `max_hitch`, likewise; units still never touch
LONGEST_WAIT = MAX_ROWS / 50  # s, after the end of the trajectory


@interruptible()
def replan(
    problem: Problem,
    trajectory: Trajectory,
    now: float,
    *,
    changes: Mapping[str, object] | None = None,
    reaction_time: float = REACTION_TIME,
    terms: Formulas = None,
    constraints: Formulas = None,
) -> Replan:
    """Give a car under way a new plan, with no jump in pose, speed, steering or acceleration.

    The old plan stays if it is still valid, and nothing is found that costs 1% less.

    Args:
        problem: The world as it is now. Its `start` is not used, and its timetables have the
            clock of `trajectory`.
        trajectory: The plan that is being driven, from a solve or from an earlier replan.
        now: The present time (s) on that clock.
        changes: Dotted fields to change in `problem`, as for `with_fields`. Unlike there, they
            may block the goal, a waypoint, or the start that the car has left. Fields of `start`
            give the car's measured state at `now`.
        reaction_time: How long (s) the car still follows the old plan. The new plan joins it
            at the next row after that.
        terms, constraints: Your own running costs and rules, as for `solve`.

    Returns:
        A plan to the goal, or else a verified stop, or else the reason why there is neither.

    Raises:
        ProblemError: A change is invalid, or a time is outside the trajectory.
    """
    if not (isinstance(problem, Problem) and isinstance(trajectory, Trajectory)):
        raise TypeError("replan takes a Problem and a Trajectory, such as result.trajectory")
    first, last = trajectory.t[[0, -1]]
    latest = last + LONGEST_WAIT * (abs(trajectory.v[-1]) <= STILL)
    if not first <= now <= latest:
        raise bad_input("solving.now_range", "now", first=first, latest=latest, now=now)
    if not 0 <= reaction_time <= LONGEST_WAIT:
        raise bad_input(
            "solving.reaction_range", "reaction_time", limit=LONGEST_WAIT, value=reaction_time
        )
    measured = {name: value for name, value in (changes or {}).items() if _table(name) == "start"}
    others = {name: value for name, value in (changes or {}).items() if name not in measured}
    changed, scenario, blocked = _changed(problem, others)
    scenario = constrained(scenario, constraints)
    compile_for(changed)
    cost = cost_with(changed, terms)

    def answer(world: Scenario, looks_ahead: bool) -> Replan:
        deadline = Deadline.after(changed.time_limit)
        timing = trajectory, now, reaction_time, deadline
        return Replanner(changed, world, cost, *timing, measured, looks_ahead).answer(blocked)

    # A rule gives way only where the car could not even stop within it.
    first_answer = answer(scenario, False)
    if first_answer.status != "no_stop":
        return first_answer
    for world, note in _concessions(scenario, bool(measured)):
        if (found := answer(world, True)).status != "no_stop":
            return replace(found, message=join([found.message, note]))
    return first_answer


def _concessions(scenario: Scenario, is_measured: bool) -> Iterator[tuple[Scenario, str]]:
    """Give the scenarios to try for a car that cannot stop, each with what it gives up."""
    if scenario.zones:
        yield scenario, ""  # the car brakes at once, and its plan says if that was too late
    if is_measured and (trailers := scenario.car.trailers):
        wider = tuple(one._replace(max_hitch=one.max_hitch + FURTHER) for one in trailers)
        note = Message("solving.hitch_conceded", further=math.degrees(FURTHER))
        yield replace(scenario, car=replace(scenario.car, trailers=wider)), note
    for share in NARROWER if is_measured else ():
        note = Message("solving.clearance_conceded", share=share)
        yield _narrowed(scenario, share), note


def _narrowed(scenario: Scenario, share: float) -> Scenario:
    """Give the scenario with this share of its clearance from all that stands still."""
    solids, kerbs = (
        tuple(replace(one, clearance=one.clearance and share * one.clearance) for one in still)
        for still in (scenario.solids, scenario.kerbs)
    )
    movers = (
        replace(m, shape=replace(m.shape, clearance=scenario.clearance_of(m.shape)))
        for m in scenario.movers
    )
    clearance = share * scenario.clearance
    return replace(scenario, clearance=clearance, solids=solids, kerbs=kerbs, movers=tuple(movers))


def _table(field: str) -> str:
    return field.split(".")[0]


def _changed(problem: Problem, changes: Mapping[str, object]) -> tuple[Problem, Scenario, str]:
    """Give the settings and the scenario after `changes`, and why a new problem would refuse it."""
    try:
        changed = problem.with_fields(changes) if changes else problem
    except ProblemError as error:
        scene = Description.model_fields
        whole = problem.to_data()
        fields = evaluated(set_fields(whole, named_in_full(whole, changes)))[0]
        fields = {name: value for name, value in fields.items() if name in scene}
        try:
            scenario = without_blocked_goals(Description.model_validate(fields))
        except ValidationError:
            raise error from None
        ours = (*scene, TABLE, *problem.parameters)
        others = {name: value for name, value in changes.items() if _table(name) not in ours}
        return problem.with_fields(others), scenario, message_of(error)
    return changed, changed.scenario, ""
