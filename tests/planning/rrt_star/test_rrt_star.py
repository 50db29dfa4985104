from dataclasses import replace

import numpy as np
import pytest

from benchmarks.scenes import Frame, scene
from tests.support.motions import CAR, ORIGIN, box, corners, line
from trajopt.core.geometry import Pose, wrap
from trajopt.costs import PRESETS, Cost
from trajopt.motion.time_parameterization import time_path
from trajopt.planning.query import build_query
from trajopt.planning.rrt_star.connections import connection_costs
from trajopt.planning.rrt_star.restarts import pooled_runs
from trajopt.planning.rrt_star.run import RrtStarRun
from trajopt.planning.rrt_star.tree import cost_through
from trajopt.planning.space import NONE
from trajopt.problem.problem import Problem
from trajopt.problem.settings import Settings
from trajopt.scene.goals import PoseGoal
from trajopt.scene.scenario import Scenario
from trajopt.verification import verify_trajectory

COST = Cost(PRESETS["min-time"])
AROUND_A_BLOCK = Scenario(CAR, ORIGIN, PoseGoal(Pose(22, 2, 2.0)), 0.1, (box(8, 12, -4, 5),))


def branch(tree, node):
    """The word between a node and its root, as the car drives it."""
    chain = [node]
    while tree.nodes["parent"][chain[-1]] != NONE:
        chain.append(tree.nodes["parent"][chain[-1]])
    return tree.words[chain[:: -int(tree.direction)]].reshape(-1, 2)


def paths_of(scenario, **settings):
    return pooled_runs(build_query(scenario, COST), Settings(effort="quick", **settings)).paths


@pytest.fixture(scope="module")
def run():
    run = RrtStarRun.begin(build_query(AROUND_A_BLOCK, COST), Settings())
    run.advance_to(500)
    return run


def test_each_cost_is_its_parents_plus_its_edge_after_rewiring(run):
    for tree in run.forest.trees:
        nodes = tree.nodes[: tree.size[0]]
        assert (nodes["parent"] > np.arange(len(nodes))).any(), "nothing was rewired"
        for node in np.flatnonzero(nodes["parent"] != NONE):
            expected = cost_through(run.query.space, tree, nodes["parent"][node], tree.words[node])
            assert nodes["cost"][node] == pytest.approx(expected)


def test_each_branch_ends_at_its_node(run):
    tree = run.forest.trees[0]
    for node in range(tree.size[0]):
        end, entry = run.query.path(branch(tree, node)).end, tree.nodes[node]
        error = (end.x - entry["x"], end.y - entry["y"], wrap(end.theta - entry["theta"]))
        assert error == pytest.approx((0, 0, 0), abs=1e-7)


def test_the_best_cost_only_falls():
    """The costs are read from the trees, as `progress` records nothing but improvements."""
    run, costs = RrtStarRun.begin(build_query(AROUND_A_BLOCK, COST), Settings()), []
    for iterations in range(1, 500):
        run.advance_to(iterations)
        joined = connection_costs(run.query.space, run.forest.trees, run.forest.connections)
        costs += [joined.min()] if len(joined) else []
    assert costs[-1] < costs[0]
    assert costs == sorted(costs, reverse=True)
    assert run.progress[-1][2] == pytest.approx(costs[-1])


def test_a_forward_only_car_neither_reverses_nor_jumps_where_the_trees_meet():
    scenario = replace(AROUND_A_BLOCK, car=replace(CAR, max_reverse_speed=0.0))
    for seed in range(50):
        path = paths_of(scenario, seed=seed)[0]
        assert all(length > 0 for length, _ in path.segments)
        assert (*path.end[:2], wrap(path.end.theta)) == pytest.approx(scenario.goal_pose)


@pytest.mark.parametrize("seed", range(5))
def test_a_slot_with_half_a_metre_to_spare(seed):
    car = replace(CAR, max_steering=0.7)
    street = (box(-12, -1.45, -0.9, 0.9), box(3.95, 15, -0.9, 0.9), line((-12, -1.2), (15, -1.2)))
    scenario = Scenario(car, Pose(6, 2.6, 0), PoseGoal(ORIGIN), 0.0, street)
    path = paths_of(scenario, seed=seed)[0]
    assert verify_trajectory(scenario, time_path(scenario, path)).passed


def test_a_van_turns_in_a_yard_a_metre_wider_than_its_diagonal():
    van = {"wheelbase": 3.65, "front_overhang": 1.0, "rear_overhang": 1.3, "width": 2.05}
    van |= {"max_steering_deg": 36, "max_steering_rate_deg": 22}
    lane = [(0, 1.5), (-20, 1.5), (-20, -1.5), (0, -1.5)]
    scenario = Problem.from_data(
        {
            "vehicle": van | {"max_speed": 2, "max_acceleration": 1},
            "clearance": 0.05,
            "boundary": [*lane, (0, -3.6), (7.3, -3.6), (7.3, 3.7), (0, 3.7)],
            "start": {"x": -15, "y": 0, "heading_deg": 0},
            "goal": {"x": -12, "y": 0, "heading_deg": 180},
        }
    ).scenario
    path = paths_of(scenario)[0]
    assert verify_trajectory(scenario, time_path(scenario, path)).passed


def test_more_iterations_get_larger_trees():
    query, patient = build_query(AROUND_A_BLOCK, COST), {"max_iterations": 100_000}
    runs = [RrtStarRun.begin(query, Settings(search=search)) for search in ({}, patient)]
    for run in runs:
        run.make_room(10**6)
    assert [len(run.forest.trees[0].nodes) for run in runs] == [60_000, 200_000]


def test_the_region_grows_until_it_holds_the_way_round():
    wall = line((8, -60), (8, 60))
    path = paths_of(Scenario(CAR, ORIGIN, PoseGoal(Pose(14, 0, 0)), 0.1, (wall,)))[0]
    assert np.abs(path.sample(1)[:, 1]).max() > 60


def test_a_seed_gives_the_same_paths():
    assert paths_of(AROUND_A_BLOCK, seed=3) == paths_of(AROUND_A_BLOCK, seed=3)
    assert paths_of(AROUND_A_BLOCK, seed=3) != paths_of(AROUND_A_BLOCK, seed=4)


@pytest.mark.parametrize("frame", [Frame(mirrored=True), Frame(turn=2.0), Frame(scale=0.1)])
def test_a_tight_slot_is_searched_alike_in_any_frame(frame):
    data = scene(0).data
    plain, moved = (paths_of(Problem.from_data(d).scenario) for d in (data, frame.problem(data)))
    assert moved[0].length == pytest.approx(frame.scale * plain[0].length)


def test_a_failure_names_its_budget_and_keeps_its_trees():
    scenario = replace(
        AROUND_A_BLOCK, solids=(line((8, -9), (8, 9)),), boundary=corners(-9, 30, -9, 9)
    )
    search = pooled_runs(build_query(scenario, COST), Settings(search={"max_iterations": 300}))
    assert not search.paths
    assert "300 iterations" in search.failure
    assert set(search.arcs.tree) == {0, 1}


def test_a_failure_says_if_only_the_limit_on_gear_changes_is_in_the_way():
    street = corners(-15, 15, -3.5, 3.5)  # narrower than the turning circle
    scenario = Scenario(CAR, ORIGIN, PoseGoal(Pose(0, 0, np.pi)), 0.1, (), boundary=street)
    query = build_query(replace(scenario, max_gear_changes=0), COST)
    search = pooled_runs(query, Settings(search={"max_iterations": 1500}))
    assert "a larger max_gear_changes" in search.failure and "came within" not in search.failure
