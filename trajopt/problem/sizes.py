"""The lengths and angles of a data sheet, with a remedy for those that are in the wrong unit."""

import math
from typing import Annotated, TypeAlias

from pydantic import AfterValidator, Field

from trajopt.problem.schema import Number
from trajopt.wording import bad_value

MAX_SIZE = 30  # m
MIN_LOCK_DEG = 2


def _metres(size: float) -> float:
    if size > MAX_SIZE:
        raise bad_value("problem.maybe_millimetres", size=size, limit=MAX_SIZE, metres=size / 1000)
    return size


def degrees(angle: float) -> float:
    """Refuse a limit so small that it must be in radians."""
    if angle < MIN_LOCK_DEG:
        raise bad_value(
            "problem.maybe_radians", angle=angle, least=MIN_LOCK_DEG, degrees=math.degrees(angle)
        )
    return angle


Overhang: TypeAlias = Annotated[Number, Field(ge=0), AfterValidator(_metres)]
Size: TypeAlias = Annotated[Number, Field(ge=0.01), AfterValidator(_metres)]
