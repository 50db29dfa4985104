import pytest

from tests.support.examples import LAYOUTS, example
from trajopt.costs import Cost
from trajopt.motion.time_parameterization import time_path
from trajopt.planning.baselines.textbook import geometric
from trajopt.planning.query import build_query
from trajopt.verification import verify_trajectory


def search(problem):
    return geometric(build_query(problem.scenario, Cost(problem.weights)), problem)


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        *((name, {}) for name in LAYOUTS),
        ("parallel", {"layout.side": "left"}),
        ("parallel", {"start.heading_deg": 8}),
        ("parallel", {"start.x": -8.0}),
        ("parallel", {"goal.centred": True}),
        ("parallel", {"clearance": 0, "layout.slot_length": 7.0}),
        ("parallel", {"goal.x": -1.5, "goal.y": 0, "goal.heading_deg": 0}),
        ("perpendicular", {"start.y": 4.6}),
        ("perpendicular", {"start.speed": 1.0}),
        ("angled", {"layout.entry": "tail", "layout.side": "left"}),
    ],
)
def test_its_path_passes_the_verifier(name, fields):
    problem = example(name, fields)
    [path] = search(problem).paths
    assert verify_trajectory(problem.scenario, time_path(problem.scenario, path)).passed


@pytest.mark.parametrize(
    ("name", "fields", "reason"),
    [
        (
            "parallel",
            {"clearance": 0, "layout.slot_length": 6.9},
            r"6.9 m long, and one reverse move needs 6.99 m",
        ),
        ("parallel", {"layout.slot_length": 7.1}, "too short"),
        ("parallel", {"vehicle.max_reverse_speed": 0}, "max_reverse_speed"),
        ("parallel", {"start.heading_deg": 180}, "faces 180.0 degrees away"),
        ("perpendicular", {"max_gear_changes": 0}, "needs 1 gear changes"),
        ("perpendicular", {"layout.entry": "nose"}, "runs into the car"),
        ("contest/slot-10", {}, "shift it by at most 9.95 m"),
    ],
)
def test_it_says_why_it_fails(name, fields, reason):
    found = search(example(name, fields))
    assert not found.paths
    assert reason in found.failure
