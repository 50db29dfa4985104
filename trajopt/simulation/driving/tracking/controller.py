"""Time-varying LQR about a plan, with feed-forward that undoes the steering's lag.

The error is (along, across, heading, road-wheel angle), in the frame of the plan's pose at the
same instant. Its linear model holds the plan's signed speed, so one Riccati recursion serves
forward, reverse and standstill, and it prepares for each gear change before that comes. The error
of each hitch angle comes after those four, so the same recursion keeps a reversing trailer stable.
"""

import math
from typing import NamedTuple

import numpy as np

from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.core.trajectory import Trajectory
from trajopt.scene.scenario import Scenario
from trajopt.simulation.driving.plant import NUDGE, Plant, State, twist_slope, within
from trajopt.simulation.driving.tuning import (
    BODY_ERROR,
    CATCH_UP_DISTANCE,
    FINAL_WEIGHT,
    MOST_CATCH_UP,
    RATE_ERROR,
    SETTLING,
    STEERING_ERROR,
    TICK,
    WANDER_SHARE,
)
from trajopt.vehicles.car import Car
from trajopt.vehicles.train import Train

ALONG, ACROSS, HEADING, STEERING, HITCH = range(5)  # the parts of the error


class Reference(NamedTuple):
    """The plan at each tick (n,), in `scenario.local`, and the controller's gains there.

    `catch_up` (1/s) is the gain of the speed, and `gains` (n, 4 + k) are those of the steering.
    `hitches` (n, k) are the plan's hitch angles.
    """

    x: Array
    y: Array
    theta: Array
    v: Array
    delta: Array
    catch_up: Array
    gains: Array
    hitches: Array


def build_reference(scenario: Scenario, plant: Plant, plan: Trajectory, wander: float) -> Reference:
    """Sample `plan` at every tick, and work out the gains.

    A larger expected error, `wander` (m), gets softer gains, which the steering's rate can follow.
    """
    car, start = scenario.car, scenario.start
    t = plan.t[0] + np.arange(0, plan.duration + plant.delay + SETTLING, TICK)
    x, y, theta = (
        np.interp(t, plan.t, part) for part in (plan.poses - (*scenario.local.origin, 0)).T
    )
    # Means over a tick keep the integrals of speed and steering across the plan's kinks.
    about = t[:, None] + TICK * np.linspace(-0.5, 0.5, 17)[1::2]
    v, delta = (np.interp(about, plan.t, part).mean(axis=1) for part in (plan.v, plan.delta))
    theta += math.tau * round((start.theta - theta[0]) / math.tau)
    # At speed the gain falls again, so that a car which catches up can still brake in time.
    catch_up = abs(v) / (CATCH_UP_DISTANCE * car.wheelbase + 2 * v**2 / car.max_deceleration)
    body_error = max(BODY_ERROR * car.wheelbase, WANDER_SHARE * wander)
    hitches = np.empty((len(t), len(car.trailers)))
    for column, angles in enumerate(plan.configurations(len(car.trailers)).T[3:]):
        hitches[:, column] = np.interp(t, plan.t, angles)
    gains = _gains(car, _error_models(car, v, delta, hitches, catch_up), body_error)
    return Reference(x, y, theta, v, delta, catch_up, gains, hitches)


def _error_models(car: Car, v: Array, delta: Array, hitches: Array, catch_up: Array) -> Array:
    """Linearize the vehicle model: each of n matrices takes the error to the next tick."""
    per_metre, slope = car.model.twist(1.0, delta, np), twist_slope(car.bicycle, delta)
    size = HITCH + len(car.trailers)
    rates = np.zeros((len(v), size, size))
    for part, rate in zip((ALONG, ACROSS, HEADING), per_metre, strict=True):
        rates[:, part, ALONG] = -catch_up * rate  # a car that is ahead is slowed
    rates[:, ALONG, ACROSS] = v * per_metre.yaw
    rates[:, ACROSS, ALONG] -= v * per_metre.yaw
    rates[:, ALONG, HEADING], rates[:, ACROSS, HEADING] = -v * per_metre.sideways, v
    rates[:, ACROSS, STEERING], rates[:, HEADING, STEERING] = v * slope.sideways, v * slope.yaw
    if isinstance(car.model, Train):
        angles = np.column_stack([delta, hitches])
        swing = _hitch_rates(car.model, angles)
        rates[:, HITCH:, ALONG] = -catch_up[:, None] * swing
        for part, nudge in enumerate(NUDGE * np.eye(angles.shape[1]), STEERING):
            slopes = (_hitch_rates(car.model, angles + nudge) - swing) / NUDGE
            rates[:, HITCH:, part] = v[:, None] * slopes
    return np.eye(size) + TICK * rates


