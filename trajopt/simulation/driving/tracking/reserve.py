"""What a plan leaves unused, so that feedback has something to correct with."""

import math
from dataclasses import astuple, dataclass

import numpy as np

from trajopt.collision.kerbs import tyre_rooms
from trajopt.collision.vehicle import least_room
from trajopt.collision.world import padded_world
from trajopt.problem.problem import Problem
from trajopt.problem.sizes import MIN_LOCK_DEG
from trajopt.scene.goals import SlotGoal
from trajopt.scene.scenario import Scenario
from trajopt.simulation.driving.options import DriveOptions
from trajopt.simulation.driving.tuning import (
    CORRECTION,
    LEAD_SHARE,
    LEAST_CLEARANCE,
    MOST_ROOM,
    MOST_STEERING,
)
from trajopt.vehicles.car import Car

FLOOR = math.radians(1.001 * MIN_LOCK_DEG)  # a problem may have no less lock or rate


@dataclass(frozen=True)
class Reserve:
    """Taken off the lock (rad) and the rate (rad/s); added to the clearance and slot margin (m)."""

    steering: float
    steering_rate: float
    clearance: float
    margin: float

    def scaled(self, share: float) -> "Reserve":
        return Reserve(*(share * value for value in astuple(self)))


def wander(car: Car, options: DriveOptions) -> float:
    """Estimate how far (m) the body strays from the plan under feedback."""
    angles = options.steering_error_deg / 2 + options.heading_noise_deg + options.start_error_deg
    return options.position_noise + options.start_error + car.wheelbase * math.radians(angles)


def wanted_reserve(scenario: Scenario, options: DriveOptions) -> Reserve:
    """Work out the reserve that the errors call for, whatever room the scene has.

    The steering reserve covers the bias, a correction of the wander, and a part of the angle that
    is lost to lag and delay. The rate gives up the same share of its limit as the lock does.
    """
    car, stray = scenario.car, wander(scenario.car, options)
    lead = LEAD_SHARE * car.max_steering_rate * (options.lag + options.delay)
    steering = math.radians(options.steering_error_deg) + CORRECTION * stray / car.wheelbase
    share = min(MOST_STEERING, options.reserve * (steering + lead) / car.max_steering)
    room = options.reserve * stray
    margin = room if scenario.goal.slots else 0.0
    if options.reserve:
        room = max(room, LEAST_CLEARANCE * car.wheelbase - scenario.least_clearance)
    return Reserve(share * car.max_steering, share * car.max_steering_rate, room, margin)


def fitted_reserve(scenario: Scenario, wanted: Reserve) -> Reserve:
    """Give as much of `wanted` as the start, the goal and the slot leave room for."""
    car, goal, world = scenario.car, scenario.goal, padded_world(scenario)
    slots = [option for option in goal.options if isinstance(option, SlotGoal)]
    ends = [(*end.target(car), *end.end_hitches(car)) for end in scenario.local.goal.options]
    gap = min(least_room(world, car, end) for end in (scenario.local.start_configuration, *ends))
    spare = gap - scenario.least_clearance
    for end in (scenario.local.start_configuration, *ends) if scenario.kerbs else ():
        steering = scenario.start_steering * (end == scenario.local.start_configuration)
        spare = min(
            spare, min(tyre_rooms(scenario, end, steering)) - scenario.for_tyres.least_clearance
        )
    margins = [
        min(np.subtract((option.slot.length, option.slot.width), option.size(car))) / 2
        - option.margin
        for option in slots
    ]
    available = (
        car.max_steering - max(abs(scenario.start_steering), FLOOR),
        car.max_steering_rate - FLOOR,
        MOST_ROOM * spare,
        MOST_ROOM * min(margins, default=0.0),
    )
    return Reserve(
        *(float(max(0.0, min(pair))) for pair in zip(astuple(wanted), available, strict=True))
    )


def with_reserve(problem: Problem, reserve: Reserve) -> Problem:
    """Make the stricter problem that is planned. Its solutions also solve `problem`."""
    scenario, car = problem.scenario, problem.scenario.car
    fields: dict[str, object] = {"clearance": problem.clearance + reserve.clearance}
    fields["obstacles"] = tuple(
        obstacle
        if obstacle.clearance is None
        else obstacle.model_copy(update={"clearance": obstacle.clearance + reserve.clearance})
        for obstacle in problem.obstacles
    )
    if reserve.steering:
        fields["vehicle.max_steering_deg"] = math.degrees(car.max_steering - reserve.steering)
        if problem.layout is not None:  # or else the aisle would grow with the turning radius
            fields["layout.aisle_length"] = 2 * problem.layout.half_aisle(
                car, problem.in_the_aisle(scenario.start)
            )
    ends = scenario.start_hitches, scenario.goal.options[0].end_hitches(car)
    for number, (most, *angles) in enumerate(zip(car.hitch_limits, *ends, strict=True)):
        limit = most * (1 - reserve.steering / car.max_steering)
        if max(*map(abs, angles), FLOOR) < limit:  # it gives up the same share as the lock
            fields[f"vehicle.trailers.{number}.max_hitch_deg"] = math.degrees(limit)
    if reserve.steering_rate:
        rate = car.max_steering_rate - reserve.steering_rate
        fields["vehicle.max_steering_rate_deg"] = math.degrees(rate)
    if reserve.margin and hasattr(problem.goal, "margin"):
        fields["goal.margin"] = problem.goal.margin + reserve.margin
    return problem.with_fields(fields)
