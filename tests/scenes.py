"""Whole problems for tests that solve."""

from pathlib import Path

import trajopt

PROBLEMS = Path(__file__).parents[1] / "problems"
VEHICLE = {
    "wheelbase": 2.7,
    "front_overhang": 1.0,
    "rear_overhang": 1.2,
    "width": 1.8,
    "max_steering_deg": 26.15,
    "max_steering_rate_deg": 25,
    "max_speed": 2.5,
    "max_acceleration": 1.0,
}


def pose(x, y, heading_deg, **more):
    return {"x": x, "y": y, "heading_deg": heading_deg, **more}


def wall(*points):
    return {"kind": "polyline", "points": points}


def open_ground(goal, start=(0, 0, 0), vehicle=None, **fields):
    start = start if isinstance(start, dict) else pose(*start)
    vehicle = {**VEHICLE, **(vehicle or {})}
    return trajopt.Problem(vehicle=vehicle, start=start, goal=pose(*goal), **fields)


def shipped(name, fields=None):
    return trajopt.load(PROBLEMS / f"{name}.toml", fields)


def solved(problem, **options):
    result = trajopt.solve(problem, **options)
    assert (result.status, result.message) == ("verified", "")
    return result


def cost_of(result):
    return sum(weight * result.metrics[term] for term, weight in result.problem.weights.items())
