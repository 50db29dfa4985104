"""One simulated run, and how it is judged."""

import math
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from trajopt.collision.distance import NO_EDGE
from trajopt.collision.world import build_world
from trajopt.core.geometry import Array, Pose
from trajopt.core.trajectory import Trajectory, held_rate
from trajopt.curves.textbook import seen_from
from trajopt.driving.contact import FAR, Contact, ContactMonitor, describe
from trajopt.driving.tuning import HEADING_TOLERANCE, POSITION_TOLERANCE
from trajopt.motion.metrics import rest_speed
from trajopt.scene.goals import PoseGoal
from trajopt.scene.scenario import Scenario

Outcome: TypeAlias = Literal["parked", "contact", "missed"]


@dataclass(frozen=True)
class Ending:
    """How a run ended. `error` is the last pose as seen from the intended one.

    `clearance` is the least of the whole run, and `None` in an empty scene.
    """

    outcome: Outcome
    error: Pose
    clearance: float | None
    duration: float
    contact: Contact | None

    @property
    def position_error(self) -> float:
        return math.hypot(self.error.x, self.error.y)


@dataclass(frozen=True, eq=False)
class Run:
    """The motion that the car really made, up to its first contact.

    `cue_times` are the moments at which a learner acted.
    """

    trajectory: Trajectory
    ending: Ending
    cue_times: tuple[float, ...] = ()


def judge(scenario: Scenario, intended: Pose, last_row: Array, monitor: ContactMonitor) -> Ending:
    """Decide how a run ended, from its last recorded row, which is in `scenario.local`.

    `intended` is where the plan ends. The scenario must have one goal, not a choice of slots.
    """
    t, x, y, theta, v, _ = last_row.tolist()
    pose, contact = Pose(x, y, theta), None
    outcome: Outcome = "missed"
    if monitor.edge != NO_EDGE:
        contact = describe(scenario, build_world(scenario), monitor.edge, t, pose)
        outcome = "contact"
    elif abs(v) <= rest_speed(scenario.car) and _is_in_place(scenario, pose):
        outcome = "parked"
    error = seen_from(scenario.to_local(intended), pose)
    return Ending(outcome, error, monitor.least if monitor.least < FAR else None, t, contact)


def as_trajectory(scenario: Scenario, rows: Array) -> Trajectory:
    """Turn recorded rows into a trajectory in the problem's coordinates."""
    t, x, y, theta, v, delta = rows.T.copy()
    x, y = x + scenario.start.x, y + scenario.start.y
    return Trajectory(t, x, y, theta, v, delta, held_rate(t, v), held_rate(t, delta))


def _is_in_place(scenario: Scenario, pose: Pose) -> bool:
    """Tell whether the whole body is inside the slot, or the car is near enough to a pose goal."""
    for slot in scenario.local.goal.slots:
        corners = scenario.car.outlines(seen_from(Pose(slot.x, slot.y, slot.heading), pose))
        return bool((np.abs(corners) <= (slot.length / 2, slot.width / 2)).all())
    goal = scenario.local.goal
    return isinstance(goal, PoseGoal) and bool(_widened(goal).holds(*pose))


def passes_waypoints(scenario: Scenario, rows: Array) -> bool:
    """Tell whether recorded rows come near enough to each waypoint, in order."""
    for waypoint in scenario.local.waypoints:
        inside = np.flatnonzero(_widened(waypoint.area).holds(*rows[:, 1:4].T))
        if not len(inside):
            return False
        rows = rows[inside[0] :]
    return True


def _widened(area: PoseGoal) -> PoseGoal:
    return replace(
        area,
        position_tolerance=area.position_tolerance + POSITION_TOLERANCE,
        heading_tolerance=area.heading_tolerance + HEADING_TOLERANCE,
    )
