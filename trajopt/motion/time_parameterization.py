"""From a path to a trajectory that follows it exactly, stopping to steer at every joint."""

import math

import numpy as np

from trajopt.core.geometry import Array, Pose
from trajopt.core.path import Path, Segment
from trajopt.core.trajectory import Trajectory
from trajopt.motion.rollout import roll_out
from trajopt.motion.speed_profile import (
    INSTANT,
    SHORTEST_STEP,
    Departure,
    Step,
    departure,
    jerk_limit,
    quickest_steps,
)
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.car import Car


def cornering_speed(car: Car, curvature: float) -> float:
    """The highest speed at which a bend keeps the limits on yaw rate and lateral acceleration."""
    if not (bend := abs(curvature)):
        return math.inf
    lateral = math.sqrt((car.max_lateral_acceleration or math.inf) / bend)
    return min((car.max_yaw_rate or math.inf) / bend, lateral)


def _top_speed(scenario: Scenario, path: Path, pose: Pose, segment: Segment) -> float:
    """The speed that breaks no limit anywhere on the segment, which begins at `pose`."""
    car, bend = scenario.car, abs(segment.curvature)
    speeds = [car.top_speed(1 if segment.length > 0 else -1), cornering_speed(car, bend)]
    if scenario.zones:
        poses, reach = path.poses_on(segment, pose, 32), 1 + bend * car.length
        steps, between = np.stack([poses[:-1], poses[1:]], axis=1), reach * abs(segment.length) / 64
        near = (zone for zone in scenario.zones if zone.binds(car, steps, between).any())
        speeds += [zone.top_speed(segment.length) or zone.max_speed for zone in near]
    return min(speeds)


def time_path(scenario: Scenario, path: Path, *, continuous: bool = False) -> Trajectory:
    """Drive the path as quickly as the limits allow, from rest to rest on each segment.

    Only the start and the goal may have a speed.
    `continuous` asks for continuous acceleration even where the car has no jerk limit.
    """
    scenario, car = scenario.facing(path.start.theta), scenario.car
    jerk = jerk_limit(scenario) if continuous or car.max_jerk else None
    steps: list[Step] = []
    steering = [scenario.start_steering]

    def steer_to(angle: float, pause: float = 0.0) -> None:
        if pause or abs(angle - steering[-1]) > 1e-12:
            seconds = abs(angle - steering[-1]) / car.max_steering_rate
            steps.append(Step(max(seconds, pause, SHORTEST_STEP), 0, 0))
            steering.append(angle)

    start, stretches = (
        departure(scenario, jerk is not None),
        list(zip(path.joints, path.segments, strict=False)),
    )
    if start.seconds > INSTANT:
        steps.append(
            Step(start.seconds, scenario.start_acceleration or 0, start.gear * start.acceleration)
        )
        steering.append(steering[-1])
    if start.overrun and stretches and path.segments[0].length * start.overrun > 0:
        del stretches[0]
    for number, (pose, segment) in enumerate(stretches, 1):
        shifts = (number > 1 or steps) and start.gear * segment.length < 0
        steer_to(float(car.steering_for(segment.curvature)), car.gear_change_time if shifts else 0)
        gear, top = math.copysign(1, segment.length), _top_speed(scenario, path, pose, segment)
        last = abs(scenario.goal.options[0].speed) if number == len(stretches) else 0.0
        for step in quickest_steps(car, abs(segment.length), start, last, top, jerk):
            steps.append(step.signed(gear))
            steering.append(steering[-1])
        start = Departure(gear, 0.0, 0.0)
    steer_to(0.0)
    if not steps:  # a trajectory has two rows even if the car stays where it is
        steps, steering = [Step(SHORTEST_STEP, 0, 0)], [0.0, 0.0]
    return _roll_out_steps(scenario, np.array(steps), np.array(steering), jerk is not None)


def _roll_out_steps(scenario: Scenario, steps: Array, delta: Array, continuous: bool) -> Trajectory:
    seconds, first, last = steps.T
    t = np.append(0.0, np.cumsum(seconds))
    v = scenario.start_speed + np.append(0.0, np.cumsum(seconds * (first + last) / 2))
    v[np.abs(v) < 1e-12] = 0.0
    a = np.append(first, 0.0) if continuous else None
    return roll_out(scenario, t, v, delta, a)
