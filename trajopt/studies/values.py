"""The values that a field takes, as people type them: `5:8:0.25` or `a,b,c`."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal, DecimalException
from typing import Any

from trajopt.files.problems import parse_override
from trajopt.studies.engine.jobs import MAX_JOBS
from trajopt.wording import bad_input

Values = str | Iterable[Any]


class Steps:
    """START:STOP:STEP with STOP included. It is counted without being listed, and in decimals."""

    def __init__(self, field: str, text: str) -> None:
        self.text = text
        try:
            self._start, self._stop, self._step = numbers = [Decimal(p) for p in text.split(":")]
            steps = (self._stop - self._start) / self._step
            if not all(number.is_finite() and abs(number) < 1e15 for number in numbers):
                raise ValueError
        except (ValueError, DecimalException):
            raise bad_input("running.not_range", field, text=repr(text)) from None
        if steps < 0:
            raise bad_input("running.endless_range", field, step=self._step, stop=self._stop)
        # A stop that lies between two steps is still the last value.
        self.count = int(min(steps, Decimal("1e30")).to_integral_value("ROUND_CEILING")) + 1
        self._whole = all(number == int(number) for number in numbers) and "." not in text

    def __iter__(self) -> Iterator[float]:
        for index in range(self.count):
            value = self._stop if index == self.count - 1 else self._start + index * self._step
            yield int(value) if self._whole else float(value)


def read_values(field: str, values: Values) -> Steps | list[Any]:
    """Read a range, or a list without its repeats. Raises `ProblemError` naming the `field`."""
    if isinstance(values, str):
        text = unicodedata.normalize("NFKC", values)
        if ":" in text:
            return Steps(field, text)
        values = [parse_override(f"{field}={part}")[1] for part in _split(text)]
    if not isinstance(values, Iterable):
        raise bad_input("running.values_form", field, values=repr(values))
    distinct: dict[str, Any] = {}
    for count, value in enumerate(values):
        if count > 10 * MAX_JOBS:
            raise bad_input("running.too_many_values", field, count=count - 1)
        plain = value.tolist() if hasattr(value, "tolist") else value
        if isinstance(plain, float) and not abs(plain) < float("inf"):
            raise bad_input("running.not_finite", field, plain=plain)
        distinct.setdefault(repr(plain).removesuffix(".0"), plain)
    if not distinct:
        raise bad_input("running.no_values", field)
    return list(distinct.values())


def count_of(values: Steps | list[Any]) -> int:
    """Count the values, without listing a range."""
    return values.count if isinstance(values, Steps) else len(values)


def as_given(values: Steps | list[Any]) -> object:
    """Give the text of a range, or else the list, for a study's settings."""
    return values.text if isinstance(values, Steps) else list(map(shown, values))


def is_number(value: object) -> bool:
    """Whether the value is an int or a float, and not a bool."""
    return isinstance(value, int | float) and not isinstance(value, bool)


def shown(value: object) -> object:
    """Give a value as one cell of a table."""
    if value is None:
        return "none"
    return str(value) if isinstance(value, Mapping | list | tuple) else value


def _split(text: str) -> list[str]:
    """At the commas that are outside brackets."""
    parts, depth = [""], 0
    for letter in text:
        depth += (letter in "[{") - (letter in "]}")
        if letter == "," and not depth:
            parts.append("")
        else:
            parts[-1] += letter
    return [part for part in parts if part.strip()]
