import pytest

import trajopt
from tests.support.examples import example
from trajopt import studies
from trajopt.simulation.practice import drive


@pytest.fixture(scope="module")
def problem():
    return example("parallel", {"effort": "quick"})


def test_a_row_is_the_drive_with_that_error_and_large_errors_fail(problem, tmp_path):
    usual = drive(problem, folder=tmp_path / "drive", runs=10)
    field, folder = "drive.position_noise", tmp_path / "sweep"
    study = studies.sweep(problem, {field: [0.02, 0.8]}, runs=10, folder=folder)
    assert study.rows[0]["parked"] == usual.count("parked") > study.rows[1]["parked"]
    assert study.settings["duration"] == usual.plan.trajectory.duration
    assert studies.load_study(folder).rows == study.rows


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ({"drive.noise": [1]}, "position_noise"),
        ({"drive.lag": [-1]}, "lag"),
        ({"drive.lag": "0:1:1e-6"}, "fewer"),
        ({"drive.lag": [1], "clearance": [0.1]}, "alone"),
    ],
)
def test_a_bad_sweep_is_refused(problem, vary, message):
    with pytest.raises(trajopt.ProblemError, match=message):
        studies.sweep(problem, vary)
