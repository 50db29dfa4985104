"""An obstacle's own clearance, in every stage."""

import numpy as np
import pytest
import shapely

import trajopt
from trajopt.pipeline.obstruction import find_obstruction
from trajopt.simulation.driving.tracking.reserve import Reserve, with_reserve

VAN = {"wheelbase": 4.325, "length": 6.97, "front_overhang": 1.02, "width": 2.02}
VAN |= {"max_steering_deg": 38, "max_steering_rate_deg": 25, "max_speed": 2, "max_acceleration": 1}
DOCK = {"kind": "polyline", "points": [[-2, 0], [2, 0]], "clearance": 0.1}


def yard(clearance, obstacles, **fields):
    data = {"vehicle": VAN, "clearance": clearance, "obstacles": obstacles, "cost": "min-time"}
    data["boundary"] = [[-20, -1], [20, -1], [20, 18], [-20, 18]]
    data["start"] = {"x": -17, "y": 13, "heading_deg": 0}
    data["goal"] = {"x": 0, "y": 1.75, "heading_deg": 90}
    return trajopt.Problem.from_data(data | fields)


def lorries(**own):
    size = {"kind": "box", "y": 4.6, "length": 2.5, "width": 9}
    return [size | {"x": x, **own} for x in (-3, 3)]


def from_lorries(problem, trajectory):
    bodies = shapely.polygons(problem.scenario.car.outlines(trajectory.poses))
    both = shapely.MultiPolygon([shapely.Polygon(s.points) for s in problem.scenario.solids[:2]])
    return shapely.distance(bodies, both).min()


@pytest.mark.parametrize("cost", ["min-time", {"time": 1, "steering_rate": 0.1, "proximity": 0.01}])
@pytest.mark.parametrize("larger", [False, True])
def test_a_van_backs_up_to_a_dock_and_keeps_away_from_lorries(larger, cost):
    if larger:
        ground = [[-20, 0], [20, 0], [20, 18], [-20, 18]]
        problem = yard(0.1, lorries(clearance=0.4), boundary=ground, cost=cost)
    else:
        problem = yard(0.4, [*lorries(), DOCK], cost=cost)
    result = trajopt.solve(problem)
    assert result.status == "verified"
    assert 0.1 <= result.metrics["clearance"] <= 0.125 + 1e-3
    assert 0.4 <= from_lorries(problem, result.trajectory) < 0.45


def test_the_verifier_rejects_a_breach_and_gives_the_true_distance():
    near = trajopt.solve(yard(0.1, lorries())).trajectory
    strict = yard(0.1, lorries(clearance=0.4))
    [failure] = trajopt.verify(strict, near).failures
    assert (failure.name, failure.limit) == ("larger clearance", 0.4)
    assert failure.worst == pytest.approx(from_lorries(strict, near), abs=0.01)
    assert trajopt.verify(yard(0.11, lorries(clearance=0.05)), near)["clearance"].limit == 0.05


def test_a_goal_within_an_own_clearance_is_refused():
    with pytest.raises(trajopt.ProblemError, match=r"0\.74 m from .* its own clearance is 0\.8 m"):
        yard(0.1, lorries(clearance=0.8))


@pytest.mark.parametrize(("usual", "own", "needed"), [(0.1, 0.5, "3.02"), (0.5, 0.1, None)])
def test_the_proof_of_a_narrow_gap_uses_the_own_clearances(usual, own, needed):
    walls = [
        {"kind": "polyline", "points": [[-8, y0], [-8, y1]], "clearance": own}
        for y0, y1 in ((-1, 11.7), (14.3, 18))
    ]
    found = find_obstruction(yard(usual, walls).scenario)
    assert (found and found.values["needed"]) == needed
    assert not found or found.values["gap"] == "2.60"


def test_a_reserve_adds_to_every_clearance():
    stricter = with_reserve(yard(0.4, [*lorries(), DOCK]), Reserve(0, 0, 0.02, 0))
    np.testing.assert_allclose(stricter.scenario.clearances, [0.42, 0.42, 0.12, 0.42])
