"""The `[[zones]]` tables: places with rules of their own."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from trajopt.problem.datasheet import MAX_LOCK_DEG, MAX_SPEED
from trajopt.problem.polygons import Outline, convex, ring
from trajopt.problem.schema import MAX_WEIGHT, Distance, FieldError, Name, Number
from trajopt.problem.speeds import WithSpeeds
from trajopt.scene.zones import Zone
from trajopt.wording import Message

MAX_ZONES = 200
RULES = ("max_speed", "max_reverse_speed", "max_steering_deg", "penalty")


class ZoneTable(WithSpeeds):
    """The rules hold while what it `applies_to` is within `radius` of the convex `points`."""

    name: Name | None = None
    points: Annotated[Outline, convex(Message("problem.zone_not_convex"))]
    radius: Distance = 0.0
    max_speed: Annotated[Number, Field(ge=0.001, le=MAX_SPEED)] | None = None
    max_reverse_speed: Annotated[Number, Field(ge=0, le=MAX_SPEED)] | None = None
    max_steering_deg: Annotated[Number, Field(ge=0, le=MAX_LOCK_DEG)] | None = None
    penalty: Annotated[Number, Field(ge=0, le=MAX_WEIGHT)] | None = None
    applies_to: Literal["body", "rear-axle"] = "body"

    @model_validator(mode="after")
    def _has_a_rule(self) -> Self:
        if all(getattr(self, rule) is None for rule in RULES):
            raise FieldError("max_speed", "problem.zone_needs_rule")
        return self

    def zone(self, label: str) -> Zone:
        speed, reverse, steering = (
            math.inf if limit is None else limit
            for limit in (self.max_speed, self.max_reverse_speed, self.max_steering_deg)
        )
        return Zone(
            self.name or label,
            ring(self.points),
            max_speed=speed,
            radius=self.radius,
            on_axle=self.applies_to == "rear-axle",
            max_reverse_speed=reverse,
            max_steering=math.radians(steering),
            penalty=self.penalty or 0.0,
        )
