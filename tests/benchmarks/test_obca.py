"""The peer is only a fair one if its parts are right."""

import numpy as np
import pytest
import shapely

from benchmarks.peers.obca import collides, convex_pieces, half_planes, initial_duals, solve_obca
from tests.support.searches import errand
from trajopt.core.path import Path
from trajopt.costs import Cost
from trajopt.motion.cost_heuristic import cost_model_for
from trajopt.optimization.warm_start import from_path

ELL = np.array([(0, 0), (4, 0), (4, 1), (1, 1), (1, 4), (0, 4)], dtype=float)


def test_pieces_are_convex_and_fill_the_obstacle():
    pieces = convex_pieces(ELL)
    assert len(pieces) == 2
    assert shapely.union_all(pieces).equals(shapely.Polygon(ELL))


def test_the_initial_duals_certify_the_exact_distance():
    car, piece = errand((9, 0, 0)).scenario.car, convex_pieces(ELL)[0]
    bearings, headings = np.random.default_rng(0).uniform(-np.pi, np.pi, (2, 50))
    poses = np.column_stack([12 * np.cos(bearings), 12 * np.sin(bearings), headings])
    (normals, offsets), (lam, mu) = half_planes(piece), initial_duals(car, piece, poses)
    certified = ((poses[:, :2] @ normals.T - offsets).T * lam).sum(axis=0) - [3.7, 0.9, 1, 0.9] @ mu
    assert certified == pytest.approx(piece.distance(shapely.polygons(car.outlines(poses))))


def test_a_straight_drive_takes_the_known_time_and_a_post_on_it_is_noticed():
    problem = errand((20, 0, 0), cost="tpcap")
    scenario = problem.scenario
    cost_model = cost_model_for(scenario.car, Cost(problem.weights))
    answer = solve_obca(
        scenario, from_path(scenario.local, cost_model, Path.joined(scenario.start, [(20, 0)])), 25
    )
    assert answer.converged
    assert answer.step * answer.controls.shape[1] == pytest.approx(12, rel=0.005)
    for y, touched in ((0.85, True), (0.95, False)):
        post = {"kind": "polygon", "points": [(10, y), (11, 2), (9, 2)]}
        assert collides(problem.with_fields({"obstacles": [post]}).scenario, answer) == touched


def test_an_obstacle_that_was_left_out_is_added_when_the_answer_meets_it():
    post = {"kind": "polygon", "points": [(14, -3), (16, -3), (15, 0)]}
    problem = errand((30, 0, 0), cost="tpcap").with_fields({"obstacles": [post]})
    scenario = problem.scenario
    bend = np.arcsin(0.75) * 10  # four arcs of radius 10 m, which pass the post at about 5 m
    detour = Path.joined(scenario.start, [(bend, 0.1), (2 * bend, -0.1), (bend, 0.1)])
    start = from_path(scenario.local, cost_model_for(scenario.car, Cost(problem.weights)), detour)
    answer = solve_obca(scenario, start, 25, margin=0.1)
    bodies = shapely.polygons(scenario.car.outlines(answer.states[:3].T))
    assert answer.converged
    assert shapely.Polygon(post["points"]).distance(bodies).min() == pytest.approx(0.1, abs=1e-3)
