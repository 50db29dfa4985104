"""Small problems, as the data of a file, for the tests of reading them."""

import pytest

from trajopt.errors import ProblemError
from trajopt.files.problems import problem_files
from trajopt.problem.overrides import set_fields
from trajopt.problem.problem import Problem

VEHICLE = {
    "wheelbase": 2.7,
    "front_overhang": 1.0,
    "rear_overhang": 1.2,
    "width": 1.8,
    "max_steering_deg": 26.15,
    "max_steering_rate_deg": 25,
    "max_speed": 2.0,
    "max_acceleration": 1.0,
}
PLAIN = {
    "vehicle": VEHICLE,
    "start": {"x": 0, "y": 0, "heading_deg": 0},
    "goal": {"x": 20, "y": 0, "heading_deg": 0},
}
BAY = {
    "vehicle": VEHICLE,
    "layout": {"kind": "perpendicular", "slot_length": 5.5, "slot_width": 2.5, "aisle_width": 6},
}
ROW = {
    "first": 1,
    "last": 10,
    "x": 10,
    "y": -6,
    "direction_deg": 0,
    "heading_deg": 90,
    "slot_length": 6,
    "slot_width": 3,
}
LOT = {
    **PLAIN,
    "goal": {"slot": "any"},
    "car_park": {
        "manoeuvring_distance": 8,
        "rows": [ROW],
        "lanes": [{"name": "the aisle", "start": [-5, 0], "end": [45, 0], "width": 6}],
    },
}


def build(base, fields=None):
    return Problem.from_data(set_fields(base, fields or {}))


def refusal(base, fields):
    with pytest.raises(ProblemError) as refused:
        build(base, fields)
    return str(refused.value)


def box(left, right, bottom, top, **more):
    corners = [[left, bottom], [right, bottom], [right, top], [left, top]]
    return {"kind": "polygon", "points": corners, **more}


def to_toml(problem):
    return problem_files(problem, "a.toml")["a.toml"].decode()
