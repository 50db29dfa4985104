"""The quickest speed profiles along one stretch. Speeds and accelerations count along the gear."""

import math
from typing import NamedTuple

from trajopt.scene.scenario import Scenario
from trajopt.vehicles.car import Car

HALVINGS = 16  # to find a peak speed; the steady stretch then makes the distance exact
SHORTEST_STEP = 1e-3  # s; differences over shorter rows would drown in rounding
INSTANT = 1e-6  # s; a step that cannot be made longer is left out if it is shorter than this
SPARE = 1.02  # on a distance that must be enough


class Step(NamedTuple):
    """A stretch of time over which acceleration is linear."""

    seconds: float
    first_acceleration: float
    last_acceleration: float

    def signed(self, gear: float) -> "Step":
        return Step(self.seconds, gear * self.first_acceleration, gear * self.last_acceleration)


class Departure(NamedTuple):
    """The gear, speed and acceleration with which the car begins its first free stretch.

    A car that brakes too hard to come to rest first rolls `overrun` metres in `seconds`, and then
    changes gear. The overrun is signed, and 0 for any other start.
    """

    gear: float
    speed: float
    acceleration: float
    overrun: float = 0.0
    seconds: float = 0.0


def jerk_limit(scenario: Scenario) -> float:
    """Where only a cost asks for continuous acceleration, it builds up in a fifth of a stop.

    It changes faster than that if the start's acceleration would otherwise break a speed limit.
    """
    car, a = scenario.car, scenario.start_acceleration or 0.0
    way = 1 if a > 0 else -1
    room = car.top_speed(way) - way * scenario.start_speed
    needed = a**2 / (2 * room) if room > 0 else 0.0
    return car.max_jerk or max(5 * car.max_deceleration**2 / max(car.speed_limits), needed)


def departure(scenario: Scenario, continuous: bool) -> Departure:
    """Work out how the car leaves its start. Its acceleration counts only if `continuous`."""
    v, a = scenario.start_speed, continuous * (scenario.start_acceleration or 0.0)
    gear, jerk = math.copysign(1, v or a), jerk_limit(scenario)
    speed, push = abs(v), gear * a
    if push >= 0 or speed - push**2 / (2 * jerk) > -1e-6 * max(scenario.car.speed_limits):
        return Departure(gear, speed, push)
    left = math.sqrt(push**2 - 2 * jerk * speed)
    seconds = (-push - left) / jerk
    overrun = speed * seconds + push * seconds**2 / 2 + jerk * seconds**3 / 6
    return Departure(-gear, 0.0, left, gear * overrun, seconds)


def braking_distance(scenario: Scenario, start: Departure) -> float:
    """Signed like the gear, with a little to spare; enough whether or not jerk has a price."""
    steps = ramp(scenario.car, start.speed, 0, jerk_limit(scenario), start.acceleration)
    return start.gear * SPARE * distance_of(start.speed, steps)


def run_up_distance(scenario: Scenario) -> float:
    """The same for reaching the goal's speed from rest."""
    speed = scenario.single_goal.speed
    steps = ramp(scenario.car, 0, abs(speed), jerk_limit(scenario))
    return math.copysign(SPARE * distance_of(0, steps), speed)


def quickest_steps(
    car: Car, distance: float, start: Departure, last: float, top: float, jerk: float | None
) -> list[Step]:
    """From `start` to the speed `last` over `distance`, at the highest peak speed that fits."""

    def ramps(peak: float) -> tuple[list[Step], list[Step]]:
        return ramp(car, start.speed, peak, jerk, start.acceleration), ramp(car, peak, last, jerk)

    def cruise(peak: float) -> float:
        rise, fall = ramps(peak)
        return (distance - distance_of(start.speed, rise) - distance_of(peak, fall)) / peak

    low = max(0.0 if start.acceleration else start.speed, last)
    peak = max(top, low)
    if cruise(peak) < SHORTEST_STEP:
        for _ in range(HALVINGS):
            middle = (low + peak) / 2
            low, peak = (middle, peak) if cruise(middle) >= SHORTEST_STEP else (low, middle)
        peak = low or peak
    rise, fall = ramps(peak)
    return [*rise, Step(max(cruise(peak), SHORTEST_STEP), 0, 0), *fall]


def ramp(car: Car, first: float, last: float, jerk: float | None, a: float = 0.0) -> list[Step]:
    """The quickest change between two speeds in one gear, from the acceleration `a` to none."""
    if a and jerk:
        return _ramp_under_way(car, last - first, jerk, a)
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


def _ramp_under_way(car: Car, change: float, jerk: float, a: float) -> list[Step]:
    sign = 1 if change >= a * abs(a) / (2 * jerk) else -1
    limit = max(car.max_acceleration if sign > 0 else car.max_deceleration, sign * a)
    squared = max(sign * change * jerk + a**2 / 2, 0.0)  # the peak's square, if it had no limit
    peak = sign * min(math.sqrt(squared), limit)
    steps = (
        Step(abs(peak - a) / jerk, a, peak),
        Step((squared - peak**2) / (jerk * limit), peak, peak),
        Step(abs(peak) / jerk, peak, 0),
    )
    return [step for step in steps if step.seconds > INSTANT]


def distance_of(speed: float, steps: list[Step]) -> float:
    """How far the steps take a car that begins them at this speed."""
    total = 0.0
    for seconds, first, last in steps:
        total += seconds * (speed + seconds * (2 * first + last) / 6)
        speed += seconds * (first + last) / 2
    return total
