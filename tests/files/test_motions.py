import numpy as np
import pytest
import tomli_w

import trajopt
from tests.support.movers import CAR, person, road
from tests.support.problem_data import to_toml
from trajopt import ProblemError
from trajopt.files.examples import examples
from trajopt.problem.obstacles import shape_of


def written(folder, **obstacle):
    data = road(start={"x": 0, "y": 9, "heading_deg": 0}).to_data() | {"obstacles": [obstacle]}
    (folder / "next.toml").write_text(tomli_w.dumps(data), encoding="utf-8")
    return folder / "next.toml"


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([[0, 9, 9, 0], [2, 9, 8, 0], [2, 9, 7, 0]], r"obstacles.0.motion.2: the times must incr"),
        ([[0, 9, 9], [1, 9, 9, 0]], r"obstacles.0.motion.1: each row is four numbers"),
        ([], "obstacles.0.motion: must be a list of rows"),
        ([[0, 9, 9, 0], [1e-3, 9, 90, 0]], "obstacles.0.motion.1: is reached at 81,000 m/s"),
        ([[5, 1, 0, 0], [9, 1, 9, 0]], "start: at time 0 the car overlaps Li"),
        ([[-5, 1, -5, 0], [5, 1, 5, 0]], "start: at time 0 the car overlaps Li"),
    ],
)
def test_a_faulty_motion_is_refused_by_name(rows, words):
    with pytest.raises(ProblemError, match=words):
        road({**person(), "name": "Li", "motion": rows})


def test_a_goal_that_is_blocked_for_a_while_is_valid_and_solids_stay_static():
    scenario = road(person((30, 21, 0), (35, 21, 5))).scenario
    assert (len(scenario.solids), len(scenario.movers)) == (0, 1)


def test_the_heading_turns_the_shorter_way_and_the_ends_hold():
    mover = road(person([1, 9, 9, 170], [3, 11, 9, -170])).scenario.movers[0]
    expected = [[9, 9, np.radians(170)], [10, 9, np.pi], [11, 9, np.radians(190)]]
    assert mover.pose_at([0, 2, 99]) == pytest.approx(np.array(expected))


@pytest.mark.parametrize("name", ["first", "first/trajectory.csv", "first\\trajectory.csv"])
def test_a_saved_result_becomes_a_mover_with_its_own_shape(tmp_path, name):
    first = trajopt.solve(road(length=6, vehicle={**CAR, "width": 1.5}))
    trajopt.save(first, tmp_path / "first")
    problem = trajopt.load(written(tmp_path, motion=name))
    end = problem.scenario.movers[0].solid_at(99).points
    assert end == pytest.approx(np.array([[5, -0.75], [9.8, -0.75], [9.8, 0.75], [5, 0.75]]))
    direct = problem.with_fields({"obstacles": [{**first.as_obstacle(), "name": None}]})
    assert direct == problem
    (tmp_path / "alone.toml").write_text(to_toml(problem), encoding="utf-8")
    assert trajopt.load(tmp_path / "alone.toml") == problem


def test_a_csv_needs_only_times_and_poses_but_then_a_shape(tmp_path):
    (tmp_path / "walk.csv").write_text("t,x,y,theta\n0,9,2,0\n4,9,6,0\n", encoding="utf-8")
    problem = trajopt.load(written(tmp_path, **{**person(), "motion": "walk.csv"}))
    assert problem.obstacles[0].motion == ((0, 9, 2, 0), (4, 9, 6, 0))
    with pytest.raises(ProblemError, match=r"obstacles\.0\.motion: .*give its shape"):
        trajopt.load(written(tmp_path, motion="walk.csv"))
    with pytest.raises(ProblemError, match=r"obstacles\.0\.motion: there is no file"):
        trajopt.load(written(tmp_path, motion="lost.csv"))


def test_a_vehicle_with_a_trailer_does_not_become_a_mover_without_it():
    with pytest.raises(ProblemError, match="not one rigid shape"):
        shape_of(trajopt.load(examples()["caravan"]).scenario.car)
