"""Files saved by a release open in every later one. Never regenerate these samples."""

from pathlib import Path

import pytest

import trajopt

FORMAT_1 = Path(__file__).parent / "format-1"


def test_a_result_and_its_problem():
    result, problem = trajopt.load_result(FORMAT_1), trajopt.load(FORMAT_1 / "problem.toml")
    assert (result.status, result.problem) == ("verified", problem)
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
