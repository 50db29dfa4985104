"""A trajectory as tables: at a fixed time step, and phase by phase."""

import math
from dataclasses import replace

import numpy as np

from trajopt.core.geometry import Array, place
from trajopt.core.trajectory import Trajectory
from trajopt.files.trajectories import columns_of, joints_of
from trajopt.markup.table import Column, Table
from trajopt.markup.text import Math, Number, fixed, given, phrase
from trajopt.motion.metrics import gear_change_rows, rest_speed, size_ratio
from trajopt.quantities import quantity
from trajopt.tables.columns import Filled, assemble, measured, numbers, words
from trajopt.vehicles.bicycle import curvature_slope
from trajopt.vehicles.car import Car
from trajopt.vehicles.wheels import wheels_of
from trajopt.wording import bad_input, say

MAX_ROWS = 5000
SHORTEST_STEP = 0.001  # s
WHEELS = {"front_left": 3, "front_right": 2, "rear_left": 1, "rear_right": 0}  # in `hubs`
SIGNALS = (
    *("t", "x", "y", "theta", "s", "v", "a", "jerk"),
    *("delta", "omega", "yaw_rate", "yaw_acceleration"),
)


def round_step(duration: float, rows: int, least: float = 0.1) -> float:
    """Give the shortest step of 1, 2 or 5 times a power of ten that gives at most `rows` steps."""
    wanted = max(least, duration / rows)
    power = 10.0 ** math.floor(math.log10(wanted))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= wanted)


def trajectory_table(car: Car, trajectory: Trajectory, lang: str, step: float | None) -> Table:
    """Give a row every `step` seconds, by default 0.1, and one at the end."""
    step, times = _times(trajectory, step)
    values = sample(car, trajectory, times)
    names = [name for name in (*SIGNALS, *joints_of(car)) if name in values]
    filled = [_signal(car, name, values[name], lang) for name in names]
    return assemble("trajectory", lang, filled, step=given(step))


def curvature_table(car: Car, trajectory: Trajectory, lang: str, step: float | None) -> Table:
    """Give the pose, the curvature and its rates, and the pace, at the same times."""
    step, times = _times(trajectory, step)
    values = sample(car, trajectory, times)
    speed = np.where(abs(values["v"]) > rest_speed(car), abs(values["v"]), np.nan)
    values["curvature_rate"] = values["omega"] * curvature_slope(car.model, values["delta"])
    values["curvature_change"] = values["curvature_rate"] / speed
    names = ("t", "x", "y", "theta", "curvature", "curvature_rate", "curvature_change", "v", "a")
    filled = [_signal(car, name, values[name], lang, "curvature" in name) for name in names]
    return assemble("curvature", lang, filled, step=given(step))


def wheels_table(car: Car, trajectory: Trajectory, lang: str, step: float | None) -> Table:
    """Give the position of the body's centre and of each wheel, at the same times."""
    step, times = _times(trajectory, step)
    poses = car.body_poses(trajectory.at(times).configurations(len(car.trailers)))
    wheels = wheels_of(car)
    named = [(name, wheels[index]) for name, index in WHEELS.items()]
    for right, left in zip(wheels[4::2], wheels[5::2], strict=True):
        named += [("trailer_left", left), ("trailer_right", right)]
    points = [("centre", 0, (car.centre, 0.0))]
    points += [(name, wheel.unit, (wheel.x, wheel.y)) for name, wheel in named]
    filled = [_signal(car, "t", times, lang)]
    for name, unit, point in points:
        for axis, values in zip("xy", place([point], poses[unit])[:, 0].T, strict=True):
            heading = say(f"table.wheels.{name}", lang, number=unit, axis=axis)
            cells = [fixed(value, _decimals(car, "m") + 1) for value in values.tolist()]
            filled.append((Column(heading, "m", "right"), cells))
    table = assemble("wheels", lang, filled, step=given(step))
    is_assumed = car.track is None or any(one.track is None for one in car.trailers)
    return replace(table, note=phrase("table.wheels.assumed", lang)) if is_assumed else table


def _times(trajectory: Trajectory, step: float | None) -> tuple[float, Array]:
    """Give the step (s), and the times of a table's rows."""
    duration = trajectory.duration
    step = round_step(duration, MAX_ROWS - 1) if step is None else step
    shortest = max(SHORTEST_STEP, duration / (MAX_ROWS - 1))
    if not shortest <= step < math.inf:
        raise bad_input(
            "output.step_too_small",
            "step",
            shortest=math.ceil(shortest * 1000) / 1000,
            step=step,
            limit=MAX_ROWS,
        )
    # A step that would print as the end gives way to it.
    steps = np.arange(max(1, math.ceil((duration - SHORTEST_STEP / 2) / step))) * step
    return step, trajectory.t[0] + np.append(steps, duration)


def phases_table(car: Car, trajectory: Trajectory, lang: str) -> Table:
    """Give a row for each stretch in one gear, with the pose at its end."""
    found = columns_of(car, trajectory)
    v, driven = found["v"], found["s"]
    ends = np.append(gear_change_rows(car, v) - 1, len(v) - 1)
    begins = np.append(0, ends[:-1])
    fastest = [v[a + abs(v[a : b + 1]).argmax()] for a, b in zip(begins, ends, strict=True)]
    gears = ["reverse" if speed < -rest_speed(car) else "forward" for speed in fastest]
    lengths = _decimals(car, "m")
    filled = [
        words("phase", lang, (Number(str(n)) for n in range(1, len(ends) + 1))),
        words("gear", lang, (say(f"gear.{gear}", lang) for gear in gears)),
        numbers("begins", lang, measured("signal.t", lang, trajectory.t[begins], 2)[1], "s"),
        numbers("ends", lang, measured("signal.t", lang, trajectory.t[ends], 2)[1], "s"),
        measured("metric.length", lang, driven[ends] - driven[begins], lengths),
        measured("metric.peak_speed", lang, np.abs(fastest), lengths, car),
        *(_signal(car, name, found[name][ends], lang) for name, _, _ in car.model.configuration),
    ]
    return assemble("phases", lang, filled)


def sample(car: Car, trajectory: Trajectory, times: Array) -> dict[str, Array]:
    """Give each signal at `times`."""
    together = np.union1d(trajectory.t, times)  # so that the distance adds up over every row
    columns = columns_of(car, trajectory.at(together))
    return {name: column[np.searchsorted(together, times)] for name, column in columns.items()}


def _signal(car: Car, name: str, values: Array, lang: str, more_decimals: int = 0) -> Filled:
    named = quantity(f"signal.{name}", lang, car)
    decimals = _decimals(car, named.unit) + more_decimals
    cells = measured(f"signal.{name}", lang, values.tolist(), decimals, car)[1]
    return Column(Math(named.symbol), named.unit, "right"), cells


def _decimals(car: Car, unit: str) -> int:
    """Hundredths of a degree, and millimetres; finer for a scale model."""
    if "°" in unit:
        return 2
    return 3 + ("m" in unit and size_ratio(car) < 0.25)
