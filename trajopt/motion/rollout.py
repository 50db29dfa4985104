"""From speed and steering at knots to the rows of a trajectory."""

import numpy as np

from trajopt.core.columns import Columns
from trajopt.core.geometry import Array, Indices, Pose
from trajopt.core.trajectory import HITCHES, MAX_ROW_GAP, Trajectory, held_rate
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.train import Train
from trajopt.wording import bad_input

# Rows take speed as linear, so a changing acceleration needs them closer.
SMOOTH_ROW_GAP = 0.02  # s
MAX_ROWS = 1_000_000  # five hours or more
MAX_ROW_TURN = 0.02  # rad of steering; keeps the rows exact for quick small cars too


def roll_out(
    scenario: Scenario,
    t: Array,
    v: Array,
    delta: Array,
    a: Array | None = None,
    pinned: Columns | None = None,
) -> Trajectory:
    """Rows at every knot and in between. All arrays have one entry for each knot.

    `delta` is linear between knots; so is `a` if given, and `v` otherwise. The knots' poses
    may be `pinned`, in the local scenario, so that errors of integration do not add up. A
    reversing trailer needs that: an error in its hitch angle grows exponentially.
    """
    gap = MAX_ROW_GAP if a is None else SMOOTH_ROW_GAP
    seconds = np.diff(t)
    needed = np.maximum(seconds / gap * (1 + 1e-9), np.abs(np.diff(delta)) / MAX_ROW_TURN)
    if a is not None:
        needed = np.maximum(needed, np.minimum(4, seconds / 1e-3))
    if needed.sum() > MAX_ROWS:
        raise bad_input("solving.too_long", duration=t[-1] - t[0], limit=MAX_ROWS)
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

    def add_up(name: str, changes: Array, start: float) -> Array:
        total: Array = start + np.append(0.0, np.cumsum(changes))
        if pinned is not None:
            knots = np.append(first_row, len(knot))
            total += np.interp(np.arange(len(total)), knots, getattr(pinned, name) - total[knots])
        return total

    model, (origin_x, origin_y) = scenario.car.model, scenario.local.origin
    ahead, left, turn = scenario.car.bicycle.step(Pose(0.0, 0.0, 0.0), speed, steering, step, np)
    theta = add_up("theta", turn, scenario.start.theta)
    moved = (ahead + 1j * left) * np.exp(1j * theta[:-1])
    x, y = origin_x + add_up("x", moved.real, 0.0), origin_y + add_up("y", moved.imag, 0.0)

    def rows(values: Array, last: float) -> Array:
        return np.append(values[0], last)

    times, speeds, angles = rows(between(t), t[-1]), rows(speed, v[-1]), rows(steering, delta[-1])
    omega = held_rate(times, angles)
    rates = held_rate(times, speeds) if a is None else rows(between(a), a[-1])
    jerk = None if a is None else held_rate(times, rates)
    hitches = []
    if isinstance(model, Train):
        known, firsts = np.array([scenario.start_hitches]), first_row[:1]
        if pinned is not None:
            known, firsts = pinned.only(*HITCHES[: len(model.trailers)]).table, first_row
        hitches = list(_hitch_rows(model, known, firsts, speed, steering, step))
    return Trajectory(times, x, y, theta, speeds, angles, rates, omega, jerk, *hitches)


def _hitch_rows(
    model: Train, known: Array, firsts: Indices, v: Array, delta: Array, seconds: Array
) -> Array:
    """The hitch angles (k, rows + 1), integrated from the `known` ones at the rows `firsts`.

    If those of the last row are known too, each stretch is bent to end where the next begins.
    """
    counts = np.diff(firsts, append=len(seconds))
    rows, angles = np.empty((known.shape[1], len(seconds) + 1)), known[: len(firsts)].T.copy()
    for count in range(counts.max()):
        going = count < counts
        row = firsts[going] + count
        rows[:, row] = begun = angles[:, going]
        angles[:, going] = model.step_hitches(begun, v[:, row], delta[:, row], seconds[row], np)
    rows[:, -1] = angles[:, -1]
    if len(known) > len(firsts):
        share = (np.arange(len(seconds)) - np.repeat(firsts, counts)) / np.repeat(counts, counts)
        rows[:, :-1] += share * np.repeat(known[1:].T - angles, counts, axis=1)
        rows[:, -1] = known[-1]
    return rows
