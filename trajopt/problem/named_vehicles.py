"""The shipped vehicles that `vehicle.like` names. Each is a file in `vehicles/`."""

import difflib
import tomllib
from importlib.resources import files
from typing import Any

from trajopt.problem.schema import FieldError
from trajopt.wording import Message

LIKE = "like"
NAMES = (
    "car",
    "van",
    "bus",
    "rigid-lorry",
    "articulated-lorry",
    "mathorcup-2022",
    "mathorcup-2021",
    "huadong-2024",
    "cumcm-2012",
)


def named_vehicle(name: object) -> dict[str, Any]:
    """Give the `[vehicle]` table of a shipped vehicle.

    Raises:
        FieldError: None has this name.
    """
    plain = "-".join(str(name).lower().replace("_", " ").split())
    if plain not in NAMES:
        close = difflib.get_close_matches(plain, NAMES, n=1, cutoff=0.65)
        hint = Message("problem.nearest_vehicle", close=close[0]) if close else ""
        raise FieldError(
            LIKE, "problem.unknown_vehicle", name=repr(name)[:60], hint=hint, known=", ".join(NAMES)
        )
    text = (files(__package__) / "vehicles" / f"{plain}.toml").read_text(encoding="utf-8")
    return tomllib.loads(text)
