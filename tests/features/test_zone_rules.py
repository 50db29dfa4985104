"""Zones that forbid reversing, limit the steering or charge for each metre."""

from dataclasses import replace

import numpy as np
import pytest

import trajopt
from tests.support.problem_data import PLAIN, box, refusal
from tests.support.scenes import cost_of, open_ground, shipped, solved

CART = {"hitch_offset": 1.5, "wheelbase": 3, "front_overhang": -1, "rear_overhang": 1}
CART |= {"width": 1.8, "max_hitch_deg": 70}
WALKER = {"kind": "circle", "x": 0, "y": 0, "radius": 0.3, "motion": [[0, 5, -6], [30, 5, 30]]}
each_kind = pytest.mark.parametrize(
    "more",
    [{}, {"planner": "hybrid-astar"}, {"vehicle": {"trailers": [CART]}}, {"obstacles": [WALKER]}],
    ids=["car", "lattice", "trailer", "mover"],
)


def zone(left, right, bottom, top, **rules):
    return {"points": box(left, right, bottom, top)["points"], **rules}


def broken(problem, trajectory):
    return {check.name for check in trajopt.verify(problem, trajectory).failures}


@each_kind
def test_without_reversing_the_vehicle_goes_round(more):
    free = open_ground((-8, 0, 0), cost="min-time", **more)
    ruled = free.with_fields({"zones": [zone(-60, 60, -60, 60, max_reverse_speed=0)]})
    assert solved(ruled).trajectory.v.min() > -1e-6
    assert broken(ruled, solved(free).trajectory) == {"zone reverse speed"}


@each_kind
@pytest.mark.parametrize("limit", [0, 4])
def test_the_steering_is_limited_on_a_crossing(more, limit):
    free = open_ground((36, 9, 0), cost="min-steering", **more)
    ruled = free.with_fields({"zones": [zone(8, 10, -30, 30, max_steering_deg=limit)]})
    motion = solved(ruled).trajectory
    on_it = (motion.x > 4.5) & (motion.x < 11)
    assert np.degrees(abs(motion.delta[on_it])).max() <= limit + 1e-3
    assert broken(ruled, solved(free).trajectory) == {"zone steering"}


def test_a_limit_on_steering_may_cover_the_whole_road():
    everywhere = zone(-20, 90, -30, 30, max_steering_deg=3)
    motion = solved(open_ground((60, 8, 0), zones=[everywhere], cost="min-time")).trajectory
    assert np.degrees(abs(motion.delta)).max() == pytest.approx(3, abs=1e-3)


def test_a_slow_reverse_leaves_the_forward_speed_alone():
    slow = [zone(-60, 60, -60, 60, max_reverse_speed_kmh=1.8)]
    for x, peak in ((-3, 0.5), (20, 2.5)):
        result = solved(open_ground((x, 0, 0), zones=slow, cost="min-time"))
        assert result.metrics["peak_speed"] == pytest.approx(peak, rel=1e-3)


@pytest.mark.parametrize(("applies_to", "metres"), [("rear-axle", 2), ("body", 2 + 4.9)])
def test_a_penalty_is_paid_for_each_metre(applies_to, metres):
    across = zone(9, 11, -90, 90, penalty=0.3, applies_to=applies_to)
    result = solved(open_ground((20, 0, 0), zones=[across], cost="min-length"))
    assert result.metrics["zone_penalty"] == pytest.approx(0.3 * metres, rel=2e-3)
    assert cost_of(result) == pytest.approx(20 + 0.3 * metres, rel=0.01)


@pytest.mark.parametrize("more", [{}, {"vehicle": {"trailers": [CART]}}, {"obstacles": [WALKER]}])
def test_a_patch_is_avoided_only_if_that_is_cheaper(more):
    for penalty, is_paid in ((1e-4, True), (1, False)):
        patch = zone(18, 22, -1, 1, penalty=penalty)
        result = solved(open_ground((45, 0, 0), zones=[patch], cost="min-length", **more))
        assert (result.metrics["zone_penalty"] > 0.01 * penalty) == is_paid


def test_each_lane_of_a_finish_line_is_tried():
    """The outer lane is the furthest, but the slow steering makes it much the quickest."""
    assert cost_of(solved(shipped("u-turn/turn-1", {"cost": "min-time"}))) < 8.7


def test_a_doctored_instant_fails():
    problem = open_ground((20, 0, 0), zones=[zone(9, 11, -9, 9, max_steering_deg=0)])
    motion = solved(problem).trajectory
    delta = motion.delta + 1e-4 * (np.arange(len(motion.t)) == np.searchsorted(motion.x, 10))
    assert "zone steering" in broken(problem, replace(motion, delta=delta))


@pytest.mark.parametrize("field", ["max_reverse_speed", "max_steering_deg"])
def test_the_rule_that_leaves_no_path_is_named(field):
    rule = zone(-20, 20, -9, 9, name="the alley", **{field: 0})
    ground = box(-15, 15, -1.5, 3.5)["points"]
    fields = {"zones": [rule], "boundary": ground, "search": {"max_iterations": 1500}}
    result = trajopt.solve(open_ground((-9, 1, 0), **fields))
    assert result.status == "no_path" and f"{field} = 0 in the alley" in result.message


def test_a_zone_needs_a_rule_and_the_start_must_keep_it():
    assert "a zone needs a rule" in refusal(PLAIN, {"zones": [zone(0, 1, 0, 1)]})
    zones = [zone(0, 1, 0, 1, max_reverse_speed=0, max_steering_deg=2)]
    assert "start.speed" in refusal(PLAIN, {"zones": zones, "start.speed": -1})
    assert "limit of 2°" in refusal(PLAIN, {"zones": zones, "start.steering_deg": 5})
