"""Contact is found in every reading of a trajectory, however faulty the rest of it is."""

from dataclasses import replace

import numpy as np
import pytest

import trajopt
from tests.support.motions import S_BEND, STRAIGHT, box, circle, driven, scene_of
from trajopt.core.geometry import Pose
from trajopt.core.trajectory import Trajectory
from trajopt.verification import find_approaches, topic, verify_trajectory

RUN = driven(STRAIGHT)


def failures(scenario, trajectory):
    return [check.name for check in verify_trajectory(scenario, trajectory).failures]


@pytest.mark.parametrize("seed", range(8))
def test_rows_that_slide_round_a_post_do_not_hide_it(seed):
    rng = np.random.default_rng(seed)
    slide, side, x = rng.uniform(0.002, 0.017), rng.choice([-1, 1]), rng.uniform(7, 8)
    slid = replace(RUN, y=side * slide * np.interp(RUN.t, [0, 1.5, 7], [0, 1, 1]))
    for depth, expected in ((rng.uniform(0.1, 0.9) * slide, ["open-loop clearance"]), (-1e-4, [])):
        scenario = scene_of(slid, circle(x, -side * (1.0 - depth), 0.1))
        assert failures(scenario, slid) == expected


def test_a_first_row_just_off_the_start_does_not_hide_a_post():
    askew = driven(STRAIGHT, start=Pose(0, 0, 0.0008))
    scenario = scene_of(askew, circle(13, -0.995, 0.1), start=Pose(0, 0, 0))
    assert failures(scenario, askew) == ["open-loop clearance"]


@pytest.mark.parametrize(
    ("column", "value"), [("t", 0.0), ("v", np.nan), ("x", np.inf), ("delta", 25.0)]
)
def test_faulty_rows_hide_neither_a_collision_nor_a_limit(column, value):
    values = getattr(RUN, column).copy()
    values[5] = value
    faulty, scenario = replace(RUN, **{column: values}), scene_of(RUN, box(7.65, 9, -1, 1))
    slow = replace(scenario, car=replace(scenario.car, max_speed=1.5))
    assert failures(slow, faulty)[:2] == ["row clearance", "forward speed"]
    reading, contact = find_approaches(scenario, faulty).first_contact()
    assert (reading, contact.name, contact.time) == ("listed", "box", pytest.approx(3))


def test_failures_come_in_order_of_weight():
    coarse = driven(S_BEND, gap=0.5)
    scenario = scene_of(coarse, box(5, 6, -9, 9), start_steering=0.1)
    scenario = replace(scenario, car=replace(scenario.car, max_speed=0.5))
    topics = [topic(name) for name in failures(scenario, coarse)]
    assert topics == ["clearance", "clearance", "limits", "ends", "sampling"]


@pytest.mark.parametrize("fields", [{}, {"vehicle.max_jerk": 0.5}])
def test_our_answer_with_no_clearance_passes_when_rounded_as_the_manual_allows(fields, request):
    file = request.config.rootpath / "problems" / "parallel.toml"
    problem = trajopt.load(file, {"clearance": 0, "effort": "quick", **fields})
    result = trajopt.solve(problem)
    assert result.status == "verified"
    columns = vars(result.trajectory).values()
    rounded = Trajectory(*(None if column is None else column.round(10) for column in columns))
    assert failures(problem.scenario, rounded) == []
