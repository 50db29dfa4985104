"""The search with trailers, without the optimizer."""

import math

import numpy as np
import pytest

from tests.support.trailers import RADIUS, towing, trailer
from trajopt.core.geometry import Pose
from trajopt.costs import Cost
from trajopt.planning.lattice.best_first import nodes_at
from trajopt.planning.lattice.train.planner import search_with_trailers
from trajopt.planning.lattice.train.rig import LARGEST_JUMP, build_rig, fits, move
from trajopt.planning.query import build_query
from trajopt.problem.problem import Problem

AT_REST = {"start.speed": 0, "start.steering_deg": 0, "effort": "quick"}


def query_for(problem):
    return build_query(problem.scenario, Cost(problem.weights))


def paths_to(x, y=0, heading_deg=0, trailers=1, **fields):
    goal = {"x": x, "y": y, "heading_deg": heading_deg}
    problem = towing([trailer()] * trailers, **AT_REST, goal=goal, **fields)
    return search_with_trailers(query_for(problem), problem).paths


def test_on_a_circle_the_hitch_settles_where_geometry_says():
    rig, [node] = build_rig(query_for(towing([trailer()])), [0.0]), nodes_at([Pose(0, 0, 0)])
    for _ in range(200):
        move(rig, node, math.tau * RADIUS / 200, 1 / RADIUS)
    assert (node["x"], node["y"], node["theta"]) == pytest.approx((0, 0, math.tau), abs=1e-9)
    assert node["hitches"] == pytest.approx([math.asin(4 / RADIUS), 0, 0], abs=1e-5)


@pytest.mark.parametrize(
    ("hitch_deg", "fitting"), [(0, True), (30, False), (-59, True), (-61, False)]
)
def test_a_trailer_fits_unless_it_meets_a_post_or_passes_its_limit(hitch_deg, fitting):
    post = {"kind": "circle", "x": -4 * math.cos(math.pi / 6), "y": 2, "radius": 0.1}
    rig = build_rig(query_for(towing([trailer()], obstacles=[post])), [0.0])
    [node] = nodes_at([Pose(0, 0, 0)])
    node["hitches"][0] = math.radians(hitch_deg)
    assert fits(rig, node, 0.0) is fitting


@pytest.mark.parametrize("x", [20, -20])
def test_a_goal_in_line_is_reached_in_a_straight_line(x):
    path = paths_to(x)[0]
    assert np.array(path.segments) == pytest.approx(np.array([[x, 0]]), abs=1e-6)
    assert np.array(path.hitches)[:, 1] == pytest.approx(0, abs=1e-6)


def test_without_a_gear_change_a_goal_beside_the_start_takes_a_loop():
    path = paths_to(0, 5, max_gear_changes=0)[0]
    assert path.gear_changes == 0 and path.length > math.tau * 2.5 / math.tan(math.radians(35))
    assert path.end[:2] == pytest.approx((0, 5), abs=1e-6)


def test_the_jump_at_the_goal_turns_no_trailer_by_much():
    ends = np.array([path.hitches[-1][1:] for path in paths_to(20, 20, 90, trailers=3)])
    assert len(ends) and np.abs(np.cumsum(ends, axis=1)).max() <= LARGEST_JUMP


def test_a_lorry_finds_the_yard_at_the_end_of_a_long_lane():
    lane = [(50, 2.5), (0, 2.5), (0, -2.5), (50, -2.5)]
    problem = Problem.from_data(
        {
            "vehicle": {"like": "articulated-lorry"},
            "clearance": 0.3,
            "boundary": [*lane, (50, -10), (70, -10), (70, 10), (50, 10)],
            "start": {"x": 13, "y": 0, "heading_deg": 0},
            "goal": {"x": 7, "y": 0, "heading_deg": 180},
        }
    )
    path = search_with_trailers(query_for(problem), problem).paths[0]
    assert path.end[:2] == pytest.approx((7, 0), abs=1e-6)
