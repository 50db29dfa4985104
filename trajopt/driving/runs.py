"""One simulated run, and how it is judged."""

import math
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, get_args

import numpy as np

from trajopt.collision.distance import NO_EDGE
from trajopt.collision.world import build_world
from trajopt.core.geometry import Array, Pose, place
from trajopt.core.trajectory import Trajectory, held_rate
from trajopt.curves.textbook import seen_from
from trajopt.driving.contact import FAR, Contact, ContactMonitor, describe
from trajopt.driving.plant import ROW_WIDTH
from trajopt.driving.tuning import HEADING_TOLERANCE, POSITION_TOLERANCE
from trajopt.motion.metrics import rest_speed
from trajopt.scene.goals import PoseGoal, SlotGoal
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.car import Car
from trajopt.wording import say

Outcome: TypeAlias = Literal["parked", "contact", "missed", "jackknifed"]


def outcomes_of(car: Car) -> tuple[Outcome, ...]:
    """Give the ways in which a run may end. It has jack-knifed once a hitch passes its limit."""
    return tuple(name for name in get_args(Outcome) if car.trailers or name != "jackknifed")


def configurations(rows: Array) -> Array:
    """Give the pose and the hitch angles (..., 3 + k) of recorded rows."""
    return np.concatenate([rows[..., 1:4], rows[..., ROW_WIDTH:]], axis=-1)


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
    t, x, y, theta, v, _, *hitches = last_row.tolist()
    pose, contact = Pose(x, y, theta), None
    outcome: Outcome = "missed"
    if monitor.edge != NO_EDGE:
        contact = describe(scenario, build_world(scenario), monitor.edge, t, pose)
        outcome = "contact"
    elif any(abs(h) > one.max_hitch for h, one in zip(hitches, scenario.car.trailers, strict=True)):
        outcome = "jackknifed"
    elif abs(v) <= rest_speed(scenario.car) and _is_in_place(scenario, pose, hitches):
        outcome = "parked"
    error = seen_from(scenario.to_local(intended), pose)
    return Ending(outcome, error, monitor.least if monitor.least < FAR else None, t, contact)


def as_trajectory(scenario: Scenario, rows: Array) -> Trajectory:
    """Turn recorded rows into a trajectory in the problem's coordinates."""
    t, x, y, theta, v, delta, *hitches = rows.T.copy()
    x, y = x + scenario.start.x, y + scenario.start.y
    return Trajectory(
        t, x, y, theta, v, delta, held_rate(t, v), held_rate(t, delta), None, *hitches
    )


def _is_in_place(scenario: Scenario, pose: Pose, hitches: list[float]) -> bool:
    """Tell whether each body that must be is inside the slot, or all are near a pose goal."""
    car, goal = scenario.car, scenario.local.single_goal
    if isinstance(goal, SlotGoal):
        slot = goal.slot
        poses = car.body_poses((*seen_from(Pose(slot.x, slot.y, slot.heading), pose), *hitches))
        corners = [place(body.outline, at) for body, at in zip(car.bodies, poses, strict=True)]
        inside = np.abs(np.vstack(corners[goal.first_body :])) <= (slot.length / 2, slot.width / 2)
        return bool(inside.all())
    aligned = np.abs(np.subtract(hitches, goal.end_hitches(car))) <= HEADING_TOLERANCE
    return bool(_widened(goal).holds(*pose) and aligned.all())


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


def outcome_label(outcome: str, scenario: Scenario, lang: str) -> str:
    """Give an outcome in words. A vehicle parks only in a slot."""
    arrived = outcome == "parked" and not scenario.goal.slots
    return say(f"drive.outcome.{'arrived' if arrived else outcome}", lang)
