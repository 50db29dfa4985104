"""What a new problem starts from: an empty page, a copy of an example, or a map."""

import os
from itertools import count
from pathlib import Path

from trajopt.files.atomic import write_bytes
from trajopt.files.examples import OUTLINE, examples
from trajopt.files.maps.formats import FORMATS
from trajopt.files.maps.template import problem_template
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
MOST_LISTED = 200  # files of each kind


def on_offer(folder: Path) -> dict[str, list[str]]:
    """List the names of what can be opened: the `files` and `maps` in a folder, and `examples`."""
    suffixes = {"files": {".toml"}, "maps": {s for kind in FORMATS for s in kind.suffixes}}
    found = [*sorted(folder.glob("*")), *sorted(folder.glob("*/*.toml"))]
    found = [file for file in found if file.is_file() and file.stem != OUTLINE]
    names = [file.relative_to(folder) for file in found]
    listed = {
        kind: [name.as_posix() for name in names if name.suffix.lower() in own][:MOST_LISTED]
        for kind, own in suffixes.items()
    }
    return {**listed, "examples": [EMPTY, *examples()]}


def file_to_edit(kind: str, name: str, folder: Path, lang: str) -> Path:
    """Give the problem file for something that is `on_offer`. No file is replaced."""
    if name not in on_offer(folder).get(kind, ()):
        raise bad_input("output.no_example", name=repr(name))
    if kind == "examples":
        return start_from(name, folder)
    if kind == "files":
        return folder / name
    file = _free(folder, Path(name).stem, ".toml")
    write_bytes(file, problem_template(folder / name, folder, lang, with_ends=False).encode())
    return file


def start_from(name: str, folder: Path) -> Path:
    """Write the example `name`, or the `EMPTY` problem, into `folder`. No file is replaced.

    If another file has the name of one that it includes, it gets a sub-folder.
    """
    stem, source = name.rpartition("/")[2], examples().get(name)
    included = {file.name: file.read_bytes() for file in source_files(source)[1:]} if source else {}
    taken = [one for one in included if os.path.lexists(folder / one)]
    if any(
        not (folder / one).is_file() or (folder / one).read_bytes() != included[one]
        for one in taken
    ):
        folder, taken = _free(folder, stem, ""), []
    file = _free(folder, stem, ".toml")
    for one in included.keys() - taken:
        write_bytes(folder / one, included[one])
    write_bytes(file, source.read_bytes() if source else BLANK)
    return file


def _free(folder: Path, stem: str, suffix: str) -> Path:
    names = (f"{stem}-{number}{suffix}" if number > 1 else stem + suffix for number in count(1))
    return next(folder / name for name in names if not os.path.lexists(folder / name))
