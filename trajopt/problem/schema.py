"""The base of everything that users write, and the kinds of value that it holds."""

import difflib
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, ClassVar, TypeAlias

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from trajopt.wording import Message, bad_value

MAX_COORDINATE = 2e10
MAX_EXTENT = 10_000
MAX_WEIGHT = 1e9
ANY = "any"  # in place of a slot, a speed or a heading
KMH = "_kmh"  # ends the name of a speed that is given in km/h


class FieldError(ValueError):
    """A validator's complaint about one field of the table that it is checking, by its key."""

    def __init__(self, field: str, key: str, /, **values: object) -> None:
        super().__init__(Message(key, **values))
        self.field = field


class UnknownField(FieldError):
    """A field that its table does not have."""


def suggest(word: str, known: Iterable[str]) -> str:
    """What `word` was probably meant to be, or else everything that it could be."""
    known = list(known)
    close = difflib.get_close_matches(word.lower(), known, n=1, cutoff=0.65)
    if not close:
        return Message("problem.choose_from", known=", ".join(known))
    unit = Message("problem.in_degrees") if close[0].endswith("_deg") else ""
    return Message("problem.did_you_mean", close=close[0], unit=unit)


class Schema(BaseModel):
    """Frozen, with no unknown fields and no `nan` or `inf`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    synonyms: ClassVar[Mapping[str, str]] = {}
    """For words that people write in place of a field, the field to suggest."""

    @model_validator(mode="before")
    @classmethod
    def _known_fields_and_plain_values(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        known = cls.model_fields
        for field in data:
            if field not in known:
                speeds = [name + KMH for name in known if name.endswith("speed")]
                forms = speeds if speeds and str(field).endswith((KMH, "_kph")) else known
                hint = suggest(cls.synonyms.get(field, str(field)), forms)
                if str(field).endswith(("_kmh", "_kph", "_mph", "_mm", "_cm")):
                    hint += Message("problem.units_hint")
                raise UnknownField(str(field), "problem.unknown_field", hint=hint)
        return {
            field: value.tolist() if hasattr(value, "tolist") else value  # numpy's types
            for field, value in data.items()
        }


def _one_line(text: str) -> str:
    if any(unicodedata.category(letter) == "Cc" for letter in text):
        raise bad_value("problem.not_one_line", text=repr(text))
    return text


Number: TypeAlias = Annotated[float, Field(strict=True)]
Flag: TypeAlias = Annotated[bool, Field(strict=True)]
Count: TypeAlias = Annotated[int, Field(strict=True, ge=0, le=1_000_000)]
Name: TypeAlias = Annotated[
    str, Field(max_length=255, coerce_numbers_to_str=True), AfterValidator(_one_line)
]
Degrees: TypeAlias = Annotated[Number, Field(ge=-3600, le=3600)]
Length: TypeAlias = Annotated[Number, Field(ge=0.001, le=MAX_EXTENT)]
Distance: TypeAlias = Annotated[Number, Field(ge=0, le=MAX_EXTENT)]
Coordinate: TypeAlias = Annotated[Number, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Point: TypeAlias = tuple[Coordinate, Coordinate]
