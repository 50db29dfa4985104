"""The start and the goal."""

import math

import numpy as np

from trajopt.core.geometry import Pose, wrap
from trajopt.core.trajectory import Trajectory
from trajopt.core.verdict import Check
from trajopt.scene.goals import SingleGoal, SlotChoice, SlotGoal
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.car import Car
from trajopt.verification.tolerances import ANGLE, Tolerances, at_most


def reached_goal(scenario: Scenario, trajectory: Trajectory) -> SingleGoal:
    """The goal; of a choice of slots, the one that the car ends in, or else comes nearest to."""
    if not isinstance(scenario.goal, SlotChoice):
        return scenario.goal

    def merit(option: SlotGoal) -> tuple[bool, float]:
        checks = _slot_checks(scenario.car, option, trajectory)
        return all(check.passed for check in checks), checks[0].worst

    return max(scenario.goal.options, key=merit)


def end_checks(scenario: Scenario, goal: SingleGoal, trajectory: Trajectory) -> list[Check]:
    car, t, v, delta = scenario.car, trajectory.t, trajectory.v, trajectory.delta
    at_rest = Tolerances.of(car).speed
    return [
        *_pose_checks("start", car, scenario.start, trajectory, 0),
        at_most("start speed", abs(v[0] - scenario.start_speed), t[0], at_rest, "m/s"),
        at_most("start steering", abs(delta[0] - scenario.start_steering), t[0], ANGLE, "rad"),
        *(
            _slot_checks(car, goal, trajectory)
            if isinstance(goal, SlotGoal)
            else _pose_checks("goal", car, goal.pose, trajectory, -1)
        ),
        at_most("goal speed", abs(v[-1]), t[-1], at_rest, "m/s"),
        at_most("goal steering", abs(delta[-1]), t[-1], ANGLE, "rad"),
    ]


def _pose_checks(end: str, car: Car, wanted: Pose, trajectory: Trajectory, row: int) -> list[Check]:
    time = trajectory.t[row]
    off = math.hypot(trajectory.x[row] - wanted.x, trajectory.y[row] - wanted.y)
    turned = abs(wrap(trajectory.theta[row] - wanted.theta))
    return [
        at_most(f"{end} position", off, time, Tolerances.of(car).position, "m"),
        at_most(f"{end} heading", turned, time, ANGLE, "rad"),
    ]


def _slot_checks(car: Car, goal: SlotGoal, trajectory: Trajectory) -> list[Check]:
    slot, tolerances, time = goal.slot, Tolerances.of(car), float(trajectory.t[-1])
    offset = complex(trajectory.x[-1] - slot.x, trajectory.y[-1] - slot.y)
    offset *= complex(math.cos(slot.heading), -math.sin(slot.heading))
    turned = float(wrap(trajectory.theta[-1] - slot.heading))
    corners = car.outlines((offset.real, offset.imag, turned))  # in the slot's frame
    margin = float((np.array([slot.length, slot.width]) / 2 - abs(corners)).min())
    inside = margin >= goal.margin - tolerances.slot_margin
    facing = abs(turned) <= goal.heading_tolerance + ANGLE
    checks = [
        Check("slot margin", inside, margin, goal.margin, "m", time),
        Check("slot heading", facing, abs(turned), goal.heading_tolerance, "rad", time),
    ]
    if goal.centred:
        off_centre = math.hypot(*corners.mean(axis=0))
        checks.append(at_most("slot centre", off_centre, time, tolerances.position, "m"))
    return checks
