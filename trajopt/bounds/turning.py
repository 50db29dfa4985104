"""How far a car must drive on open ground, because it cannot turn on the spot or move sideways.

Take a direction, and let α be the heading from it. A metre driven moves the car at most f(α) that
way, where f is |cos|, or cos if it only drives forward. And α changes by at most 1/R in a metre.
So a path on which f is never above g gains the integral of f while it turns to that heading and on
to the last, and at most g for each further metre. That must reach the nearest point of the goal,
in every direction. `docs/method/bounds.md` has the argument in full.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from trajopt.bounds.least_cost import least_time
from trajopt.core.geometry import Array
from trajopt.curves import reeds_shepp
from trajopt.vehicles.car import Car

DIRECTIONS = 48
CELLS = 72  # ranges of heading in a whole turn, one of which holds a path's best
LENGTHS = 1.015 ** np.arange(32)  # times the least, at which the two gears' shares are bounded


class Arrival(NamedTuple):
    """Seen from the start: the `points` (n, 2) of a convex area, and a range of headings."""

    points: Array
    heading: float
    tolerance: float


class _Gain(NamedTuple):
    """f as a function of α, and its integral. It is 1 at every multiple of `period`."""

    rate: Callable[[Array], Array]
    integral: Callable[[Array], Array]
    period: float


def _integral_of_size(angle: Array) -> Array:
    halves = np.round(angle / math.pi)
    return np.asarray(2 * halves + np.sin(angle - math.pi * halves))


_ONE_GEAR = _Gain(np.cos, np.sin, math.tau)
_BOTH_GEARS = _Gain(lambda angle: np.abs(np.cos(angle)), _integral_of_size, math.pi)


class _Reach(NamedTuple):
    """For each direction and each case, what a path can gain in that direction.

    It gains `gained` (m) in the `turning` metres that it needs, and then `rate` for each metre.
    """

    turning: Array
    gained: Array
    rate: Array

    def least_length(self, needed: Array) -> float:
        """Give the length in which a path could gain what is `needed` in every direction."""
        more = np.maximum(needed[:, None] - self.gained, 0) / np.maximum(self.rate, 1e-12)
        return float((self.turning + more).min(axis=1).max())

    def shortfall(self, needed: Array, lengths: Array) -> Array:
        """Give, for each length, the most by which a path of it misses what is `needed`."""
        spare = lengths[:, None, None] - self.turning
        gains = np.where(spare >= 0, self.gained + spare * self.rate, -np.inf).max(axis=2)
        return np.asarray((needed - gains).max(axis=1).clip(0))


def _reach(car: Car, arrival: Arrival, directions: Array, gain: _Gain) -> _Reach:
    """Give a case for each cell that may hold the best heading, and each way to turn from there."""
    count, width = round(CELLS * gain.period / math.tau), math.tau / CELLS
    lows = width * np.arange(-count, count)
    first, entered = -directions[:, None], np.clip(0, lows, lows + width)
    middles = first + lows + width / 2
    off_peak = np.abs(middles - gain.period * np.round(middles / gain.period))
    rate, best = gain.rate(np.maximum(off_peak - width / 2, 0)), first + entered
    gained = (gain.integral(best) - gain.integral(first)) * np.sign(entered)
    left = (arrival.heading - entered) % math.tau
    cases = []
    for way, apart in ((1, left), (-1, math.tau - left)):
        turn = (apart - arrival.tolerance).clip(0) * (math.tau - apart > arrival.tolerance)
        onward = way * (gain.integral(best + way * turn) - gain.integral(best))
        turning = np.broadcast_to(np.abs(entered) + turn, rate.shape)
        cases.append((car.turning_radius * turning, car.turning_radius * (gained + onward), rate))
    turning, gained, rate = (np.hstack(parts) for parts in zip(*cases, strict=True))
    sideways = abs(math.tan(car.slip(car.max_steering)))  # for each metre, with rear steering
    return _Reach(turning, gained + sideways * turning, rate + sideways)


def _directions(arrival: Arrival) -> tuple[Array, Array]:
    """Give directions from the start's heading, and how far the car must move in each."""
    x, y = arrival.points.mean(axis=0)
    directions = math.atan2(y, x) + np.arange(DIRECTIONS) * math.tau / DIRECTIONS
    return directions, (arrival.points @ [np.cos(directions), np.sin(directions)]).min(axis=0)


def least_length(car: Car, arrival: Arrival) -> float:
    """Give a length (m) that no path to the arrival can beat."""
    directions, needed = _directions(arrival)
    gain = _BOTH_GEARS if len(car.speed_limits) == 2 else _ONE_GEAR
    if not car.can_advance:  # reversing gains what driving forward would in the opposite direction
        needed = np.roll(needed, DIRECTIONS // 2)
    least = _reach(car, arrival, directions, gain).least_length(needed)
    return least if car.pivot else max(least, _by_triangle(car.turning_radius, arrival))


def _by_triangle(radius: float, arrival: Arrival) -> float:
    """Give the Reeds-Shepp length to the middle, less the longest way from any arrival to there."""
    middle = (arrival.points.min(axis=0) + arrival.points.max(axis=0)) / 2
    aside, origin = float(np.hypot(*(arrival.points - middle).T).max()), (0, 0, 0)
    # Turn to the heading, then move along, and then sideways.
    last = radius * arrival.tolerance + aside + reeds_shepp(origin, (0, aside, 0), radius).length
    return reeds_shepp(origin, (*middle, arrival.heading), radius).length - last


def least_seconds(car: Car, arrival: Arrival, length: float) -> float:
    """Bound the time from rest to rest, of a path of at least this length, if it may reverse.

    A metre in reverse gains at most 2 m more than it would forward. So what a forward path cannot
    gain gives the least distance in reverse, and likewise the other way. Each gear then takes at
    least the time of one move, at its own top speed.
    """
    directions, needed = _directions(arrival)
    lengths, reach = length * LENGTHS, _reach(car, arrival, directions, _ONE_GEAR)
    shorter, longer = lengths[:-1], lengths[1:]
    # A path that is shorter than `longer` could drive on without losing more than the difference.
    back, ahead = (
        (reach.shortfall(wanted, longer) - (longer - shorter)).clip(0) / 2
        for wanted in (needed, np.roll(needed, DIRECTIONS // 2))
    )

    def seconds(forward: Array, reverse: Array) -> Array:
        moves = (
            least_time(car, forward, car.max_speed),
            least_time(car, reverse, car.max_reverse_speed),
        )
        return np.asarray(sum(moves) + car.gear_change_time * (back * ahead > 0))

    possible = back + ahead <= longer
    back, ahead = np.minimum(back, longer), np.minimum(ahead, longer)
    # The time is concave in the share of each gear, so its least is at one end of their range.
    ends = (
        seconds(np.maximum(shorter - back, ahead), back),
        seconds(ahead, np.maximum(shorter - ahead, back)),
    )
    beyond = least_time(car, lengths[-1], max(car.speed_limits))
    return float(np.minimum(*ends)[possible].min(initial=beyond))
