"""A motion in time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from trajopt.core.geometry import Array
from trajopt.core.interpolation import placed_between
from trajopt.wording import bad_input

MAX_ROW_GAP, SAME_TIME = 0.05, 1e-9  # s
HITCHES = ("hitch_1", "hitch_2", "hitch_3")


@dataclass(frozen=True, eq=False)
class Trajectory:
    """Rows of time, state and control, each field of shape (n,), in SI units and radians.

    Speed `v` and steering angle `delta` are linear between rows, so every step of a control has
    a row. `omega` holds from its row to the next, and so does `a` when `jerk` is `None`, which
    means that acceleration may step. Otherwise `a` is its continuous value at the row, and
    `jerk` holds to the next row. A held control is zero in the last row. `theta` is not wrapped.
    Each trailer has a hitch angle: the heading of the unit ahead of it, minus its own.
    """

    t: Array
    x: Array
    y: Array
    theta: Array
    v: Array
    delta: Array
    a: Array
    omega: Array
    jerk: Array | None = None
    hitch_1: Array | None = None
    hitch_2: Array | None = None
    hitch_3: Array | None = None

    @property
    def duration(self) -> float:
        return float(self.t[-1] - self.t[0])

    @property
    def poses(self) -> Array:
        """(n, 3): x, y, θ."""
        return np.column_stack([self.x, self.y, self.theta])

    def configurations(self, trailers: int) -> Array:
        """(n, 3 + trailers): the poses, and the hitch angles. One that is missing is NaN."""
        hitches = (getattr(self, name) for name in HITCHES[:trailers])
        missing = np.full(len(self.t), np.nan)
        return np.column_stack([self.poses, *(missing if h is None else h for h in hitches)])

    def at(self, times: ArrayLike) -> "Trajectory":
        """Give the motion at any instants (s) from the first row to the last, with a row for each.

        Speed, steering and the controls are as stated above. From each row, the pose follows the
        bicycle model at that speed and steering, and is bent just enough to meet the next row.

        Raises:
            ProblemError: A time lies outside the trajectory.
        """
        t, asked = self.t, np.array(times, float).ravel()
        if not ((t[0] - SAME_TIME <= asked) & (asked <= t[-1] + SAME_TIME)).all():
            raise bad_input("output.outside_trajectory", "times", first=t[0], last=t[-1])
        row = np.searchsorted(t, asked + SAME_TIME, side="right") - 1
        linear = ("v", "delta", *["a"] * (self.jerk is not None))
        columns = {name: c[row] for name, c in vars(self).items() if c is not None}
        columns |= {name: np.interp(asked, t, getattr(self, name)) for name in linear}
        between = placed_between(self, np.clip(asked, t[0], t[-1]), HITCHES)
        return Trajectory(**(columns | between | {"t": asked}))


def held_rate(t: Array, values: Array) -> Array:
    """Give the rate that, held from each row to the next, gives `values`; zero in the last row."""
    return np.append(np.diff(values) / np.diff(t), 0.0)
