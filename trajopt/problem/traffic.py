"""The `[traffic]` table: other cars that arrive at a car park and leave it while ours drives."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from trajopt.errors import ProblemError
from trajopt.problem.car_park import CarPark
from trajopt.problem.schema import Distance, FieldError, Number, Schema
from trajopt.problem.start_goal import SlotNumber
from trajopt.wording import bad_input, term

REACTION_TIME = 0.5  # s
MAX_RATE = 3600  # cars an hour
MAX_EVENTS = 10_000
MAX_PATIENCE = 3600  # s


class Event(Schema):
    """At `time` (s), a car `arrives` in the slot of this number, or `leaves` it."""

    time: Annotated[Number, Field(ge=0, le=MAX_PATIENCE)]
    arrives: SlotNumber | None = None
    leaves: SlotNumber | None = None

    @model_validator(mode="after")
    def _one_thing_happens(self) -> Self:
        if (self.arrives is None) == (self.leaves is None):
            raise FieldError("arrives", "problem.event_form")
        return self


class Traffic(Schema):
    """Cars come and go at random at these rates, and also as the `events` say.

    No other car takes a slot that ours will enter within its next `hold_distance` metres.
    If our car has found no slot after `patience` seconds, it gives up.
    """

    arrivals_per_hour: Annotated[Number, Field(ge=0, le=MAX_RATE)] = 0.0
    departures_per_hour: Annotated[Number, Field(ge=0, le=MAX_RATE)] = 0.0
    events: Annotated[tuple[Event, ...], Field(max_length=MAX_EVENTS)] = ()
    reaction_time: Annotated[Number, Field(ge=0, le=60)] = REACTION_TIME
    hold_distance: Distance = 10.0
    patience: Annotated[Number, Field(gt=0, le=MAX_PATIENCE)] = 600.0

    def check_against(self, park: CarPark | None) -> None:
        """Raise `ProblemError` if there are no numbered slots, or an event cannot happen."""
        if park is None or not park.rows:
            raise bad_input("problem.needs_numbered_slots", "traffic")
        occupied = {int(slot.name): slot.occupied for slot in park.slots}
        is_random = self.arrivals_per_hour or self.departures_per_hour
        for index, event in sorted(enumerate(self.events), key=lambda pair: pair[1].time):
            arrives = event.arrives is not None
            [number] = {event.arrives, event.leaves} - {None}
            field = f"traffic.events.{index}.{'arrives' if arrives else 'leaves'}"
            if number is None or number not in occupied:
                raise ProblemError(park.lacks(number or 0), field)
            if occupied[number] == arrives and not is_random:
                state = term("word", "occupied" if arrives else "free")
                raise bad_input(
                    "problem.slot_already", field, number=number, state=state, time=event.time
                )
            occupied[number] = arrives
