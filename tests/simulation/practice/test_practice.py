import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest

from tests.files.test_results import contents
from tests.support.examples import example
from trajopt import pipeline
from trajopt.core.statistics import wilson_interval
from trajopt.errors import NoPathFound, ProblemError
from trajopt.files.problems import load
from trajopt.files.results import save
from trajopt.files.simulations import load_drive, load_lesson, save_drive
from trajopt.pipeline import solve, verify
from trajopt.problem.problem import Problem
from trajopt.simulation.practice import drive, lesson, saved_result

ERRORS = {"lag": 0.3, "steering_error_deg": 2, "position_noise": 0.02}
PERFECT = {"lag": 0, "steering_error_deg": 0, "position_noise": 0}
MODEL_CAR = {
    "clearance": 0.01,
    "goal.margin": 0.01,
    "vehicle.wheelbase": 0.27,
    "vehicle.front_overhang": 0.1,
    "vehicle.rear_overhang": 0.12,
    "vehicle.width": 0.18,
    "vehicle.turning_radius": 0.55,
    "vehicle.max_speed": 0.2,
    "vehicle.max_acceleration": 0.1,
    "layout.slot_length": 0.8,
    "layout.slot_width": 0.26,
    "layout.aisle_width": 0.45,
    "start.x": 0.65,
}


@pytest.fixture
def solves(monkeypatch):
    """The problems that get solved."""
    seen = []
    monkeypatch.setattr(pipeline, "solve", lambda problem: seen.append(problem) or solve(problem))
    return seen


@pytest.mark.parametrize("name", ["parallel", "perpendicular", "angled"])
def test_feedback_parks_at_least_190_of_200_and_open_loop_fewer(name, tmp_path):
    problem = example(name)
    closed = drive(problem, folder=tmp_path, runs=200, **ERRORS)
    blind = drive(problem, folder=tmp_path, runs=200, open_loop=True, **ERRORS)
    assert closed.count("parked") >= 190 > blind.count("parked")
    assert closed.count("contact") == 0
    assert verify(problem, closed.plan.trajectory).passed


def test_without_errors_open_loop_ends_within_a_centimetre():
    [ending] = drive(example("perpendicular"), runs=1, open_loop=True, **PERFECT).endings
    assert ending.outcome == "parked" and ending.position_error < 0.01


def test_a_model_car_gets_defaults_of_its_own_size():
    problem = example("parallel", MODEL_CAR)
    assert drive(problem, runs=20).count("parked") == 20
    assert lesson(problem).on_time.ending.outcome == "parked"


def test_a_choice_of_slots_is_driven_to_the_chosen_one():
    driven = drive(example("contest/slot-10", {"goal.slot": [10, 20]}), runs=10)
    assert driven.scenario.goal.slot.name == driven.plan.slot == "10"
    assert driven.count("parked") == 10


@pytest.mark.parametrize("case", [1, 13])
def test_tpcap_cases_park(shared, case):
    assert drive(load(shared / "tpcap" / f"Case{case}.csv"), runs=20).count("parked") == 20


def test_a_perfect_car_does_not_touch_on_a_long_plan_with_no_clearance(shared):
    problem = load(shared / "tpcap" / "Case19.csv")
    [ending] = drive(problem, runs=1, open_loop=True, **PERFECT).endings
    assert ending.outcome == "parked" and ending.position_error < 0.01


@pytest.mark.parametrize("x", [0, 5])
def test_an_empty_scene_has_no_clearance_and_a_parked_car_stays_parked(x, tmp_path):
    ends = {"start": {"x": x, "y": 0, "heading_deg": 0}, "goal": {"x": 0, "y": 0, "heading_deg": 0}}
    driven = drive(Problem(vehicle=example("parallel").vehicle, **ends), folder=tmp_path, runs=3)
    assert {(e.outcome, e.clearance) for e in driven.endings} == {("parked", None)}
    assert load_drive(tmp_path).endings == driven.endings


def test_the_reserve_shrinks_until_there_is_a_plan():
    problem = example("parallel", {"planner": "geometric", "layout.slot_length": 7.45})
    plan = drive(problem, runs=1, **ERRORS).plan
    assert 0 < plan.kept.steering < plan.wanted.steering


def test_a_seed_reproduces_every_run_however_many_there_are():
    few, more = (drive(example("angled"), runs=runs) for runs in (3, 6))
    assert few.endings == more.endings[:3]
    assert more.run(5).ending == more.endings[4]
    assert drive(example("angled", {"seed": 1}), runs=3).biases != few.biases


