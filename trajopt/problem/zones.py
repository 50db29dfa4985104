"""The `[[zones]]` tables: places with a speed limit of their own."""

from typing import Annotated, Literal

from pydantic import Field

from trajopt.problem.datasheet import MAX_SPEED
from trajopt.problem.polygons import Outline, convex, ring
from trajopt.problem.schema import Distance, Name, Number
from trajopt.problem.speeds import WithSpeeds
from trajopt.scene.scenario import Zone
from trajopt.wording import Message

MAX_ZONES = 200


class SpeedZone(WithSpeeds):
    """The limit holds while what it `applies_to` is within `radius` of the convex `points`."""

    name: Name | None = None
    points: Annotated[Outline, convex(Message("problem.zone_not_convex"))]
    radius: Distance = 0.0
    max_speed: Annotated[Number, Field(ge=0.001, le=MAX_SPEED)]
    applies_to: Literal["body", "rear-axle"] = "body"

    def zone(self, label: str) -> Zone:
        on_axle = self.applies_to == "rear-axle"
        return Zone(self.name or label, ring(self.points), self.max_speed, self.radius, on_axle)
