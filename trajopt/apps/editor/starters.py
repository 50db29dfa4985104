"""What a new problem starts from: an empty page, or a copy of an example."""

import os
from itertools import count
from pathlib import Path

from trajopt.files.atomic import write_bytes
from trajopt.files.examples import examples
from trajopt.files.problems import source_files
from trajopt.wording import bad_input

EMPTY = "my-problem"
BLANK = b"""\
# Metres and seconds; fields that end in _deg are in degrees.
clearance = 0.1              # kept from everything solid, at every instant
cost = "careful"

[vehicle]
wheelbase = 2.7
front_overhang = 0.9
rear_overhang = 1.0
width = 1.8
max_steering_deg = 33
max_steering_rate_deg = 30   # per second
max_speed = 2.0
max_acceleration = 1.0

[start]                      # the middle of the rear axle
x = 0
y = 0
heading_deg = 0

[goal]
x = 12
y = 4
heading_deg = 0
"""


def start_from(name: str, folder: Path) -> Path:
    """Write the example `name`, or the `EMPTY` problem, into `folder`. No file is replaced."""
    if name != EMPTY and name not in examples():
        raise bad_input("output.no_example", name=repr(name))
    stem, source = name.rpartition("/")[2], examples().get(name)
    names = (f"{stem}-{number}.toml" if number > 1 else f"{stem}.toml" for number in count(1))
    file = next(folder / free for free in names if not os.path.lexists(folder / free))
    for included in source_files(source)[1:] if source else ():
        if not os.path.lexists(folder / included.name):
            write_bytes(folder / included.name, included.read_bytes())
    write_bytes(file, source.read_bytes() if source else BLANK)
    return file
