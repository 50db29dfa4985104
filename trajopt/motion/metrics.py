"""The figures of a trajectory, and the signals derived from it.

As in the verifier, speed and steering angle are linear between rows, and the controls are their
differences.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from trajopt.collision.movers import gaps_along
from trajopt.core.columns import Columns
from trajopt.core.formulas import Motion
from trajopt.core.geometry import Array, Indices, Pose
from trajopt.core.trajectory import HITCHES, Trajectory, held_rate
from trajopt.core.verdict import Verdict
from trajopt.costs import (
    PLAIN_CHANGES,
    RUNNING_COSTS,
    ZONE_PENALTY,
    Comfort,
    RunningCost,
    offset_parts,
)
from trajopt.motion.proximity import rooms
from trajopt.motion.zone_distances import zone_penalty
from trajopt.scene.goals import SlotGoal
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.bicycle import curvature_slope
from trajopt.vehicles.car import Car

FULL_SIZE = 4.0  # m; tolerances shrink in proportion for a shorter car
REST_SPEED = 1e-3  # m/s, at full size
GAUSS_SHARES = 0.5 + np.array([-0.5, 0.5]) / math.sqrt(3)  # exact for every built-in term


class Signals(NamedTuple):
    """At each row (n,), in SI units and radians. `jerk` is `None` if acceleration may step.

    `s` is the distance driven in either gear. `yaw_acceleration` uses the row's controls.
    """

    s: Array
    curvature: Array
    jerk: Array | None
    yaw_rate: Array
    yaw_acceleration: Array
    lateral_acceleration: Array


def signals(car: Car, trajectory: Trajectory) -> Signals:
    v, curvature = trajectory.v, car.curvature(trajectory.delta)
    curvature_rate = trajectory.omega * curvature_slope(car.model, trajectory.delta)
    rows, cuts = np.arange(len(v)), _one_gear_cuts(v)
    t, speed = np.interp(cuts, rows, trajectory.t), abs(np.interp(cuts, rows, v))
    driven = np.cumsum(np.append(0, np.diff(t) * (speed[:-1] + speed[1:]) / 2))
    return Signals(
        s=np.interp(rows, cuts, driven),
        curvature=curvature,
        jerk=trajectory.jerk,
        yaw_rate=v * curvature,
        yaw_acceleration=trajectory.a * curvature + v * curvature_rate,
        lateral_acceleration=v**2 * curvature,
    )


def measure(
    scenario: Scenario,
    trajectory: Trajectory,
    verdict: Verdict | None = None,
    own_terms: Mapping[str, RunningCost] | None = None,
) -> dict[str, float | None]:
    """Every cost term under its name, then `duration`, `clearance` and the peaks at the rows.

    `jerk` and `peak_jerk` are `None` if acceleration may step. `clearance` is the verdict's, so
    it is `None` without one, and in an empty scene. `offset` is `None` for a pose goal,
    and `zone_penalty` if no zone has a penalty.
    """
    car, terms = scenario.car, {**RUNNING_COSTS, **(own_terms or {})}
    metrics: dict[str, float | None] = dict(integrals(trajectory, terms))
    if trajectory.jerk is None:
        metrics["jerk"] = None
    placed = trajectory.configurations(len(car.trailers))
    near = Comfort.of(scenario).proximity_rate(rooms(scenario, placed), abs(trajectory.v))
    if scenario.movers:  # they count once more, beside the nearest thing that stands still
        comfort = Comfort.of(scenario)
        room = np.maximum(gaps_along(scenario, trajectory, comfort.clearance), 0.0)
        near = near + comfort.proximity_rate(room, abs(trajectory.v))
    metrics["proximity"] = float(np.trapezoid(near, trajectory.t))
    names = tuple(state.name for state in car.model.configuration)
    metrics["offset"] = end_offset(scenario, Columns(names, placed[-1]))
    derived = signals(car, trajectory)
    metrics[ZONE_PENALTY] = zone_penalty(scenario, placed, np.diff(derived.s))
    metrics["gear_changes"] = changes = len(gear_change_rows(car, trajectory.v))
    metrics["shuffles"] = max(changes - PLAIN_CHANGES, 0)
    metrics["time"] = metrics["duration"] = trajectory.duration
    checks = verdict.checks if verdict else ()
    metrics["clearance"] = next((c.worst for c in checks if c.name == "clearance"), None)
    peaks = {
        "speed": trajectory.v,
        "acceleration": trajectory.a,
        "jerk": trajectory.jerk,
        "steering": trajectory.delta,
        "steering_rate": trajectory.omega,
        "yaw_rate": derived.yaw_rate,
        "lateral_acceleration": derived.lateral_acceleration,
    }
    for name, values in peaks.items():
        metrics[f"peak_{name}"] = None if values is None else float(abs(values).max())
    return metrics


def integrals(trajectory: Trajectory, terms: Mapping[str, RunningCost]) -> dict[str, float]:
    """Integrate each running cost over the trajectory."""
    motion, weights = _quadrature(trajectory)
    return {name: float(np.sum(weights * term(motion, np))) for name, term in terms.items()}


def end_offset(scenario: Scenario, end: Pose | Columns) -> float | None:
    """The `offset` of a pose from the middle of the nearest goal slot; `None` for a pose goal.

    That of a scale model is given at full size, so that it is worth as much effort as a car's.
    With trailers it is the mean over the bodies in the slot. `end` may have the hitch angles.
    """
    car = scenario.car
    hitches = (getattr(end, name, 0.0) for name in HITCHES[: len(car.trailers)])
    poses = [Pose(*pose) for pose in car.body_poses((end.x, end.y, end.theta, *hitches))]

    def offset(goal: SlotGoal) -> float:
        parts = [offset_parts(at, length, poses[n], np) for n, at, length in goal.middles(car)]
        return float(np.abs(parts).sum()) / len(parts) / size_ratio(car)

    goals = (goal for goal in scenario.goal.options if isinstance(goal, SlotGoal))
    return min(map(offset, goals), default=None)


def size_ratio(car: Car) -> float:
    """1 for a real car, and less for a scale model."""
    return min(1.0, car.length / FULL_SIZE)


def rest_speed(car: Car) -> float:
    """A car no faster than this is at rest, and in no gear."""
    return REST_SPEED * size_ratio(car)


def gear_change_rows(car: Car, v: Array) -> Indices:
    """The first row in motion after each change of gear."""
    moving = np.flatnonzero(abs(v) > rest_speed(car))
    return np.compress(np.diff(np.sign(v[moving])) != 0, moving[1:])


def reversals(v: Array) -> Array:
    """Where the speed passes through zero between two rows, as row numbers with a fraction."""
    row = np.flatnonzero(v[:-1] * v[1:] < 0)
    return row + v[row] / (v[row] - v[row + 1])


def _one_gear_cuts(v: Array) -> Array:
    return np.union1d(np.arange(len(v)), reversals(v))


def _quadrature(trajectory: Trajectory) -> tuple[Motion, Array]:
    """The motion at two Gauss points of each stretch in one gear, and their weights (s)."""
    t, rows, cuts = trajectory.t, np.arange(len(trajectory.t)), _one_gear_cuts(trajectory.v)
    points = (cuts[:-1, None] + np.diff(cuts)[:, None] * GAUSS_SHARES).ravel()
    row = np.repeat(cuts[:-1].astype(int), 2)
    states = (trajectory.x, trajectory.y, trajectory.theta, trajectory.v, trajectory.delta)
    x, y, theta, v, delta = (np.interp(points, rows, state) for state in states)
    a, omega = held_rate(t, trajectory.v)[row], held_rate(t, trajectory.delta)[row]
    jerk = np.zeros(len(row)) if trajectory.jerk is None else trajectory.jerk[row]
    motion = Motion(
        x, y, theta, v, delta, a, omega, jerk, abs(v), abs(omega), np.interp(points, rows, t) - t[0]
    )
    return motion, np.repeat(np.diff(cuts) / 2, 2) * np.diff(t)[row]
