"""The checks of the start and of the goal. Each kind of goal has an entry in `GOALS`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from trajopt.core.trajectory import Trajectory
from trajopt.core.verdict import Check
from trajopt.scene.goals import PoseGoal, SingleGoal, SlotGoal
from trajopt.scene.region import RegionGoal
from trajopt.scene.scenario import Scenario
from trajopt.verification.bodies import bars, outlines
from trajopt.verification.evidence import Evidence
from trajopt.verification.plane import angle_between
from trajopt.verification.tolerances import ANGLE, LIMIT_SLACK, at_most

ARRIVAL = 1e-6  # s by which the window of arrival may be missed
START_TIME = 1e-9  # s; timetables count from the car's start


def start_checks(evidence: Evidence) -> list[Check]:
    """Check the first row's pose, speed and steering angle against the problem's."""
    scenario, rows, time = evidence.scenario, evidence.ends, evidence.ends.t[0]
    speed, steering = rows.v[0] - scenario.start_speed, rows.delta[0] - scenario.start_steering
    clock = [at_most("start time", abs(time), time, START_TIME, "s")] if scenario.movers else []
    checks = [
        *clock,
        *_pose_checks("start", evidence, PoseGoal(scenario.start), row=0)[
            : 2 - scenario.any_heading
        ],
        *_hitch_checks("start", evidence, scenario.start_hitches, row=0),
        at_most("start speed", abs(speed), time, evidence.tolerances.speed, "m/s"),
        at_most("start steering", abs(steering), time, ANGLE, "rad"),
    ]
    if scenario.start_acceleration is not None and rows.jerk is not None:
        off = abs(rows.a[0] - scenario.start_acceleration)
        limit = LIMIT_SLACK * evidence.car.max_acceleration
        checks.append(at_most("start acceleration", off, time, limit, "m/s^2"))
    return checks


def goal_checks(evidence: Evidence) -> list[Check]:
    """Check that the last row is in the goal, in time, at its speed and with straight wheels."""
    scenario, goal, rows = evidence.scenario, nearest_goal(evidence), evidence.ends
    checks, time = GOALS[type(goal)](evidence, goal), float(rows.t[-1])
    if not goal.any_speed:
        off = abs(rows.v[-1] - goal.speed)
        checks.append(at_most("goal speed", off, time, evidence.tolerances.speed, "m/s"))
    if not (goal.any_speed or (isinstance(goal, PoseGoal) and goal.any_steering)):
        checks.append(at_most("goal steering", abs(rows.delta[-1]), time, ANGLE, "rad"))
    taken = time - float(rows.t[0])
    if earliest := scenario.earliest:
        kept = taken >= earliest - ARRIVAL
        checks.append(Check("goal earliest", kept, taken, earliest, "s", time, at_least=True))
    if (latest := scenario.latest) < np.inf:
        checks.append(Check("goal latest", taken <= latest + ARRIVAL, taken, latest, "s", time))
    return checks


def reached_goal(scenario: Scenario, trajectory: Trajectory) -> SingleGoal:
    """Give the scenario's goal. Of a choice of slots, give the one that `trajectory` ends in.

    If it ends in none, give the one that it comes nearest to.
    """
    return nearest_goal(Evidence(scenario, trajectory))


def nearest_goal(evidence: Evidence) -> SingleGoal:
    """Do the work of `reached_goal`. A slot's first check is its margin, and more is nearer."""

    def merit(option: SingleGoal) -> tuple[bool, float]:
        checks = GOALS[type(option)](evidence, option)
        return all(check.passed for check in checks), checks[0].worst

    options = evidence.scenario.goal.options
    return max(options, key=merit) if len(options) > 1 else options[0]


def _pose_checks(end: str, evidence: Evidence, area: PoseGoal, row: int) -> list[Check]:
    rows, wanted = evidence.ends, area.pose
    radius = area.position_tolerance + evidence.tolerances.position
    off = np.hypot(rows.x[row] - wanted.x, rows.y[row] - wanted.y)
    turned = abs(angle_between(wanted.theta, rows.theta[row]))
    return [
        at_most(f"{end} position", off, rows.t[row], radius, "m"),
        at_most(f"{end} heading", turned, rows.t[row], area.heading_tolerance + ANGLE, "rad"),
    ]


