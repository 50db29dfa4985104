"""One solve of each kind, shared by the tests of the figures."""

import dataclasses

import pytest

import trajopt
from tests.support.examples import PROBLEMS
from trajopt.core.diagnostics import RankedSlot

AWKWARD_NAME = "$a_b_c$ #1 50% & <b> 车位"


@pytest.fixture(scope="session")
def parked():
    """A bay with a gear change and an awkward name. It has a ranking, so every figure has data."""
    problem = trajopt.load(PROBLEMS / "perpendicular.toml").with_fields({"name": AWKWARD_NAME})
    ranking = (
        RankedSlot("7", 2.0, 3.0, "chosen"),
        RankedSlot("8", 2.5, 3.5, "costlier"),
        RankedSlot("9", 2.6, None, "unsolved"),
        RankedSlot("10", 4.0, None, "cannot_win"),
        RankedSlot("11", None, None, "out_of_reach"),
    )
    return dataclasses.replace(trajopt.solve(problem), ranking=ranking)


@pytest.fixture(scope="session")
def open_ground(parked):
    """Makes a problem with no obstacles, from the origin to (x, 0)."""

    def problem(x, **fields):
        start, goal = ({"x": at, "y": 0, "heading_deg": 0} for at in (0, x))
        return trajopt.Problem(vehicle=parked.problem.vehicle, start=start, goal=goal, **fields)

    return problem


@pytest.fixture(scope="session")
def walled_in(open_ground):
    """A dead end, and no reverse gear: the search fails, but geometry proves nothing."""
    wall = {"kind": "polyline", "points": [[-5, 4], [7, 4], [7, -4], [-5, -4]]}
    problem = open_ground(14, obstacles=[wall], search={"max_iterations": 200})
    return trajopt.solve(problem.with_fields({"vehicle.max_reverse_speed": 0}))


@pytest.fixture(scope="session")
def car_park():
    return trajopt.load(PROBLEMS / "contest" / "slot-82.toml")
