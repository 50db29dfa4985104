"""Small scenes for the planners' tests."""

import numpy as np

from trajopt.costs import Cost
from trajopt.motion.time_parameterization import time_path
from trajopt.planning import search
from trajopt.problem.problem import Problem
from trajopt.verification import verify_trajectory


def errand(goal, walls=(), *, scale=1.0, vehicle=(), start=(), **fields):
    """From the origin to `goal` (x, y, degrees) past polylines. The turning radius is 5."""
    sizes = {"wheelbase": 2.7, "front_overhang": 1.0, "rear_overhang": 1.0, "width": 1.8}
    sizes |= {"turning_radius": 5.0, "max_speed": 2.0, "max_acceleration": 1.0}
    car = {name: scale * size for name, size in sizes.items()}
    car |= {"turning_radius_at": "rear-axle", "max_steering_rate_deg": 30, **dict(vehicle)}
    return Problem(
        vehicle=car,
        clearance=0.1 * scale,
        start={"x": 0, "y": 0, "heading_deg": 0, **dict(start)},
        goal={"x": scale * goal[0], "y": scale * goal[1], "heading_deg": goal[2]},
        obstacles=[{"kind": "polyline", "points": (scale * np.array(w)).tolist()} for w in walls],
        **fields,
    )


def run(problem, planner, **fields):
    problem = problem.with_fields({"planner": planner, **fields})
    return search(problem.scenario, Cost(problem.weights), problem)


def faults(problem, found):
    """What the verifier, which shares no geometry with the planners, finds in their paths."""
    assert found.paths, found.failure
    scenario = problem.scenario
    verdicts = [verify_trajectory(scenario, time_path(scenario, path)) for path in found.paths]
    return [check.name for verdict in verdicts for check in verdict.failures]
