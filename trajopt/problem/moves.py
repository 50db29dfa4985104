"""The `[[moves]]` tables: a manoeuvre that the user gives."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator

from trajopt.core.geometry import Pose, wrap
from trajopt.motion.given_moves import LONGEST, drive_moves
from trajopt.motion.time_parameterization import cornering_speed
from trajopt.problem.checks import ROUNDING, check_speed
from trajopt.problem.schema import Degrees, FieldError, Flag, Length, Number
from trajopt.problem.speeds import WithSpeeds
from trajopt.quantities import speed_text
from trajopt.scene.goals import PoseGoal
from trajopt.scene.scenario import Move, Scenario
from trajopt.vehicles.car import Car
from trajopt.wording import bad_input

MAX_MOVES = 1000
ROUNDED_LOCK = 1e-3  # the share by which a typed angle may pass the lock, and then means the lock


class MoveTable(WithSpeeds):
    """Hold a steering angle and a speed, which is negative in reverse."""

    synonyms: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("time", "seconds", "t"), "duration"),
        **dict.fromkeys(("length", "s"), "distance"),
        **dict.fromkeys(("delta", "angle_deg"), "steering_deg"),
        **dict.fromkeys(("v", "gear"), "speed"),
    }

    steering_deg: Degrees = 0.0
    speed: Number
    distance: Length | None = None
    duration: Annotated[Number, Field(ge=0.01, le=LONGEST)] | None = None
    stop: Flag | None = None

    @model_validator(mode="before")
    @classmethod
    def _sign_is_the_speeds(cls, data: object) -> object:
        distance = data.get("distance") if isinstance(data, Mapping) else None
        if isinstance(distance, int | float) and distance < 0:
            raise FieldError("distance", "problem.move_negative")
        return data

    @model_validator(mode="after")
    def _has_one_extent(self) -> Self:
        if (self.distance is None) == (self.duration is None):
            raise FieldError("distance", "problem.move_extent")
        if self.distance and not self.speed:
            raise FieldError("speed", "problem.move_at_rest")
        return self


def with_moves(scenario: Scenario, tables: Sequence[MoveTable]) -> Scenario:
    """Give the scenario its moves. If it has no goal, that becomes the place where they end.

    Raises:
        ProblemError: The vehicle cannot drive one of the moves.
    """
    car, goals = scenario.car, scenario.goal.options
    if scenario.any_heading:
        raise bad_input("problem.moves_need_heading", "start.heading_deg")
    check_speed("start", scenario.start_speed, car)
    goes_on = goals[0].speed or goals[0].any_speed if goals else scenario.start_speed
    moves = []
    for number, (table, after) in enumerate(zip(tables, [*tables[1:], None], strict=True)):
        stop = not goes_on
        if after is not None:
            stop = car.steer_at_standstill and after.steering_deg != table.steering_deg
        stop = stop if table.stop is None else table.stop
        stop |= after is not None and after.speed * table.speed <= 0
        steering, is_timed = _steering(car, table, f"moves.{number}"), table.distance is None
        amount = table.distance or table.duration or 0.0
        moves.append(Move(steering, table.speed, amount, is_timed, stop))
    scenario = replace(scenario, moves=tuple(moves))
    motion = drive_moves(scenario)
    if goals:
        return scenario
    x, y, theta, *hitches = motion.configurations(len(car.trailers))[-1].tolist()
    pose, speed = Pose(x, y, float(wrap(theta))), float(motion.v[-1])
    is_turning = bool(abs(motion.delta[-1]) > ROUNDING)
    goal = PoseGoal(pose, speed=speed, hitches=tuple(hitches), any_steering=is_turning)
    goal = replace(goal, any_speed=is_turning and speed != 0)
    return replace(scenario, goal=goal)


def _steering(car: Car, table: MoveTable, field: str) -> float:
    """Give a move's steering angle (rad), if the vehicle can hold it at the move's speed."""
    steering, lock = math.radians(table.steering_deg), car.max_steering
    if abs(steering) > lock * (1 + ROUNDED_LOCK):
        field, limit = f"{field}.steering_deg", math.degrees(lock)
        raise bad_input("problem.beyond_lock", field, steering=table.steering_deg, limit=limit)
    steering = min(max(steering, -lock), lock)
    check_speed(field, table.speed, car)
    if abs(table.speed) > (most := cornering_speed(car, float(car.curvature(steering)))) + ROUNDING:
        raise bad_input("problem.move_too_fast", f"{field}.speed", most=speed_text(car, most))
    return steering
