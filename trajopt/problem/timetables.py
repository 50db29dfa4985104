"""An obstacle's `motion`: rows of t, x, y and heading_deg."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Any, TypeAlias

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter, ValidationError

from trajopt.core.geometry import Array
from trajopt.core.trajectory import Trajectory
from trajopt.problem.schema import Coordinate, Degrees, FieldError, Number
from trajopt.scene.obstacles import Mover, Solid, along_the_way
from trajopt.wording import Message, bad_value

MAX_MOVERS = 1000
MAX_ROWS = 500_000  # of all timetables together
MAX_TIME = 100_000  # s
MAX_SPEED = 1000  # m/s

Row: TypeAlias = tuple[
    Annotated[Number, Field(ge=-MAX_TIME, le=MAX_TIME)], Coordinate, Coordinate, Degrees
]


def timetable(times: Array, poses: Array) -> list[list[float]]:
    """Give the rows of a `motion` for `poses` (n, 3), in metres and radians, at `times` (s)."""
    headings = (np.degrees(poses[:, 2]) + 180) % 360 - 180
    return list(np.column_stack([times, poses[:, :2], headings]).tolist())


def _rows_of_four(rows: Any) -> Any:
    if isinstance(rows, Trajectory):
        return timetable(rows.t, rows.poses)
    if isinstance(rows, str):
        raise bad_value("problem.motion_needs_file")
    example = Message("problem.motion_example")
    if not isinstance(rows, Sequence) or not rows:
        raise bad_value("problem.motion_form", example=example)
    rows = [row.tolist() if isinstance(row, np.ndarray) else row for row in rows]
    width = 3 if isinstance(rows[0], list | tuple) and len(rows[0]) == 3 else 4
    for index, row in enumerate(rows):
        if not isinstance(row, list | tuple) or len(row) != width:
            raise FieldError(str(index), "problem.motion_row", example=example)
    if width == 4:
        return rows
    try:
        table = _TIMETABLE.validate_python([(*row, 0) for row in rows])
    except ValidationError:  # which is then reported for the whole field
        return [(*row, 0) for row in rows]
    return timetable(*along_the_way(np.array(table)[:, :3]))


def _in_order(rows: tuple[Row, ...]) -> tuple[Row, ...]:
    for index, (before, row) in enumerate(pairwise(rows), start=1):
        seconds = row[0] - before[0]
        if seconds <= 0:
            raise FieldError(
                str(index), "problem.times_must_increase", time=row[0], before=before[0]
            )
        if (speed := np.hypot(row[1] - before[1], row[2] - before[2]) / seconds) > MAX_SPEED:
            raise FieldError(str(index), "problem.mover_too_fast", speed=speed, limit=MAX_SPEED)
    return rows


Timetable: TypeAlias = Annotated[
    tuple[Row, ...],
    Field(max_length=MAX_ROWS, fail_fast=True),
    BeforeValidator(_rows_of_four),
    AfterValidator(_in_order),
]
_TIMETABLE: TypeAdapter[tuple[Row, ...]] = TypeAdapter(Timetable)


def mover_of(shape: Solid, rows: Sequence[Row]) -> Mover:
    """Put a shape on its timetable. From each row to the next, it turns the shorter way."""
    table = np.array(rows, dtype=float)
    table[:, 3] = np.unwrap(np.radians(table[:, 3]))
    return Mover(shape, table[:, 0].copy(), table[:, 1:].copy())