def _pose_goal_checks(evidence: Evidence, goal: PoseGoal) -> list[Check]:
    hitches = [] if goal.any_hitches else _hitch_checks("goal", evidence, goal.hitches, row=-1)
    return _pose_checks("goal", evidence, goal, row=-1) + hitches


def _hitch_checks(end: str, evidence: Evidence, wanted: tuple[float, ...], row: int) -> list[Check]:
    """Angles that `wanted` leaves out are 0."""
    if not len(evidence.links):
        return []
    listed = evidence.ends.configurations(len(evidence.links))[row, 3:]
    off = abs(listed - (wanted or 0.0)).max()
    return [at_most(f"{end} hitch angle", off, evidence.ends.t[row], ANGLE, "rad")]


def _last_poses(
    evidence: Evidence, x: float, y: float, heading: float
) -> tuple[list[complex], list[float]]:
    """Give each unit's axle and heading in the last row, in the axes of the given pose."""
    own_x, own_y, theta, *hitches = evidence.ends.configurations(len(evidence.links))[-1]
    axles = [complex(own_x - x, own_y - y) * np.exp(-1j * heading)]
    turns = [float(angle_between(heading, theta))]
    for (offset, length), hitch in zip(evidence.links, hitches, strict=True):
        turns.append(turns[-1] - hitch)
        axles.append(axles[-1] - offset * np.exp(1j * turns[-2]) - length * np.exp(1j * turns[-1]))
    return axles, turns


def _region_goal_checks(evidence: Evidence, goal: RegionGoal) -> list[Check]:
    """The region is convex, so the vertices of the bodies and the bars decide."""
    car, time = evidence.car, float(evidence.ends.t[-1])
    held = [
        np.concatenate([body, *own]) for body, own in zip(outlines(car), bars(car), strict=True)
    ]
    if goal.by_centre:
        held = [np.array([(car.wheelbase + car.front_overhang - car.rear_overhang) / 2 + 0j])]
    units = zip(held, *_last_poses(evidence, goal.pose.x, goal.pose.y, 0.0), strict=False)
    placed = np.concatenate([axle + points * np.exp(1j * turn) for points, axle, turn in units])
    corners = np.array([complex(*corner) for corner in goal.corners])
    sides = np.roll(corners, -1) - corners
    margin = float(((placed[:, None] - corners) / sides * abs(sides)).imag.min())
    inside = margin >= -evidence.tolerances.slot_margin
    return [
        Check("goal region", inside, margin, 0.0, "m", time, at_least=True),
        *_pose_goal_checks(evidence, goal)[1:],
    ]


def _slot_goal_checks(evidence: Evidence, goal: SlotGoal) -> list[Check]:
    """Check the last pose in the slot's axes. A slot is convex, so the bodies' vertices decide."""
    slot, tolerances, time = goal.slot, evidence.tolerances, float(evidence.ends.t[-1])
    axles, turns = _last_poses(evidence, slot.x, slot.y, slot.heading)
    bodies = list(zip(outlines(evidence.car), axles, turns, strict=True))[goal.first_body :]
    placed = np.concatenate([axle + body * np.exp(1j * turn) for body, axle, turn in bodies])
    turned = float(np.abs(turns[goal.first_body :]).max())
    margin = float(np.min([slot.length / 2 - abs(placed.real), slot.width / 2 - abs(placed.imag)]))
    inside = margin >= goal.margin - tolerances.slot_margin
    aligned = turned <= goal.heading_tolerance + ANGLE
    checks = [
        Check("slot margin", inside, margin, goal.margin, "m", time, at_least=True),
        Check("slot heading", aligned, turned, goal.heading_tolerance, "rad", time),
    ]
    if goal.centred:
        axle, facing = bodies[0][1], np.exp(1j * bodies[0][2])
        along = ((placed - axle) / facing).real
        middle = axle + (along.min() + along.max()) / 2 * facing
        checks.append(at_most("slot centre", abs(middle), time, tolerances.position, "m"))
        checks += _hitch_checks("goal", evidence, (), row=-1)
    return checks


GOALS: dict[type, Callable[[Evidence, Any], list[Check]]] = {
    PoseGoal: _pose_goal_checks,
    RegionGoal: _region_goal_checks,
    SlotGoal: _slot_goal_checks,
}
