"""What a trajectory shows beyond its metrics: which limits bind, and what each move does."""

import math
from typing import NamedTuple

import numpy as np
import shapely

from trajopt.core.trajectory import Trajectory
from trajopt.figures.signals import limits
from trajopt.files.trajectories import columns_of
from trajopt.motion.metrics import rest_speed, signals
from trajopt.motion.swept import legs
from trajopt.scene.scenario import Scenario

AT_LIMIT = 0.99  # of it
USED = 0.1  # of a slot's area, which a body must cover at once


class Move(NamedTuple):
    """One move in a `gear`: its `length` (m), and its net `turn` (°), positive to the left."""

    gear: int
    length: float
    turn: float


def binding_shares(scenario: Scenario, trajectory: Trajectory) -> dict[str, float]:
    """Give, for each limited signal, the share of the time that it spends at its limit.

    `any` is the share in which at least one does. A limit of 0 is a ban, and does not count.
    """
    columns, steps = columns_of(scenario.car, trajectory), np.diff(trajectory.t)
    at: dict[str, np.ndarray] = {}
    for name, (low, high) in limits(scenario, trajectory).items():
        values = np.asarray(columns[name])
        near = ((values >= AT_LIMIT * high) & (np.asarray(high) > 0)) | (
            (values <= AT_LIMIT * low) & (np.asarray(low) < 0)
        )
        is_held = name in ("omega", "jerk") or (name == "a" and trajectory.jerk is None)
        at[name] = near[:-1] if is_held else near[:-1] & near[1:]
    at["any"] = np.any(list(at.values()), axis=0)
    return {name: float(steps[rows].sum() / steps.sum()) for name, rows in at.items()}


def moves_of(scenario: Scenario, trajectory: Trajectory) -> list[Move]:
    """Measure each move in one gear."""
    driven, heading = signals(scenario.car, trajectory).s, np.unwrap(trajectory.theta)
    return [
        Move(gear, float(np.ptp(driven[rows])), math.degrees(heading[rows][-1] - heading[rows][0]))
        for gear, rows in legs(scenario.car, trajectory)
    ]


def seconds_at_rest(scenario: Scenario, trajectory: Trajectory) -> float:
    """Give the time for which the vehicle stands still."""
    still = np.abs(trajectory.v) <= rest_speed(scenario.car)
    return float(np.diff(trajectory.t)[still[:-1] & still[1:]].sum())


def slots_used(scenario: Scenario, trajectory: Trajectory) -> list[str]:
    """Name the empty slots that the vehicle enters on its way, beside those at its ends."""
    car, slots = scenario.car, [slot for slot in scenario.slots if not slot.occupied]
    if not slots:
        return []
    poses = trajectory.configurations(len(car.trailers))
    bodies = np.array([shapely.polygons(outlines) for outlines in car.bodies_at(poses)])
    areas = np.array([shapely.Polygon(slot.corners) for slot in slots])
    body, slot = shapely.STRtree(areas).query(bodies.ravel(), "intersects")
    covered = shapely.area(shapely.intersection(bodies.ravel()[body], areas[slot]))
    is_used = covered >= USED * shapely.area(areas[slot])
    at_ends = np.isin(body % len(poses), (0, len(poses) - 1))
    return [slots[index].name for index in np.setdiff1d(slot[is_used], slot[is_used & at_ends])]
