"""What is left of a scenario for a car that is part of the way along a trajectory."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from trajopt.core.formulas import Formula, Motion
from trajopt.core.geometry import Pose, wrap
from trajopt.core.path import Path
from trajopt.core.trajectory import Trajectory
from trajopt.motion.metrics import gear_change_rows, rest_speed, signals
from trajopt.motion.splicing import row_before, rows_of
from trajopt.problem.checks import pose_fault
from trajopt.scene.goals import Waypoint
from trajopt.scene.scenario import Scenario
from trajopt.scene.surroundings import Surroundings

PASSING = 1e-3  # m and rad; a row so near to a waypoint has passed it
BRANCHES = 2


def restarted(scenario: Scenario, motion: Trajectory, row: int) -> Scenario:
    """Give the scenario that starts in the state of a row, with its clock set to 0 there.

    The waypoints that are passed by then, and the gear changes that are made, are taken off.
    """
    car, time, allowed = scenario.car, float(motion.t[row]), scenario.max_gear_changes
    x, y, theta, *hitches = motion.configurations(len(car.trailers))[row].tolist()
    made = len(gear_change_rows(car, motion.v[: row + 1]))
    return replace(
        scenario,
        start=Pose(x, y, float(wrap(theta))),
        any_heading=False,
        moves=(),
        start_speed=_tidy(motion.v[row]),
        start_steering=_tidy(motion.delta[row]),
        start_acceleration=None if motion.jerk is None else _tidy(motion.a[row]),
        start_hitches=tuple(hitches),
        movers=tuple(replace(mover, times=mover.times - time) for mover in scenario.movers),
        waypoints=_still_ahead(scenario, motion, row),
        earliest=max(scenario.earliest - time, 0.0),
        latest=scenario.latest - time,
        max_gear_changes=None if allowed is None else max(allowed - made, 0),
        own_constraints=later(scenario.own_constraints, time),
    )


def later(formulas: Mapping[str, Formula], seconds: float) -> dict[str, Formula]:
    """Give the user's formulas for a motion that begins so many seconds after their time 0."""

    def shifted(formula: Formula) -> Formula:
        def call(motion: Motion, xp: Any) -> Any:
            return formula(replace(motion, t=motion.t + seconds), xp)

        return call

    return {name: shifted(formula) for name, formula in formulas.items()}


def route_ahead(scenario: Scenario, rest: Trajectory, metres: float) -> Path:
    """Give the path of the first `metres` of a motion, which begins at the scenario's start."""
    derived = signals(scenario.car, rest)
    lengths = np.diff(derived.s) * np.sign(rest.v[1:] + rest.v[:-1])
    curvatures = (derived.curvature[1:] + derived.curvature[:-1]) / 2
    segments = np.column_stack([lengths, curvatures])[(derived.s[:-1] < metres) & (lengths != 0)]
    return scenario.car.path(scenario.start, segments.tolist())


def branching_off(
    scenario: Scenario, rest: Trajectory, search: Callable[[Scenario], Sequence[Path]]
) -> list[Path]:
    """Give paths to a new goal that follow the `rest` of the old plan for half of the way to it.

    That plan may be in a bend that is too tight for the search, which keeps some spare room.
    """
    nearest = np.hypot(*(rest.poses[:, :2] - scenario.destination).T).argmin()
    row = row_before(rest, rest.t[nearest] / 2)
    there = restarted(scenario, rest, row)
    if not row or scenario.car.trailers or pose_fault(there, Surroundings(there), there.start):
        return []
    shared = route_ahead(scenario, rows_of(rest, slice(row + 1)), math.inf).segments
    found = search(there)[:BRANCHES]
    return [scenario.car.path(scenario.start, (*shared, *path.segments)) for path in found]


def _tidy(value: float) -> float:
    """A solver's zero may have either sign, which would decide the first gear."""
    return float(value) if abs(value) > 1e-8 else 0.0


def _still_ahead(scenario: Scenario, motion: Trajectory, row: int) -> tuple[Waypoint, ...]:
    first = 0
    for index, waypoint in enumerate(scenario.waypoints):
        area, rows = waypoint.area, slice(first, row + 1)
        near = replace(
            area,
            position_tolerance=area.position_tolerance + PASSING,
            heading_tolerance=area.heading_tolerance + PASSING,
        )
        passes = near.holds(motion.x[rows], motion.y[rows], motion.theta[rows])
        if waypoint.stop:
            passes &= abs(motion.v[rows]) <= rest_speed(scenario.car)
        if not passes.any():
            return scenario.waypoints[index:]
        first += int(passes.argmax())
    return ()
