"""A car that is not where its plan says, or is over a limit: the motion until a new plan joins."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import ValidationError

from trajopt.core.geometry import wrap
from trajopt.core.trajectory import Trajectory
from trajopt.errors import ProblemError
from trajopt.motion.rollout import roll_out
from trajopt.motion.splicing import joined, row_after, row_before, rows_of, waiting
from trajopt.pipeline.under_way import restarted
from trajopt.problem.messages import explain
from trajopt.problem.overrides import set_fields
from trajopt.problem.start_goal import Start
from trajopt.problem.trailers import hitches_of
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.car import Car

WITHIN = 0.999  # of a limit that the car returns to
ROUNDING = 1 + 1e-5  # times a limit that a plan keeps
STEPS = 12  # of the return


def from_measured(
    scenario: Scenario, plan: Trajectory, now: float, until: float, fields: Mapping[str, object]
) -> Trajectory:
    """Give `plan` up to `now` (s), and then its controls up to `until`, from a measured state.

    `fields` are dotted fields of `start`. What they leave out is as the plan has it at `now`.
    Raises `ProblemError` if one is invalid.
    """
    plan = waiting(plan, until + 1e-3)
    times = np.append(
        now, plan.t[(plan.t > now + 1e-4) & (plan.t <= plan.t[row_after(plan, until)])]
    )
    times = times if len(times) > 1 else np.array([now, now + 0.01])
    columns = {name: np.interp(times, plan.t, c) for name, c in vars(plan).items() if c is not None}
    ahead, first = replace(plan, **columns), _start(fields)
    there = restarted(scenario, ahead, 0)
    v = ahead.v + (first.speed - ahead.v[0] if "speed" in first.model_fields_set else 0)
    delta = ahead.delta
    if "steering_deg" in first.model_fields_set:
        delta = delta + math.radians(first.steering_deg) - delta[0]
    pushed = 0.0 if first.acceleration is None else first.acceleration - ahead.a[0]
    v, a = v + pushed * (times - now), None if plan.jerk is None else ahead.a + pushed
    # An error in the speed must not carry the car through a stop into the other gear.
    count = max(np.argmax(np.append(v * v[0] < 0, True)), 2)
    loose = tuple(one._replace(max_hitch=math.pi) for one in scenario.car.trailers)
    hitches = first.hitch_deg and hitches_of(
        "start", first.hitch_deg, replace(scenario.car, trailers=loose)
    )
    pose = first.pose(there.start)
    there = replace(there, start=pose, start_hitches=hitches or there.start_hitches)
    driven = roll_out(
        there, (times - now)[:count], v[:count], delta[:count], a if a is None else a[:count]
    )
    turn = ahead.theta[0] + wrap(pose.theta - ahead.theta[0]) - driven.theta[0]
    past = rows_of(plan, slice(row_before(plan, now - 1e-4) + 2))
    if now - plan.t[0] < 1e-4:
        return replace(driven, t=driven.t + now, theta=driven.theta + turn)
    return joined(replace(past, t=np.append(past.t[:-1], now)), driven)


def _start(fields: Mapping[str, object]) -> Start:
    given: Any = set_fields({}, fields).get("start", {})
    try:
        return Start.model_validate(given)
    except ValidationError as error:
        raise ProblemError(explain(error, table="start")) from None


def within_limits(scenario: Scenario, kept: Trajectory, looks_ahead: bool) -> Trajectory:
    """Give `kept`; if it ends over a limit, go on until the car has braked and steered back.

    If it `looks_ahead`, a zone counts too if it is too near to brake for.
    """
    there, car = restarted(scenario, kept, len(kept.t) - 1), scenario.car
    v, delta, a = there.start_speed, there.start_steering, there.start_acceleration or 0.0
    entered = (zone for zone in there.zones if zone.binds(car, [[there.start_configuration]]))
    lock = min([car.max_steering, *(zone.max_steering for zone in entered)])
    steering = float(np.clip(delta, -lock, lock))
    bend, tops = abs(float(car.curvature(steering))), [car.top_speed(1 if v >= 0 else -1)]
    for zone in there.zones:
        lost = max(abs(v) - zone.top_speed(v), 0.0)
        way = looks_ahead * v * _braking_time(car, a * np.sign(v), -lost, 0.02) * bool(lost)
        poses = car.path(there.start, [(way, float(car.curvature(delta)))]).sample(car.width / 8)
        placed = np.column_stack([poses, np.tile(there.start_hitches, (len(poses), 1))])
        tops += [zone.top_speed(v)] * bool(zone.binds(car, placed[:, None]).any())
    tops += [car.max_yaw_rate / bend] if bend and car.max_yaw_rate else []
    if bend and car.max_lateral_acceleration:
        tops.append(math.sqrt(car.max_lateral_acceleration / bend))
    gain = a * abs(a) / (2 * car.max_jerk) if car.max_jerk else 0.0  # while `a` falls to 0
    top, push = min(tops), car.max_acceleration if a * v >= 0 else car.max_deceleration
    must_brake = max(abs(v), abs(v + gain)) > ROUNDING * top or abs(a) > ROUNDING * push
    if not must_brake and abs(delta) <= ROUNDING * lock + 1e-9:
        return kept
    seconds, s = (
        max(abs(delta - steering) / car.max_steering_rate, 0.02),
        np.linspace(0, 1, STEPS + 1),
    )
    speeds, rates = v + a * seconds * s, a + 0 * s
    change = math.copysign(min(abs(v + gain), WITHIN * top), v) - v
    if must_brake and kept.jerk is None:
        seconds, speeds = max(seconds, abs(change) / car.max_deceleration), v + change * s
    elif must_brake:
        seconds = _braking_time(car, a, change, seconds)
        # The speed follows the cubic that begins with the car's acceleration and ends with none.
        speeds = v + change * s**2 * (3 - 2 * s) + a * seconds * s * (1 - s) ** 2
        rates = 6 * change / seconds * s * (1 - s) + a * (1 - s) * (1 - 3 * s)
    angles = delta + (steering - delta) * s
    return joined(
        kept, roll_out(there, s * seconds, speeds, angles, None if kept.jerk is None else rates)
    )


def _braking_time(car: Car, a: float, change: float, least: float) -> float:
    """Give about the shortest time (s) in which that cubic keeps the vehicle's limits."""
    seconds = max(least, 1.5 * abs(change) / car.max_deceleration)
    while car.max_jerk:
        mean = 6 * change / seconds
        if max(abs(mean - 4 * a), abs(mean - 2 * a)) <= car.max_jerk * seconds:
            break
        seconds *= 1.02
    return seconds
