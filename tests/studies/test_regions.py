import random

import pytest

from tests.support.jobs import quick, untimed
from trajopt import Path, ProblemError, solve, verify
from trajopt.motion.time_parameterization import time_path
from trajopt.studies import region, regions

GRID = {"x": "-9:15:3", "y": "0:6:1"}


@pytest.fixture(scope="module")
def mapped():
    return region(quick(), [0, 20], **GRID, workers=1)


def test_every_parkable_cell_has_a_path_that_the_verifier_passes(mapped):
    assert mapped.column("status").count("parkable") > 40
    for row, detail in zip(mapped.rows, mapped.details, strict=True):
        assert (detail["segments"] is not None) == (row["status"] == "parkable")
        if row["status"] == "parkable":
            own = mapped.problem.with_fields({field: row[field] for field in mapped.fields})
            path = Path.joined(own.scenario.start, detail["segments"])
            assert verify(own, time_path(own.scenario, path)).passed
            assert path.gear_changes == row["gear_changes"]


def test_cells_agree_with_separate_solves(mapped):
    for row in random.Random(1).sample(mapped.rows, 60):
        fields = {"optimize": False, **{field: row[field] for field in mapped.fields}}
        if row["status"] == "no_fit":
            with pytest.raises(ProblemError, match="start: the car"):
                quick(fields=fields)
        else:
            assert (solve(quick(fields=fields)).trajectory is None) == (row["status"] != "parkable")


def test_a_cell_does_not_depend_on_the_others_in_its_job(mapped, monkeypatch):
    monkeypatch.setattr(regions, "CELLS_PER_JOB", 17)
    assert untimed(region(quick(), [0, 20], **GRID, workers=1).rows) == untimed(mapped.rows)


def test_the_summary_counts_cells_and_area(mapped):
    for entry in mapped.summary:
        assert entry["parkable"] + entry["none_found"] + entry["no_fit"] == entry["cells"] == 63
        assert entry["parkable_area"] == 3 * entry["parkable"]


def test_a_wall_parts_parkable_from_none_found():
    wall = {"kind": "polyline", "points": [[12, -2], [12, 7]]}
    study = region(quick(fields={"obstacles": [wall]}), x=[6.5, 11, 15], y=[3], workers=1)
    assert study.column("status") == ["parkable", "no_fit", "none_found"]


def test_long_searches_go_to_the_border_and_to_spot_checks():
    names = {"o": "parkable", "x": "none_found", ".": "no_fit"}
    rows = [{"status": names[letter]} for letter in "xxxxxx" + "xxxo.x" + "xxxxxx"]
    assert regions._doubtful(rows, (1, 3, 6)) == {0, 3, 8, 15}


def test_a_car_that_is_parked_already_need_not_move():
    [row] = region(quick(), x=[-1], y=[0.1], workers=1).rows
    assert (row["status"], row["length"]) == ("parkable", 0)


def test_optimizing_lowers_a_cells_cost():
    rough, optimized = (
        region(quick(), x=[6.5], y=[3], by="cost", optimize=wanted, workers=1).rows[0]
        for wanted in (False, True)
    )
    assert (rough["optimized"], optimized["optimized"]) == (False, True)
    assert optimized["objective"] < 0.8 * rough["objective"]


def test_the_default_grid_holds_the_start_and_about_the_cells_asked_for():
    study = region(quick("perpendicular"), cells=40, workers=1)
    start = study.problem.scenario.start
    assert 25 < len(study.rows) < 55
    assert pytest.approx(start[:2]) in [(row["start.x"], row["start.y"]) for row in study.rows]


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("contest/best-slot", {}, "one slot"),
        ("parallel", {"x": "0:10:0.001", "y": "0:1:0.01"}, "1,010,101 cells"),
        ("parallel", {"headings": "north"}, "headings: must be numbers"),
        ("parallel", {"x": [1e9]}, "x: must be numbers"),
    ],
)
def test_bad_arguments_are_explained(name, arguments, cause):
    with pytest.raises(ProblemError, match=cause):
        region(quick(name), **arguments)
