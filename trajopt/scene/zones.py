"""Places with rules of their own."""

import math
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import ArrayLike

from trajopt.core.geometry import Array, place
from trajopt.vehicles.car import Car


@dataclass(frozen=True, eq=False)
class Zone:
    """Rules that hold while any part of the vehicle is within `radius` of the polygon `points`.

    `points` (n, 2) is convex, and runs anticlockwise. If `on_axle`, only the rear axle counts.
    `max_speed` holds in both gears, and `max_steering` is in radians. `penalty` is the cost of
    each metre that the rear axle drives.
    """

    name: str
    points: Array
    max_speed: float = math.inf
    radius: float = 0.0
    on_axle: bool = False
    max_reverse_speed: float = math.inf
    max_steering: float = math.inf
    penalty: float = 0.0

    def top_speed(self, gear: float) -> float:
        """The speed limit in reverse if `gear` is negative, and otherwise forward."""
        return min(self.max_speed, self.max_reverse_speed if gear < 0 else math.inf)

    def parts_of(self, car: Car) -> list[tuple[int, Array]]:
        """The convex parts (m, 2) that count, each with the number of its unit."""
        if self.on_axle:
            return [(0, np.zeros((1, 2)))]
        return [(n, part) for n, unit in enumerate(car.units) for part in unit.solid.convex_parts]

    def binds(self, car: Car, configurations: ArrayLike, margin: float = 0.0) -> np.ndarray:
        """Tell, for each set of configurations (n, m, k), whether their hull comes into the zone.

        So m is 1 for a vehicle that stands, and 2 for a short step. `margin` (m) widens the zone.
        """
        sets, area = np.asarray(configurations, float), shapely.Polygon(self.points)
        if not len(sets):
            return np.zeros(0, bool)
        poses = car.body_poses(sets.reshape(-1, sets.shape[-1]))
        reach, inside = self.radius + margin, np.zeros(len(sets), bool)
        low, high = self.points.min(axis=0) - reach, self.points.max(axis=0) + reach
        for unit, part in self.parts_of(car):
            points = place(part, poses[unit]).reshape(len(inside), -1, 2)
            near = ((points.max(axis=1) >= low) & (points.min(axis=1) <= high)).all(axis=1)
            hulls = shapely.convex_hull(shapely.linestrings(np.tile(points[near], (1, 2, 1))))
            inside[near] |= shapely.distance(area, hulls) <= reach
        return inside
