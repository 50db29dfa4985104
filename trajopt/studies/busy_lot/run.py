"""One run: our car drives, sees each change of the lot as it happens, and chooses again."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from trajopt.core.deadline import Deadline
from trajopt.core.path import Path
from trajopt.core.trajectory import Trajectory
from trajopt.core.verdict import Verdict
from trajopt.costs import Cost
from trajopt.motion.time_parameterization import time_path
from trajopt.pipeline.replanner import Replan, Replanner
from trajopt.problem.problem import Problem
from trajopt.scene.goals import PoseGoal, SingleGoal, SlotChoice, SlotGoal
from trajopt.scene.scenario import Scenario
from trajopt.studies.busy_lot.log import REPLANS
from trajopt.studies.busy_lot.lot import Lot, Visitor, visitors
from trajopt.studies.engine.jobs import Row
from trajopt.verification import reached_goal
from trajopt.verification.changing import verify_changing
from trajopt.wording import Message


@dataclass
class LotRun:
    """Our car in the `lot`, among the drivers of run `number`.

    If it `keeps` its choice, it changes its plan only when it must, and its slot only when that is
    taken or out of reach. Each entry of `log` has a `time` (s), a `kind` and a `slot`; that of a
    choice also has the time at which the new plan `ends`.
    """

    problem: Problem
    cost: Cost
    lot: Lot
    number: int
    keeps: bool = False
    log: list[Row] = field(default_factory=list)
    scenes: list[tuple[float, Scenario]] = field(default_factory=list)
    solves: int = 0
    failure: str = ""

    def drive(self, first: Trajectory | None) -> None:
        """Follow the `first` plan, or else wait, until the car has parked or has given up."""
        self.occupied, start = self.lot.first, self.lot.empty.start
        self.goal: SingleGoal = PoseGoal(start)
        if first is None:
            self.plan = time_path(replace(self.lot.empty, goal=self.goal), Path(start, ()))
        else:
            self.plan, self.goal = first, reached_goal(self._scene(), first)
        self._note(0.0, "first")
        self._record_scene(0.0)
        self.look_again = math.inf if first else 0.0
        traffic = self.lot.traffic
        coming = visitors(traffic, list(self.lot.slots), self.problem.seed, self.number)
        visitor = next(coming, None)
        while not self.failure:
            time = min(visitor.time if visitor else math.inf, self.look_again)
            if time >= (self.plan.t[-1] if self.slot else traffic.patience):
                break
            if visitor and visitor.time == time:
                self._meet(visitor)
                visitor = next(coming, None)
            else:  # at rest, the car may reach a slot that it could not at speed
                self.look_again = math.inf
                self._choose(time, None)
            self._record_scene(time)

    @property
    def slot(self) -> str | None:
        """The slot that the car is heading for, or is in."""
        return self.goal.slot.name if isinstance(self.goal, SlotGoal) else None

    @property
    def replans(self) -> int:
        return sum(entry["kind"] in REPLANS for entry in self.log)

    def verdict(self) -> Verdict:
        """Verify all that was driven, against the lot as it was at each instant."""
        return verify_changing(self.scenes, self.plan)

    def _meet(self, visitor: Visitor) -> None:
        """Let another driver come or go, and answer to that."""
        time = visitor.time
        possible = [name for name in visitor.slots if (name in self.occupied) != visitor.arrives]
        for name in possible:
            if not visitor.arrives:
                self.occupied -= {name}
                self.log.append({"time": time, "kind": "leaves", "slot": int(name)})
                if not self.slot or not self.keeps:
                    self._choose(time, self.lot.goals_near(name))
                return
            if not self.lot.is_held(name, self.plan, time):
                self.occupied |= {name}
                self.log.append({"time": time, "kind": "arrives", "slot": int(name)})
                if self.slot:  # nothing has become cheaper, so a plan that is still valid stays
                    self._choose(time, ())
                return
            self.log.append({"time": time, "kind": "gives_way", "slot": int(name)})

    def _choose(self, time: float, improved: Collection[SingleGoal] | None) -> None:
        """Plan again. Unless the old plan is spoilt, only the `improved` goals are solved."""
        scene, is_free = self._scene(), self.slot is not None and self.slot not in self.occupied
        goals: tuple[SingleGoal, ...] = scene.goal.options
        if not self.slot and improved is not None:
            goals = tuple(goal for goal in goals if goal in improved)
        found = None
        for wanted in [(self.goal,)] * (self.keeps and is_free) + [goals]:
            choice = SlotChoice(tuple(goal for goal in wanted if isinstance(goal, SlotGoal)))
            replanner = self._replanner(time, replace(scene, goal=choice))
            found = replanner.to_goal(improved)
            self.solves += replanner.solves
            if found:
                break
        if found and found.joined_at is not None:
            forced = "narrowed" if is_free else "taken"
            self._follow(
                time, found, "found" if not self.slot else "better" if improved else forced
            )
        elif not found and self.slot:
            stop = self._replanner(time, scene).to_rest(Message("running.no_free_slot"))
            self._follow(time, stop, "stops")
            self.look_again = float(self.plan.t[-1])

    def _replanner(self, time: float, scene: Scenario) -> Replanner:
        reaction, deadline = self.lot.traffic.reaction_time, Deadline.after(self.problem.time_limit)
        return Replanner(self.problem, scene, self.cost, self.plan, time, reaction, deadline)

    def _follow(self, time: float, new: Replan, why: str) -> None:
        if new.trajectory is None or new.goal is None:
            self.failure = Message("running.at_time", time=time, message=new.message)
            return
        self.plan, self.goal, self.look_again = new.trajectory, new.goal, math.inf
        self._note(time, why)

    def _note(self, time: float, kind: str) -> None:
        slot = self.slot and int(self.slot)
        self.log.append({"time": time, "kind": kind, "slot": slot, "ends": float(self.plan.t[-1])})

    def _scene(self) -> Scenario:
        return self.lot.scenario(self.occupied)

    def _record_scene(self, time: float) -> None:
        self.scenes.append((time, replace(self._scene(), goal=self.goal)))
