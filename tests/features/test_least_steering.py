"""What `min-steering` promises: the least bending, with no needless shuffle or swerve."""

import math

import pytest

import trajopt
from tests.support.problem_data import box
from tests.support.scenes import open_ground, pose, shipped, solved
from trajopt.studies.comparison import aims, remarks

LEAST = {"cost": "min-steering"}


def test_a_quarter_turn_bends_as_little_as_its_circle():
    """No curve between these poses bends much less than the arc, which has δ = atan(L / R)."""
    result = solved(open_ground((20, 20, 90), **LEAST))
    arc = math.atan(result.problem.scenario.car.wheelbase / 20) ** 2 * 20 * math.pi / 2
    assert result.metrics["bending"] == pytest.approx(arc, rel=0.03)
    assert result.metrics["gear_changes"] == 0


def test_the_pace_does_not_change_the_bending():
    slow, fast = (open_ground((20, 6, 0), vehicle={"max_speed": v}, **LEAST) for v in (0.8, 2.5))
    slow, fast = solved(slow).metrics, solved(fast).metrics
    assert slow["bending"] == pytest.approx(fast["bending"], rel=0.05)
    assert slow["steering"] > 1.3 * fast["steering"]


def test_it_does_not_swerve_for_posts_beside_a_straight_road():
    posts = [{"kind": "circle", "x": x, "y": y, "radius": 0.4} for x, y in ((9, 1.5), (21, -1.5))]
    assert solved(open_ground((30, 0, 0), obstacles=posts, **LEAST)).metrics["bending"] < 1e-6


def test_it_turns_in_a_street_in_three_moves_and_gently():
    street = box(-15, 15, 0, 8)["points"]
    small = {"max_steering_deg": 35, "front_overhang": 0.9, "rear_overhang": 1.0}
    result = solved(open_ground((-5, 6.5, 180), pose(0, 1.5, 0), small, boundary=street, **LEAST))
    assert result.metrics["gear_changes"] <= 2
    assert result.metrics["length"] < 40
    assert result.metrics["peak_acceleration"] < 0.8


@pytest.mark.parametrize("name", ["parallel", "perpendicular", "angled"])
def test_the_layout_examples_ask_for_it_and_end_centred(name):
    result = solved(problem := shipped(name))
    assert problem.cost == "min-steering"
    assert result.metrics["offset"] < 1e-4
    assert result.metrics["gear_changes"] <= 2


def test_each_cost_wins_its_own_column_and_different_ends_are_named():
    problem = shipped("parallel", {"layout.slot_length": 7.0, "goal.centred": False})
    study = trajopt.compare(problem, workers=1)
    assert "tpcap" not in study.column("cost")
    assert [bool(measure.winners[measure.owner]) for measure in aims(study, "en")] == [True] * 7
    assert "end in different places" in remarks(study, "en")[-2]
    centred = trajopt.compare(shipped("parallel"), ["min-time", "min-steering"], workers=1)
    assert remarks(centred, "en") == []