@pytest.mark.parametrize(("parked", "runs"), [(0, 10), (190, 200), (200, 200), (1, 1)])
def test_the_interval_is_wilsons(parked, runs):
    expected = binomtest(parked, runs).proportion_ci(method="wilson")
    assert wilson_interval(parked, runs) == pytest.approx(tuple(expected))


def test_a_plan_is_reused_only_for_the_same_problem_and_reserve(tmp_path, solves):
    problem = example("angled")
    first = drive(problem, folder=tmp_path, runs=3)
    written = (tmp_path / "drive.json").stat().st_mtime_ns
    assert drive(problem, folder=tmp_path, runs=3, delay=0.0).endings == first.endings
    assert (tmp_path / "drive.json").stat().st_mtime_ns == written
    assert len(drive(problem, folder=tmp_path, runs=5, open_loop=True).endings) == 5
    assert len(solves) == 2  # without the reserve and with it
    drive(problem, folder=tmp_path, runs=3, lag=0.4)
    drive(problem.with_fields({"start.x": -12.0}), folder=tmp_path, runs=3, lag=0.4)
    assert len(solves) == 6


def test_a_solves_result_is_reused_when_there_is_no_reserve(tmp_path, solves):
    problem = example("angled")
    save(solve(problem), tmp_path)
    drive(problem, folder=tmp_path / "drive", runs=1, reserve=0)
    assert not solves


@pytest.mark.parametrize("fault", ["code", "trajectory", "cut short"])
def test_a_stale_or_unfit_plan_is_solved_again(tmp_path, solves, fault):
    problem = example("angled")
    good = drive(problem, folder=tmp_path, runs=1)
    moved = replace(good.plan.trajectory, y=good.plan.trajectory.y + 0.5)
    changes = {
        "code": {"provenance": "of other code"},
        "trajectory": {"plan": replace(good.plan, trajectory=moved)},
        "cut short": {"plan": replace(good.plan, cut_short=True)},
    }
    save_drive(replace(good, **changes[fault]), tmp_path)
    solves.clear()
    assert drive(problem, folder=tmp_path, runs=1).endings == good.endings
    assert solves


def test_a_result_is_reused_unless_it_is_stale_or_cut_short(tmp_path):
    problem = example("angled")
    result = solve(problem)
    for changes in ({}, {"cut_short": True}, {"provenance": "of other code"}):
        save(replace(result, **changes), tmp_path)
        assert (saved_result(problem, tmp_path) is None) == bool(changes)


def test_the_plans_tables_go_with_the_drive(tmp_path, cli):
    drive(example("angled"), folder=tmp_path, runs=1)
    assert cli("tables", tmp_path / "plan").status == 0
    drive(example("angled"), folder=tmp_path, runs=2)
    assert {file.name for file in (tmp_path / "plan").rglob("*.*")} == {
        *("result.json", "problem.toml", "trajectory.csv")
    }


def test_without_a_plan_the_old_drive_is_kept_aside(tmp_path):
    drive(example("angled"), folder=tmp_path, runs=1)
    before = contents(tmp_path)
    stuck = example("parallel", {"layout.slot_length": 5.3, "search.max_iterations": 5})
    with pytest.raises(NoPathFound, match="no plan to drive"):
        drive(stuck, folder=tmp_path)
    assert contents(tmp_path) == {f"outdated/{name}": data for name, data in before.items()}


def test_drives_and_lessons_read_back_exactly(tmp_path):
    driven = drive(example("parallel"), folder=tmp_path, runs=10, open_loop=True, **ERRORS)
    saved = load_drive(tmp_path)
    assert driven.count("contact") and saved.endings == driven.endings
    assert np.array_equal(saved.traces, driven.traces)
    taught, saved = lesson(example("parallel"), folder=tmp_path, late=0.4), load_lesson(tmp_path)
    assert (saved.cues, saved.manoeuvre) == (taught.cues, taught.manoeuvre)
    assert saved.mistimed.ending == taught.mistimed.ending


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "drive.json").write_text(json.dumps({"format_version": 4}), encoding="utf-8")
    with pytest.raises(ProblemError, match="Upgrade trajopt"):
        load_drive(tmp_path)


def test_an_obstacles_name_stays_text_in_a_spreadsheet(tmp_path):
    kerb = {"kind": "polyline", "name": "=路沿, 1", "points": [[-4, -1.25], [4, -1.25]]}
    problem = example("parallel", {"obstacles": [kerb]})
    drive(problem, folder=tmp_path, runs=10, open_loop=True, **ERRORS)
    with (tmp_path / "runs.csv").open(encoding="utf-8-sig", newline="") as file:
        assert "'=路沿, 1" in {row["contact_obstacle"] for row in csv.DictReader(file)}
