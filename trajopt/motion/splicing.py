"""Cutting trajectories at their rows, and joining them."""

import math
from dataclasses import replace

import numpy as np

from trajopt.core.trajectory import MAX_ROW_GAP, Trajectory, held_rate

STILL = 1e-7  # m/s; a car this slow may be taken to stand
ROUNDING = 1e-9  # s


def row_before(motion: Trajectory, time: float) -> int:
    """Give the last row at or before `time` (s), or else the first."""
    return max(int(np.searchsorted(motion.t, time + ROUNDING, side="right")) - 1, 0)


def row_after(motion: Trajectory, time: float) -> int:
    """Give the first row at or after `time` (s), or else the last."""
    return min(int(np.searchsorted(motion.t, time - ROUNDING)), len(motion.t) - 1)


def rows_of(motion: Trajectory, rows: slice | np.ndarray) -> Trajectory:
    """Give some rows of a trajectory, at their own times."""
    return replace(motion, **{name: c[rows] for name, c in vars(motion).items() if c is not None})


def since(motion: Trajectory, row: int) -> Trajectory:
    """Give the motion from a row on, with its times counted from that row."""
    rest = rows_of(motion, slice(row, None))
    return replace(rest, t=rest.t - rest.t[0])


def joined(first: Trajectory, second: Trajectory) -> Trajectory:
    """Give `first` and then `second`, whose first row takes the place of the last of `first`.

    The times and headings of `second` are shifted to follow on, the headings by whole turns.
    """
    turns = math.tau * round((first.theta[-1] - second.theta[0]) / math.tau)
    second = replace(second, t=second.t - second.t[0] + first.t[-1], theta=second.theta + turns)
    columns = {
        name: None if column is None or then is None else np.append(column[:-1], then)
        for (name, column), then in zip(vars(first).items(), vars(second).values(), strict=True)
    }
    whole = replace(first, **columns)  # type: ignore[arg-type]
    return replace(whole, a=held_rate(whole.t, whole.v)) if whole.jerk is None else whole


def waiting(motion: Trajectory, until: float) -> Trajectory:
    """Add rows at rest, up to the time `until` (s) or a little more, if the motion ends at rest."""
    seconds = until - motion.t[-1]
    pushed = motion.jerk is not None and abs(motion.a[-1]) > STILL
    if seconds <= ROUNDING or abs(motion.v[-1]) > STILL or pushed:
        return motion
    gap = 0.8 * MAX_ROW_GAP
    count = math.ceil(seconds / gap) + 1
    rest, zero = rows_of(motion, np.full(count, -1)), np.zeros(count)
    jerk = None if motion.jerk is None else zero
    return joined(motion, replace(rest, t=gap * np.arange(count), a=zero, omega=zero, jerk=jerk))
