"""The simulated car: the bicycle model behind a slow, limited and biased steering actuator."""

import math
from typing import NamedTuple, Self

from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.curves.arcs import advance
from trajopt.vehicles.car import Car

ROW_WIDTH = 6  # a recorded row is t, x, y, θ, v, δ


class Plant(NamedTuple):
    """Below `creep_speed` the steering slows with the car; 0 lets it turn at standstill."""

    wheelbase: float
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
        creep = 0.0 if car.steer_at_standstill else car.creep_speed
        steering = (car.wheelbase, car.max_steering, car.max_steering_rate, creep)
        speeds = (car.max_speed, car.max_reverse_speed, car.max_acceleration, car.max_deceleration)
        return cls(*map(float, (*steering, *speeds, lag, delay)))


class State(NamedTuple):
    """`servo` is the actuator's angle. The road wheels stand `bias` further left."""

    t: float
    pose: Pose
    v: float
    servo: float
    bias: float
    odometer: float


@kernel
def within(value: float, limit: float) -> float:
    return max(-limit, min(value, limit))


@kernel
def wheel_angle(plant: Plant, state: State) -> float:
    return within(state.servo + state.bias, plant.lock)


@kernel
def turn_servo(plant: Plant, servo: float, command: float, v: float, seconds: float) -> float:
    """The exact solution of servo' = (command − servo) / lag, within the rate and angle limits."""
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
    command = max(-plant.reverse_speed, min(command, plant.forward_speed))
    limit = plant.deceleration if (command - v) * v < 0 else plant.acceleration
    if abs(command - v) <= limit * seconds:
        return command
    return v + math.copysign(limit * seconds, command - v)


@kernel
def arc_between(plant: Plant, before: State, after: State) -> tuple[float, float]:
    """The signed length and the curvature of one short step."""
    steering = (wheel_angle(plant, before) + wheel_angle(plant, after)) / 2
    return (before.v + after.v) / 2 * (after.t - before.t), math.tan(steering) / plant.wheelbase


@kernel
def move(plant: Plant, state: State, steering: float, speed: float, seconds: float) -> State:
    """One short step under these commands. The caller has applied the delay."""
    v = change_speed(plant, state.v, speed, seconds)
    servo = turn_servo(plant, state.servo, steering, (abs(state.v) + abs(v)) / 2, seconds)
    steered = State(state.t + seconds, state.pose, v, servo, state.bias, state.odometer)
    length, curvature = arc_between(plant, state, steered)
    pose = advance(state.pose, length, curvature)
    return State(steered.t, pose, v, servo, state.bias, state.odometer + abs(length))


@kernel
def record(plant: Plant, state: State, rows: Array, row: int) -> None:
    x, y, theta = state.pose
    for column, value in enumerate((state.t, x, y, theta, state.v, wheel_angle(plant, state))):
        rows[row, column] = value
