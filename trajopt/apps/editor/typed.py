"""Reading what a person types into a form: units, lists without brackets, and so on."""

import math
import re
import unicodedata

from trajopt.files.problems import parse_override
from trajopt.problem.schema import KMH
from trajopt.problem.speeds import other_form
from trajopt.wording import bad_input

LISTED = ("free", "occupied", "hitch_deg", "slot")  # fields that may hold several numbers
MOST_IN_A_RANGE = 10_000
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)"
_SPEED = re.compile(rf"({_NUMBER}) *(km/?h|kph|千米/时|公里/小时|m/s)", re.IGNORECASE)


def read_typed(field: str, text: str) -> tuple[str, object]:
    """Give the field that a text is for, and its value. A speed's unit decides the field's form.

    Text that makes no sense stays text, so that the problem's own check explains it.

    Raises:
        ProblemError: It is no list of slots.
    """
    name, plain = field.rpartition(".")[2], unicodedata.normalize("NFKC", text).strip()
    if not plain:
        return field, None
    name = "" if field.startswith("parameters.") else name  # a user's own names mean nothing
    if other_form(name) and (speed := _SPEED.fullmatch(plain)):
        field, plain = field.removesuffix(KMH) + KMH * (speed[2].lower() != "m/s"), speed[1]
    elif name.endswith("_deg"):
        plain = plain.replace("°", "")
    if name in LISTED and (numbers := _numbers(plain, name != "hitch_deg")) is not None:
        return field, numbers[0] if name == "slot" and len(numbers) == 1 else numbers
    if name in ("free", "occupied") and not plain.startswith("["):
        raise bad_input("editor.slot_list")
    value = parse_override(f"{field}={text.strip() if name == 'name' else plain}")[1]
    return field, plain if isinstance(value, float) and not math.isfinite(value) else value


def _numbers(text: str, are_slots: bool) -> list[object] | None:
    """Read `1, 2 3` and, for slots, `4-9`."""
    numbers: list[object] = []
    for word in re.split(r"[\s,;、]+", re.sub(r" *[-–~] *", "-", text) if are_slots else text):
        if are_slots and (ends := re.fullmatch(r"(\d{1,7})-(\d{1,7})", word)):
            first, last = sorted(map(int, ends.groups()))
            numbers += range(first, last + 1)[:MOST_IN_A_RANGE]
        elif re.fullmatch(_NUMBER, word):
            numbers.append(parse_override(f"x={word}")[1])
        elif word:
            return None
    return numbers or None
