"""The `[vehicle]` table: a data sheet, in whichever form its figures were printed."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Literal, Self, TypeAlias, get_args

import numpy as np
import shapely
from pydantic import AfterValidator, Field, ModelWrapValidatorHandler, model_validator

from trajopt.core.geometry import Array
from trajopt.core.trajectory import HITCHES
from trajopt.problem.named_vehicles import NAMES, named_vehicle
from trajopt.problem.overrides import spelt_out
from trajopt.problem.polygons import Outline, ring
from trajopt.problem.schema import FieldError, Flag, Number
from trajopt.problem.sizes import MAX_SIZE, MIN_LOCK_DEG, Overhang, Size, degrees
from trajopt.problem.speeds import WithSpeeds
from trajopt.problem.trailers import TrailerSheet, check_tyres
from trajopt.vehicles.car import Car
from trajopt.vehicles.turning import lock_for_radius
from trajopt.wording import Message, bad_value, join, message_of, term

MAX_SPEED = 50  # m/s
MAX_LOCK_DEG = 80
MAX_OUTLINE_POINTS = 100
SHORTEST_PAUSE, LONGEST_PAUSE = 0.01, 60  # s
_FRAME = Message("problem.outline_frame")
AGREEMENT = 0.005  # two forms of one figure may differ by this share, as data sheets round


def _road_wheel(angle: float) -> float:
    if angle > MAX_LOCK_DEG:
        raise bad_value("problem.lock_too_large", angle=angle, limit=MAX_LOCK_DEG)
    return angle


def _pause(seconds: float) -> float:
    if seconds and not SHORTEST_PAUSE <= seconds <= LONGEST_PAUSE:
        raise bad_value(
            "problem.pause_range", least=SHORTEST_PAUSE, limit=LONGEST_PAUSE, seconds=seconds
        )
    return seconds


def _share(ratio: float) -> float:
    if not 0 <= ratio <= 1:
        raise bad_value("problem.ratio_range", ratio=ratio)
    return ratio


Limit: TypeAlias = Annotated[Number, Field(ge=0.001, le=10_000)]
Turn: TypeAlias = Annotated[Number, Field(gt=0, le=100_000), AfterValidator(degrees)]
Reference: TypeAlias = Literal["rear-axle", "front-axle", "outer-front-wheel", "outer-front-corner"]


class Vehicle(WithSpeeds):
    """Lengths in m, speeds in m/s, and so on; fields that end in `_deg` are in degrees."""

    synonyms: ClassVar[Mapping[str, str]] = {
        "max_braking": "max_deceleration",
        "trailer": "trailers",
        "name": "like",
        "type": "like",
        "preset": "like",
    }

    like: Annotated[None, Field(exclude=True)] = None  # it is spelt out before it could be kept
    wheelbase: Size
    length: Size | None = None
    front_overhang: Overhang | None = None
    rear_overhang: Overhang | None = None
    width: Size | None = None
    outline: Outline | None = None
    track: Size | None = None
    tyre_diameter: Size | None = None
    tyre_width: Size | None = None

    max_steering_deg: Annotated[Turn, AfterValidator(_road_wheel)] | None = None
    max_steering_wheel_deg: Turn | None = None
    steering_ratio: Limit | None = None
    turning_radius: Size | None = None
    turning_radius_at: Reference | None = None
    max_steering_rate_deg: Turn | None = None
    max_steering_wheel_rate_deg: Turn | None = None
    rear_steering_ratio: Annotated[Number, AfterValidator(_share)] = 0.0

    max_speed: Annotated[Number, Field(ge=0, le=MAX_SPEED)]
    max_reverse_speed: Annotated[Number, Field(ge=0, le=MAX_SPEED)] | None = None
    max_acceleration: Limit
    max_deceleration: Limit | None = None
    max_jerk: Limit | None = None
    max_yaw_rate_deg: Limit | None = None
    max_lateral_acceleration: Limit | None = None
    steer_at_standstill: Flag = True
    gear_change_time: Annotated[Number, Field(ge=0), AfterValidator(_pause)] = 0.0
    trailers: Annotated[tuple[TrailerSheet, ...], Field(max_length=len(HITCHES))] = ()

    @model_validator(mode="wrap")
    @classmethod
    def _from_named(cls, data: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        """Fill in what `like` names. Only the figures are kept, so a result never depends on it."""
        return validate(spelt_out(data) if isinstance(data, Mapping) else data)

    @property
    def shipped_name(self) -> str | None:
        """The shipped vehicle that has just these figures, if one has."""
        tables = ((name, named_vehicle(name)) for name in NAMES)
        alike = ((name, table) for name, table in tables if table["wheelbase"] == self.wheelbase)
        return next((name for name, table in alike if Vehicle(**table).car == self.car), None)

    @model_validator(mode="after")
    def _resolves(self) -> Self:
        if not self.car.speed_limits:
            raise FieldError("max_speed", "problem.no_gear")
        check_tyres(self.car)
        return self

    @property
    def car(self) -> Car:
        """Every figure in the one form that the algorithms use."""
        outline = None if self.outline is None else self._checked(ring(self.outline))
        front, rear, width = self._rectangle(outline)
        reverse, yaw_rate = self.max_reverse_speed, self.max_yaw_rate_deg
        car = Car(
            wheelbase=self.wheelbase,
            front_overhang=front,
            rear_overhang=rear,
            width=width,
            max_steering=math.nan,  # a turning radius needs the rest of the car
            max_steering_rate=math.radians(self._rate_deg()),
            max_speed=self.max_speed,
            max_reverse_speed=self.max_speed if reverse is None else reverse,
            max_acceleration=self.max_acceleration,
            max_deceleration=self.max_deceleration or self.max_acceleration,
            max_jerk=self.max_jerk,
            max_yaw_rate=None if yaw_rate is None else math.radians(yaw_rate),
            max_lateral_acceleration=self.max_lateral_acceleration,
            steer_at_standstill=self.steer_at_standstill,
            gear_change_time=self.gear_change_time,
            track=self.track,
            tyre_diameter=self.tyre_diameter,
            tyre_width=self.tyre_width,
            outline=None if outline is None else tuple(map(tuple, outline.tolist())),
            rear_steering_ratio=self.rear_steering_ratio,
            trailers=tuple(sheet.trailer for sheet in self.trailers),
            speed_unit=self.as_typed("max_speed")[1],
        )
        return replace(car, max_steering=math.radians(self._lock_deg(car)))

    def _checked(self, outline: Array) -> Array:
        if len(outline) > MAX_OUTLINE_POINTS:
            raise FieldError(
                "outline", "problem.outline_points", count=len(outline), limit=MAX_OUTLINE_POINTS
            )
        if (size := np.abs(outline).max()) > 2 * MAX_SIZE:
            raise FieldError("outline", "problem.outline_too_large", size=size)
        if outline[:, 0].max() < self.wheelbase:
            raise FieldError(
                "outline", "problem.outline_too_short", x=outline[:, 0].max(), frame=_FRAME
            )
        if not shapely.intersects_xy(shapely.Polygon(outline), 0, 0):
            raise FieldError("outline", "problem.outline_off_axle", frame=_FRAME)
        return outline

    def _rectangle(self, outline: Array | None) -> tuple[float, float, float]:
        """The front overhang, rear overhang and width. An outline replaces those fields."""
        if outline is not None:
            (rear, right), (front, left) = outline.min(0).tolist(), outline.max(0).tolist()
            return front - self.wheelbase, abs(rear), 2 * max(left, -right)
        if self.width is None:
            raise FieldError("width", "problem.width_missing")
        return *self._overhangs(), self.width

    def _overhangs(self) -> tuple[float, float]:
        front, rear, length = self.front_overhang, self.rear_overhang, self.length
        if front is not None and rear is not None:
            total = front + self.wheelbase + rear
            if length is not None and abs(total - length) > 1e-3:
                raise FieldError("length", "problem.length_contradicts", length=length, total=total)
            return front, rear
        given = rear if front is None else front
        if length is None or given is None:
            raise FieldError(
                "rear_overhang" if rear is None else "front_overhang", "problem.lengths_missing"
            )
        other = round(length - self.wheelbase - given, 12)
        if other < 0:
            raise FieldError(
                "length", "problem.length_too_short", length=length, least=length - other
            )
        return (other, given) if front is None else (given, other)

    def _lock_deg(self, car: Car) -> float:
        if self.turning_radius is None and self.turning_radius_at is not None:
            raise FieldError("turning_radius", "problem.radius_missing")
        forms = {
            "max_steering_deg": self.max_steering_deg,
            "max_steering_wheel_deg": self._at_road_wheels(self.max_steering_wheel_deg),
            "turning_radius": self._lock_for_radius(car),
        }
        for field, angle in forms.items():
            if angle is not None and not MIN_LOCK_DEG <= angle <= MAX_LOCK_DEG:
                raise FieldError(
                    field, "problem.lock_range", angle=angle, least=MIN_LOCK_DEG, limit=MAX_LOCK_DEG
                )
        return _agreed(forms, term("word", "degrees"))

    def _rate_deg(self) -> float:
        forms = {
            "max_steering_rate_deg": self.max_steering_rate_deg,
            "max_steering_wheel_rate_deg": self._at_road_wheels(self.max_steering_wheel_rate_deg),
        }
        return _agreed(forms, Message("problem.degrees_a_second"))

    def _at_road_wheels(self, at_steering_wheel: float | None) -> float | None:
        if at_steering_wheel is None:
            return None
        if self.steering_ratio is None:
            raise FieldError("steering_ratio", "problem.ratio_missing")
        return at_steering_wheel / self.steering_ratio

    def _lock_for_radius(self, car: Car) -> float | None:
        radius, reference = self.turning_radius, self.turning_radius_at
        if radius is None:
            return None
        if reference is None:
            raise FieldError(
                "turning_radius_at",
                "problem.reference_missing",
                reference=", ".join(get_args(Reference)),
            )
        if reference == "outer-front-wheel" and self.track is None:
            raise FieldError("track", "problem.track_missing")
        try:
            return math.degrees(lock_for_radius(car, reference.replace("-", " "), radius))
        except ValueError as error:
            raise FieldError(
                "turning_radius",
                "problem.at_reference",
                reference=reference,
                reason=message_of(error),
            ) from None


def _agreed(forms: Mapping[str, float | None], unit: str) -> float:
    """The most cautious of the forms that are given, if they agree."""
    given = sorted((value, field) for field, value in forms.items() if value is not None)
    if not given:
        usual, *others = forms
        raise FieldError(usual, "problem.form_missing", others=join(others, "or"))
    (low, low_field), (high, high_field) = given[0], given[-1]
    if high > low * (1 + AGREEMENT):
        raise FieldError(
            high_field,
            "problem.forms_contradict",
            high=high,
            unit=unit,
            low=low,
            low_field=low_field,
        )
    return low
