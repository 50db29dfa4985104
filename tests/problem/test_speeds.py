"""Speeds in km/h."""

import pytest

import trajopt
from tests.support.examples import PROBLEMS
from trajopt.problem.schema import Schema
from trajopt.problem.speeds import WithSpeeds, other_form
from trajopt.tables.problems import vehicle_table

ZONE = {"points": [[50, 50], [51, 50], [51, 51]], "max_speed_kmh": 5.4}


def load(fields):
    return trajopt.load(PROBLEMS / "parallel.toml", fields)


def test_each_speed_is_converted_and_saved_as_typed():
    problem = load({"vehicle.max_speed_kmh": 18, "start.speed_kmh": -1.8, "zones": [ZONE]})
    scenario, data = problem.scenario, problem.to_data()
    speeds = scenario.car.max_speed, scenario.start_speed, scenario.zones[0].max_speed
    assert speeds == pytest.approx((5, -0.5, 1.5))
    assert data["vehicle"]["max_speed_kmh"] == 18
    assert "max_speed" not in data["vehicle"]
    assert trajopt.Problem.from_data(data) == problem
    assert "km/h" in repr(vehicle_table(problem, "zh"))


def test_the_newer_form_replaces_the_older(tmp_path):
    problem = load({"vehicle.max_speed_kmh": 18, "zones": [ZONE]})
    changed = problem.with_fields({"zones.0.max_speed": 1, "vehicle.width": 1.7})
    assert changed.zones[0].speed_text("max_speed") == "1 m/s"
    assert changed.vehicle.speed_text("max_speed") == "18 km/h"
    text = f"include = '{PROBLEMS / 'parallel.toml'}'\n[vehicle]\nmax_speed_kmh = 9"
    (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
    assert trajopt.load(tmp_path / "mine.toml").scenario.car.max_speed == 2.5


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"vehicle.max_speed_kmh": 200}, "vehicle.max_speed_kmh: must be at most 180, not 200"),
        ({"vehicle.max_speed_kmh": "20 km/h"}, "vehicle.max_speed_kmh: must be a number"),
        ({"vehicle.max_speed_kph": 20}, "did you mean max_speed_kmh"),
        ({"zones": [ZONE | {"max_speed": 1}]}, "zones.0.max_speed_kmh: is another form"),
    ],
)
def test_a_fault_names_the_field_as_typed(fields, message):
    with pytest.raises(trajopt.ProblemError, match=message):
        load(fields)


def test_check_shows_a_speed_as_typed(cli):
    shown = cli("check", PROBLEMS / "parallel.toml", "--set", "vehicle.max_speed_kmh=20").out
    assert "20 km/h (5.556 m/s)" in shown


def test_every_table_with_a_speed_takes_kmh():
    tables = [t for t in Schema.__subclasses__() if t.__module__.startswith("trajopt.problem")]
    assert WithSpeeds in tables
    assert [table for table in tables if any(map(other_form, table.model_fields))] == []
