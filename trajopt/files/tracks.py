"""The recorded track of an obstacle: times, positions and perhaps headings, in a CSV file."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from trajopt.core.geometry import Array, wrap
from trajopt.errors import ProblemError
from trajopt.files.columns import IGNORE, POSE, SYNONYMS, Header, find_header
from trajopt.files.text import read_text
from trajopt.files.trajectory_rows import MAX_BYTES, columns_under, fits_degrees, sideways
from trajopt.problem.timetables import MAX_ROWS, timetable
from trajopt.wording import Message, bad_value, message_of

NEEDED = ("t", "x", "y")
CLOCK = 60.0  # s; a track that begins later was probably not timed from the car's start
LONG, SPARSE = 100.0, 10.0  # s; few tracks that long are slow, or have rows so far apart
SLOW, SLOW_TURN, FAST = 0.3, 0.02, 70.0  # m/s, rad/s and m/s
TINY = 0.01  # m; a whole track within this is no motion, unless it is in degrees on the globe
ALONG, ACROSS = 0.1, 0.3  # shares of sideways motion: headings are plainly right, or wrong
ANGLE = re.compile("angle|rot|dir|course|bearing|角|向", re.IGNORECASE)


def read_track(file: Path, is_round: bool = False) -> list[list[float]]:
    """Give the rows of a `motion`. Raises `ProblemError`, also for an unclear unit or clock.

    The headings of a shape that `is_round` are not doubted, as they change nothing.
    """
    lines = io.StringIO(read_text(file, MAX_BYTES, Message("files.keep_fewer_rows"))).readlines()
    try:
        header = find_header(lines, {name: IGNORE for name in SYNONYMS if name not in ("t", *POSE)})
        if not header.columns.keys() >= set(NEEDED):
            raise ValueError(header.lack(NEEDED, Message("files.rename_column")))
        columns = columns_under(header, lines, MAX_ROWS)
        with np.errstate(all="ignore"):
            _doubt_times_and_places(header, columns)
            if not is_round:
                _doubt_headings(header, columns)
    except (ValueError, csv.Error) as error:
        raise ProblemError(message_of(error), file=file) from None
    if "theta" in columns:
        return timetable(columns["t"], np.column_stack([columns[name] for name in POSE]))
    return list(np.column_stack([columns[name] for name in NEEDED]).tolist())


def track_csv(rows: Sequence[Sequence[float]]) -> str:
    """Give the rows of a `motion` as a file that leaves nothing in doubt."""
    lines = (",".join(map(repr, row)) for row in rows)
    return "\n".join(["t (s since 0),x (m),y (m),heading (deg from x)", *lines, ""])


def _doubt(header: Header, name: str, sign: str, likely: str, assumed: str) -> ValueError:
    return bad_value(
        "files.doubtful_column",
        title=header.columns[name].title,
        sign=sign,
        name=name,
        likely=likely,
        assumed=assumed,
    )


def _doubt_headings(header: Header, columns: dict[str, Array]) -> None:
    """Raise if a heading seems to be in an unread column, in degrees, or a compass bearing."""
    if (theta := columns.get("theta")) is None:
        for title in filter(ANGLE.search, header.titles):
            raise bad_value("files.maybe_heading", title=title)
        return
    column, aside = header.columns["theta"], sideways(columns, theta)
    is_large = abs(theta).max() > 2.01 * np.pi and not aside < ALONG
    if not column.has_unit and (is_large or fits_degrees(columns)):
        raise _doubt(header, "theta", Message("files.seems_degrees"), "deg", "rad")
    is_bearing = theta.any() and aside > ACROSS and sideways(columns, np.pi / 2 - theta) < ALONG
    if is_bearing and not column.origin:
        unit = "rad" if column.scale == 1 else "deg"
        likely, assumed = (f"{unit} from {origin}" for origin in ("north", "x"))
        raise _doubt(header, "theta", Message("files.seems_compass_bearing"), likely, assumed)


def _doubt_times_and_places(header: Header, columns: dict[str, Array]) -> None:
    """Raise where the numbers would be unusual in seconds and metres."""
    t, time, places = columns["t"], header.columns["t"], columns["x"] + 1j * columns["y"]
    seconds = np.where(np.diff(t) > 0, np.diff(t), np.inf)
    speed = (abs(np.diff(places)) / seconds).max(initial=0)
    turning = (abs(wrap(np.diff(columns.get("theta", 0 * t)))) / seconds).max(initial=0)
    if not time.has_unit and np.ptp(t) >= LONG and (speed or turning):
        is_slow = speed < SLOW and turning < SLOW_TURN
        if is_slow or (np.ptp(t) >= 10 * LONG and seconds.min() >= SPARSE):
            sign = Message("files.maybe_milliseconds", span=np.ptp(t))
            raise _doubt(header, "t", sign, "ms", "s")
    if not time.origin and t[0] >= CLOCK:
        unit, reading = "s" if time.scale == 1 else "ms", t[0] / time.scale
        raise bad_value("files.maybe_clock", title=time.title, reading=reading, unit=unit)
    is_tiny = 0 < abs(places - places[0]).max() < TINY and not turning
    if (is_tiny or speed > FAST) and not header.columns["x"].has_unit:
        raise bad_value("files.doubtful_speed", speed=speed)
