import math

import numpy as np
import pytest

from tests.support.examples import example
from tests.support.jobs import Tally, quick
from trajopt import NotConverged, Problem, ProblemError, optimize, solve
from trajopt.core.formulas import Own
from trajopt.studies import sweep
from trajopt.studies.thresholds import loosen
from trajopt.studies.values import read_values


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0.1:0.4:0.1", [0.1, 0.2, 0.3, 0.4]),
        ("6:7:0.4", [6.0, 6.4, 6.8, 7.0]),
        ("3:-3:-3", [3, 0, -3]),
        ("5:5:1", [5]),
        ("６：７：０.５", [6.0, 6.5, 7.0]),
        ("1， .5,1.0,", [1, 0.5]),
        ("left, right", ["left", "right"]),
        ("[2,5],[9],none", [[2, 5], [9], None]),
        (np.arange(2), [0, 1]),
    ],
)
def test_values_are_read_as_typed(text, values):
    assert repr(list(read_values("field", text))) == repr(values)


@pytest.mark.parametrize(
    "text", ["1:2", "1:2:0", "1:1:0", "2:1:1", "a:b:c", "1:inf:1", "nan", ",", 3]
)
def test_bad_values_name_the_field(text):
    with pytest.raises(ProblemError, match=r"^clearance"):
        read_values("clearance", text)


def test_a_grid_past_the_limit_is_refused_with_its_size_and_touches_nothing(tmp_path):
    vary = {"clearance": "0:1:1e-9", "vehicle.width": "1:2:0.5"}
    with pytest.raises(ProblemError, match="3,000,000,003 jobs, and the limit is 20,000"):
        sweep(quick(), vary, folder=tmp_path / "study")
    assert not (tmp_path / "study").exists()


def test_a_mistyped_field_is_an_error_and_not_a_table():
    with pytest.raises(ProblemError, match="did you mean slot_length"):
        sweep(quick(), {"layout.slot_lenght": [7, 8]})


def test_invalid_and_unsolved_variants_are_rows_with_reasons():
    problem = quick(fields={"search.max_iterations": 200, "max_gear_changes": 0})
    study = sweep(problem, {"layout.slot_length": [4, 5.3, 8], "clearance": [0.1]}, workers=1)
    assert study.column("status") == ["invalid", "no_path", "verified"]
    assert "enlarge the slot" in study.rows[0]["message"]
    assert "found no path" in study.rows[1]["message"]
    assert study.rows[2]["least_clearance"] > study.rows[2]["clearance"] == 0.1
    assert len({tuple(row) for row in study.rows}) == 1


def test_least_time_never_rises_as_the_slot_grows():
    problem = quick(fields={"cost": "min-time"})
    times = sweep(problem, {"layout.slot_length": "6:8:0.2"}, workers=1).column("time")
    assert (times <= 1.01 * np.minimum.accumulate(times)).all()


def test_a_neighbour_solves_what_the_search_misses_but_seeds_share_nothing():
    problem = quick(fields={"planner": "reeds-shepp"})
    vary = {"layout.slot_length": [7, 8, 7.2]}
    assert sweep(problem, vary, share=False, workers=1).rows[0]["status"] == "no_path"
    [row, *_] = sweep(problem, vary, workers=1).rows
    assert (row["status"], row["started_from"], row["message"]) == ("verified", 3, "")
    tally = Tally()
    sweep(quick(), {"seed": "0:2:1"}, workers=1, progress=tally)
    assert tally.jobs == 3


def test_the_threshold_of_one_reverse_move_is_the_textbook_one():
    """The last arc must take the front corner past the car ahead, with the clearance to spare."""
    radius, front, rear, half, gap = 5.5, 3.7, 1.2, 0.9, 0.1
    swing = math.hypot(radius + half, front) + gap
    least = math.sqrt(swing**2 - (radius - half) ** 2)
    problem = Problem(
        vehicle=quick().vehicle,
        start={"x": 9, "y": 2.6, "heading_deg": 0},
        goal={"x": 0, "y": 0, "heading_deg": 0},
        obstacles=[{"kind": "box", "x": 9, "y": -2 + half, "length": 4, "width": 4}],
        boundary=[[-rear - 0.2, -5], [20, -5], [20, 8], [-rear - 0.2, 8]],
        effort="quick",
        search={"max_iterations": 300},
    )
    options = {"threshold": True, "most_gear_changes": 0, "tolerance": 0.02, "workers": 1}
    [row] = sweep(problem, {"obstacles.0.x": [7.9, 9]}, share=False, **options).summary
    assert (row["bound"], row["gear_changes"]) == ("smallest", 0)
    assert row["obstacles.0.x"] - 2 == pytest.approx(least + 0.02, abs=0.03)
    assert row["obstacles.0.x"] - row["unsolved_at"] == pytest.approx(0.02)


def test_a_threshold_may_be_a_largest_value():
    options = {"threshold": True, "most_gear_changes": 0, "tolerance": 0.1, "workers": 1}
    problem = quick(fields={"search.max_iterations": 300})
    [row] = sweep(problem, {"clearance": [0.1, 0.9]}, **options).summary
    assert row["bound"] == "largest"
    assert 0.1 < row["clearance"] < row["unsolved_at"] <= 0.5  # the kerb is 0.4 m away


def test_a_manoeuvre_at_its_threshold_finds_a_use_for_a_spare_gear_change():
    problem = quick(fields={"max_gear_changes": 2, "cost": "min-time"})
    donor = solve(problem.with_fields({"layout.slot_length": 6.2, "effort": "normal"})).trajectory
    with pytest.raises(NotConverged):  # shorten the slot until two changes no longer do
        for length in (6.1, *np.arange(6.0, 5.9, -0.01)):
            shorter = problem.with_fields({"layout.slot_length": length})
            problem, donor = shorter, optimize(shorter, donor)
    outcome = loosen(problem.with_fields({"max_gear_changes": 3}), Own(), donor)
    assert (outcome.row["status"], outcome.row["gear_changes"]) == ("verified", 3)


@pytest.mark.parametrize("widths", [[6, 10], [10, 6.5]])
def test_what_is_solved_decides_the_direction_of_a_threshold_and_not_the_cost(widths):
    """Both ends are cheapest with one gear change, but only a wide aisle allows none."""
    fields = {"start.x": 5.0, "search.max_iterations": 1000, "goal.centred": False}
    options = {"threshold": True, "most_gear_changes": 1, "tolerance": 0.5, "workers": 1}
    problem = example("perpendicular", fields)
    none, one = sweep(problem, {"layout.aisle_width": widths}, **options).summary
    assert (none["bound"], none["both_ends_solved"]) == ("smallest", False)
    assert none["layout.aisle_width"] == 7.5 and none["unsolved_at"] == 7
    assert one["both_ends_solved"] and one["layout.aisle_width"] == min(widths)
