"""The lengths and angles of a data sheet, with a remedy for those that are in the wrong unit."""

import math
from typing import Annotated, TypeAlias

from pydantic import AfterValidator, Field

from trajopt.problem.schema import Number

MAX_SIZE = 30  # m
MIN_LOCK_DEG = 2


def _metres(size: float) -> float:
    if size > MAX_SIZE:
        raise ValueError(
            f"{size:g} m is over the limit of {MAX_SIZE} m; "
            f"give metres ({size:g} mm is {size / 1000:g})"
        )
    return size


def degrees(angle: float) -> float:
    """Refuse a limit so small that it must be in radians."""
    if angle < MIN_LOCK_DEG:
        raise ValueError(
            f"{angle:g} is below {MIN_LOCK_DEG}; give degrees, not radians "
            f"({angle:g} rad is {math.degrees(angle):.4g} degrees)"
        )
    return angle


Overhang: TypeAlias = Annotated[Number, Field(ge=0), AfterValidator(_metres)]
Size: TypeAlias = Annotated[Number, Field(ge=0.01), AfterValidator(_metres)]
