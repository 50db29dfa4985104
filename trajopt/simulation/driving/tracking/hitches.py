"""The hitch angles of a simulated run: the true ones, and the controller's estimate of them."""

from typing import NamedTuple, Self

import numpy as np

from trajopt.core.geometry import Array
from trajopt.core.jit import kernel
from trajopt.scene.scenario import Scenario
from trajopt.simulation.driving.plant import ROW_WIDTH, Plant, State, arc_between
from trajopt.simulation.driving.tracking.controller import HITCH, Reference
from trajopt.simulation.driving.tuning import HITCH_TRUST
from trajopt.vehicles.bicycle import bicycle_twist
from trajopt.vehicles.train import swing_hitches


class Hitches(NamedTuple):
    """`true`, `believed` and `foreseen` (k,) change during a run. Each fix has a row of `noise`."""

    joints: np.ndarray
    noise: Array
    true: Array
    believed: Array
    foreseen: Array

    @classmethod
    def at_start(cls, scenario: Scenario, noise: Array) -> Self:
        angles = (np.array(scenario.start_hitches, dtype=float) for _ in range(3))
        return cls(scenario.car.joints, noise, *angles)


@kernel
def swing(plant: Plant, joints: np.ndarray, angles: Array, before: State, after: State) -> None:
    """Move the hitch `angles` on by one short step of the car."""
    length, steering = arc_between(plant, before, after)
    swing_hitches(joints, angles, bicycle_twist(plant.model, length, steering, np))


@kernel
def measure(hitches: Hitches, fix: int) -> None:
    """Move the estimate some way toward a noisy measurement of each angle."""
    for n in range(len(hitches.true)):
        seen = hitches.true[n] + hitches.noise[fix, n]
        hitches.believed[n] += HITCH_TRUST * (seen - hitches.believed[n])


@kernel
def look_ahead(hitches: Hitches) -> None:
    """Begin a prediction from the present estimate."""
    for n in range(len(hitches.true)):
        hitches.foreseen[n] = hitches.believed[n]


@kernel
def feedback(reference: Reference, tick: int, hitches: Hitches) -> float:
    """Give the change of steering (rad) that the `foreseen` errors of the angles call for."""
    change = 0.0
    for n in range(len(hitches.true)):
        error = hitches.foreseen[n] - reference.hitches[tick, n]
        change -= reference.gains[tick, HITCH + n] * error
    return change


@kernel
def record_hitches(hitches: Hitches, row: Array) -> bool:
    """Write the true angles after the car's columns, and tell whether one has passed its limit."""
    folded = False
    for n in range(len(hitches.true)):
        row[ROW_WIDTH + n] = hitches.true[n]
        folded = folded or abs(hitches.true[n]) > hitches.joints[n]["limit"]
    return folded
