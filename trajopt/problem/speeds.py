"""Speeds in km/h: `max_speed_kmh` is another form of `max_speed`, and so for every speed."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any, Self

from pydantic import (
    ModelWrapValidatorHandler,
    PrivateAttr,
    SerializerFunctionWrapHandler,
    ValidationError,
    model_serializer,
    model_validator,
)

from trajopt.problem.schema import KMH, FieldError, Schema
from trajopt.quantities import KMH_PER_MPS
from trajopt.wording import Message


def other_form(field: str) -> str | None:
    """The field that gives the same speed in the other unit; `None` if it is not a speed."""
    if field.endswith(f"speed{KMH}"):
        return field.removesuffix(KMH)
    return field + KMH if field.endswith("speed") else None


class WithSpeeds(Schema):
    """A table whose speeds may be typed in km/h. Its fields hold m/s, and it is saved as typed."""

    _kmh: dict[str, float] = PrivateAttr(default_factory=dict)

    def as_typed(self, field: str) -> tuple[float, str]:
        """The value of a speed's field, and its unit, as the user gave them."""
        return (self._kmh[field], "km/h") if field in self._kmh else (getattr(self, field), "m/s")

    def speed_text(self, field: str) -> str:
        """The same as one text, such as "20 km/h"."""
        return "{:g} {}".format(*self.as_typed(field))

    @model_validator(mode="wrap")
    @classmethod
    def _from_kmh(cls, data: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        if not isinstance(data, Mapping):
            return validate(data)
        data, typed = dict(data), {}
        for field in cls.model_fields:
            if (form := other_form(field)) is None or form not in data:
                continue
            if field in data:
                raise FieldError(form, "problem.another_form", field=field)
            value = data.pop(form)
            if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
                raise FieldError(form, "problem.not_kmh", value=repr(value))
            typed[field], data[field] = float(value), float(value) / KMH_PER_MPS
        try:
            table = validate(data)
        except ValidationError as error:
            _blame_kmh(error, typed)
            raise
        table._kmh = typed
        return table

    @model_serializer(mode="wrap")
    def _to_kmh(self, serialize: SerializerFunctionWrapHandler) -> Any:
        return {
            field + KMH * (field in self._kmh): self._kmh.get(field, value)
            for field, value in serialize(self).items()
        }


def _blame_kmh(error: ValidationError, typed: Mapping[str, float]) -> None:
    """Restate a broken limit of a speed in the unit that it was typed in."""
    for fault in error.errors():
        field = str(fault["loc"][0]) if fault["loc"] else ""
        for bound, words in (
            ("ge", Message("problem.at_least")),
            ("le", Message("problem.at_most")),
        ):
            if field in typed and bound in fault.get("ctx", {}):
                limit = KMH_PER_MPS * fault["ctx"][bound]
                raise FieldError(
                    field + KMH, "problem.kmh_range", words=words, limit=limit, typed=typed[field]
                )
