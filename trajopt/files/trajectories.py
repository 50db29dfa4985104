"""Trajectories as CSV: ours, and anyone's."""

import os
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from trajopt.core.geometry import Array
from trajopt.core.trajectory import Trajectory, held_rate
from trajopt.files.atomic import write_bytes
from trajopt.files.columns import REQUIRED
from trajopt.files.trajectory_rows import read_columns
from trajopt.motion.metrics import signals
from trajopt.vehicles.car import Car

COLUMNS = (*REQUIRED, "a", "omega", "s", "curvature", "jerk", "yaw_rate", "yaw_acceleration")


def joints_of(car: Car) -> list[str]:
    """Give the names of the states that the car's model has beyond the usual ones."""
    return [state.name for state in car.model.configuration if state.name not in COLUMNS]


def columns_of(car: Car, trajectory: Trajectory) -> dict[str, Array]:
    """Give each state, control and derived signal (n,) by name, leaving out an undefined jerk."""
    states = {n: getattr(trajectory, n) for n in (*REQUIRED, "a", "omega", *joints_of(car))}
    return states | {n: c for n, c in signals(car, trajectory)._asdict().items() if c is not None}


def trajectory_csv(car: Car, trajectory: Trajectory) -> str:
    """Give the text of `trajectory.csv`, in SI units and radians. Numbers read back exactly."""
    names, found = (*COLUMNS, *joints_of(car)), columns_of(car, trajectory)
    empty = [""] * len(trajectory.t)
    cells = [map(repr, (found[name] + 0.0).tolist()) if name in found else empty for name in names]
    return "".join(",".join(row) + "\n" for row in (names, *zip(*cells, strict=True)))


def write_trajectory(file: str | os.PathLike[str], car: Car, trajectory: Trajectory) -> None:
    """Write a trajectory as CSV, replacing any such file. Raises `WriteError`."""
    write_bytes(Path(file), trajectory_csv(car, trajectory).encode())


def read_trajectory(
    file: str | os.PathLike[str], columns: Mapping[str, str] | None = None
) -> Trajectory:
    """Read the columns t, x, y, theta, v and delta, and any of a, omega, jerk and hitch_1 to 3.

    Order, letter case and other columns do not matter, and usual synonyms are understood.
    `columns` names others, as in `{"delta": "wheel (deg)"}`. Raises `ProblemError` if the file
    cannot be read. Whether the numbers make a trajectory is for the verifier to say.
    """
    return as_trajectory(read_columns(Path(file), columns or {})[1])


def as_trajectory(columns: Mapping[str, Array]) -> Trajectory:
    """Make a trajectory of the required columns. Missing controls come from differences."""
    t, given = columns["t"], dict(columns)
    if "a" not in given:
        given.pop("jerk", None)  # a jerk promises that `a` is continuous
    with np.errstate(all="ignore"):
        rates = {"a": held_rate(t, given["v"]), "omega": held_rate(t, given["delta"])}
    # Where time stands still there is no rate; the fault is the next row's, not this one's.
    finite = {name: np.where(np.isfinite(rate), rate, 0.0) for name, rate in rates.items()}
    return Trajectory(**(finite | given))
