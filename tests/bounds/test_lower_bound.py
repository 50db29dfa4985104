import json
import math

import pytest

import trajopt
from benchmarks.mix_scenes import mixes
from benchmarks.scenes import scenes
from tests.support.scenes import cost_of, open_ground, shipped, solved, wall
from trajopt.bounds import lower_bound
from trajopt.costs import Cost

LENGTH, TIME = Cost({"length": 1}), Cost({"time": 1})


def bound(problem, cost=LENGTH, longest=100):
    return lower_bound(problem.scenario, cost, longest)


@pytest.mark.parametrize(
    ("fields", "seconds"),
    [
        ({}, 10.5),
        ({"goal.speed": 2.5}, 9.25),
        ({"goal.speed": "any"}, 9.25),
        ({"start.speed": 2.5, "goal.speed": 2.5}, 8),
        ({"goal.position_tolerance": 5}, 8.5),
        ({"goal.earliest": 30}, 30),
    ],
)
def test_on_a_straight_it_is_just_under_the_known_time(fields, seconds):
    assert 0.99 * seconds < bound(open_ground((20, 0, 0)).with_fields(fields), TIME) <= seconds


def test_a_wall_and_a_waypoint_lengthen_the_way():
    walled = open_ground((40, 0, 0), obstacles=[wall((20, -15), (20, 15))])
    assert 2 * math.hypot(20, 15.8) < bound(walled) / 0.998 < 2 * math.hypot(20, 16.1)
    aside = open_ground((40, 0, 0), waypoints=[{"x": 20, "y": 15, "radius": 1}])
    assert 47.8 < bound(aside) <= 2 * math.hypot(20, 14)


def test_it_holds_whatever_length_is_known():
    walled = open_ground((40, 0, 0), obstacles=[wall((20, -15), (20, 15))])
    assert all(39 < bound(walled, longest=length) <= bound(walled) for length in (1, 45, 1e4))


def test_there_is_none_without_time_or_length_or_with_an_own_term():
    problem = open_ground((20, 3, 0))
    assert bound(problem, Cost({"bending": 1})) is None
    assert solved(problem, terms={"reward": lambda m, xp: -0.1 * m.speed}).bound is None


def test_it_is_never_above_a_verified_answer():
    costs = ("min-length", "min-time", "min-steering", "smooth", "min-energy")
    made = [one.data for one in (*scenes(10, 8), *mixes(8, 8))]
    for number, data in enumerate(made):
        result = solved(trajopt.Problem(**data | {"cost": costs[number % 5], "effort": "quick"}))
        assert 0 < result.bound <= cost_of(result)


@pytest.mark.parametrize("name", ["lorry-dock", "caravan", "contest/best-slot"])
def test_it_holds_for_trailers_and_for_every_free_slot(name):
    result = solved(shipped(name, {"cost": "min-time", "effort": "quick"}))
    assert 0 < result.bound <= cost_of(result)


def test_a_closed_gap_ends_the_search_for_other_manoeuvres(tmp_path):
    result = solved(open_ground((30, 10, 0), cost={"length": 1, "time": 1e-3}))
    assert result.gap.share < 0.005
    assert len(result.candidates) == 1
    trajopt.save(result, tmp_path)
    assert json.loads((tmp_path / "result.json").read_text("utf-8"))["bound"] == result.bound
    assert trajopt.load_result(tmp_path).bound == result.bound


@pytest.mark.parametrize(
    ("cost", "lang", "said"),
    [
        ("min-length", "en", "no answer can cost over 1."),
        ("min-travel", "en", "too wide to mean much"),
        ("min-length", "zh", "至多还能降低 1."),
    ],
)
def test_the_summary_gives_the_gap_in_words(cli, cost, lang, said):
    cli("new", "angled")
    assert said in cli("solve", "angled.toml", "--cost", cost, "--no-figures", "--lang", lang).out
