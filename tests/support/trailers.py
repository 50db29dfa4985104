"""A car with trailers that drives round a circle, where everything has a closed form."""

import math

import numpy as np

from trajopt import Problem
from trajopt.motion.rollout import roll_out

CAR = {
    "wheelbase": 2.5,
    "front_overhang": 1.0,
    "rear_overhang": 0.8,
    "width": 1.8,
    "max_steering_deg": 35,
    "max_steering_rate_deg": 40,
    "max_speed": 2.0,
    "max_acceleration": 1.0,
}
RADIUS = 10.0
STEERING = math.atan(CAR["wheelbase"] / RADIUS)


def trailer(**fields):
    sizes = {"wheelbase": 4.0, "front_overhang": -2.0, "rear_overhang": 1.0, "width": 2.0}
    return {"hitch_offset": 0.0, **sizes, "max_hitch_deg": 60, **fields}


def towing(trailers, hitches=None, **fields):
    """A problem that starts at 2 m/s, on the circle about (0, RADIUS)."""
    start = {"x": 0, "y": 0, "heading_deg": 0, "speed": 2.0, "steering_deg": math.degrees(STEERING)}
    data = {
        "vehicle": {**CAR, "trailers": trailers},
        "start": {**start, "hitch_deg": hitches and np.degrees(hitches).tolist()},
        "goal": {"x": 100, "y": 0, "heading_deg": 0},
        "clearance": 0,
    }
    return Problem.from_data(data).with_fields(fields)


def circle(problem, seconds):
    t = np.array([0.0, seconds])
    return roll_out(problem.scenario, t, np.full(2, 2.0), np.full(2, STEERING))
