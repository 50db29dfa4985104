"""The recorded track of an obstacle: times, positions and perhaps headings, in a CSV file."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from trajopt.core.geometry import Array, wrap
from trajopt.errors import ProblemError
from trajopt.files.columns import IGNORE, POSE, SYNONYMS, Header, find_header
from trajopt.files.text import read_text
from trajopt.files.trajectory_rows import MAX_BYTES, columns_under, fits_degrees, sideways
from trajopt.problem.timetables import MAX_ROWS, timetable

NEEDED = ("t", "x", "y")
LONG = 300.0  # s; few manoeuvres last so long
SLOW, SLOW_TURN = 0.1, 0.02  # m/s and rad/s; a thousand times more is as fast as anything moves
FAST = 70.0  # m/s
ALONG = 0.1  # the share of sideways motion below which headings are plainly right


def read_track(file: Path) -> list[list[float]]:
    """Give the rows of a `motion`. Raises `ProblemError`, also for an unclear unit or clock."""
    lines = io.StringIO(read_text(file, MAX_BYTES, "keep fewer rows or columns")).readlines()
    try:
        header = find_header(lines, {name: IGNORE for name in SYNONYMS if name not in ("t", *POSE)})
        if not header.columns.keys() >= set(NEEDED):
            raise ValueError(header.lack(NEEDED, "If a column has another name, change it"))
        columns = columns_under(header, lines, MAX_ROWS)
        with np.errstate(all="ignore"):
            _refuse_doubts(header, columns)
    except (ValueError, csv.Error) as error:
        raise ProblemError(f"{file}: {error}") from None
    if "theta" in columns:
        return timetable(columns["t"], np.column_stack([columns[name] for name in POSE]))
    return list(np.column_stack([columns[name] for name in NEEDED]).tolist())


def track_csv(rows: Sequence[Sequence[float]]) -> str:
    """Give the rows of a `motion` as a file that leaves nothing in doubt."""
    lines = (",".join(map(repr, row)) for row in rows)
    return "\n".join(["t (s since 0),x (m),y (m),heading (deg)", *lines, ""])


def _refuse_doubts(header: Header, columns: dict[str, Array]) -> None:
    """Raise where a column's numbers would be unusual in the unit that is assumed for them."""

    def doubt(name: str, sign: str, likely: str, assumed: str) -> ValueError:
        title = header.columns[name].title
        return ValueError(
            f'column {title} {sign}. Head it "{name} ({likely})" or "{name} ({assumed})", '
            "whichever is true"
        )

    t, time, theta = columns["t"], header.columns["t"], columns.get("theta")
    if theta is not None and not header.columns["theta"].has_unit:
        is_large = abs(theta).max() > 2.01 * np.pi and not sideways(columns, theta) < ALONG
        if is_large or fits_degrees(columns):
            raise doubt("theta", "seems to be in degrees", "deg", "rad")
    seconds = np.where(np.diff(t) > 0, np.diff(t), np.inf)
    speed = (abs(np.diff(columns["x"] + 1j * columns["y"])) / seconds).max(initial=0)
    turning = 0.0 if theta is None else (abs(wrap(np.diff(theta))) / seconds).max(initial=0)
    is_slow = (speed or turning) and speed < SLOW and turning < SLOW_TURN
    if not time.has_unit and is_slow and np.ptp(t) >= LONG:
        raise doubt("t", f"seems to be in milliseconds, as it spans {np.ptp(t):,.0f}", "ms", "s")
    if time.since is None and t[0] >= LONG:
        unit = "s" if time.scale == 1 else "ms"
        raise ValueError(
            f"column {time.title} begins at {t[0] / time.scale:.15g}, which looks like a clock, "
            f'but the car starts at time 0. Head it "t ({unit} since {t[0] / time.scale:.15g})", '
            "with the reading at which the car starts"
        )
    if speed > FAST and not (header.columns["x"].has_unit or time.has_unit):
        raise ValueError(
            f"the obstacle would move at {speed:,.0f} m/s. Give the units in the header, such as "
            '"t (s),x (cm),y (cm)" or "t (s),x (m),y (m)"'
        )
