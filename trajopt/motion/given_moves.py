"""Driving the moves that a user gave, as promptly as the vehicle's limits allow."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from trajopt.core.geometry import Array
from trajopt.core.trajectory import Trajectory
from trajopt.motion.rollout import roll_out
from trajopt.motion.speed_profile import INSTANT, SHORTEST_STEP, Step, distance_of, ramp
from trajopt.scene.scenario import Move, Scenario
from trajopt.vehicles.car import Car
from trajopt.wording import bad_input

LONGEST = 3600.0  # s, of all the moves
HALVINGS, SAMPLES = 40, 400


def drive_moves(scenario: Scenario) -> Trajectory:
    """Drive the scenario's moves. The wheels turn before a move from rest, and otherwise in it.

    Raises:
        ProblemError: The first move cannot follow the start's motion, or all take too long.
    """
    car, moves = scenario.car, scenario.moves
    drive, speeds = _Drive(car, scenario.start_speed, scenario.start_steering), _joints(scenario)
    for number, (move, first, last) in enumerate(zip(moves, speeds, speeds[1:], strict=False)):
        began, gear = drive.now, math.copysign(1, move.speed or scenario.start_speed)
        if move.speed and not first:
            drive.prepare(move.steering, gear)
            began = drive.now
        push = 0.0 if number else gear * (scenario.start_acceleration or 0.0)
        drive.steps += [step.signed(gear) for step in _steps(car, move, first, last, push)]
        if drive.now > LONGEST:
            raise bad_input("problem.moves_too_long", f"moves.{number}", limit=LONGEST)
        drive.steer_on_the_way(move.steering, began)
        if move.speed:
            drive.gear, drive.stopped = gear, drive.now
    if moves[-1].stop:
        drive.prepare(0.0, drive.gear)
    return drive.trajectory(scenario)


@dataclass
class _Drive:
    """The `steps` of the speed so far, and the steering angle at each of the `turns`' times."""

    car: Car
    start_speed: float
    steering: float
    steps: list[Step] = field(default_factory=list)
    turns: list[tuple[float, float]] = field(default_factory=list)
    gear: float = 0.0  # of the last move, which ended at the time `stopped`
    stopped: float = 0.0

    @property
    def now(self) -> float:
        return sum(step.seconds for step in self.steps)

    def prepare(self, steering: float, gear: float) -> None:
        """At rest, turn the wheels if they can turn there, and wait for any change of gear."""
        car, began = self.car, self.now
        turning = car.steer_at_standstill * abs(steering - self.steering) / car.max_steering_rate
        pause = (gear * self.gear < 0) * (self.stopped + car.gear_change_time - began)
        if (seconds := max(turning, pause)) > INSTANT:
            self.steps.append(Step(max(seconds, SHORTEST_STEP), 0, 0))
            self.steer_on_the_way(steering, began)

    def steer_on_the_way(self, steering: float, began: float) -> None:
        """Turn the wheels toward this angle, for as long as need be between `began` and now."""
        car, ended, rate = self.car, self.now, self.car.max_steering_rate
        if not car.steer_at_standstill:
            times = np.linspace(began, ended, SAMPLES)
            speeds = np.abs(self._speeds(times)[0])
            least = min(car.creep_speed, speeds.max() / 2)
            (began, ended), rate = times[speeds >= least][[0, -1]], rate * least / car.creep_speed
        needed = abs(steering - self.steering)
        if min(needed, rate) > 1e-12:
            seconds = min(max(needed / rate, SHORTEST_STEP), ended - began)
            turned = math.copysign(min(needed, rate * seconds), steering - self.steering)
            self.turns += [(began, self.steering), (began + seconds, self.steering + turned)]
            self.steering = self.turns[-1][1]

    def trajectory(self, scenario: Scenario) -> Trajectory:
        times, angles = np.transpose([(0.0, scenario.start_steering), *self.turns])
        t = np.union1d(np.cumsum([step.seconds for step in self.steps]), times)
        t = t[np.append(True, np.diff(t) > INSTANT / 10)]
        v, a = self._speeds(t)
        v[np.abs(v) < 1e-9] = 0.0
        delta = np.interp(t, times, angles).round(14)
        return roll_out(scenario, t, v, delta, a if self.car.max_jerk else None)

    def _speeds(self, times: Array) -> tuple[Array, Array]:
        """The speed and the acceleration at these times."""
        seconds, first, last = np.transpose(self.steps)
        gains = seconds * (first + last) / 2
        begins, speeds = np.cumsum(seconds) - seconds, self.start_speed + np.cumsum(gains) - gains
        step = np.maximum(np.searchsorted(begins, times, side="right") - 1, 0)
        passed = times - begins[step]
        a = first[step] + (last - first)[step] * passed / seconds[step]
        return speeds[step] + passed * (first[step] + a) / 2, a


def _joints(scenario: Scenario) -> list[float]:
    """Give |v| at the start of each move and at the end: the most that both its sides allow."""
    car, moves = scenario.car, scenario.moves
    speeds = [abs(scenario.start_speed)]
    for move, after in zip(moves, [*moves[1:], moves[-1]], strict=True):
        wanted = 0.0 if move.stop else min(abs(move.speed), abs(after.speed))
        speeds.append(_reachable(car, move, speeds[-1], wanted, is_ahead=True))
    for number in reversed(range(len(moves))):
        before = _reachable(car, moves[number], speeds[number + 1], speeds[number], is_ahead=False)
        if not number and (before < speeds[0] or scenario.start_speed * moves[0].speed < 0):
            raise bad_input("problem.first_move", "moves.0")
        speeds[number] = before
    return speeds


def _reachable(car: Car, move: Move, known: float, wanted: float, *, is_ahead: bool) -> float:
    """Give the highest speed up to `wanted` at one end of a move, given the `known` other one."""

    def fits(speed: float) -> bool:
        first, last = (known, speed) if is_ahead else (speed, known)
        return _extent(move, first, ramp(car, first, last, car.max_jerk)) <= move.amount

    return wanted if wanted <= known else _nearest(fits, known, wanted)


def _steps(car: Car, move: Move, first: float, last: float, push: float) -> list[Step]:
    """From the speed `first` to as near the move's own as it has room for, and on to `last`."""

    def parts(peak: float) -> tuple[list[Step], float, list[Step]]:
        rise, fall = ramp(car, first, peak, car.max_jerk, push), ramp(car, peak, last, car.max_jerk)
        return rise, move.amount - _extent(move, first, rise) - _extent(move, peak, fall), fall

    peak = _nearest(lambda speed: parts(speed)[1] >= 0, max(first, last), abs(move.speed))
    rise, left, fall = parts(peak)
    seconds = left if move.is_timed else left / peak
    return [*rise, *[Step(seconds, 0, 0)] * (seconds > INSTANT), *fall]


def _extent(move: Move, speed: float, steps: list[Step]) -> float:
    """How much of a move's `amount` these steps use, from this speed."""
    return sum(step.seconds for step in steps) if move.is_timed else distance_of(speed, steps)


def _nearest(fits: Callable[[float], bool], safe: float, wanted: float) -> float:
    """Give the value nearest to `wanted` that fits, by bisection from one that is `safe`."""
    if fits(wanted):
        return wanted
    for _ in range(HALVINGS):
        middle = (safe + wanted) / 2
        safe, wanted = (middle, wanted) if fits(middle) else (safe, middle)
    return safe
