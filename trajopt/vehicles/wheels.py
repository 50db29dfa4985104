"""Where a vehicle's wheels are."""

import numpy as np

from trajopt.core.geometry import Array
from trajopt.vehicles.car import Car

TRACK_SHARE = 0.84  # of a body's width, where no track is given


def track_of(car: Car) -> float:
    """Give the distance (m) between the centres of the two wheels of one of the car's axles."""
    return car.track or TRACK_SHARE * float(np.ptp(car.convex_part[:, 1]))


def hubs(car: Car) -> list[Array]:
    """Give the centres (n, 2) of each unit's wheels, in its own frame.

    They are in the order rear right, rear left, front right, front left. A trailer has two.
    """
    sides = np.array([(0.0, -0.5), (0.0, 0.5)])
    rear = sides * track_of(car)
    towed = [sides * TRACK_SHARE * trailer.width for trailer in car.trailers]
    return [np.vstack([rear, rear + np.array([car.wheelbase, 0.0])]), *towed]
