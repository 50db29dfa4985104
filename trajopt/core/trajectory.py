"""A motion in time."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from trajopt.core.geometry import Array, Indices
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
        between = _placed(self, np.clip(asked, t[0], t[-1]), np.minimum(row, len(t) - 2))
        return Trajectory(**(columns | between | {"t": asked}))


def _placed(rows: Trajectory, times: Array, row: Indices) -> dict[str, Array]:
    """Give the pose and the hitch angles at `times`, each of which follows its `row`."""
    from scipy.interpolate import Akima1DInterpolator  # slow to import

    t, gaps, every = rows.t, np.diff(rows.t), np.arange(len(rows.t) - 1)
    a, omega = held_rate(t, rows.v), held_rate(t, rows.delta)

    def simpson(rate: Callable[[Indices, Array], Any], row: Indices, seconds: Array) -> Any:
        first, middle, last = (rate(row, share * seconds) for share in (0, 0.5, 1))
        return (first + 4 * middle + last) * seconds / 6

    def steered(row: Indices, seconds: Array) -> Any:
        return (rows.v[row] + a[row] * seconds) * np.tan(rows.delta[row] + omega[row] * seconds)

    whole = simpson(steered, every, gaps)
    per_metre = whole @ np.diff(rows.theta) / (whole @ whole or 1.0)  # the rows tell the wheelbase

    def turning(row: Indices, seconds: Array) -> Any:
        return per_metre * steered(row, seconds)

    def velocity(row: Indices, seconds: Array) -> Any:
        heading = rows.theta[row] + simpson(turning, row, seconds)
        return (rows.v[row] + a[row] * seconds) * np.exp(1j * heading)

    rates: dict[str, Callable[[Indices, Array], Any]] = {
        "x": lambda *at: velocity(*at).real,
        "y": lambda *at: velocity(*at).imag,
        "theta": turning,
        **{name: lambda _, seconds: 0 * seconds for name in HITCHES},
    }

    def driving(row: Indices, seconds: Array) -> Any:
        return abs(rows.v[row] + a[row] * seconds) + 1e-6  # so that it grows at rest too

    # What the model leaves over, such as a hitch angle, is smooth in the distance driven.
    driven, placed = np.append(0.0, np.cumsum(simpson(driving, every, gaps))), {}
    distances = np.minimum(driven[row] + simpson(driving, row, times - t[row]), driven[row + 1])
    driven, kept = np.unique(driven, return_index=True)
    for name, rate in rates.items():
        if (column := getattr(rows, name)) is not None:
            modelled = np.append(0.0, np.cumsum(simpson(rate, every, gaps)))
            rest = (column - column[0] - modelled)[kept]
            rest = Akima1DInterpolator(driven, rest, method="makima", extrapolate=True)(distances)
            placed[name] = column[0] + (modelled[row] + simpson(rate, row, times - t[row]) + rest)
    return placed


def held_rate(t: Array, values: Array) -> Array:
    """Give the rate that, held from each row to the next, gives `values`; zero in the last row."""
    return np.append(np.diff(values) / np.diff(t), 0.0)
