"""How trailers cut the corner in a long, steady turn."""

import math
from typing import NamedTuple

import numpy as np
import shapely

from trajopt.vehicles.bicycle import pivot
from trajopt.vehicles.car import Car
from trajopt.vehicles.train import steady_turn


class Circling(NamedTuple):
    """A steady turn to the left, in radians and metres.

    `off_tracking` is how far the last axle runs inside the front axle's track. All the bodies
    cover a ring between the radii `inner` and `outer`.
    """

    steering: float
    hitches: tuple[float, ...]
    off_tracking: float
    inner: float
    outer: float

    @property
    def swept_width(self) -> float:
        return self.outer - self.inner


def circling(car: Car, steering: float) -> Circling | None:
    """The turn that a steering angle above 0 settles to; `None` if the trailers cannot follow."""
    radius, ahead = 1 / float(car.curvature(steering)), pivot(car.bicycle, steering)
    if (settled := steady_turn(car.trailers, radius, ahead)) is None:
        return None
    hitches = tuple(hitch for hitch, _ in settled)
    turning = (-ahead, -radius, 0, *hitches)  # about the turn's centre
    if (np.abs(np.array(hitches)) > car.hitch_limits).any() or car.folds(turning):
        return None
    outlines = car.solids_at(turning)
    outer = float(np.hypot(*np.vstack(outlines).T).max())
    inner = min(shapely.Polygon(outline).distance(shapely.Point(0, 0)) for outline in outlines)
    front = math.hypot(radius, car.wheelbase - ahead)
    return Circling(
        steering, hitches, front - (settled[-1][1] if settled else radius), inner, outer
    )


def tightest_circling(car: Car) -> Circling:
    """The turn at full lock, or else with as much steering as the hitch limits allow."""
    low, high = 0.0, car.max_steering
    found = circling(car, high)
    while found is None or (low and high - low > 1e-12):
        middle = (low + high) / 2
        if tried := circling(car, middle):
            low, found = middle, tried
        else:
            high = middle
    return found
