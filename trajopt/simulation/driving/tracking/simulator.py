"""Driving a plan in the simulated car, with or without feedback."""

import math
from typing import NamedTuple

import numpy as np

from trajopt.core.geometry import Array, Pose, place
from trajopt.core.jit import kernel
from trajopt.core.trajectory import Trajectory
from trajopt.scene.scenario import Scenario
from trajopt.simulation.driving.options import DriveOptions
from trajopt.simulation.driving.plant import ROW_WIDTH, Plant, State, move, record
from trajopt.simulation.driving.runs import Ending, Run, as_trajectory, judge
from trajopt.simulation.driving.tracking import estimator
from trajopt.simulation.driving.tracking.controller import (
    Reference,
    build_reference,
    speed_command,
    steering_command,
)
from trajopt.simulation.driving.tracking.hitches import (
    Hitches,
    feedback,
    look_ahead,
    measure,
    record_hitches,
    swing,
)
from trajopt.simulation.driving.tracking.reserve import wander
from trajopt.simulation.driving.tuning import TICK, TICKS_PER_FIX


class Driver(NamedTuple):
    """All that the controller knows before it starts. `belief` is the start without errors."""

    reference: Reference
    belief: State
    covariance: Array
    noise_variances: Array
    open_loop: bool


class Simulator:
    """Drives one plan, as often as asked. A run depends only on `seed` and its number."""

    def __init__(self, scenario: Scenario, plan: Trajectory, options: DriveOptions, seed: int = 0):
        self._scenario, self._options, self._seed = scenario, options, seed
        self._intended = Pose(*plan.poses[-1].tolist())
        self._plant = plant = Plant.of(scenario.car, options.lag, options.delay)
        motion = (float(scenario.start_speed), float(scenario.start_steering))
        self._driver = Driver(
            build_reference(scenario, plant, plan, wander(scenario.car, options)),
            State(0.0, scenario.local.start, *motion, 0.0, 0.0),
            estimator.first_covariance(plant, options),
            estimator.noise_variances(plant, options),
            options.open_loop,
        )

    def run(self, number: int = 1) -> Run:
        """Drive the run with this `number`, and give its whole motion."""
        rows, _, ending = self.record(number)
        return Run(as_trajectory(self._scenario, rows), ending)

    def record(self, number: int) -> tuple[Array, float, Ending]:
        """Drive a run. Gives its rows in `scenario.local`, its bias (rad) and its ending."""
        options, random = self._options, np.random.default_rng([self._seed, number])
        angles = np.radians([options.start_error_deg, options.steering_error_deg])
        spread = [options.start_error, options.start_error, *angles]
        along, across, turned, bias = (random.uniform(-1, 1, 4) * spread + 0.0).tolist()
        ideal, ticks = self._driver.belief, len(self._driver.reference.v)
        x, y = place([(along, across)], ideal.pose)[0].tolist()
        start = ideal._replace(pose=Pose(x, y, ideal.pose.theta + turned), bias=bias)
        scale = (*[options.position_noise] * 2, math.radians(options.heading_noise_deg))
        noise = random.standard_normal((ticks // TICKS_PER_FIX + 1, 3)) * scale
        trailers, hitches = len(self._scenario.car.trailers), None
        if trailers:  # their angles are measured as well as the heading is
            errors = scale[2] * random.standard_normal((len(noise), trailers))
            hitches = Hitches.at_start(self._scenario, errors)
        rows = np.empty((ticks, ROW_WIDTH + trailers))
        count = _follow(self._plant, self._driver, start, noise, rows, hitches)
        rows, ending = judge(self._scenario, self._intended, rows[:count])
        return rows, bias, ending


@kernel
def _follow(
    plant: Plant, driver: Driver, state: State, noise: Array, rows: Array, hitches: Hitches | None
) -> int:
    """Drive the plan, through anything that is in the way. Fills `rows`, and gives their number.

    The controller never sees the true `state`, only a noisy `fix` of it. Without `hitches`, the
    lines about them are not compiled.
    """
    plan, belief, covariance = driver.reference, driver.belief, driver.covariance.copy()
    commands = np.empty(len(plan.v))
    record(plant, state, rows, 0)
    if hitches is not None:
        record_hitches(hitches, rows[0])
    for tick in range(len(plan.v) - 1):
        if driver.open_loop:
            commands[tick], speed = plan.delta[tick + 1], plan.v[tick + 1]
        else:
            if tick % TICKS_PER_FIX == 0:
                (x, y, theta), row = state.pose, tick // TICKS_PER_FIX
                fix = Pose(x + noise[row, 0], y + noise[row, 1], theta + noise[row, 2])
                belief = estimator.correct(belief, covariance, fix, driver.noise_variances)
                if hitches is not None:
                    measure(hitches, row)
            speed = speed_command(plan, tick, belief)
            commands[tick] = _steer(plant, driver, commands, tick, belief, hitches)
        steering = _arriving(plant, commands, tick, driver.belief.servo)
        before, believed = state, belief
        if not driver.open_loop:
            belief = estimator.predict(plant, belief, covariance, steering, speed, TICK)
        state = move(plant, state, steering, speed, TICK)
        record(plant, state, rows, tick + 1)
        if hitches is not None:
            swing(plant, hitches.joints, hitches.true, before, state)
            swing(plant, hitches.joints, hitches.believed, believed, belief)
            if record_hitches(hitches, rows[tick + 1]):
                return tick + 2
    return len(plan.v)


@kernel
def _steer(
    plant: Plant, driver: Driver, commands: Array, tick: int, belief: State, hitches: Hitches | None
) -> float:
    """Look ahead through the commands that are still on their way, and steer for that moment."""
    plan = driver.reference
    then = min(tick + _whole_ticks(plant), len(plan.v) - 2)
    if hitches is not None:
        look_ahead(hitches)
    for ahead in range(tick, then):
        steering = _arriving(plant, commands, ahead, driver.belief.servo)
        before, belief = belief, move(plant, belief, steering, plan.v[ahead + 1], TICK)
        if hitches is not None:
            swing(plant, hitches.joints, hitches.foreseen, before, belief)
    towing = 0.0
    if hitches is not None:
        towing = feedback(plan, then, hitches)
    return steering_command(plant, plan, then, belief, towing)


@kernel
def _whole_ticks(plant: Plant) -> int:
    return int(plant.delay / TICK + 1e-9)


@kernel
def _arriving(plant: Plant, commands: Array, tick: int, at_first: float) -> float:
    """Give the mean command that reaches the steering during `tick`, after the delay."""
    whole = _whole_ticks(plant)
    newer = commands[tick - whole] if tick >= whole else at_first
    older = commands[tick - whole - 1] if tick > whole else at_first
    return newer + (plant.delay / TICK - whole) * (older - newer)
