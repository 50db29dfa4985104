"""A person at the wheel: a steady walking pace, and one action on each cue.

Between two phases in one gear the wheel is turned while the car rolls on, if there is room for
that. Otherwise the learner stops, turns the wheel, and moves off again.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.curves.textbook import Manoeuvre, seen_from
from trajopt.scene.scenario import Scenario
from trajopt.simulation.driving.options import LessonOptions
from trajopt.simulation.driving.plant import ROW_WIDTH, Plant, State, move, record, wheel_angle
from trajopt.simulation.driving.teaching.cues import CLOCK, ODOMETER, Gauge, read
from trajopt.simulation.driving.tuning import (
    INSTANT,
    LAST_STOP_WEIGHT,
    LEARNER_STEP,
    PROBE,
    REHEARSALS,
    SETTLED,
)


class Trigger(NamedTuple):
    """Fires when `gauge` has risen (`sense` 1) or fallen (-1) to `value`."""

    gauge: Gauge
    value: float
    sense: float = 1.0


class Order(NamedTuple):
    """The learner's commands. The delay makes the steering obey `earlier` until time `arrives`."""

    steering: float
    earlier: float
    arrives: float
    speed: float


@dataclass
class Attempt:
    """One drive so far: its rows, the state at each cue, and the pose at each stop by phase."""

    state: State
    order: Order
    rows: list[Array]
    cues: list[State] = field(default_factory=list)
    stops: dict[int, Pose] = field(default_factory=dict)


