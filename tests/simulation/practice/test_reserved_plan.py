import time

import pytest

from tests.support.examples import example
from trajopt import pipeline
from trajopt.pipeline import solve
from trajopt.simulation.practice import drive


@pytest.mark.parametrize("length", [5.5, 6.1])
def test_a_tight_slot_gets_a_plan_that_is_comparable_to_the_solution(length):
    driven = drive(example("parallel", {"layout.slot_length": length, "effort": "quick"}), runs=1)
    plan = driven.plan
    assert driven.gear_changes <= plan.solved_gear_changes + max(2, plan.solved_gear_changes / 3)
    assert plan.trajectory.duration <= 1.5 * plan.solved_duration
    assert not plan.cut_short


def test_a_roomy_slot_keeps_the_whole_reserve_and_the_terminal_names_both_plans(cli):
    problem = example("angled")
    plan = drive(problem, runs=1).plan
    assert plan.kept == plan.wanted
    assert plan.solved_duration == solve(problem).trajectory.duration != plan.trajectory.duration
    assert cli("new", "angled").status == 0
    printed = cli("drive", "angled.toml", "--runs", "1", "--no-figures").out
    for duration in (plan.solved_duration, plan.trajectory.duration):
        assert f"{duration:.2f} s, gear changes: " in printed


def test_all_attempts_share_one_time_limit(monkeypatch):
    limits, spent, clock = [], [0.0], time.monotonic

    def slow_solve(problem):
        limits.append(problem.time_limit)
        result = solve(problem)
        spent[0] += 400
        return result

    monkeypatch.setattr(time, "monotonic", lambda: clock() + spent[0])
    monkeypatch.setattr(pipeline, "solve", slow_solve)
    assert drive(example("angled", {"time_limit": 600}), runs=1).plan.has_reserve
    assert limits[0] == 600 and limits[1] < 200 and len(limits) == 2
    plan = drive(example("angled", {"time_limit": 300}), runs=1).plan
    assert plan.cut_short and not plan.has_reserve and len(limits) == 3
