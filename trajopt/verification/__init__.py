"""The judge of a trajectory. It shares no code with the search or the optimizer."""

from dataclasses import replace

import numpy as np

from trajopt.core.geometry import wrap
from trajopt.core.trajectory import MAX_ROW_GAP, Trajectory
from trajopt.core.verdict import Check, Verdict
from trajopt.scene.scenario import Scenario
from trajopt.verification.clearance import Approach, clearance_over_time, find_approach, is_empty
from trajopt.verification.collisions import (
    Approaches,
    approach_of_poses,
    collision_checks,
    open_loop,
)
from trajopt.verification.ends import end_checks, reached_goal
from trajopt.verification.limits import column_checks, limit_checks, turning_checks
from trajopt.verification.replay import (
    LARGEST_NUMBER,
    MAX_PIECES,
    Replay,
    local,
    piece_counts,
    replay,
)
from trajopt.verification.tolerances import ANGLE, ANGLE_DRIFT, LIMIT_SLACK, Tolerances, at_most
from trajopt.verification.traffic import lane_checks, zone_checks

__all__ = [
    "Approach",
    "Approaches",
    "approach_of_poses",
    "clearance_over_time",
    "closest_approach",
    "find_approaches",
    "reached_goal",
    "topic",
    "verify_trajectory",
]

TOPICS = {  # in order of weight, each with words from its checks' names
    "clearance": {"clearance", "proof"},
    "limits": set(),
    "ends": {"start", "goal", "slot"},
    "sampling": {"rows", "gap", "column", "integration", "step", "drift"},
}


def topic(check: str) -> str:
    """Which of `TOPICS` the check of this name belongs to."""
    return next((name for name, words in TOPICS.items() if words & set(check.split())), "limits")


def verify_trajectory(scenario: Scenario, trajectory: Trajectory) -> Verdict:
    """Check every rule of `scenario` at every instant. A bad trajectory fails; it never raises.

    The checks come in the order of `TOPICS`. With faulty rows, all poses are still tested for
    clearance, and the other rows for the limits.
    """
    faulty_rows, sound = _sound_rows(trajectory)
    checks = [] if faulty_rows.passed else [faulty_rows]
    motion = _motion(scenario, trajectory)
    found = _approaches(scenario, trajectory, motion)
    checks += collision_checks(scenario, found)
    if sound is not None:
        car, t, goal = scenario.car, sound.t, reached_goal(scenario, sound)
        with np.errstate(over="ignore", invalid="ignore"):  # rates over vanishing gaps; these fail
            checks += limit_checks(scenario, sound)
            checks += end_checks(scenario, goal, trajectory if _has_ends(trajectory) else sound)
            checks.append(at_most("row gap", np.diff(t), t, MAX_ROW_GAP, "s", LIMIT_SLACK))
            checks += column_checks(car, sound) if faulty_rows.passed else []
        if motion is not None:
            checks += turning_checks(car, trajectory, motion)
            checks += zone_checks(scenario, motion.pieces)
            checks += lane_checks(scenario, goal, motion.pieces)
            checks += _model_checks(scenario, trajectory, motion)
        elif not (steps := _step_check(scenario, sound)).passed:
            checks.append(steps)
    return Verdict(tuple(sorted(checks, key=lambda check: list(TOPICS).index(topic(check.name)))))


def closest_approach(scenario: Scenario, trajectory: Trajectory) -> Approach | None:
    """Where the clearance is least; `None` in an empty scene, or if the rows cannot be driven."""
    if is_empty(scenario) or (motion := _motion(scenario, trajectory)) is None:
        return None
    return find_approach(scenario, motion.pieces)


def find_approaches(scenario: Scenario, trajectory: Trajectory) -> Approaches:
    """Where the clearance is least in each reading of `trajectory`, however faulty it is."""
    found = _approaches(scenario, trajectory, _motion(scenario, trajectory))
    if found.driven is None:
        return found
    return replace(found, listed=approach_of_poses(scenario, trajectory.t, trajectory.poses))


def _approaches(scenario: Scenario, trajectory: Trajectory, motion: Replay | None) -> Approaches:
    """Those that decide the verdict. The driven motion includes the listed poses."""
    if is_empty(scenario) or not _is_table(trajectory):
        return Approaches()
    if motion is None:
        return Approaches(listed=approach_of_poses(scenario, trajectory.t, trajectory.poses))
    return Approaches(
        driven=find_approach(scenario, motion.pieces),
        open_loop=find_approach(scenario, open_loop(scenario, trajectory, motion)),
    )


def _motion(scenario: Scenario, trajectory: Trajectory) -> Replay | None:
    """`None` if the rows cannot be driven."""
    if _sound_rows(trajectory)[0].passed and _step_check(scenario, trajectory).passed:
        return replay(trajectory, scenario.car.wheelbase, scenario.start)
    return None


def _is_table(trajectory: Trajectory) -> bool:
    return len({len(column) for column in vars(trajectory).values() if column is not None}) == 1


def _has_ends(trajectory: Trajectory) -> bool:
    """Whether the first and last rows are numbers, even if their times are faulty."""
    ends = [column[[0, -1]] for column in vars(trajectory).values() if column is not None]
    return bool((np.abs(ends) <= LARGEST_NUMBER).all())


def _sound_rows(trajectory: Trajectory) -> tuple[Check, Trajectory | None]:
    """Count the rows that are missing, are not numbers, or do not move on in time.

    Also gives the other rows, if there are two or more.
    """
    t, columns = trajectory.t, {k: c for k, c in vars(trajectory).items() if c is not None}
    if len(t) < 2 or not _is_table(trajectory):
        return Check("faulty rows", False, max(2.0 - len(t), 1.0), 0.0, "", 0.0), None
    numbers = (np.abs(list(columns.values())) <= LARGEST_NUMBER).all(axis=0)
    latest = np.maximum.accumulate(np.where(numbers, t, -np.inf))
    sound = numbers & np.append(True, t[1:] > latest[:-1])
    check = at_most("faulty rows", (~sound).sum(), np.nan_to_num(t[np.argmin(sound)]), 0, "")
    if sound.sum() < 2:
        return check, None
    return check, replace(trajectory, **{name: column[sound] for name, column in columns.items()})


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
    drift = abs(motion.open_loop.position0[motion.first] - listed)
    twist = motion.open_loop.heading0[motion.first] - theta
    return [
        at_most("position step", off, t[1:], tolerances.position, "m"),
        at_most("heading step", turned, t[1:], ANGLE, "rad"),
        at_most("position drift", drift, t, tolerances.drift, "m"),
        at_most("heading drift", abs(wrap(twist)), t, ANGLE_DRIFT, "rad"),
    ]
