"""The problem file that `trajopt new --map` writes."""

import os
from pathlib import Path

import tomli_w

from trajopt.files.maps.formats import checked_format, suggestions_for
from trajopt.wording import Message, worded

_TEMPLATE = """\
# {headline}
# Metres and seconds, whatever the map's units; fields that end in _deg are in degrees.
clearance = 0.1              # kept from everything solid, at every instant

[map]
{file}
{options}

[vehicle]                    # a family car; change it to yours
wheelbase = 2.7
front_overhang = 1.0
rear_overhang = 1.2
width = 1.8
max_steering_deg = 35        # at the road wheels
max_steering_rate_deg = 25   # per second
max_speed = {speed:.1f}
max_acceleration = {acceleration:.1f}
{cornering}"""
_HINT = "\n# Read x and y from the picture of the map, and remove the # before these lines.\n"
_START = """\
# [start]                    # the middle of the rear axle
# x = 0
# y = 0
# heading_deg = 0            # anticlockwise from the x axis

"""
_GOAL = """\
# [goal]
# x = 10
# y = 0
# heading_deg = 0
"""


def problem_template(map_file: Path, folder: Path, lang: str = "en", with_ends: bool = True) -> str:
    """Give the text of a problem in `folder` that names the map, and fits what it says.

    `with_ends` adds comments that show how to write a start and a goal, if the map has none.
    """
    kind = checked_format(map_file)
    try:
        name = Path(os.path.relpath(map_file.resolve(), folder.resolve()))
    except ValueError:  # on another of Windows's drives
        name = map_file.resolve()
    file = tomli_w.dumps({"file": name.as_posix()}).strip()
    fitting = suggestions_for(map_file)
    text = _TEMPLATE.format(
        headline=worded(Message("maps.template_headline", title=kind.title), lang),
        file=file,
        options=tomli_w.dumps(fitting.options).strip() or kind.template,
        speed=max(fitting.speed, 2.0),
        cornering="max_lateral_acceleration = 4.0\n" * (fitting.speed > 3),
        acceleration=1.0 if fitting.speed <= 3 else 4.0,
    )
    ends = _START * (not fitting.has_start) + _GOAL * (not fitting.has_goal)
    return text + (_HINT + ends if ends and with_ends else "")
