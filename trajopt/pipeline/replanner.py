"""A new plan for a car under way: keep its motion for a moment, and then join a new one."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain
from typing import Any, Literal, NamedTuple

import numpy as np

from trajopt.core.deadline import Deadline
from trajopt.core.trajectory import Trajectory
from trajopt.core.verdict import Check, Verdict
from trajopt.costs import Cost
from trajopt.errors import ProblemError
from trajopt.motion.metrics import gear_change_rows, measure, rest_speed
from trajopt.motion.speed_profile import braking_distance, departure
from trajopt.motion.splicing import joined, row_after, row_before, rows_of, since, waiting
from trajopt.pipeline.guesses import find_paths, given, searched
from trajopt.pipeline.measured import from_measured, within_limits
from trajopt.pipeline.stages import solve_scenario
from trajopt.pipeline.task import Batch, Task, WarmStarts
from trajopt.pipeline.under_way import branching_off, later, restarted, route_ahead
from trajopt.problem.problem import Problem
from trajopt.problem.route_checks import aimed_waypoint, with_clear_aim
from trajopt.scene.goals import PoseGoal, SingleGoal, SlotChoice
from trajopt.scene.scenario import Scenario
from trajopt.scene.surroundings import Surroundings
from trajopt.slot_bounds import lower_bounds
from trajopt.verification import reached_goal, topic, verify_trajectory
from trajopt.wording import Message, join

WORTH_A_CHANGE = 0.01  # of the cost that is left; a plan that is still valid is kept for less
STOP_COST = {"time": 1.0, "length": 0.1, "steering_rate": 0.01}
STOP_ROOM = 2.0  # car lengths, beyond the braking distance, within which a stop may end


@dataclass(frozen=True, eq=False)
class Replan:
    """What the car does next.

    `status` is `verified` if `trajectory` reaches the goal, `stopped` if it ends in a verified
    stop instead, and `no_stop` if there is no trajectory. `message` says why it is not `verified`,
    and whether the car had passed a limit.
    `trajectory` is the old one up to the time `joined_at` (s), and the new one from there. If the
    old one is kept whole, `joined_at` is `None`. `verdict` covers all from the present time on.
    `goal` is the one that is reached, or the area of the stop.
    """

    status: Literal["verified", "stopped", "no_stop"]
    message: str = ""
    trajectory: Trajectory | None = field(default=None, repr=False)
    joined_at: float | None = None
    verdict: Verdict | None = field(default=None, repr=False)
    goal: SingleGoal | None = field(default=None, repr=False)


class Continuation(NamedTuple):
    """A motion from the join on, which the verifier has passed."""

    cost: float
    goal: SingleGoal
    motion: Trajectory


@dataclass
class Replanner:
    """Replans `driven` at the time `now` (s), and keeps its next `reaction_time` seconds.

    `scenario` is the world as it is now, on the clock of `driven`; its start is not used. Of
    `problem`, only the settings are used. `measured` has dotted fields of the car's state at `now`.
    """

    problem: Problem
    scenario: Scenario
    cost: Cost
    driven: Trajectory
    now: float
    reaction_time: float
    deadline: Deadline = field(default_factory=Deadline)
    measured: Mapping[str, object] = field(default_factory=dict)
    looks_ahead: bool = False  # for zones that it is too late to brake for
    solves: int = 0

    def __post_init__(self) -> None:
        car, joins_at = self.scenario.car, self.now + self.reaction_time
        self.driven = waiting(self.driven, joins_at)
        self.join = row_after(self.driven, joins_at)
        self.rest, kept = since(self.driven, self.join), rows_of(self.driven, slice(self.join + 1))
        if self.measured:
            kept = from_measured(self.scenario, self.driven, self.now, joins_at, self.measured)
        self.kept = within_limits(self.scenario, kept, self.looks_ahead)
        self.is_off_plan = bool(self.measured) or self.kept is not kept
        self.present = row_before(self.kept, self.now)
        self._excused: set[tuple[SingleGoal, Trajectory | None]] = set()
        moving = np.flatnonzero(abs(self.kept.v[:-1]) > rest_speed(car))
        if len(moving):  # the new plan may begin in the other gear
            self.kept = waiting(self.kept, self.kept.t[moving[-1] + 1] + car.gear_change_time)
        self._verdicts: dict[tuple[SingleGoal, Trajectory | None], Verdict] = {}
        self.from_now = restarted(self.scenario, self.kept, self.present)
        self.from_join = restarted(self.scenario, self.kept, len(self.kept.t) - 1)
        self.cost = replace(self.cost, own_terms=later(self.cost.own_terms, self.kept.t[-1]))

    def answer(self, blocked: str) -> Replan:
        """Give a plan to the goal, or else a stop. `blocked` says why, if no goal is left."""
        reason = self._blocked_waypoint()
        if not (reason or self._unavoidable_contact()) and (found := self.to_goal()):
            return found
        self.deadline = Deadline.after(self.problem.time_limit)  # a stop is needed in any case
        if not self.scenario.goal.options:
            reason = Message("solving.goal_blocked", blocked=blocked)
        return self.to_rest(reason or Message("solving.no_way_goal"))

    def _blocked_waypoint(self) -> str:
        """Say so if the car cannot be at one of the waypoints that are still ahead."""
        around = Surroundings(self.from_join)
        for waypoint in self.from_join.waypoints if self.scenario.goal.options else ():
            try:
                aimed_waypoint(self.from_join, around, waypoint)
            except ProblemError:
                return Message("solving.blocked", name=waypoint.name)
        return ""

    def to_goal(self, improved: Collection[SingleGoal] | None = None) -> Replan | None:
        """Give the best plan that reaches the goal, if one is found.

        While the old plan is valid, only the goals that may have `improved` are solved again.
        By default, that is all of them. Slots are compared by quick solves.
        """
        old = self._old_plan
        goals: tuple[SingleGoal, ...] = self.scenario.goal.options
        if old and improved is not None:
            goals = tuple(goal for goal in goals if goal in improved)
        best, to_beat = None, old.cost - WORTH_A_CHANGE * abs(old.cost) if old else math.inf
        ranked = self._by_bound(goals)
        quick = old is not None or len(ranked) > 1
        for bound, goal in ranked:
            if bound >= to_beat or ((best or old) and self.deadline.is_over()):
                break
            offer = self.solve(goal, quick)
            if offer and offer.cost < to_beat:
                best, to_beat = offer, offer.cost
        if best and quick and old is None and self.problem.effort != "quick":
            best = min(best, self.solve(best.goal, quick=False) or best, key=lambda one: one.cost)
        if best:
            return self._answer("verified", best.goal, best.motion)
        return old and self._answer("verified", old.goal, None)

    def to_rest(self, reason: str) -> Replan:
        """Give a quick stop, or say that none was found. `reason` is why the car must stop."""
        free: dict[str, Any] = {"waypoints": (), "earliest": 0.0, "latest": math.inf}
        scenario, car = replace(self.from_join, **free), self.scenario.car
        smooth = scenario.start_acceleration is not None
        leaving = departure(scenario, smooth)
        braking, bend = braking_distance(scenario, leaving), car.curvature(scenario.start_steering)
        held = car.path(scenario.start, [(leaving.overrun, bend), (braking, bend)])
        planned = route_ahead(scenario, self.rest, abs(leaving.overrun) + abs(braking))
        area = PoseGoal(planned.end, math.pi, abs(braking) + STOP_ROOM * car.length)
        area = replace(area, hitches=scenario.start_hitches, any_hitches=True)
        area = with_clear_aim(scenario, Surroundings(scenario), area)
        self.from_now, self.from_join = replace(self.from_now, **free), scenario
        if struck := self._unavoidable_contact():
            return Replan(
                "no_stop", Message("solving.no_stop_exists", reason=reason, struck=struck)
            )
        task = self._task(area, Cost(STOP_COST), quick=True)
        # Braking with the wheels held needs no optimizer, so it comes first.
        guesses = chain([Batch(paths=[held])], given(task, [planned, held]), searched(task))
        if stop := solve_scenario(task, guesses).motion:
            return self._answer("stopped", area, stop, reason)
        return Replan("no_stop", Message("solving.no_stop_found", reason=reason))

    def verdict(self, goal: SingleGoal, motion: Trajectory | None) -> Verdict:
        """Verify all from now on: what is kept and then `motion`, or else the old plan."""
        if (goal, motion) not in self._verdicts:
            whole = self.driven if motion is None else joined(self.kept, motion)
            scenario, rows = replace(self.from_now, goal=goal), since(whole, self.present)
            checks = verify_trajectory(scenario, rows).checks
            if self.is_off_plan and motion is not None:
                checks = self._with_limits_from_join(checks, goal, motion)
            checks = tuple(self._of_the_whole_drive(check, whole) for check in checks)
            self._verdicts[goal, motion] = Verdict(checks)
        return self._verdicts[goal, motion]

    def _with_limits_from_join(
        self, checks: tuple[Check, ...], goal: SingleGoal, motion: Trajectory
    ) -> tuple[Check, ...]:
        """No plan can undo a limit that the car has passed, so those count from the join on."""
        later = self.kept.t[-1] - self.kept.t[self.present]
        own = verify_trajectory(replace(self.from_join, goal=goal), motion).checks
        limits = {c.name: replace(c, time=c.time + later) for c in own if topic(c.name) == "limits"}
        if any(not check.passed and check.name in limits for check in checks):
            self._excused.add((goal, motion))
        return tuple(check if check.passed else limits.get(check.name, check) for check in checks)

    def _of_the_whole_drive(self, check: Check, whole: Trajectory) -> Check:
        """Count the gear changes from the very start, with any at the join."""
        if check.name != "gear changes" or (limit := self.scenario.max_gear_changes) is None:
            return check
        made = len(gear_change_rows(self.scenario.car, self.kept.v))
        count, limit = len(gear_change_rows(self.scenario.car, whole.v)), max(limit, made)
        return replace(check, passed=count <= limit, worst=float(count), limit=float(limit))

    @cached_property
    def _old_plan(self) -> Continuation | None:
        if self.is_off_plan or not self.scenario.goal.options:
            return None
        goal = reached_goal(self.scenario, self.driven)
        if not self.verdict(goal, None).passed:
            return None
        is_over = len(self.rest.t) < 2
        return Continuation(0.0 if is_over else self._cost_of(goal, self.rest), goal, self.rest)

    def _cost_of(self, goal: SingleGoal, motion: Trajectory) -> float:
        scenario = replace(self.from_join, goal=goal)
        return self.cost.total(measure(scenario, motion, None, self.cost.own_terms))

    def _by_bound(self, goals: tuple[SingleGoal, ...]) -> list[tuple[float, SingleGoal]]:
        """Give the goals within reach, each with a lower bound on its cost, the least first."""
        least = -math.inf if self.cost.own_terms else 0.0  # a user's own term may be negative
        slots = {goal.slot.name: goal for goal in goals if not isinstance(goal, PoseGoal)}
        if not slots or not isinstance(self.scenario.goal, SlotChoice):
            return [(least, goal) for goal in goals]
        choice = replace(self.from_join, goal=SlotChoice(tuple(slots.values())))
        bounds = lower_bounds(choice, self.cost).items()
        ranked = sorted((bound, name) for name, bound in bounds if bound is not None)
        return [(least + bound, slots[name]) for bound, name in ranked]

    def solve(self, goal: SingleGoal, quick: bool) -> Continuation | None:
        """Solve for one goal. The old plan is a warm start if it leads there."""
        self.solves += 1
        task = self._task(goal, self.cost, quick)
        scenario = task.scenario
        warm: WarmStarts = [self.rest]
        away = math.dist(self.rest.poses[-1, :2], scenario.goal_pose[:2])
        is_near = away < scenario.car.width / 2 + getattr(goal, "position_tolerance", 0)
        if len(self.rest.t) < 2:
            warm = []
        elif not (is_near and self.rest.v.any()):
            quickly = replace(task, settings=self._quick)
            warm = branching_off(
                scenario, self.rest, lambda s: find_paths(replace(quickly, scenario=s))
            )
        motion = solve_scenario(task, searched(task, warm)).motion
        left = scenario.max_gear_changes
        if motion is None and left and not scenario.start_speed and self.kept.v.any():
            # To move off in the other gear is a change too, which the planners do not count.
            task = replace(task, scenario=replace(scenario, max_gear_changes=left - 1))
            motion = solve_scenario(task, searched(task)).motion
        return None if motion is None else Continuation(self._cost_of(goal, motion), goal, motion)

    def _task(self, goal: SingleGoal, cost: Cost, quick: bool) -> Task:
        """A trajectory of this task is verified together with the motion that is kept."""
        scenario, settings = (
            replace(self.from_join, goal=goal),
            self._quick if quick else self.problem,
        )
        return Task(scenario, cost, settings, self.deadline, partial(self.verdict, goal))

    @cached_property
    def _quick(self) -> Problem:
        """With a valid plan in hand, a quick answer is worth more than a thorough one."""
        return self.problem.with_fields({"effort": "quick"})

    def _unavoidable_contact(self) -> str:
        """Say so if the motion that must be kept comes too near to something."""
        kept = since(self.kept, self.present)
        if len(kept.t) < 2:
            return ""
        stands = abs(kept.v[-1]) <= 10 * rest_speed(self.scenario.car)  # as if it stayed for ever
        movers = () if stands else self.from_now.movers
        scenario = replace(self.from_now, goal=PoseGoal(self.from_join.start), movers=movers)
        for check in verify_trajectory(scenario, kept).failures:
            if check.name in ("clearance", "larger clearance"):
                time = check.time + self.kept.t[self.present]
                return Message("solving.car_loses_clearance", time=time)
        return ""

    def _answer(
        self,
        status: Literal["verified", "stopped"],
        goal: SingleGoal,
        motion: Trajectory | None,
        reason: str = "",
    ) -> Replan:
        now = float(self.kept.t[self.present])
        checks = (replace(c, time=c.time + now) for c in self.verdict(goal, motion).checks)
        whole = self.driven if motion is None else joined(self.kept, motion)
        joined_at = None if motion is None else float(self.kept.t[-1])
        over = Message("solving.car_over_limit", time=self.kept.t[-1])
        notes = reason, over * ((goal, motion) in self._excused)
        return Replan(
            status,
            join(notes),
            whole,
            joined_at,
            Verdict(tuple(checks)),
            goal,
        )
