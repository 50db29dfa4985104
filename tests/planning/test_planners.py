"""The contract that every planner keeps."""

import subprocess
import sys
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

import trajopt
from tests.support.searches import errand, faults, run
from tests.support.trailers import trailer
from trajopt.costs import Cost
from trajopt.planning import PLANNERS, search
from trajopt.problem.planners import GOAL_SPEED, REAR_STEERING, TRAILERS, TRAITS, WAYPOINTS
from trajopt.problem.settings import PlannerName, Settings

PROBLEMS = Path(__file__).parents[2] / "problems"
GENERAL = [name for name in PLANNERS if name != "geometric"]  # which needs a slot
SEARCHING = [name for name in GENERAL if name not in ("reeds-shepp", "dubins")]
WALL = [(12, -5), (12, 5)]
CAGE = [(-3, -3), (6, -3), (6, 3), (-3, 3), (-3, -3)]


def scene_for(planner, **fields):
    """One that the planner has to work for."""
    if planner in SEARCHING:
        return errand((24, 0, 0), [WALL], **fields)
    return errand((12, 12, 90), [[(8, -5), (20, 5)]], **fields)


def test_every_name_has_a_planner():
    assert list(PLANNERS) == list(TRAITS) == list(get_args(PlannerName))


NEEDS = {
    TRAILERS: {"vehicle.trailers": [trailer()]},
    WAYPOINTS: {"waypoints": [{"x": 12, "y": 0, "radius": 1}]},
    GOAL_SPEED: {"goal.speed": 1},
    REAR_STEERING: {"vehicle.rear_steering_ratio": 0.2},
}


@pytest.mark.parametrize("ability", NEEDS, ids=lambda ability: ability.task)
@pytest.mark.parametrize("planner", PLANNERS)
def test_a_planner_serves_what_it_says_and_names_another_for_the_rest(planner, ability):
    problem = errand((24, 0, 0)).with_fields(NEEDS[ability])
    found = search(problem.scenario, Cost(problem.weights), Settings(planner=planner))
    if ability in TRAITS[planner].abilities:
        assert found.applies and found.paths[0].end == pytest.approx((24, 0, 0), abs=1e-6)
    else:
        other = "hybrid-astar" if ability is TRAILERS else "rrt-star"
        assert (found.applies, found.paths) == (False, ())
        assert found.failure == f"{planner} cannot {ability.task}; {other} can"


@pytest.mark.parametrize("scale", [0.1, 1, 2.5])
@pytest.mark.parametrize("planner", GENERAL)
def test_paths_pass_the_verifier_at_any_size(planner, scale):
    problem = scene_for(planner, scale=scale)
    assert faults(problem, run(problem, planner)) == []


@pytest.mark.parametrize("planner", GENERAL)
def test_the_search_is_recorded_in_the_problems_coordinates(planner):
    problem = errand((1024, -500, 0), start={"x": 1000, "y": -500})
    if planner in SEARCHING:
        wall = {"kind": "polyline", "points": [(1012, -505), (1012, -495)]}
        problem = problem.with_fields({"obstacles": [wall]})
    found = run(problem, planner)
    iterations, seconds, costs = found.progress.table.T
    assert (found.planner, found.failure) == (planner, "")
    assert 1 <= iterations[0] <= iterations[-1] <= found.iterations
    assert seconds[0] > 0 and (np.diff(seconds) >= 0).all()
    assert costs[-1] >= 24 and (np.diff(costs) < 0).all()
    assert len(found.arcs) and np.abs(found.arcs.only("x", "y").table - (1012, -500)).max() < 100
    assert set(found.arcs.tree) <= {0, 1}


@pytest.mark.parametrize("planner", GENERAL)
def test_a_seed_fixes_the_search(planner):
    first, second = (run(scene_for(planner), planner, seed=3) for _ in range(2))
    assert (first.paths, first.iterations) == (second.paths, second.iterations)
    assert np.array_equal(first.arcs.table, second.arcs.table)


@pytest.mark.parametrize("planner", GENERAL)
def test_a_car_without_reverse_only_drives_forward(planner):
    walls = [[(-4, -3), (-4, 3)]] if planner in SEARCHING else []
    problem = errand((-12, 0, 0), walls, vehicle={"max_reverse_speed": 0})
    for seed in range(5):
        found = run(problem, planner, seed=seed)
        assert faults(problem, found) == []
        assert all(segment.length > 0 for path in found.paths for segment in path.segments)


@pytest.mark.parametrize("speed", [0, 1, -1])
@pytest.mark.parametrize("planner", SEARCHING)
def test_gear_changes_are_limited_counting_from_a_moving_start(planner, speed):
    problem = errand((0, 3, 180), start={"speed": speed}, max_gear_changes=0)
    found = run(problem, planner)
    assert faults(problem, found) == []
    assert {path.gear_changes for path in found.paths} == {0}


@pytest.mark.parametrize("planner", SEARCHING)
def test_any_pose_in_a_slot_will_do(planner):
    # One reverse move cannot reach the middle of this slot.
    problem = trajopt.load(PROBLEMS / "driving-test" / "parallel-parking.toml")
    assert faults(problem, run(problem, planner)) == []


@pytest.mark.parametrize("planner", SEARCHING)
def test_lanes_are_obeyed(planner):
    problem = trajopt.load(PROBLEMS / "contest" / "slot-31.toml")
    assert faults(problem, run(problem, planner)) == []


@pytest.mark.parametrize("planner", PLANNERS)
def test_a_slot_is_reached_or_the_failure_says_why(planner):
    problem = trajopt.load(PROBLEMS / "parallel.toml", {"goal.centred": False})
    found = run(problem, planner)
    if planner == "dubins":  # this slot can only be entered in reverse
        assert not found.paths and "direct curves" in found.failure
    else:
        assert faults(problem, found) == []


@pytest.mark.parametrize("caged", ["start", "goal"])
@pytest.mark.parametrize("planner", GENERAL)
def test_a_walled_in_car_fails_within_its_budget(planner, caged):
    cage = np.add(CAGE, (20 * (caged == "goal"), 0))
    found = run(errand((20, 0, 0), [cage]), planner, **{"search.max_iterations": 700})
    assert not found.paths and not len(found.progress)
    assert 0 < found.iterations <= 700 and len(found.arcs)
    assert planner in found.failure and "may still exist" in found.failure


@pytest.mark.parametrize("planner", GENERAL)
def test_a_budget_of_one_iteration_is_kept(planner):
    found = run(errand((20, 0, 0), [CAGE]), planner, **{"search.max_iterations": 1})
    assert (found.paths, found.iterations) == ((), 1)


REHEARSED = """
import gc, sys, numba.extending
from tests.support.searches import errand, run
from trajopt.pipeline import compile_kernels

def compiled():
    kernels = [k for k in gc.get_objects() if numba.extending.is_jitted(k)]
    return {(k.__name__, signature) for k in kernels for signature in k.signatures}

compile_kernels(sys.argv[1])
before = compiled()
run(errand((24, 0, 0), [[(12, -5), (12, 5)]], max_gear_changes=2), sys.argv[1])
sys.exit(", ".join(name for name, _ in compiled() - before) or 0)
"""


@pytest.mark.parametrize("planner", [name for name in GENERAL if name != "dubins"])
def test_a_trivial_scene_compiles_every_kernel(planner):
    """Otherwise compilation would count in the time of a later search."""
    command = [sys.executable, "-c", REHEARSED, planner]
    ended = subprocess.run(command, cwd=PROBLEMS.parent, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
