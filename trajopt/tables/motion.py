"""A trajectory as tables: at a fixed time step, and phase by phase."""

import math
from dataclasses import replace

import numpy as np
from scipy.interpolate import CubicHermiteSpline

from trajopt.core.geometry import Array
from trajopt.core.trajectory import Trajectory
from trajopt.files.trajectories import columns_of, joints_of
from trajopt.markup.table import Column, Table
from trajopt.markup.text import Math, Number, given
from trajopt.motion.metrics import gear_change_rows, rest_speed, size_ratio
from trajopt.quantities import quantity
from trajopt.tables.columns import Filled, assemble, measured, numbers, words
from trajopt.vehicles.car import Car
from trajopt.vehicles.model import controls_of
from trajopt.wording import bad_input, say

MAX_ROWS = 5000
SHORTEST_STEP = 0.001  # s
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
    values = sample(car, trajectory, trajectory.t[0] + np.append(steps, duration))
    names = [name for name in (*SIGNALS, *joints_of(car)) if name in values]
    filled = [_signal(car, name, values[name], lang) for name in names]
    return assemble("trajectory", lang, filled, step=given(step))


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
    """Give each signal at `times`. Between rows the pose follows the model; controls are held."""
    t, found = trajectory.t, columns_of(car, trajectory)
    names = [state.name for state in car.model.configuration]
    states = np.column_stack([found[name] for name in (*names, "s")])
    rates = np.column_stack([*car.model.rates(trajectory, np), abs(trajectory.v)])
    *placed, s = (CubicHermiteSpline(t, states - states[0], rates)(times) + states[0]).T
    values = dict(zip(names, placed, strict=True))
    values |= {name: np.interp(times, t, found[name]) for name in ("v", "delta", "a")}
    row = np.searchsorted(t, times + 1e-9) - 1
    values |= {held.name: found[held.name][row] for held in controls_of("jerk" in found)}
    return columns_of(car, replace(trajectory, t=times, **values)) | {"s": s}


def _signal(car: Car, name: str, values: Array, lang: str) -> Filled:
    named = quantity(f"signal.{name}", lang, car)
    cells = measured(f"signal.{name}", lang, values.tolist(), _decimals(car, named.unit), car)[1]
    return Column(Math(named.symbol), named.unit, "right"), cells


def _decimals(car: Car, unit: str) -> int:
    """Hundredths of a degree, and millimetres; finer for a scale model."""
    if "°" in unit:
        return 2
    return 3 + ("m" in unit and size_ratio(car) < 0.25)
