"""The judge of a trajectory. It shares no code with the search or the optimizer."""

import numpy as np

from trajopt.geometry import wrap
from trajopt.scene.scenario import Scenario
from trajopt.trajectory import MAX_ROW_GAP, Trajectory
from trajopt.verdict import Check, Verdict
from trajopt.verification.clearance import (
    Approach,
    clearance_checks,
    clearance_over_time,
    find_approach,
    is_empty,
)
from trajopt.verification.ends import end_checks, reached_goal
from trajopt.verification.limits import limit_checks, turning_checks
from trajopt.verification.replay import MAX_PIECES, Replay, local, piece_counts, replay
from trajopt.verification.tolerances import ANGLE, ANGLE_DRIFT, LIMIT_SLACK, Tolerances, at_most
from trajopt.verification.traffic import lane_checks, zone_checks

__all__ = [
    "Approach",
    "clearance_over_time",
    "closest_approach",
    "reached_goal",
    "verify_trajectory",
]

LARGEST_NUMBER = 1e15


def verify_trajectory(scenario: Scenario, trajectory: Trajectory) -> Verdict:
    """Check every rule of `scenario` at every instant. A bad trajectory fails; it never raises."""
    faulty_rows = _row_check(trajectory)
    if not faulty_rows.passed:
        return Verdict((faulty_rows,))
    car, t, goal = scenario.car, trajectory.t, reached_goal(scenario, trajectory)
    with np.errstate(over="ignore", invalid="ignore"):  # rates over vanishing gaps; these fail
        checks = [
            at_most("row gap", np.diff(t), t, MAX_ROW_GAP, "s", LIMIT_SLACK),
            *end_checks(scenario, goal, trajectory),
            *limit_checks(scenario, trajectory),
        ]
    steps = _step_check(scenario, trajectory)
    if not steps.passed:
        return Verdict((*checks, steps))
    motion = replay(trajectory, car.wheelbase, scenario.start)
    checks += turning_checks(car, trajectory, motion)
    checks += _model_checks(scenario, trajectory, motion)
    checks += clearance_checks(scenario, motion.pieces)
    checks += zone_checks(scenario, motion.pieces)
    checks += lane_checks(scenario, goal, motion.pieces)
    return Verdict(tuple(checks))


def closest_approach(scenario: Scenario, trajectory: Trajectory) -> Approach | None:
    """Where the clearance is least; `None` in an empty scene, or if the rows cannot be driven."""
    drivable = _row_check(trajectory).passed and _step_check(scenario, trajectory).passed
    if is_empty(scenario) or not drivable:
        return None
    return find_approach(
        scenario, replay(trajectory, scenario.car.wheelbase, scenario.start).pieces
    )


def _row_check(trajectory: Trajectory) -> Check:
    """Count the rows that are missing, are not numbers, or do not move on in time."""
    t, columns = trajectory.t, [c for c in vars(trajectory).values() if c is not None]
    if len(t) < 2 or any(len(column) != len(t) for column in columns):
        return Check("faulty rows", False, max(2.0 - len(t), 1.0), 0.0, "", 0.0)
    faulty = ~(np.abs(columns) <= LARGEST_NUMBER).all(axis=0) | np.append(False, t[1:] <= t[:-1])
    return at_most("faulty rows", faulty.sum(), np.nan_to_num(t[np.argmax(faulty)]), 0, "")


def _step_check(scenario: Scenario, trajectory: Trajectory) -> Check:
    counts = piece_counts(trajectory, scenario.car.wheelbase)
    time = trajectory.t[np.argmax(counts)]
    return at_most("integration steps", counts.sum(), time, MAX_PIECES, "")


def _model_checks(scenario: Scenario, trajectory: Trajectory, motion: Replay) -> list[Check]:
    """The listed poses against the model: from each row to the next, and open loop."""
    tolerances, t, theta = Tolerances.of(scenario.car), trajectory.t, trajectory.theta
    listed, arriving = local(trajectory.poses[:, :2], scenario.start), motion.first[1:] - 1
    off = abs(motion.pieces.position1[arriving] - listed[1:])
    turned = abs(wrap(motion.pieces.heading1[arriving] - theta[1:]))
    drift, twist = abs(motion.open_loop_position - listed), motion.open_loop_heading - theta
    return [
        at_most("position step", off, t[1:], tolerances.position, "m"),
        at_most("heading step", turned, t[1:], ANGLE, "rad"),
        at_most("position drift", drift, t, tolerances.drift, "m"),
        at_most("heading drift", abs(wrap(twist)), t, ANGLE_DRIFT, "rad"),
    ]