class Learner:
    """Drives a manoeuvre. `rolls[i]` says whether the car goes on from phase i without a stop."""

    def __init__(self, scenario: Scenario, manoeuvre: Manoeuvre, options: LessonOptions) -> None:
        self._scenario, self._phases, self._speed = scenario, manoeuvre.phases, options.speed
        self._plant = Plant.of(scenario.car, options.lag, options.delay)
        self._start = scenario.local.start
        self._joints = manoeuvre.path(self._start).joints
        self._angles = [float(scenario.car.steering_for(p.curvature)) for p in self._phases]
        self.rolls, self._leads = self._plan_changes()

    def drive(self, triggers: Sequence[Trigger]) -> Attempt:
        """Drive the manoeuvre, ending each phase on its trigger, through anything in the way."""
        steering = float(self._scenario.start_steering)
        state = State(0.0, self._start, 0.0, steering, 0.0, 0.0)
        first = np.array([[0.0, *state.pose, 0.0, wheel_angle(self._plant, state)]])
        attempt = Attempt(state, Order(steering, steering, 0.0, 0.0), [first])
        for index, (phase, trigger) in enumerate(zip(self._phases, triggers, strict=True)):
            ready = attempt.state.t + self._scenario.car.gear_change_time
            self._steer(attempt, self._angles[index], wait=not (index and self.rolls[index - 1]))
            if (
                index
                and phase.length * self._phases[index - 1].length < 0 < ready - attempt.state.t
            ):
                self._wait(attempt, ready - attempt.state.t)
            time_limit = (abs(phase.length) + 2 * self._scenario.car.length) / self._speed
            time_limit += self._speed / self._plant.acceleration
            self._go(attempt, math.copysign(self._speed, phase.length), trigger, time_limit)
            attempt.cues.append(attempt.state)
            if not self.rolls[index]:
                self._wait(attempt, abs(attempt.state.v) / self._plant.deceleration)
                attempt.stops[index] = attempt.state.pose
        self._steer(attempt, 0.0, wait=True)
        return attempt

    def rehearse(self) -> Attempt:
        """Find where to act, so that slow steering still brings the car to the textbook's stops.

        This is Gauss-Newton on the distances at which the phases end, in an empty car park.
        """
        wheelbase = self._scenario.car.wheelbase
        marks = np.cumsum([abs(phase.length) for phase in self._phases]) - self._leads
        best, best_miss = self._rehearsal(marks)
        for _ in range(REHEARSALS):
            probes = marks + PROBE * wheelbase * np.eye(len(marks))
            slopes = np.transpose([self._rehearsal(probe)[1] - best_miss for probe in probes])
            marks = marks - np.linalg.lstsq(slopes / (PROBE * wheelbase), best_miss, rcond=1e-4)[0]
            attempt, miss = self._rehearsal(marks)
            if np.linalg.norm(miss) >= np.linalg.norm(best_miss):
                break
            best, best_miss = attempt, miss
        return best

    def _rehearsal(self, marks: Array) -> tuple[Attempt, Array]:
        """Drive with the phases ending at the distances `marks`, and measure each stop's error."""
        attempt = self.drive([Trigger(ODOMETER, mark) for mark in marks.tolist()])
        misses = np.array([seen_from(self._joints[i + 1], at) for i, at in attempt.stops.items()])
        misses[-1] *= LAST_STOP_WEIGHT
        return attempt, (misses * (1, 1, self._scenario.car.length)).ravel()

    def _plan_changes(self) -> tuple[list[bool], list[float]]:
        """Decide for each phase whether to roll on, and about how far before its end to act."""
        plant, speed, rolls, leads = self._plant, self._speed, [], []
        run_up, braking = (speed**2 / (2 * a) for a in (plant.acceleration, plant.deceleration))
        taken = run_up
        changes = [abs(after - before) for before, after in pairwise(self._angles)]
        for index, phase in enumerate(self._phases):
            room, roll = abs(phase.length), False
            if index < len(changes) and phase.length * self._phases[index + 1].length > 0:
                turning = speed * changes[index] / plant.steering_rate
                lead = speed * (plant.delay + plant.lag) + turning / 2
                after = turning / 2 + speed * SETTLED * plant.lag / 2
                roll = taken + lead <= room and after + braking <= abs(
                    self._phases[index + 1].length
                )
            rolls.append(roll)
            leads.append(lead if roll else min(braking, room * braking / (run_up + braking)))
            taken = after if roll else run_up
        return rolls, leads

    def _steer(self, attempt: Attempt, angle: float, wait: bool) -> None:
        plant, state = self._plant, attempt.state
        attempt.order = Order(angle, attempt.order.steering, state.t + plant.delay, 0.0)
        if wait and angle != attempt.order.earlier:
            turning = abs(angle - state.servo) / plant.steering_rate
            self._wait(attempt, plant.delay + turning + SETTLED * plant.lag)

    def _wait(self, attempt: Attempt, seconds: float) -> None:
        self._go(
            attempt,
            0.0,
            Trigger(CLOCK, attempt.state.t + seconds + INSTANT),
            seconds + LEARNER_STEP,
        )

    def _go(self, attempt: Attempt, speed: float, trigger: Trigger, time_limit: float) -> None:
        order = attempt.order._replace(speed=speed)
        rows = np.empty((math.ceil(time_limit / LEARNER_STEP) + 2, ROW_WIDTH))
        attempt.state, count = _drive_until(self._plant, attempt.state, order, trigger, rows)
        attempt.rows.append(rows[:count])


@kernel
def _drive_until(
    plant: Plant, state: State, order: Order, trigger: Trigger, rows: Array
) -> tuple[State, int]:
    """Drive until the trigger fires or `rows` is full, and count the rows.

    A step is cut short where the trigger fires or a delayed command arrives.
    """
    for row in range(len(rows)):
        to_come = trigger.sense * (trigger.value - read(trigger.gauge, state))
        if to_come <= 0:
            return state, row
        steering, seconds = order.steering, LEARNER_STEP
        if state.t + INSTANT < order.arrives:
            steering, seconds = order.earlier, min(LEARNER_STEP, order.arrives - state.t)
        after = move(plant, state, steering, order.speed, seconds)
        past = trigger.sense * (read(trigger.gauge, after) - trigger.value)
        if past >= 0:
            seconds = max(seconds * to_come / (to_come + past), INSTANT)
            after = move(plant, state, steering, order.speed, seconds)
        state = after
        record(plant, state, rows, row)
        if past >= 0:
            return state, row + 1
    return state, len(rows)
