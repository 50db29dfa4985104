"""A lesson: the cues of the textbook manoeuvre, and what the simulator makes of mistimed ones."""

import math
from dataclasses import dataclass

import numpy as np

from trajopt.core.geometry import Array, Pose
from trajopt.core.trajectory import Trajectory
from trajopt.curves.arcs import advance
from trajopt.curves.textbook import Manoeuvre
from trajopt.problem.problem import Problem
from trajopt.scene.scenario import Scenario
from trajopt.simulation.driving.contact import Contact
from trajopt.simulation.driving.options import LessonOptions
from trajopt.simulation.driving.runs import Ending, Outcome, Run, as_trajectory, judge
from trajopt.simulation.driving.teaching.cues import ODOMETER, SightName, read, sights
from trajopt.simulation.driving.teaching.learner import Attempt, Learner, Trigger
from trajopt.simulation.driving.tuning import WINDOW_PRECISION, WINDOW_STEP
from trajopt.wording import bad_input

MAX_DURATION = 600  # s at the learner's speed


@dataclass(frozen=True)
class Limit:
    """How far (m of travel) a cue may move one way: the car still `parks`, or at least is `clear`.

    `contact` comes just beyond that. It is `None` if the cue cannot be moved far enough for one.
    """

    parks: float
    clear: float
    contact: Contact | None


@dataclass(frozen=True)
class Cue:
    """What ends a phase: the moment when `sight` reads `value` (m or rad).

    The car is then at `pose`, `lead` metres before the textbook's joint.
    If `rolls`, the car does not stop. There is no window if the manoeuvre fails anyway.
    """

    sight: SightName
    value: float
    pose: Pose
    lead: float
    rolls: bool
    early: Limit | None
    late: Limit | None


@dataclass(frozen=True, eq=False)
class WayOut:
    """The car stops at `stop`, `time` seconds into the mistimed run, and parks by `trajectory`.

    That has passed the verifier. `message` says why there is none, or why it may not be the best.
    """

    stop: Pose
    time: float
    trajectory: Trajectory | None
    message: str = ""


@dataclass(frozen=True, eq=False)
class Lesson:
    """Cue i ends phase i. `on_time` follows the cues, and `mistimed` moves one by `options.late`.

    `fault` says why the manoeuvre breaks a rule of the problem, if it does. `needed_gap` is the
    shortest parallel slot between such neighbours that it enters, with no clearance. `optimized`
    is the verified optimum of the same problem. There is a `way_out` if `mistimed` does not park.
    """

    problem: Problem
    options: LessonOptions
    manoeuvre: Manoeuvre
    fault: str
    needed_gap: float | None
    cues: tuple[Cue, ...]
    on_time: Run
    mistimed: Run | None
    optimized: Trajectory | None = None
    provenance: str = ""
    way_out: WayOut | None = None

    @property
    def run(self) -> Run:
        """The run that was asked for."""
        return self.mistimed or self.on_time


class Course:
    """The manoeuvre with its cues rehearsed, ready to be driven with any of them mistimed."""

    def __init__(self, scenario: Scenario, manoeuvre: Manoeuvre, options: LessonOptions) -> None:
        self._scenario, self._phases = scenario, manoeuvre.phases
        path = manoeuvre.path(scenario.start)
        if path.length / options.speed > MAX_DURATION:
            raise bad_input(
                "running.lesson_too_long",
                "speed",
                speed=options.speed,
                length=path.length,
                limit=MAX_DURATION,
            )
        self._end, self._learner = path.end, Learner(scenario, manoeuvre, options)
        self._seen, self._sights = self._learner.rehearse().cues, sights(scenario, manoeuvre)
        self._triggers = [self._trigger(index) for index in range(len(self._phases))]

    def run(self, cue: int = 1, late: float = 0.0) -> Run:
        """Drive with `cue`, counted from 1, acted on `late` metres late, and the others on time.

        Raises `ProblemError` if there is no such cue, or it would come before its phase begins.
        """
        if not 1 <= cue <= len(self._phases):
            raise bad_input("running.no_such_cue", "cue", count=len(self._phases), cue=cue)
        if -late > (most := self._earliest(cue - 1)):
            raise bad_input("running.cue_too_early", "late", cue=cue, most=most, late=-late)
        attempt = self._drive(cue - 1, late)
        rows, ending = self._judge(attempt)
        cues = tuple(state.t for state in attempt.cues if state.t <= ending.duration)
        return Run(as_trajectory(self._scenario, rows), ending, cues)

    def cues(self) -> tuple[Cue, ...]:
        """Describe each cue, with how early and how late it may be acted on."""
        parks = self._ending(0, 0.0).outcome == "parked"
        joints = np.cumsum([abs(phase.length) for phase in self._phases]).tolist()
        start, cues = self._scenario.start, []
        for index, state in enumerate(self._seen):
            x, y, theta = state.pose
            cue = Cue(
                sight=self._sights[index].name,
                value=self._triggers[index].value,
                pose=Pose(x + start.x, y + start.y, theta),
                lead=joints[index] - state.odometer,
                rolls=self._learner.rolls[index],
                early=self._limit(index, -self._earliest(index)) if parks else None,
                late=self._limit(index, self._scenario.car.length) if parks else None,
            )
            cues.append(cue)
        return tuple(cues)

    def _trigger(self, index: int) -> Trigger:
        state, phase, gauge = self._seen[index], self._phases[index], self._sights[index].gauge
        onward = advance(state.pose, math.copysign(1e-4, phase.length), phase.curvature)
        value = read(gauge, state)
        rising = read(gauge, state._replace(pose=onward)) - value
        return Trigger(gauge, value, math.copysign(1.0, rising))

    def _earliest(self, index: int) -> float:
        return self._seen[index].odometer - (self._seen[index - 1].odometer if index else 0.0)

    def _drive(self, index: int, late: float) -> Attempt:
        triggers = list(self._triggers)
        if late:
            triggers[index] = Trigger(ODOMETER, self._seen[index].odometer + late)
        return self._learner.drive(triggers)

    def _judge(self, attempt: Attempt) -> tuple[Array, Ending]:
        return judge(self._scenario, self._end, np.vstack(attempt.rows))

    def _ending(self, index: int, late: float) -> Ending:
        return self._judge(self._drive(index, late))[1]

    def _limit(self, index: int, farthest: float) -> Limit:
        parks, beyond = self._furthest_shift(index, 0.0, farthest, ("parked",))
        clear = parks
        if beyond is not None and beyond.contact is None:
            clear, beyond = self._furthest_shift(index, parks, farthest, ("parked", "missed"))
        return Limit(abs(parks), abs(clear), beyond.contact if beyond else None)

    def _furthest_shift(
        self, index: int, good: float, farthest: float, accepted: tuple[Outcome, ...]
    ) -> tuple[float, Ending | None]:
        """Move a cue on from `good` while the outcome is accepted. Also give the next ending."""
        wheelbase = self._scenario.car.wheelbase
        steps = math.ceil(abs(farthest - good) / (WINDOW_STEP * wheelbase))
        for bad in np.linspace(good, farthest, steps + 1)[1:].tolist():
            if (beyond := self._ending(index, bad)).outcome not in accepted:
                break
            good = bad
        else:
            return farthest, None
        while abs(bad - good) > WINDOW_PRECISION * wheelbase:
            middle = (good + bad) / 2
            if (ending := self._ending(index, middle)).outcome in accepted:
                good = middle
            else:
                bad, beyond = middle, ending
        return good, beyond
