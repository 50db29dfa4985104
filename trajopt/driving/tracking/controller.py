"""Time-varying LQR about a plan, with feed-forward that undoes the steering's lag.

The error is (along, across, heading, road-wheel angle), in the frame of the plan's pose at the
same instant. Its linear model holds the plan's signed speed, so one Riccati recursion serves
forward, reverse and standstill, and it prepares for each gear change before that comes.
"""

import math
from typing import NamedTuple

import numpy as np

from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.core.trajectory import Trajectory
from trajopt.driving.plant import Plant, State, within
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.car import Car

TICK = 0.01  # s between commands
SETTLING = 1.0  # s after the plan's end, for the car to come to rest
ALONG, ACROSS, HEADING, STEERING = range(4)
X, Y, THETA, V, DELTA, CATCH_UP = range(6)

# Errors that cost the same. The first is in wheelbases, and the others are shares of the limits.
BODY_ERROR, STEERING_ERROR, RATE_ERROR = 0.01, 0.15, 0.25
FINAL_WEIGHT = 3.0  # s of error that the final error counts for
CATCH_UP_DISTANCE = 0.3  # wheelbases
MOST_CATCH_UP = 0.3  # of the plan's speed, so that the car keeps the plan's gear


class Reference(NamedTuple):
    """The plan at each tick, about the world's origin, and the steering's `gains` (n, 4).

    `ticks` (n, 6) holds x, y, θ, v, δ and the speed's gain (1/s).
    """

    ticks: Array
    gains: Array


def build_reference(scenario: Scenario, plant: Plant, plan: Trajectory, wander: float) -> Reference:
    """Larger errors, `wander` (m), get softer gains, which the steering's rate can follow."""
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
    ticks = np.column_stack([x, y, theta, v, delta, catch_up])
    return Reference(ticks, _gains(car, ticks, max(BODY_ERROR * car.wheelbase, wander / 2)))


def _gains(car: Car, ticks: Array, body_error: float) -> Array:
    """The backward Riccati recursion. The input is the change of steering in one tick."""
    step, tangent = ticks[:, V] * TICK, np.tan(ticks[:, DELTA])
    turn = step * tangent / car.wheelbase
    models = np.tile(np.eye(4), (len(ticks), 1, 1))
    models[:, ALONG, ALONG] -= ticks[:, CATCH_UP] * TICK
    models[:, ALONG, ACROSS], models[:, ACROSS, ALONG] = turn, -turn
    models[:, ACROSS, HEADING] = step
    models[:, HEADING, ALONG] = -ticks[:, CATCH_UP] * TICK * tangent / car.wheelbase
    models[:, HEADING, STEERING] = step * (1 + tangent**2) / car.wheelbase

    nose, tail = car.wheelbase + car.front_overhang, -car.rear_overhang
    ends = np.array([[0, 1, nose, 0], [0, 1, tail, 0]]) / body_error
    at_the_ends = ends.T @ ends / 2
    running = TICK * (at_the_ends + np.diag([0, 0, 0, (STEERING_ERROR * car.max_steering) ** -2]))
    effort = 1 / (TICK * (RATE_ERROR * car.max_steering_rate) ** 2)

    to_go, gains = FINAL_WEIGHT * at_the_ends, np.empty((len(ticks), 4))
    for tick in reversed(range(len(ticks))):
        pulled = to_go @ models[tick]
        gains[tick] = pulled[STEERING] / (effort + to_go[STEERING, STEERING])
        to_go = running + models[tick].T @ pulled - np.outer(pulled[STEERING], gains[tick])
        to_go = (to_go + to_go.T) / 2
    return gains


@kernel
def pose_error(ticks: Array, tick: int, pose: Pose) -> Pose:
    x, y, theta = pose.x - ticks[tick, X], pose.y - ticks[tick, Y], ticks[tick, THETA]
    cos, sin = math.cos(theta), math.sin(theta)
    return Pose(x * cos + y * sin, y * cos - x * sin, pose.theta - theta)


@kernel
def speed_command(ticks: Array, tick: int, belief: State) -> float:
    """The plan's next speed, and a little more if the car is behind."""
    planned: float = ticks[tick + 1, V]
    ahead = pose_error(ticks, tick, belief.pose).x
    return planned - within(ticks[tick, CATCH_UP] * ahead, MOST_CATCH_UP * abs(planned))


@kernel
def steering_command(plant: Plant, reference: Reference, tick: int, belief: State) -> float:
    """`tick` and `belief` are those of the moment at which the command will take effect."""
    ticks, gains = reference
    error = pose_error(ticks, tick, belief.pose)
    change = ticks[tick + 1, DELTA] - ticks[tick, DELTA]
    change -= gains[tick, ALONG] * error.x + gains[tick, ACROSS] * error.y
    change -= gains[tick, HEADING] * error.theta
    change -= gains[tick, STEERING] * (belief.servo + belief.bias - ticks[tick, DELTA])
    response = 1 - math.exp(-TICK / plant.lag) if plant.lag else 1.0
    return within(belief.servo + change / response, plant.lock)
