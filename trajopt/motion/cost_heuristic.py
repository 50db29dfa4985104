"""A quick guess at what a path will cost once it is optimized."""

import math
from typing import NamedTuple

from trajopt.core.geometry import Array
from trajopt.core.jit import kernel
from trajopt.costs import PLAIN_CHANGES, ZONE_PENALTY, Cost
from trajopt.curves.arcs import CURVATURE, LENGTH
from trajopt.vehicles.car import Car

# The optimizer rounds off corners and steers while it drives, so only this share of the time
# that the wheels need adds to a phase, as long as the drive is the longer of the two.
STEERING_SHARE = 0.3
# It also turns most where it is fastest, so the time beyond that at top speed counts for less.
SLOW_TURNING = 0.4
LEAST_TIME_WEIGHT = 1e-3  # of the largest weight


class CostModel(NamedTuple):
    """How briskly a cost makes the car drive, and what each part of a path then costs."""

    forward_speed: float
    reverse_speed: float
    acceleration: float
    steering_rate: float
    wheelbase: float
    steering_per_curvature: float  # exact for straight wheels and at full lock
    per_second: float
    per_metre: float
    per_reverse_metre: float
    per_squared_steering: float
    per_bending: float
    per_steering_travel: float
    per_gear_change: float
    per_shuffle: float
    per_proximity: float
    per_offset: float
    per_zone_penalty: float
    uncertainty: float  # the share of a usual cost that a rough path says little about


def cost_model_for(car: Car, cost: Cost) -> CostModel:
    """Estimate how hard the car will accelerate and steer under a cost.

    With a weight w on a control's square u², u settles near √(weight of time / w), or its limit.
    """
    per_second = max(cost.weight("time"), LEAST_TIME_WEIGHT * max(cost.weights.values(), default=1))

    def eased(limit: float, term: str) -> float:
        weight = cost.weight(term)
        return min(limit, math.sqrt(per_second / weight)) if weight else limit

    limit = 2 / (1 / car.max_acceleration + 1 / car.max_deceleration)
    jerk = eased(car.max_jerk or math.inf, "jerk")
    acceleration = min(eased(limit, "acceleration"), (jerk**2 * car.wheelbase / 4) ** (1 / 3))
    steering_rate = eased(car.max_steering_rate, "steering_rate")
    on_steering = cost.weight("steering_travel") + cost.weight("steering_rate") * steering_rate
    top = max(car.speed_limits)
    known = per_second + (cost.weight("length") + cost.weight("reverse") / 2) * top / 2
    vague = (cost.weight("steering") * car.max_steering**2 + on_steering * steering_rate) / 2
    vague += cost.weight("bending") * car.max_steering**2 * top / 4
    vague += cost.weight("proximity") / 4
    figures = (
        car.speed_limits[0],
        car.speed_limits[-1],
        acceleration,
        steering_rate,
        car.wheelbase,
        car.max_steering * car.turning_radius,
        per_second + cost.weight("acceleration") * acceleration**2 / 2,
        cost.weight("length"),
        cost.weight("reverse"),
        cost.weight("steering"),
        cost.weight("bending"),
        on_steering * 0.6,
        cost.weight("gear_changes") + per_second * car.gear_change_time,
        cost.weight("shuffles"),
        cost.weight("proximity"),
        cost.weight("offset"),
        cost.weight(ZONE_PENALTY),
        vague / (vague + known),
    )
    return CostModel(*map(float, figures))


@kernel
def phase_seconds(cost_model: CostModel, length: float, steering_travel: float) -> float:
    """From rest to rest over a signed `length`, while the wheels turn by `steering_travel`."""
    top = cost_model.forward_speed if length > 0 else cost_model.reverse_speed
    peak = min(top, math.sqrt(abs(length) * cost_model.acceleration))
    driving = abs(length) / peak + peak / cost_model.acceleration if peak > 0 else 0.0
    steering = steering_travel / cost_model.steering_rate
    return max(driving + STEERING_SHARE * steering, 0.8 * steering + STEERING_SHARE * driving)


@kernel
def estimate_cost(cost_model: CostModel, word: Array) -> float:
    """For a path, as a word, that starts and ends at rest with straight wheels."""
    total = length = travel = squared = steering = 0.0
    changes = 0
    for row in range(len(word) + 1):
        ended = row == len(word)
        step = 0.0 if ended else word[row, LENGTH]
        if step == 0 and not ended:
            continue
        wanted = 0.0 if ended else word[row, CURVATURE] * cost_model.steering_per_curvature
        turn, steering = abs(wanted - steering), wanted
        if length != 0 and (ended or step * length < 0):
            # At a cusp, the two phases share the turn of the wheels.
            before = turn if ended else turn / 2
            travel, turn = travel + before, turn - before
            seconds = phase_seconds(cost_model, length, travel)
            top = cost_model.forward_speed if length > 0 else cost_model.reverse_speed
            turning = (1 - SLOW_TURNING) / top + SLOW_TURNING * seconds / abs(length)
            total += cost_model.per_second * seconds
            total += (cost_model.per_squared_steering * turning + cost_model.per_bending) * squared
            total += cost_model.per_metre * abs(length) + cost_model.per_steering_travel * travel
            total += cost_model.per_reverse_metre * max(-length, 0.0)
            changes += 0 if ended else 1
            length = travel = squared = 0.0
        length += step
        travel += turn
        squared += steering * steering * abs(step)
    shuffles = max(changes - PLAIN_CHANGES, 0)
    return total + cost_model.per_gear_change * changes + cost_model.per_shuffle * shuffles
