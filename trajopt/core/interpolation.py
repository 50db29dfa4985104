"""The pose between the rows of a trajectory, by the bicycle model.

A trajectory does not hold its vehicle. But every effect of the steering is proportional to
v tan δ, or very nearly so, and the rows tell the factors. What that leaves over is small and
smooth in the distance driven, so a spline follows it.
"""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from trajopt.core.geometry import Array, Indices

if TYPE_CHECKING:
    from trajopt.core.trajectory import Trajectory

Rate: TypeAlias = Callable[[Indices, Array], Any]  # so many seconds after each of these rows
CREEP = 1e-6  # m/s; added to the speed, so that the distance grows at rest too


def placed_between(rows: "Trajectory", times: Array, hitches: Iterable[str]) -> dict[str, Array]:
    """Give x, y, θ and those of the `hitches` that the rows have, at `times` within the rows."""
    from scipy.interpolate import CubicSpline  # slow to import

    gaps = np.diff(rows.t)
    every, a, omega = np.arange(len(gaps)), np.diff(rows.v) / gaps, np.diff(rows.delta) / gaps
    row = np.minimum(np.searchsorted(rows.t, times, side="right") - 1, every[-1])

    def speed(row: Indices, seconds: Array) -> Any:
        return rows.v[row] + a[row] * seconds

    def steered(row: Indices, seconds: Array) -> Any:
        return speed(row, seconds) * np.tan(rows.delta[row] + omega[row] * seconds)

    def integral(rate: Rate) -> tuple[Any, Any]:
        """From the first row to each row, and to each of the times."""
        at_rows = np.append(0.0, np.cumsum(_simpson(rate, every, gaps)))
        return at_rows, at_rows[row] + _simpson(rate, row, times - rows.t[row])

    driven, distances = integral(lambda *at: abs(speed(*at)) + CREEP)
    driven, kept = np.unique(driven, return_index=True)

    def followed(column: Any, modelled: tuple[Any, Any], factor: float = 1.0) -> Any:
        rest = CubicSpline(driven, (column - column[0] - factor * modelled[0])[kept])
        return column[0] + (factor * modelled[1] + rest(distances))

    turned = integral(steered)
    per_metre = _factor(np.diff(rows.theta), np.diff(turned[0]))

    def facing(row: Indices, seconds: Array) -> Any:
        return np.exp(1j * (rows.theta[row] + per_metre * _simpson(steered, row, seconds)))

    position = rows.x + 1j * rows.y
    ahead = integral(lambda *at: speed(*at) * facing(*at))
    aside = integral(lambda *at: 1j * steered(*at) * facing(*at))  # if the rear wheels steer
    slip = _factor(np.diff(position - position[0] - ahead[0]), np.diff(aside[0]))
    moved = followed(position, (ahead[0] + slip * aside[0], ahead[1] + slip * aside[1]))
    placed = {"x": moved.real, "y": moved.imag, "theta": followed(rows.theta, turned, per_metre)}
    for name in hitches:
        if (hitch := getattr(rows, name)) is not None:
            settling = np.diff(integral(speed)[0]) * np.sin((hitch[1:] + hitch[:-1]) / 2)
            factor = _factor(np.diff(hitch), np.diff(turned[0]), settling)
            placed[name] = followed(hitch, turned, factor)
    return placed


def _simpson(rate: Rate, row: Indices, seconds: Array) -> Any:
    first, middle, last = (rate(row, share * seconds) for share in (0, 0.5, 1))
    return (first + 4 * middle + last) * seconds / 6


def _factor(effect: Any, *causes: Any) -> float:
    """The factor of the first cause, in the sum of all that best explains the effect."""
    table = np.column_stack(causes)
    return float(np.linalg.lstsq(table, effect)[0][0].real) if abs(causes[0]).max() > 1e-9 else 0.0
