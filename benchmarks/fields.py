"""Wide fields of obstacles, for a small car that only drives forward and keeps 10 m from them."""

import math
from typing import Any

import numpy as np
import shapely

KEPT = 10  # m, from the rear axle to an obstacle; also the turning radius

# Problem D of CUMCM 2012, the robot. The exact lengths are those of the published solutions.
_CONTEST = [
    [(300, 400), (500, 400), (500, 600), (300, 600)],
    [(360, 240), (500, 240), (540, 330), (400, 330)],
    [(280, 100), (410, 100), (345, 210)],
    [(80, 60), (230, 60), (230, 210), (80, 210)],
    [(60, 300), (235, 300), (150, 435)],
    [(0, 470), (220, 470), (220, 530), (0, 530)],
    [(150, 600), (240, 600), (270, 680), (180, 680)],
    [(370, 680), (430, 680), (430, 800), (370, 800)],
    [(540, 600), (670, 600), (670, 730), (540, 730)],
    [(640, 520), (720, 520), (720, 600), (640, 600)],
    [(500, 140), (800, 140), (800, 200), (500, 200)],
]
A, B, C = (300, 300), (100, 700), (700, 640)
TRIPS = {  # the places in turn, the heading that the exact way starts with, and its length
    "O to A": ([A], 71.7, 471.0372),
    "O to B": ([B], 80.56, 853.7001),
    "O to C": ([C], 12.2, 1088.1952),
    "The tour": ([A, B, C, (0, 0)], 71.7, 2730.009),
}


def _problem(size: float, heading: float, goal: tuple[float, float]) -> dict[str, Any]:
    """The car is a square of this `size`, with its rear axle on its back edge."""
    sizes = {"wheelbase": size, "front_overhang": 0, "rear_overhang": 0, "width": size}
    limits = {"max_speed": 5, "max_reverse_speed": 0, "max_acceleration": 100}
    turning = {"max_steering_deg": math.degrees(math.atan(size / KEPT))}
    return {
        "cost": "min-length",
        "clearance": KEPT - size / 2,
        "vehicle": sizes | limits | turning | {"max_steering_rate_deg": 1000},
        "start": {"x": 0, "y": 0, "heading_deg": heading},
        "goal": {"x": goal[0], "y": goal[1], "heading_tolerance_deg": 180},
    }


def contest(trip: str, size: float, side: int = 1) -> dict[str, Any]:
    """Give one of the `TRIPS` as a problem. A `side` of -1 mirrors it."""
    places, heading, _ = TRIPS[trip]

    def placed(points: Any) -> Any:
        return (np.array(points) * (1, side)).tolist()

    *waypoints, goal = placed(places)
    obstacles = [{"kind": "polygon", "points": placed(points)} for points in _CONTEST]
    low, high = -2 * KEPT, 800 + KEPT  # the ends need a little room outside the field
    return _problem(size, side * heading, goal) | {
        "boundary": placed([(low, low), (high, low), (high, high), (low, high)]),
        "obstacles": [*obstacles, {"kind": "circle", "x": 550, "y": side * 450, "radius": 70}],
        "waypoints": [{"x": x, "y": y, "radius": 0.01} for x, y in waypoints],
    }


def field(number: int, seed: int) -> dict[str, Any]:
    """Give a random field of 14 boxes, which leave both ends free."""
    random, goal = np.random.default_rng([seed, number]), (700.0, 0.0)
    boxes: list[dict[str, Any]] = []
    while len(boxes) < 14:
        (x, y), (length, width) = random.uniform((0, -200), (700, 200)), random.uniform(30, 160, 2)
        room = shapely.MultiPoint([(0, 0), goal]).distance(shapely.Point(x, y))
        if room > math.hypot(length, width) / 2 + 4 * KEPT:
            sizes = {"length": length, "width": width, "heading_deg": random.uniform(0, 180)}
            boxes.append({"kind": "box", "x": x, "y": y, **sizes})
    return _problem(float(random.choice([0.5, 0.5, 2])), 0, goal) | {"obstacles": boxes}
