"""The simulated car: the bicycle model behind a slow, limited and biased steering actuator."""

import math
from typing import Any, NamedTuple, Self

import numpy as np

from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.core.jitable import jitable
from trajopt.curves.arcs import advance
from trajopt.vehicles.bicycle import Bicycle, bicycle_twist
from trajopt.vehicles.car import Car
from trajopt.vehicles.model import Twist

ROW_WIDTH, STEERING = 6, 5  # a recorded row is t, x, y, θ, v, δ
NUDGE = 1e-6  # rad, for a central difference


class Plant(NamedTuple):
    """The car's model and limits, and its steering's `lag` and `delay` (s).

    Below `creep_speed` the steering slows with the car. At 0 it also turns at standstill.
    """

    model: Bicycle
    lock: float
    steering_rate: float
    creep_speed: float
    forward_speed: float
    reverse_speed: float
    acceleration: float
    deceleration: float
    lag: float
    delay: float

    @classmethod
    def of(cls, car: Car, lag: float, delay: float) -> Self:
        return cls(
            model=car.bicycle,
            lock=float(car.max_steering),
            steering_rate=float(car.max_steering_rate),
            creep_speed=0.0 if car.steer_at_standstill else float(car.creep_speed),
            forward_speed=float(car.max_speed),
            reverse_speed=float(car.max_reverse_speed),
            acceleration=float(car.max_acceleration),
            deceleration=float(car.max_deceleration),
            lag=float(lag),
            delay=float(delay),
        )


class State(NamedTuple):
    """`servo` is the actuator's angle, and the wheels are `bias` further left."""

    t: float
    pose: Pose
    v: float
    servo: float
    bias: float
    odometer: float


@kernel
def within(value: float, limit: float) -> float:
    """Clip `value` to ±`limit`."""
    return max(-limit, min(value, limit))


@kernel
def wheel_angle(plant: Plant, state: State) -> float:
    """Give the front wheels' real angle (rad)."""
    return within(state.servo + state.bias, plant.lock)


@kernel
def turn_servo(plant: Plant, servo: float, command: float, v: float, seconds: float) -> float:
    """Solve servo' = (command − servo) / lag exactly, within the rate and angle limits."""
    command, rate = within(command, plant.lock), plant.steering_rate
    if abs(v) < plant.creep_speed:
        rate *= abs(v) / plant.creep_speed
    gap = abs(command - servo)
    if gap >= rate * (plant.lag + seconds):
        return servo + math.copysign(rate * seconds, command - servo)
    if plant.lag == 0:
        return command
    saturated = max(0.0, gap / rate - plant.lag)
    left = (gap - rate * saturated) * math.exp((saturated - seconds) / plant.lag)
    return command - math.copysign(left, command - servo)


@kernel
def change_speed(plant: Plant, v: float, command: float, seconds: float) -> float:
    """Give the speed after `seconds` of moving towards `command`, within the limits."""
    command = max(-plant.reverse_speed, min(command, plant.forward_speed))
    limit = plant.deceleration if (command - v) * v < 0 else plant.acceleration
    if abs(command - v) <= limit * seconds:
        return command
    return v + math.copysign(limit * seconds, command - v)


@kernel
def arc_between(plant: Plant, before: State, after: State) -> tuple[float, float]:
    """Give the signed length (m) and the mean wheel angle (rad) of one short step."""
    angle = (wheel_angle(plant, before) + wheel_angle(plant, after)) / 2
    return (before.v + after.v) / 2 * (after.t - before.t), angle


@kernel
def drive_arc(model: Bicycle, pose: Pose, length: float, angle: float) -> Pose:
    """Give the pose after `length` metres forward, with the wheels held at `angle` (rad)."""
    twist = bicycle_twist(model, 1.0, angle, np)
    x, y, theta = advance(Pose(0.0, 0.0, pose.theta), length, twist.yaw)
    return Pose(pose.x + x - twist.sideways * y, pose.y + y + twist.sideways * x, theta)


@jitable
def twist_slope(model: Bicycle, angle: Any) -> Twist:
    """Give the derivative of the model's twist at 1 m/s by the wheel angle."""
    low = bicycle_twist(model, 1.0, angle - NUDGE, np)
    high = bicycle_twist(model, 1.0, angle + NUDGE, np)
    return Twist(0.0, (high.sideways - low.sideways) / NUDGE / 2, (high.yaw - low.yaw) / NUDGE / 2)


@kernel
def move(plant: Plant, state: State, steering: float, speed: float, seconds: float) -> State:
    """Take one short step under these commands. The caller has applied the delay."""
    v = change_speed(plant, state.v, speed, seconds)
    servo = turn_servo(plant, state.servo, steering, (abs(state.v) + abs(v)) / 2, seconds)
    steered = State(state.t + seconds, state.pose, v, servo, state.bias, state.odometer)
    length, angle = arc_between(plant, state, steered)
    pose = drive_arc(plant.model, state.pose, length, angle)
    return State(steered.t, pose, v, servo, state.bias, state.odometer + abs(length))


@kernel
def record(plant: Plant, state: State, rows: Array, row: int) -> None:
    """Write `state` into one of `rows` (n, `ROW_WIDTH`)."""
    x, y, theta = state.pose
    for column, value in enumerate((state.t, x, y, theta, state.v, wheel_angle(plant, state))):
        rows[row, column] = value


def configurations(rows: Array) -> Array:
    """Give the pose and the hitch angles (..., 3 + k) of recorded rows."""
    return np.concatenate([rows[..., 1:4], rows[..., ROW_WIDTH:]], axis=-1)


def rows_at(rows: Array, times: Array) -> Array:
    """Give recorded rows at other `times` (s). After the last row the car stays where it is."""
    return np.column_stack([times, *(np.interp(times, rows[:, 0], one) for one in rows.T[1:])])
