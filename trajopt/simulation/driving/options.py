"""What users say about a drive or a lesson. SI, except fields that end in `_deg`."""

import math
from collections.abc import Mapping
from typing import Annotated, Any, Self, TypeAlias

from pydantic import Field, ValidationError

from trajopt.errors import ProblemError
from trajopt.motion.metrics import size_ratio
from trajopt.problem.messages import explain
from trajopt.problem.schema import Flag, Number, Schema
from trajopt.vehicles.car import Car
from trajopt.wording import Message, bad_input

MAX_RUNS = 100_000
POSITION_NOISE = 0.02  # m, for a full-size car
WALKING_PACE = 0.5  # m/s, for a full-size car

Lag: TypeAlias = Annotated[Number, Field(ge=0, le=5)]
Delay: TypeAlias = Annotated[Number, Field(ge=0, le=2)]
Offset: TypeAlias = Annotated[Number, Field(ge=0)]
Angle: TypeAlias = Annotated[Number, Field(ge=0, le=30)]


class _Options(Schema):
    @classmethod
    def _given(cls, values: Mapping[str, Any], **defaults: float) -> Self:
        """Validate `values`. One that is `None` takes its default."""
        given = {name: value for name, value in values.items() if value is not None}
        try:
            return cls.model_validate(defaults | given)
        except ValidationError as error:
            raise ProblemError(explain(error)) from None


class DriveOptions(_Options):
    """The car's errors, and how often it drives. The problem's seed draws them."""

    runs: int = Field(default=100, ge=1, le=MAX_RUNS, strict=True)
    lag: Lag = 0.2
    """The steering's time constant."""
    delay: Delay = 0.0
    """From a steering command until the steering begins to answer."""
    steering_error_deg: Angle = 1.0
    """Each run has a constant bias at the road wheels, uniform within ± this."""
    position_noise: Offset = POSITION_NOISE
    """The standard deviation of each measured coordinate."""
    heading_noise_deg: Angle = 0.0
    """The standard deviation of the measured heading; by default, position noise / wheelbase."""
    start_error: Offset = 0.0
    """The car starts off its place, along and across itself, uniformly within ± this."""
    start_error_deg: Angle = 0.0
    open_loop: Flag = False
    """Replay the plan's steering and speed, and measure nothing."""
    reserve: Annotated[Number, Field(ge=0, le=5)] = 1.0
    """A factor on the reserve that the errors call for; 0 plans without one."""

    @classmethod
    def for_car(cls, car: Car, **values: Any) -> Self:
        """Check `values`, and add defaults that suit `car`. Raises `ProblemError` for a bad one."""
        noise = cls._given(values, position_noise=POSITION_NOISE * size_ratio(car)).position_noise
        heading = min(30.0, math.degrees(noise / car.wheelbase))
        options = cls._given(values, position_noise=noise, heading_noise_deg=heading)
        for name in ("position_noise", "start_error"):
            _at_most(name, getattr(options, name), car.width / 2, Message("running.half_car_width"))
        lock = math.degrees(car.max_steering)
        _at_most(
            "steering_error_deg", options.steering_error_deg, lock / 2, Message("running.half_lock")
        )
        return options


class LessonOptions(_Options):
    """How the learner drives, and which mistake to show."""

    lag: Lag = 0.3
    delay: Delay = 0.0
    speed: Annotated[Number, Field(gt=0)] = WALKING_PACE
    late: Number = 0.0
    """How much further the car travels before the learner acts on `cue`; negative is early."""
    cue: int | None = Field(default=None, ge=1, strict=True)
    """Counted from 1. By default, the change of lock, or the turn into a bay."""

    @classmethod
    def for_car(cls, car: Car, **values: Any) -> Self:
        """Check `values`, and add defaults that suit `car`. Raises `ProblemError` for a bad one."""
        top = min(car.speed_limits)
        options = cls._given(values, speed=min(WALKING_PACE * size_ratio(car), top))
        _at_most("speed", options.speed, top, Message("running.car_limit"))
        _at_most("late", abs(options.late), car.length, Message("running.car_length"))
        return options


def _at_most(name: str, value: float, limit: float, meaning: str) -> None:
    if value > limit:
        raise bad_input("running.at_most", name, limit=limit, meaning=meaning, value=value)