def _hitch_rates(model: Train, angles: Array) -> Array:
    """Give the rates (n, k) at 1 m/s, from rows of the steering angle and the hitch angles."""
    return np.column_stack(model.hitch_rates(model.twist(1.0, angles[:, 0], np), angles.T[1:], np))


def _bumper_errors(car: Car) -> Array:
    """Give a row for each end of each body: how far each part of the error moves it sideways."""
    size, rows = HITCH + len(car.trailers), []
    turned = NUDGE * np.eye(3 + len(car.trailers))
    for unit, poses in zip(car.units, car.body_poses(turned), strict=True):
        for end in (unit.body.outline[:, 0].max(), unit.body.outline[:, 0].min()):
            rows.append(np.insert((poses[:, 1] + end * poses[:, 2]) / NUDGE, STEERING, 0))
    return np.reshape(rows, (-1, size))


def _gains(car: Car, models: Array, body_error: float) -> Array:
    """Run the Riccati recursion backward. The input is the change of steering in one tick."""
    ends = _bumper_errors(car) / body_error
    at_the_ends = ends.T @ ends / len(ends)
    running = TICK * at_the_ends
    running[STEERING, STEERING] += TICK * (STEERING_ERROR * car.max_steering) ** -2
    effort = 1 / (TICK * (RATE_ERROR * car.max_steering_rate) ** 2)

    to_go, gains = FINAL_WEIGHT * at_the_ends, np.empty(models.shape[:2])
    for tick in reversed(range(len(models))):
        pulled = to_go @ models[tick]
        gains[tick] = pulled[STEERING] / (effort + to_go[STEERING, STEERING])
        to_go = running + models[tick].T @ pulled - np.outer(pulled[STEERING], gains[tick])
        to_go = (to_go + to_go.T) / 2
    return gains


@kernel
def pose_error(reference: Reference, tick: int, pose: Pose) -> Pose:
    """Give `pose` as seen from the plan's pose at `tick`."""
    x, y, theta = pose.x - reference.x[tick], pose.y - reference.y[tick], reference.theta[tick]
    cos, sin = math.cos(theta), math.sin(theta)
    return Pose(x * cos + y * sin, y * cos - x * sin, pose.theta - theta)


@kernel
def speed_command(reference: Reference, tick: int, belief: State) -> float:
    """Give the plan's next speed (m/s), corrected a little if the car is behind or ahead."""
    planned: float = reference.v[tick + 1]
    ahead = pose_error(reference, tick, belief.pose).x
    return planned - within(reference.catch_up[tick] * ahead, MOST_CATCH_UP * abs(planned))


@kernel
def steering_command(
    plant: Plant, reference: Reference, tick: int, belief: State, towing: float
) -> float:
    """Give the angle (rad) to command. `tick` and `belief` are of the moment it takes effect.

    `towing` is the change of steering that any hitch angles call for.
    """
    gains = reference.gains
    error = pose_error(reference, tick, belief.pose)
    change = reference.delta[tick + 1] - reference.delta[tick] + towing
    change -= gains[tick, ALONG] * error.x + gains[tick, ACROSS] * error.y
    change -= gains[tick, HEADING] * error.theta
    change -= gains[tick, STEERING] * (belief.servo + belief.bias - reference.delta[tick])
    response = 1 - math.exp(-TICK / plant.lag) if plant.lag else 1.0
    return within(belief.servo + change / response, plant.lock)
