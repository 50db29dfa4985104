"""Whole problems for tests that solve."""

import trajopt
from tests.support.examples import PROBLEMS
from tests.support.problem_data import VEHICLE
from trajopt.costs import Cost


def pose(x, y, heading_deg, **more):
    return {"x": x, "y": y, "heading_deg": heading_deg, **more}


def wall(*points):
    return {"kind": "polyline", "points": points}


def open_ground(goal, start=(0, 0, 0), vehicle=None, **fields):
    start = start if isinstance(start, dict) else pose(*start)
    vehicle = {**VEHICLE, "max_speed": 2.5, **(vehicle or {})}
    return trajopt.Problem(vehicle=vehicle, start=start, goal=pose(*goal), **fields)


def shipped(name, fields=None):
    return trajopt.load(PROBLEMS / f"{name}.toml", fields)


def solved(problem, **options):
    result = trajopt.solve(problem, **options)
    assert (result.status, result.message) == ("verified", "")
    return result


def cost_of(result):
    return Cost(result.problem.weights).total(result.metrics)
