"""The way out after a learner's mistake."""

import numpy as np
import pytest

import trajopt
from tests.support.examples import PROBLEMS
from trajopt.verification import verify_trajectory

PARALLEL = PROBLEMS / "parallel.toml"


@pytest.mark.parametrize("late", [0.8, -0.8])
def test_the_way_out_leads_from_the_mistimed_run_into_the_slot(late, tmp_path):
    problem = trajopt.load(PARALLEL, {"cost": "min-time", "effort": "quick"})
    trajopt.lesson(problem, late=late, folder=tmp_path)
    taught = trajopt.load_lesson(tmp_path)
    run, way_out = taught.mistimed.trajectory, taught.way_out
    assert taught.mistimed.ending.outcome != "parked"
    assert way_out.time > taught.mistimed.cue_times[0]
    on_run = run.poses[np.searchsorted(run.t, way_out.time)]
    np.testing.assert_allclose(way_out.trajectory.poses[0], on_run, atol=1e-6)
    failures = verify_trajectory(problem.scenario, way_out.trajectory).failures
    assert {check.name.split()[0] for check in failures} == {"start"}
    assert (tmp_path / "way-out.csv").is_file()
    assert trajopt.draw(taught, "way-out", lang="zh").axes


def test_a_mistake_that_still_parks_needs_no_way_out():
    assert trajopt.lesson(trajopt.load(PARALLEL, {"optimize": False}), late=0.01).way_out is None


def test_the_command_prints_the_moves(cli):
    shown = cli("lesson", PARALLEL, "--late", "0.8", "--set", "effort=quick", "--no-figures").out
    assert "Way out" in shown
    assert "1. Drive forward" in shown
