"""Lanes that only touch, and zones too thin for any knot to land in."""

from itertools import pairwise

import numpy as np
import pytest

import trajopt
from benchmarks.lanes import lane_scene
from tests.support.problem_data import LOT, ROW, build
from tests.support.scenes import cost_of, open_ground, solved


def road(*joints, **more):
    return [{"start": [a, 0], "end": [b, 0], "width": 6, **more} for a, b in pairwise(joints)]


@pytest.mark.parametrize("joints", [(20,), (8, 8.01, 8.1, 20), range(0, 40, 3)])
def test_lanes_that_touch_are_one_road(joints):
    whole, cut = (
        solved(build(LOT, {"goal.slot": 10, "car_park.lanes": road(-5, *inner, 50)}))
        for inner in ((), joints)
    )
    assert cost_of(cut) == pytest.approx(cost_of(whole), rel=0.01)


def test_the_nearer_slot_wins_though_it_lies_past_a_joint():
    rows = [{**ROW, "first": n, "last": n, "x": x} for n, x in ((1, 30), (2, -45))]
    park = {"rows": rows, "lanes": road(-60, 12, 50, one_way=False)}
    assert solved(build(LOT, {"car_park": park, "cost": "min-time"})).chosen_slot == "1"


@pytest.mark.parametrize("thickness", [0.001, 0.05, 0.2, 1.0])
@pytest.mark.parametrize("applies_to", ["body", "rear-axle"])
def test_a_bump_costs_only_the_time_to_slow_down(thickness, applies_to):
    points = [[13, -30], [13 + thickness, -30], [13 + thickness, 30], [13, 30]]
    fields = {
        "cost": "min-time",
        "zones": [{"points": points, "max_speed": 1.0, "applies_to": applies_to}],
    }
    result = solved(open_ground((30, 0, 0), vehicle={"max_speed": 3}, **fields))
    # At 1 m/s², speeding up and braking lose 3 s, and slowing to 1 m/s and back loses 4/3 s.
    slow = thickness + result.problem.scenario.car.length * (applies_to == "body")
    least = (30 - slow) / 3 + slow + 3 + 4 / 3
    assert least <= result.metrics["duration"] <= 1.01 * least


@pytest.mark.parametrize("start", [{"y": 3}, {"heading_deg": 90}, {"x": -5}])
def test_a_start_on_the_edge_of_the_rules(start):
    solved(build(LOT, {"goal.slot": 8, **{f"start.{field}": v for field, v in start.items()}}))


def test_the_search_cuts_no_corner_between_lanes():
    lanes = [*road(-5, 23), {"start": [20, 3], "end": [20, 30], "width": 6}]
    park = {"lanes": lanes, "manoeuvring_distance": 0}
    for seed in range(4):
        x, y, _ = trajopt.plan(open_ground((20, 25, 90), car_park=park, seed=seed)).sample(0.002).T
        assert np.minimum(y - 3, 17 - x).max() < 1e-3


@pytest.mark.parametrize("seed", range(16))
def test_a_scene_with_a_path_is_optimized(seed):
    result = trajopt.solve(trajopt.Problem.from_data(lane_scene(seed)))
    assert result.status == ("verified" if result.search and result.search.paths else "no_path")
    assert seed % 2 or result.status == "verified"
