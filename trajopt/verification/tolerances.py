"""How far from exact a trajectory may be, and the check that compares a value with its limit."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from trajopt.core.verdict import Check
from trajopt.motion.metrics import rest_speed, size_ratio
from trajopt.vehicles.car import Car

LIMIT_SLACK = 1e-3  # the share by which a vehicle or zone limit may be passed
ANGLE = 0.9e-3  # rad
ANGLE_DRIFT = 4.5e-3  # rad


@dataclass(frozen=True)
class Tolerances:
    """Those that shrink with the car, so that a scale model is judged as hard (m and m/s)."""

    position: float
    drift: float
    slot_margin: float
    clearance: float
    contact: float
    speed: float

    @classmethod
    def of(cls, car: Car) -> Self:
        ratio = size_ratio(car)
        return cls(
            position=0.9e-3 * ratio,
            drift=18e-3 * ratio,
            slot_margin=1e-4 * ratio,
            clearance=1e-5 * ratio,
            contact=1e-6 * ratio,
            speed=rest_speed(car),
        )


def at_most(
    name: str, values: ArrayLike, times: ArrayLike, limit: float, unit: str, slack: float = 0.0
) -> Check:
    """Check the largest of `values`, which may pass `limit` by the share `slack`. NaN fails."""
    values, times = np.atleast_1d(values), np.atleast_1d(times)
    index = np.argmax(values)
    worst = float(values[index]) + 0.0  # no negative zero
    return Check(name, worst <= limit * (1 + slack), worst, float(limit), unit, float(times[index]))
