"""The `[start]` and `[goal]` tables."""

import math
from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral
from typing import Annotated, Any, ClassVar, Literal, Self, TypeAlias

from pydantic import (
    BeforeValidator,
    Discriminator,
    Field,
    PlainSerializer,
    Tag,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from trajopt.core.geometry import Pose
from trajopt.problem.polygons import Outline, convex, direction, ring
from trajopt.problem.schema import (
    ANY,
    Coordinate,
    Degrees,
    Distance,
    FieldError,
    Flag,
    Number,
    Schema,
)
from trajopt.problem.speeds import WithSpeeds
from trajopt.problem.timetables import MAX_TIME
from trajopt.problem.trailers import HitchAngles, hitches_of
from trajopt.scene.goals import PoseGoal, Slot, SlotGoal
from trajopt.scene.region import RegionGoal
from trajopt.vehicles.car import Car
from trajopt.wording import Message, bad_input, bad_value

POSE_FIELDS = ("x", "y", "heading_deg")
GOAL_FORMS = ("a pose", "a slot", "a region")
HEADING_WORDS = dict.fromkeys(("theta", "theta_deg", "yaw", "yaw_deg", "angle"), "heading_deg")


def _slot_number(value: object) -> int:
    if isinstance(value, str) and value.isdecimal():
        return int(value)
    if isinstance(value, Integral) and not isinstance(value, bool):
        return int(value)
    raise bad_value("problem.not_slot_number", value=repr(value))


def _start_slot(value: object) -> int | None:
    if isinstance(value, bool) or value is None:
        return value or None
    return _slot_number(value)


def _or_any(key: str) -> WrapValidator:
    """Let a number be the word "any". Another word gets the message at `key`."""

    def check(value: object, validate: ValidatorFunctionWrapHandler) -> object:
        if isinstance(value, str) and value != ANY:
            raise bad_value(key, word=ANY, value=repr(value))
        return value if isinstance(value, str) else validate(value)

    return WrapValidator(check)


_AS_IT_IS = PlainSerializer(lambda value: value)
EndSpeed: TypeAlias = Annotated[Number, _or_any("problem.not_speed"), _AS_IT_IS]
StartHeading: TypeAlias = Annotated[Degrees, _or_any("problem.not_heading"), _AS_IT_IS]


class Start(WithSpeeds):
    """The rear-axle midpoint. A layout or a `slot` gives defaults for the pose.

    `slot` is a number in a car park, or true for a layout's slot.
    """

    synonyms: ClassVar[Mapping[str, str]] = {
        **HEADING_WORDS,
        "v": "speed",
        "delta": "steering_deg",
        "a": "acceleration",
    }

    x: Coordinate | None = None
    y: Coordinate | None = None
    heading_deg: StartHeading | None = None
    speed: Number = 0.0
    steering_deg: Number = 0.0
    acceleration: Number | None = None
    hitch_deg: HitchAngles | None = None
    slot: Annotated[bool | int | None, BeforeValidator(_start_slot)] = None

    @property
    def any_heading(self) -> bool:
        return isinstance(self.heading_deg, str)

    @model_validator(mode="after")
    def _slot_has_a_heading(self) -> Self:
        if self.any_heading and self.slot is not None:
            raise FieldError("heading_deg", "problem.free_heading_in_slot")
        return self

    def pose(self, default: Pose | None) -> Pose:
        degrees = 0.0 if self.any_heading else self.heading_deg
        heading = None if degrees is None else direction(degrees)
        values = []
        for index, value in enumerate((self.x, self.y, heading)):
            if value is not None:
                values.append(value)
            elif default is not None:
                values.append(default[index])
            else:
                raise bad_input("problem.start_missing", f"start.{POSE_FIELDS[index]}")
        return Pose(*values)


Time: TypeAlias = Annotated[Number, Field(ge=0, le=MAX_TIME)]


class Arrival(Schema):
    """Any goal may say when the vehicle arrives, in seconds from its start."""

    earliest: Time | None = None
    latest: Time | None = None

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.latest is not None and self.latest < max(self.earliest or 0, 1e-3):
            raise FieldError("latest", "problem.latest_range")
        return self


class _Passing(Arrival, WithSpeeds):
    """A goal that has a speed, and may have hitch angles."""

    speed: EndSpeed = 0.0
    hitch_deg: HitchAngles | None = None

    def _goal(self, car: Car, pose: Pose, play_deg: float, start_speed: float) -> PoseGoal:
        is_free = isinstance(self.speed, str)
        return PoseGoal(
            pose,
            math.radians(play_deg),
            speed=start_speed if is_free else self.speed,
            hitches=hitches_of("goal", self.hitch_deg, car),
            any_speed=is_free,
        )


class GoalPose(_Passing):
    """End with the rear-axle midpoint here, within the tolerances, and at this speed."""

    synonyms: ClassVar[Mapping[str, str]] = {
        **HEADING_WORDS,
        "v": "speed",
        "radius": "position_tolerance",
        "tolerance": "position_tolerance",
    }

    x: Coordinate
    y: Coordinate
    heading_deg: Degrees
    position_tolerance: Distance = 0.0
    heading_tolerance_deg: Annotated[Number, Field(ge=0, le=180)] = 0.0

    @model_validator(mode="before")
    @classmethod
    def _no_slot_fields(cls, data: Any) -> Any:
        for field in GoalSlot.model_fields:
            if isinstance(data, Mapping) and field in data and field not in cls.model_fields:
                raise FieldError(field, "problem.only_for_slot")
        if isinstance(data, Mapping) and data.get("heading_tolerance_deg") == 180:
            return {"heading_deg": 0.0, **data}
        return data

    @property
    def pose(self) -> Pose:
        return Pose(self.x, self.y, direction(self.heading_deg))

    def aimed(self, car: Car, start_speed: float) -> PoseGoal:
        goal = self._goal(car, self.pose, self.heading_tolerance_deg, start_speed)
        return replace(goal, position_tolerance=self.position_tolerance)


class GoalRegion(_Passing):
    """End with what the convex `region` `holds` inside it. Without a heading, any will do."""

    synonyms: ClassVar[Mapping[str, str]] = {**HEADING_WORDS, "v": "speed"}

    region: Annotated[Outline, convex(Message("problem.region_not_convex"))]
    heading_deg: Degrees | None = None
    heading_tolerance_deg: Annotated[Number, Field(ge=0, le=180)] | None = None
    holds: Literal["all", "centre"] = "all"

    @model_validator(mode="before")
    @classmethod
    def _no_other_place(cls, data: Any) -> Any:
        for field in ("x", "y", "position_tolerance", "slot", "margin", "centred"):
            if isinstance(data, Mapping) and field in data:
                raise FieldError(field, "problem.not_with_region")
        return data

    @model_validator(mode="after")
    def _tolerance_has_a_heading(self) -> Self:
        if self.heading_deg is None and self.heading_tolerance_deg not in (None, 180):
            raise FieldError("heading_tolerance_deg", "problem.needs_goal_heading")
        return self

    @property
    def pose(self) -> Pose:
        x, y = ring(self.region).mean(axis=0).tolist()
        return Pose(x, y, direction(self.heading_deg or 0))

    def aimed(self, car: Car, start_speed: float) -> RegionGoal:
        play = 180 if self.heading_deg is None else self.heading_tolerance_deg or 0
        like, by_centre = self._goal(car, self.pose, play, start_speed), self.holds == "centre"
        like = replace(like, any_hitches=self.hitch_deg is None)
        goal = RegionGoal.about(ring(self.region), car, like, by_centre)
        if not goal.sample_poses(car, 1.0):
            raise bad_input(
                "problem.region_too_small",
                "goal.region",
                length=car.overall_length,
                width=car.extent()[2],
            )
        return goal


def _slots(value: object) -> object:
    if value is None or value == ANY:
        return value
    if isinstance(value, list | tuple | range):
        return tuple(_slot_number(item) for item in value)
    try:
        return _slot_number(value)
    except ValueError:
        raise bad_value("problem.slot_form", word=ANY, value=repr(value)) from None


SlotNumber: TypeAlias = Annotated[int, BeforeValidator(_slot_number)]


class GoalSlot(Arrival):
    """End inside a slot: the layout's, or a car park's by number, from a list, or "any"."""

    synonyms: ClassVar[Mapping[str, str]] = {"centered": "centred"}

    slot: Annotated[int | tuple[int, ...] | str | None, BeforeValidator(_slots)] = None
    margin: Distance = 0.1
    heading_tolerance_deg: Annotated[Number, Field(ge=0, le=45)] = 1.0
    centred: Flag = False
    holds: Literal["all", "last-trailer"] | None = None

    @model_validator(mode="before")
    @classmethod
    def _no_pose_fields(cls, data: Any) -> Any:
        for field in ("speed", "position_tolerance", "hitch_deg"):
            if isinstance(data, Mapping) and field in data:
                raise FieldError(field, "problem.only_for_pose")
        return data

    def aimed_at(self, slot: Slot, car: Car) -> SlotGoal:
        first = len(car.trailers) if self.holds == "last-trailer" else 0
        if self.holds == "last-trailer" and not first:
            raise bad_input("problem.needs_trailers", "goal.holds")
        play = math.radians(self.heading_tolerance_deg)
        return SlotGoal(slot, self.margin, play, self.centred, first)


def _form(goal: object) -> str:
    if isinstance(goal, GoalRegion) or (isinstance(goal, Mapping) and "region" in goal):
        return GOAL_FORMS[2]
    is_pose = isinstance(goal, GoalPose) or (
        isinstance(goal, Mapping) and any(field in goal for field in POSE_FIELDS)
    )
    return GOAL_FORMS[0] if is_pose else GOAL_FORMS[1]


Goal: TypeAlias = Annotated[
    Annotated[GoalPose, Tag(GOAL_FORMS[0])]
    | Annotated[GoalSlot, Tag(GOAL_FORMS[1])]
    | Annotated[GoalRegion, Tag(GOAL_FORMS[2])],
    Discriminator(_form),
]
