"""From speed and steering at knots to the rows of a trajectory."""

from typing import Any

import numpy as np

from trajopt.car import pose_rates
from trajopt.errors import ProblemError
from trajopt.geometry import Array
from trajopt.scene.scenario import Scenario
from trajopt.trajectory import MAX_ROW_GAP, Trajectory, held_rate

# Rows take speed as linear, so a changing acceleration needs them closer.
SMOOTH_ROW_GAP = 0.02  # s
MAX_ROWS = 1_000_000  # five hours or more
MAX_ROW_TURN = 0.02  # rad of steering; keeps the rows exact for quick small cars too


def turning(v: Any, delta: Any, seconds: Any, wheelbase: float, xp: Any) -> tuple[Any, Any]:
    """Change of heading to the middle and to the end of a step, by Hermite-Simpson quadrature.

    `v` and `delta` each hold three values: at the start, the middle and the end.
    """
    first, middle, last = (pose_rates(0.0, v[i], delta[i], wheelbase, xp)[2] for i in range(3))
    return seconds * (5 * first + 8 * middle - last) / 24, simpson([first, middle, last], seconds)


def simpson(values: Any, seconds: Any) -> Any:
    return seconds * (values[0] + 4 * values[1] + values[2]) / 6


def roll_out(
    scenario: Scenario,
    t: Array,
    v: Array,
    delta: Array,
    a: Array | None = None,
    poses: Array | None = None,
) -> Trajectory:
    """Rows at every knot and in between. All arrays have one entry for each knot.

    `delta` is linear between knots; so is `a` if given, and `v` otherwise. `poses` (n, 3), about
    the start's position, pin the knots, so that errors of integration do not add up.
    """
    gap = MAX_ROW_GAP if a is None else SMOOTH_ROW_GAP
    seconds = np.diff(t)
    needed = np.maximum(seconds / gap * (1 + 1e-9), np.abs(np.diff(delta)) / MAX_ROW_TURN)
    if a is not None:
        needed = np.maximum(needed, np.minimum(4, seconds / 1e-3))
    if needed.sum() > MAX_ROWS:
        raise ProblemError(
            f"the motion would last {t[-1] - t[0]:,.0f} s, which is over the limit of {MAX_ROWS:,} "
            "rows. Check the vehicle's speeds and their units, or raise the weight of time."
        )
    counts = np.ceil(needed).astype(int)
    knot = np.repeat(np.arange(len(counts)), counts)
    first_row = np.cumsum(counts) - counts
    share = (np.arange(len(knot)) - first_row[knot] + np.array([[0], [0.5], [1]])) / counts[knot]

    def between(values: Array) -> Array:
        """(3, rows): at the start, middle and end of each row."""
        return np.asarray(values[knot] + np.diff(values)[knot] * share)

    speed, steering, step = between(v), between(delta), (seconds / counts)[knot]
    if a is not None:
        speed -= (np.diff(a) * seconds / 2)[knot] * share * (1 - share)

    def add_up(changes: Array, start: float, column: int) -> Array:
        total: Array = start + np.append(0.0, np.cumsum(changes))
        if poses is not None:
            pinned = np.append(first_row, len(knot))
            total += np.interp(np.arange(len(total)), pinned, poses[:, column] - total[pinned])
        return total

    wheelbase = scenario.car.wheelbase
    to_middle, to_end = turning(speed, steering, step, wheelbase, np)
    theta = add_up(to_end, scenario.start.theta, 2)
    headings = np.array([theta[:-1], theta[:-1] + to_middle, theta[1:]])
    x_rate, y_rate, _ = pose_rates(headings, speed, steering, wheelbase, np)
    x = scenario.start.x + add_up(simpson(x_rate, step), 0.0, 0)
    y = scenario.start.y + add_up(simpson(y_rate, step), 0.0, 1)

    def rows(values: Array, last: float) -> Array:
        return np.append(values[0], last)

    times, speeds, angles = rows(between(t), t[-1]), rows(speed, v[-1]), rows(steering, delta[-1])
    omega = held_rate(times, angles)
    if a is None:
        return Trajectory(times, x, y, theta, speeds, angles, held_rate(times, speeds), omega)
    smooth = rows(between(a), a[-1])
    return Trajectory(times, x, y, theta, speeds, angles, smooth, omega, held_rate(times, smooth))
