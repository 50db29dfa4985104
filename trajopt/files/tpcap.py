"""Cases of the Trajectory Planning Competition for Automated Parking (TPCAP, ITSC 2022).

A case lists the start and goal (x, y, θ), the number of obstacles, the number of vertices of
each, and then every vertex as x, y.
"""

import math
import re
from itertools import islice
from pathlib import Path
from typing import Any

from trajopt.files.text import read_text, to_number
from trajopt.wording import Message, bad_input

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
_FORMAT = Message("files.tpcap_format")


def read_case(file: Path) -> dict[str, Any]:
    """Read a TPCAP case, as the data of a problem file."""
    numbers = _numbers(file)
    if len(numbers) < 7:
        raise bad_input("files.tpcap_short", count=len(numbers), format=_FORMAT, file=file)
    count = _count(file, numbers, 6)
    sizes = [_count(file, numbers, index) for index in range(7, min(7 + count, len(numbers)))]
    if len(numbers) != (needed := 7 + count + 2 * sum(sizes)):
        raise bad_input(
            "files.tpcap_counts", count=len(numbers), needed=needed, format=_FORMAT, file=file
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
                what = (
                    Message("files.not_number", cell=repr(cell[:40]))
                    if cell
                    else Message("files.tpcap_empty_cell")
                )
                advice = Message("files.use_plain_commas") if "，" in cell else _FORMAT
                raise bad_input(
                    "files.tpcap_line", line=line, what=what, advice=advice, file=file
                ) from None
    return numbers


def _count(file: Path, numbers: list[float], index: int) -> int:
    number = numbers[index]
    if number < 0 or not number.is_integer():
        raise bad_input(
            "files.tpcap_not_count", index=index + 1, number=number, format=_FORMAT, file=file
        )
    return int(number)


def _pose(x: float, y: float, theta: float) -> dict[str, float]:
    return {"x": x, "y": y, "heading_deg": math.degrees(theta)}
