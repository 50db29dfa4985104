"""The `[[zones]]` tables: places with a speed limit of their own."""

from typing import Annotated, Self

import shapely
from pydantic import Field, model_validator

from trajopt.problem.datasheet import MAX_SPEED
from trajopt.problem.polygons import Outline, ring
from trajopt.problem.schema import Distance, FieldError, Name, Number
from trajopt.problem.speeds import WithSpeeds
from trajopt.scene.scenario import Zone

MAX_ZONES = 200


class SpeedZone(WithSpeeds):
    """The limit holds while the rear axle is within `radius` of the convex polygon `points`."""

    name: Name | None = None
    points: Outline
    radius: Distance = 0.0
    max_speed: Annotated[Number, Field(ge=0.001, le=MAX_SPEED)]

    @model_validator(mode="after")
    def _convex(self) -> Self:
        outline = ring(self.points)
        shape = shapely.Polygon(outline - outline[0])
        if shape.convex_hull.area > shape.area * (1 + 1e-6):
            raise FieldError("points", "a zone must be convex; split it into several that are")
        return self

    def zone(self, label: str) -> Zone:
        return Zone(self.name or label, ring(self.points), self.max_speed, self.radius)
