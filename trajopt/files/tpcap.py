"""Cases of the Trajectory Planning Competition for Automated Parking (TPCAP, ITSC 2022).

A case lists the start and goal (x, y, θ), the number of obstacles, the number of vertices of
each, and then every vertex as x, y.
"""

import math
import re
from itertools import islice
from pathlib import Path
from typing import Any

from trajopt.errors import ProblemError
from trajopt.files.text import read_text, to_number

VEHICLE = {
    "wheelbase": 2.8,
    "front_overhang": 0.96,
    "rear_overhang": 0.929,
    "width": 1.942,
    "max_steering_deg": math.degrees(0.75),
    "max_steering_rate_deg": math.degrees(0.5),
    "max_speed": 2.5,
    "max_acceleration": 1.0,
}
# Above the numbers: empty rows, comments, Excel's `sep=;`, and titles of one cell.
_NOTES = re.compile(r'\A(?:(?:"?# .*+|"?[^\W\d][^,;\t\n]*+)?[,;\t ]*+\n)++')
_FORMAT = (
    "A .csv problem is a TPCAP case: start x, y, heading, goal x, y, heading, "
    "the number of obstacles, the number of vertices of each, then the vertices"
)


def read_case(file: Path) -> dict[str, Any]:
    """Read a TPCAP case, as the data of a problem file."""
    numbers = _numbers(file)
    if len(numbers) < 7:
        raise ProblemError(f"{file}: has {len(numbers)} numbers, and needs at least 7. {_FORMAT}")
    count = _count(file, numbers, 6)
    sizes = [_count(file, numbers, index) for index in range(7, min(7 + count, len(numbers)))]
    if len(numbers) != (needed := 7 + count + 2 * sum(sizes)):
        raise ProblemError(
            f"{file}: has {len(numbers)} numbers, but its counts call for {needed}. {_FORMAT}"
        )
    vertices = zip(numbers[7 + count :: 2], numbers[8 + count :: 2], strict=True)
    return {
        "clearance": 0.0,
        "cost": "tpcap",
        "vehicle": dict(VEHICLE),
        "start": _pose(*numbers[:3]),
        "goal": _pose(*numbers[3:6]),
        "obstacles": [{"kind": "polygon", "points": list(islice(vertices, n))} for n in sizes],
    }


def _numbers(file: Path) -> list[float]:
    text = _NOTES.sub(lambda notes: "\n" * notes[0].count("\n"), read_text(file))
    # Spreadsheets that part their cells with semicolons or tabs may write decimal commas.
    separator = next((mark for mark in ";\t" if mark in text.strip()), ",")
    numbers: list[float] = []
    for line, row in enumerate(text.splitlines(), start=1):
        cells = [cell.strip().strip('"') for cell in row.rstrip(f"{separator} ").split(separator)]
        for cell in cells if any(cells) else ():
            try:
                numbers.extend(to_number(word.replace(",", ".")) for word in re.split(r" +", cell))
            except ValueError:
                what = f"{cell[:40]!r} is not a number" if cell else "a cell is empty"
                advice = "Use plain commas, not full-width ones" if "，" in cell else _FORMAT
                raise ProblemError(f"{file}: line {line}: {what}. {advice}") from None
    return numbers


def _count(file: Path, numbers: list[float], index: int) -> int:
    number = numbers[index]
    if number < 0 or not number.is_integer():
        raise ProblemError(f"{file}: number {index + 1} must be a count, not {number:g}. {_FORMAT}")
    return int(number)


def _pose(x: float, y: float, theta: float) -> dict[str, float]:
    return {"x": x, "y": y, "heading_deg": math.degrees(theta)}
