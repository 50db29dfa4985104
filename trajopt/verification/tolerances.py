"""How far from exact a trajectory may be, and the check that compares a value with its limit."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from trajopt.core.verdict import Check
from trajopt.vehicles.car import Car
from trajopt.verification.bodies import outline

FULL_SIZE = 4.0  # m; the tolerances shrink in proportion for a shorter car
LARGEST_NUMBER = 1e15  # a larger value in a trajectory is a fault
LIMIT_SLACK = 1e-3  # the share by which a vehicle or zone limit may be passed
ANGLE = 0.9e-3  # rad
ANGLE_DRIFT = 4.5e-3  # rad


@dataclass(frozen=True)
class Tolerances:
    """The tolerances that shrink with the car, so that a scale model is judged as strictly.

    All are in metres, except `speed` (m/s): a car no faster than that is at rest, and in no gear.
    """

    position: float
    drift: float
    slot_margin: float
    clearance: float
    contact: float
    unit_gap: float
    speed: float

    @classmethod
    def of(cls, car: Car) -> Self:
        ratio = min(1.0, float(np.ptp(outline(car).real)) / FULL_SIZE)
        return cls(
            position=0.9e-3 * ratio,
            drift=18e-3 * ratio,
            slot_margin=1e-4 * ratio,
            clearance=1e-5 * ratio,
            contact=1e-6 * ratio,
            unit_gap=2.5e-4 * ratio,
            speed=1e-3 * ratio,
        )


def at_most(
    name: str, values: ArrayLike, times: ArrayLike, limit: float, unit: str, slack: float = 0.0
) -> Check:
    """Check that no value exceeds `limit` by more than the share `slack`. NaN fails.

    `times` (s) has the time of each of `values`. `unit` is that of the values and the limit.
    """
    values, times = np.atleast_1d(values), np.atleast_1d(times)
    index = values.argmax()
    worst = float(values[index]) + 0.0  # no negative zero
    return Check(name, worst <= limit * (1 + slack), worst, float(limit), unit, float(times[index]))
