"""One simulated run, and how it is judged."""

import math
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, get_args

import numpy as np
import shapely

from trajopt.core.geometry import Array, Pose, place
from trajopt.core.trajectory import Trajectory, held_rate
from trajopt.curves.textbook import seen_from
from trajopt.motion.metrics import rest_speed
from trajopt.scene.goals import PoseGoal, SlotGoal
from trajopt.scene.region import RegionGoal
from trajopt.scene.scenario import Scenario
from trajopt.simulation.driving.contact import FAR, Contact, first_contact
from trajopt.simulation.driving.plant import configurations, rows_at
from trajopt.simulation.driving.tuning import HEADING_TOLERANCE, POSITION_TOLERANCE
from trajopt.vehicles.car import Car
from trajopt.wording import say

Outcome: TypeAlias = Literal["parked", "contact", "missed", "jackknifed"]


def outcomes_of(car: Car) -> tuple[Outcome, ...]:
    """Give the ways in which a run may end. It jack-knifes at a hitch's limit, or if units meet."""
    return tuple(name for name in get_args(Outcome) if car.trailers or name != "jackknifed")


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


def judge(scenario: Scenario, intended: Pose, rows: Array) -> tuple[Array, Ending]:
    """Decide how a run ended. Also give its `rows`, in `scenario.local`, up to the first mishap.

    `intended` is where the plan ends. The scenario must have one goal, not a choice of slots.
    """
    car, placed = scenario.car, configurations(rows)
    folded = np.flatnonzero((np.abs(placed[:, 3:]) > car.hitch_limits).any(1) | car.folds(placed))
    rows = rows[: folded[0] + 1] if len(folded) else rows
    clearance, contact = first_contact(scenario, rows, stays=not scenario.single_goal.speed)
    if contact:
        rows = np.vstack([rows[rows[:, 0] < contact.time], rows_at(rows, np.array([contact.time]))])
    t, x, y, theta, v, _, *hitches = rows[-1].tolist()
    pose = Pose(x, y, theta)
    outcome: Outcome = "missed"
    if contact:
        outcome = "contact"
    elif len(folded):
        outcome = "jackknifed"
    elif abs(v) <= rest_speed(car) and _is_in_place(scenario, pose, hitches):
        outcome = "parked" if _passes_waypoints(scenario, rows) else "missed"
    error = seen_from(scenario.to_local(intended), pose)
    return rows, Ending(outcome, error, clearance if clearance < FAR else None, t, contact)


def as_trajectory(scenario: Scenario, rows: Array) -> Trajectory:
    """Turn recorded rows into a trajectory in the problem's coordinates."""
    t, x, y, theta, v, delta, *hitches = rows.T.copy()
    x, y = x + scenario.start.x, y + scenario.start.y
    return Trajectory(
        t, x, y, theta, v, delta, held_rate(t, v), held_rate(t, delta), None, *hitches
    )


def _is_in_place(scenario: Scenario, pose: Pose, hitches: list[float]) -> bool:
    """Tell whether each body that must be is inside the slot, or all are near their goal."""
    car, goal = scenario.car, scenario.local.single_goal
    if isinstance(goal, SlotGoal):
        slot = goal.slot
        corners = car.bodies_at((*seen_from(Pose(slot.x, slot.y, slot.heading), pose), *hitches))
        inside = np.abs(np.vstack(corners[goal.first_body :])) <= (slot.length / 2, slot.width / 2)
        return bool(inside.all())
    aligned = np.abs(np.subtract(hitches, goal.end_hitches(car))) <= HEADING_TOLERANCE
    if isinstance(goal, RegionGoal):
        units = zip(goal.held(car), car.body_poses((*pose, *hitches)), strict=False)
        held = shapely.points(np.vstack([place(points, at) for points, at in units]))
        if not shapely.dwithin(shapely.Polygon(goal.points), held, POSITION_TOLERANCE).all():
            return False
    return bool(_widened(goal).holds(*pose) and (goal.any_hitches or aligned.all()))


def _passes_waypoints(scenario: Scenario, rows: Array) -> bool:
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
