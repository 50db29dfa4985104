"""From a path to a trajectory that follows it exactly, stopping to steer at every joint."""

import math
from typing import NamedTuple

import numpy as np
import shapely

from trajopt.core.geometry import Array, Pose
from trajopt.core.path import Path, Segment
from trajopt.core.trajectory import Trajectory
from trajopt.motion.rollout import roll_out
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.car import Car

HALVINGS = 16  # to find a peak speed; the steady stretch then makes the distance exact
SHORTEST_STEP = 1e-3  # s; differences over shorter rows would drown in rounding


class Step(NamedTuple):
    """A stretch of time over which acceleration is linear."""

    seconds: float
    first_acceleration: float
    last_acceleration: float


def _ramp(car: Car, first: float, last: float, jerk: float | None) -> list[Step]:
    """The quickest change between two speeds in one gear."""
    change = abs(last - first)
    if change == 0:
        return []
    limit = car.max_acceleration if last > first else car.max_deceleration
    if jerk is None:
        seconds = max(change / limit, SHORTEST_STEP)
        return [Step(seconds, (last - first) / seconds, (last - first) / seconds)]
    rise = max(min(limit / jerk, math.sqrt(change / jerk)), SHORTEST_STEP)
    hold = max(change / limit - rise, SHORTEST_STEP)
    peak = (last - first) / (rise + hold)
    return [Step(rise, 0, peak), Step(hold, peak, peak), Step(rise, peak, 0)]


def _ramp_distance(car: Car, first: float, last: float, jerk: float | None) -> float:
    return (first + last) / 2 * sum(step.seconds for step in _ramp(car, first, last, jerk))


def braking_distance(car: Car, speed: float) -> float:
    """Signed like `speed`, with a little to spare; enough whether or not jerk has a price."""
    distance = _ramp_distance(car, abs(speed), 0, _jerk_limit(car))
    return math.copysign(1.02 * distance, speed)


def _jerk_limit(car: Car) -> float:
    """Where only a cost asks for continuous acceleration, it builds up in a fifth of a stop."""
    return car.max_jerk or 5 * car.max_deceleration**2 / car.max_speed


def _drive(car: Car, distance: float, first: float, top: float, jerk: float | None) -> list[Step]:
    """From speed `first` to rest over `distance`, at the highest peak speed that fits."""

    def cruise(peak: float) -> float:
        ramps = _ramp_distance(car, first, peak, jerk) + _ramp_distance(car, peak, 0, jerk)
        return (distance - ramps) / peak

    low, peak = first, max(top, first)
    if cruise(peak) < SHORTEST_STEP:
        for _ in range(HALVINGS):
            middle = (low + peak) / 2
            low, peak = (middle, peak) if cruise(middle) >= SHORTEST_STEP else (low, middle)
        peak = low or peak
    steady = Step(max(cruise(peak), SHORTEST_STEP), 0, 0)
    return [*_ramp(car, first, peak, jerk), steady, *_ramp(car, peak, 0, jerk)]


def _top_speed(scenario: Scenario, path: Path, pose: Pose, segment: Segment) -> float:
    """The speed that breaks no limit anywhere on the segment, which begins at `pose`."""
    car, bend = scenario.car, abs(segment.curvature)
    speeds = [car.top_speed(1 if segment.length > 0 else -1)]
    if bend and car.max_yaw_rate:
        speeds.append(car.max_yaw_rate / bend)
    if bend and car.max_lateral_acceleration:
        speeds.append(math.sqrt(car.max_lateral_acceleration / bend))
    if scenario.zones:
        line = path.poses_on(segment, pose, 32)[:, :2]
        track, doubt = shapely.LineString(line), abs(segment.length) / 64
        speeds += [
            zone.max_speed
            for zone in scenario.zones
            if track.distance(shapely.Polygon(zone.points)) <= zone.radius + doubt
        ]
    return min(speeds)


def time_path(scenario: Scenario, path: Path, *, continuous: bool = False) -> Trajectory:
    """Drive the path as quickly as the limits allow, from rest to rest on each segment.

    `continuous` asks for continuous acceleration even where the car has no jerk limit.
    """
    car = scenario.car
    jerk = _jerk_limit(car) if continuous or car.max_jerk else None
    steps: list[Step] = []
    steering = [scenario.start_steering]

    def steer_to(angle: float) -> None:
        if abs(angle - steering[-1]) > 1e-12:
            seconds = abs(angle - steering[-1]) / car.max_steering_rate
            steps.append(Step(max(seconds, SHORTEST_STEP), 0, 0))
            steering.append(angle)

    speed = abs(scenario.start_speed)
    for pose, segment in zip(path.joints, path.segments, strict=False):
        steer_to(float(car.steering_for(segment.curvature)))
        gear, top = math.copysign(1, segment.length), _top_speed(scenario, path, pose, segment)
        for seconds, first, last in _drive(car, abs(segment.length), speed, top, jerk):
            steps.append(Step(seconds, gear * first, gear * last))
            steering.append(steering[-1])
        speed = 0.0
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
