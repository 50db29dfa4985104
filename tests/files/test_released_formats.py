"""Files saved by a release open in every later one. Never regenerate these samples."""

import json
from pathlib import Path

import numpy as np
import pytest

import trajopt
from trajopt.tables.results import total_cost
from trajopt.tables.saving import make_tables

FORMAT_1 = Path(__file__).parent / "format-1"
FORMAT_2 = FORMAT_1.with_name("format-2")
WEIGHTS_OF_FORMAT_2 = {"steering": 5, "steering_rate": 0.2, "time": 0.15, "acceleration": 0.6}
WEIGHTS_OF_FORMAT_2 |= {"proximity": 1.4, "reverse": 0.2, "offset": 3, "gear_changes": 1}
OLD_DEFAULT = {"steering": 1, "steering_rate": 0.5, "time": 0.2, "acceleration": 0.02}
SMALL = {"time": 0.01, "steering_rate": 0.01}


def test_a_result_and_its_problem():
    result, problem = trajopt.load_result(FORMAT_1), trajopt.load(FORMAT_1 / "problem.toml")
    assert (result.status, result.problem) == (
        "verified",
        problem.with_fields({"cost": OLD_DEFAULT}),
    )
    assert result.trajectory.duration == pytest.approx(result.metrics["duration"])
    assert result.search.paths[0].start == problem.scenario.start
    assert trajopt.verify(problem, result.trajectory).passed


def test_a_study():
    rows = trajopt.load_study(FORMAT_1 / "sweep").rows
    assert [(row["clearance"], row["status"]) for row in rows] == [
        (0.1, "verified"),
        (0.2, "verified"),
    ]


def test_a_drive():
    endings = trajopt.load_drive(FORMAT_1 / "drive").endings
    assert [ending.outcome for ending in endings] == ["parked", "parked"]


def test_a_lesson():
    assert len(trajopt.load_lesson(FORMAT_1 / "lesson").cues) >= 3


def test_each_keeps_the_weights_that_it_was_solved_with(tmp_path):
    result, study = trajopt.load_result(FORMAT_1), trajopt.load_study(FORMAT_1 / "sweep")
    drive, lesson = trajopt.load_drive(FORMAT_1 / "drive"), trajopt.load_lesson(FORMAT_1 / "lesson")
    trajopt.save(result, tmp_path)
    for saved in (result, study, drive, lesson, trajopt.load_result(tmp_path)):
        assert saved.problem.weights == OLD_DEFAULT
    assert total_cost(result) == pytest.approx(result.candidates[0].refined_cost)
    assert "cost" in make_tables(result)


@pytest.mark.parametrize(
    ("cost", "expected"),
    [
        ("min-time", {"time": 1, "steering_rate": 0.01}),
        ("min-length", {"length": 1, **SMALL}),
        ("min-travel", {"steering_travel": 1, **SMALL}),
        ("min-energy", {"acceleration": 1, **SMALL}),
        ("smooth", {"steering_rate": 1, "jerk": 1, "time": 0.1}),
        ("tpcap", "tpcap"),
        ({"time": 2, "steering": 3}, {"time": 2, "steering": 3}),
    ],
)
def test_every_other_cost_keeps_its_weights(tmp_path, cost, expected):
    data = json.loads((FORMAT_1 / "result.json").read_bytes())
    data["problem"]["cost"] = cost
    (tmp_path / "result.json").write_text(json.dumps(data), encoding="utf-8")
    assert trajopt.load_result(tmp_path).problem.cost == expected


def test_a_preset_of_today_keeps_its_name(tmp_path):
    trajopt.save(trajopt.solve(trajopt.load(FORMAT_1 / "problem.toml")), tmp_path)
    assert trajopt.load_result(tmp_path).problem.cost == "min-steering"


def test_a_result_of_format_2_keeps_its_weights_and_gains_the_new_metrics():
    result = trajopt.load_result(FORMAT_2)
    assert (result.problem.cost, result.problem.weights) == ("careful", WEIGHTS_OF_FORMAT_2)
    assert total_cost(result) == pytest.approx(result.candidates[0].refined_cost, rel=1e-3)
    rows = result.trajectory
    bending = np.trapezoid(rows.delta**2 * abs(rows.v), rows.t)
    assert result.metrics["bending"] == pytest.approx(bending, rel=1e-3)
    assert [c.name for c in result.verdict.checks if c.at_least] == [
        *("clearance", "open-loop clearance", "slot margin")
    ]
    assert trajopt.verify(result.problem, rows).passed
    assert trajopt.load(FORMAT_2 / "problem.toml").name == result.problem.name
    assert trajopt.load_drive(FORMAT_2 / "drive").problem == result.problem


def test_studies_of_format_2_are_shown_with_the_steering_that_they_measured():
    costs, planners = (trajopt.load_study(FORMAT_2 / name) for name in ("costs", "planners"))
    assert costs.column("cost") == list(costs.settings["weights"]) == ["careful", "min-time"]
    for study, table, figure in ((costs, "costs", "metrics"), (planners, *["improvement"] * 2)):
        headings = [column.heading for column in make_tables(study)[table].columns]
        assert "Steering effort" in headings and "Bending" not in headings
        assert trajopt.draw(study, figure).axes


def test_an_own_term_of_format_2_may_have_a_name_that_is_now_built_in(tmp_path):
    data = json.loads((FORMAT_2 / "result.json").read_bytes())
    data["own_terms"], data["metrics"]["bending"] = ["bending"], 100.0
    (tmp_path / "result.json").write_text(json.dumps(data), encoding="utf-8")
    plain, own = trajopt.load_result(FORMAT_2), trajopt.load_result(tmp_path)
    assert total_cost(own) == pytest.approx(total_cost(plain) + 100)
    assert own.metrics["bending"] == plain.metrics["bending"]
