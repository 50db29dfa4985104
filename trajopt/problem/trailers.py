"""The `[[vehicle.trailers]]` tables, and the hitch angles at the start and the goal."""

import math
from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar, Self, TypeAlias

import shapely
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from trajopt.problem.schema import FieldError, Number, Schema
from trajopt.problem.sizes import MAX_SIZE, Overhang, Size, degrees
from trajopt.vehicles.car import Car
from trajopt.vehicles.train import Trailer
from trajopt.wording import bad_input, bad_value

MAX_HITCH_DEG = 120


def _offset(metres: float) -> float:
    if abs(metres) > MAX_SIZE:
        raise bad_value("problem.trailer_too_large", metres=metres, limit=MAX_SIZE)
    return metres


Offset: TypeAlias = Annotated[Number, AfterValidator(_offset)]
HitchAngles: TypeAlias = Annotated[
    tuple[Number, ...], BeforeValidator(lambda a: [a] if isinstance(a, int | float) else a)
]


class TrailerSheet(Schema):
    """One trailer. Its `wheelbase` runs from the hitch to its axle."""

    synonyms: ClassVar[Mapping[str, str]] = {"length": "wheelbase", "drawbar": "front_overhang"}

    hitch_offset: Offset
    wheelbase: Size
    front_overhang: Offset
    rear_overhang: Overhang
    width: Size
    drawbar_width: Size | None = None
    track: Size | None = None
    tyre_diameter: Size | None = None
    tyre_width: Size | None = None
    max_hitch_deg: Annotated[Number, Field(gt=0, le=MAX_HITCH_DEG), AfterValidator(degrees)]

    @model_validator(mode="after")
    def _body_holds_the_axle(self) -> Self:
        front = self.wheelbase + self.front_overhang
        if front < 0 or front + self.rear_overhang <= 0:
            raise FieldError(
                "front_overhang",
                "problem.trailer_no_body",
                front=self.front_overhang,
                least=-self.wheelbase,
            )
        if (self.drawbar_width or 0) > self.width:
            raise FieldError("drawbar_width", "problem.trailer_track", width=self.width)
        check_tyres(self.trailer)
        return self

    @property
    def trailer(self) -> Trailer:
        sizes = self.wheelbase, self.front_overhang, self.rear_overhang, self.width
        share = [self.drawbar_width / self.width] if self.drawbar_width else []
        trailer = Trailer(self.hitch_offset, *sizes, math.radians(self.max_hitch_deg), *share)
        return trailer._replace(
            track=self.track, tyre_diameter=self.tyre_diameter, tyre_width=self.tyre_width
        )


def check_tyres(unit: Car | Trailer) -> None:
    """Refuse a track or a tyre that is too large for its unit, as one in centimetres would be."""
    for field, size, most in (
        ("tyre_width", unit.tyre_width, unit.width / 2),
        ("tyre_diameter", unit.tyre_diameter, max(unit.wheelbase, unit.width)),
    ):
        if size and size > most:
            raise FieldError(field, "problem.tyre_too_large", size=size, most=most)
    if unit.track and unit.track > unit.width:
        raise FieldError("track", "problem.track_too_wide", track=unit.track, width=unit.width)


def hitches_of(end: str, angles: tuple[float, ...] | None, car: Car) -> tuple[float, ...]:
    """The `hitch_deg` of the start or the goal, in radians. Raises `ProblemError`."""
    count = len(car.trailers)
    if angles is None:
        return (0.0,) * count
    if len(angles) != count:
        raise bad_input("problem.hitch_count", f"{end}.hitch_deg", count=count, given=len(angles))
    for number, (angle, trailer) in enumerate(zip(angles, car.trailers, strict=True)):
        if math.radians(abs(angle)) > trailer.max_hitch:
            raise bad_input(
                "problem.hitch_range",
                f"{end}.hitch_deg",
                angle=angle,
                number=number,
                limit=math.degrees(trailer.max_hitch),
            )
    return tuple(map(math.radians, angles))


def check_folding(end: str, configuration: Sequence[float], car: Car) -> None:
    """Refuse a start or a goal at which units touch, or nearly do."""
    limits = zip(configuration[3:], car.hitch_limits, car.contact_angles, strict=True)
    for number, (angle, limit, contact) in enumerate(limits, 1):
        if abs(angle) > limit:
            raise bad_input(
                "problem.trailer_meets_unit",
                f"{end}.hitch_deg",
                number=number,
                contact=math.degrees(contact),
                limit=math.degrees(limit),
            )
    if car.folds((0, 0, 0, *configuration[3:])):
        raise bad_input("problem.units_overlap", f"{end}.hitch_deg")


def check_couplings(car: Car) -> None:
    """Refuse a trailer that could not turn: it is on the unit ahead, but its hitch is not."""
    bodies = [shapely.Polygon(body) for body in car.bodies_at((0, 0, 0))]
    for number, (trailer, unit) in enumerate(zip(car.trailers, car.units, strict=False)):
        is_behind = trailer.hitch_offset > -unit.body.outline[:, 0].min() - 1e-9
        if is_behind and bodies[number].distance(bodies[number + 1]) < 1e-9:
            raise bad_input("problem.body_meets_unit", f"vehicle.trailers.{number}.front_overhang")
