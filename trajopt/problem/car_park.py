"""The `[car_park]` table: rows of numbered slots, which of them are free, and the lanes."""

import math
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from trajopt.problem.polygons import direction
from trajopt.problem.schema import (
    Coordinate,
    Count,
    Degrees,
    Distance,
    FieldError,
    Flag,
    Length,
    Name,
    Point,
    Schema,
)
from trajopt.problem.start_goal import SlotNumber
from trajopt.scene.goals import Slot
from trajopt.scene.scenario import Lane
from trajopt.wording import Message, join, term

MAX_SLOTS = 5_000
MAX_LANES = 100


class Row(Schema):
    """Slots `first` to `last`, from the one centred on (x, y) onward along `direction_deg`.

    A parked car faces `heading_deg`. The slots touch, unless `spacing` parts their centres more.
    """

    first: Count
    last: Count
    x: Coordinate
    y: Coordinate
    direction_deg: Degrees
    heading_deg: Degrees
    slot_length: Length
    slot_width: Length
    spacing: Length | None = None

    @model_validator(mode="after")
    def _slots_follow_one_another(self) -> Self:
        if self.last < self.first:
            raise FieldError("last", "problem.before_first", last=self.last, first=self.first)
        if self.spacing is not None and self.spacing < self._least_spacing - 1e-3:
            raise FieldError(
                "spacing",
                "problem.makes_slots_overlap",
                spacing=self.spacing,
                least=self._least_spacing,
            )
        return self

    @property
    def numbers(self) -> range:
        return range(self.first, self.last + 1)

    @property
    def _slant(self) -> float:
        """Between the slots and the row, from 0 to 90 degrees."""
        return abs(math.remainder(self.heading_deg - self.direction_deg, 180))

    @property
    def _least_spacing(self) -> float:
        return self._room(self.slot_length, self.slot_width)

    def _room(self, length: float, width: float) -> float:
        """How much of the row a slot of this size takes."""
        slant = math.radians(self._slant)
        return 1 / max(math.cos(slant) / length, math.sin(slant) / width)

    def slots(
        self,
        occupied: Collection[int],
        target: int | None = None,
        target_length: float | None = None,
        target_width: float | None = None,
    ) -> Iterator[Slot]:
        """A `target` slot of another size keeps its centre, and the others move up to it."""
        kind: Literal["parallel", "perpendicular", "angled"] = (
            "parallel" if self._slant < 1 else "perpendicular" if self._slant > 89 else "angled"
        )
        along, heading = direction(self.direction_deg), direction(self.heading_deg)
        spacing = self.spacing or self._least_spacing
        usual = self.slot_length, self.slot_width
        resized = target_length or self.slot_length, target_width or self.slot_width
        growth = (self._room(*resized) - self._least_spacing) / 2
        for index, number in enumerate(self.numbers):
            distance = index * spacing
            if target is not None and target in self.numbers and number != target:
                distance += growth if number > target else -growth
            x, y = self.x + distance * math.cos(along), self.y + distance * math.sin(along)
            size = resized if number == target else usual
            yield Slot(str(number), kind, x, y, heading, *size, occupied=number in occupied)


class Aisle(Schema):
    """A lane, `width` wide about the line from `start` to `end`, which is also its arrow."""

    name: Name | None = None
    start: Point
    end: Point
    width: Length
    one_way: Flag = True

    @model_validator(mode="after")
    def _has_a_direction(self) -> Self:
        if self.start == self.end:
            raise FieldError("end", "problem.lane_no_length")
        return self

    def lane(self, label: str) -> Lane:
        return Lane(self.name or label, self.start, self.end, self.width, self.one_way)


class CarPark(Schema):
    """List either the `free` slots or the `occupied` ones; with neither, all are free.

    The `target_slot_` sizes replace those of its row for the goal's slot alone.
    """

    free: tuple[SlotNumber, ...] | None = None
    occupied: tuple[SlotNumber, ...] | None = None
    manoeuvring_distance: Distance = 10.0
    target_slot_length: Length | None = None
    target_slot_width: Length | None = None
    rows: Annotated[tuple[Row, ...], Field(max_length=MAX_SLOTS)] = ()
    lanes: Annotated[tuple[Aisle, ...], Field(max_length=MAX_LANES)] = ()

    @model_validator(mode="after")
    def _numbers_name_slots(self) -> Self:
        if (total := sum(len(row.numbers) for row in self.rows)) > MAX_SLOTS:
            raise FieldError("rows", "problem.too_many_slots", total=total, limit=MAX_SLOTS)
        uses = Counter(number for row in self.rows for number in row.numbers)
        for number, count in uses.items():
            if count > 1:
                raise FieldError("rows", "problem.slot_twice", number=number, count=count)
        if self.free is not None and self.occupied is not None:
            raise FieldError("free", "problem.free_or_occupied")
        for field, listed in (("free", self.free), ("occupied", self.occupied)):
            for number in listed or ():
                if number not in uses:
                    lack = self.lacks(number)
                    raise FieldError(field, lack.key, **lack.values)
        return self

    def lacks(self, number: int) -> Message:
        """The complaint about a number that is in no row."""
        spans = join(
            (Message("problem.span", first=row.first, last=row.last) for row in self.rows[:20]),
            "comma",
        )
        return Message("problem.no_slot", number=number, spans=spans or term("word", "none"))

    @property
    def slots(self) -> tuple[Slot, ...]:
        return self.slots_about(None)

    def slots_about(self, target: int | None) -> tuple[Slot, ...]:
        """All the slots, with the `target` at its own size."""
        occupied = set(self.occupied or ())
        if self.free is not None:
            occupied = {number for row in self.rows for number in row.numbers} - set(self.free)
        size = self.target_slot_length, self.target_slot_width
        return tuple(slot for row in self.rows for slot in row.slots(occupied, target, *size))
