"""A user's own constraints, and the formulas that they share with cost terms."""

import math

import casadi
import numpy as np
import pytest

import trajopt
from trajopt.core.formulas import OFFERED
from trajopt.tables import make_tables

CAR = {"wheelbase": 2.7, "length": 4.5, "front_overhang": 0.9, "width": 1.8, "max_speed": 2}
CAR |= {"max_steering_deg": 35, "max_steering_rate_deg": 30, "max_acceleration": 1}


@pytest.fixture(scope="module")
def road():
    start, goal = ({"x": x, "y": 50, "heading_deg": 0} for x in (100, 120))
    return trajopt.Problem.from_data(
        {"vehicle": CAR, "start": start, "goal": goal, "cost": "min-time", "effort": "quick"}
    )


@pytest.fixture(scope="module")
def free(road):
    return trajopt.solve(road).trajectory


def test_a_speed_limit_gives_the_known_least_time(road, free):
    rules = {"slow": lambda m, xp: 1 - m.speed}
    result = trajopt.solve(road, constraints=rules)
    assert result.status == "verified"
    assert result.trajectory.duration == pytest.approx(21, rel=0.01)
    [failure] = trajopt.verify(road, free, constraints=rules).failures
    assert (failure.name, failure.worst) == ("constraint slow", pytest.approx(-1, abs=1e-3))
    assert "slow" in repr(make_tables(result, "zh")["checks"])


def test_the_car_drives_round_a_forbidden_disc(road):
    rules = {"puddle": lambda m, xp: xp.hypot(m.x - 110, m.y - 49.7) - 1.5}
    result = trajopt.solve(road, constraints=rules)
    assert result.status == "verified"
    rows = result.trajectory
    assert np.hypot(rows.x - 110, rows.y - 49.7).min() == pytest.approx(1.5, abs=0.01)


def test_a_constraint_reads_the_time(road):
    result = trajopt.solve(road, constraints={"leader": lambda m, xp: 102 + m.t - m.x})
    assert result.status == "verified"
    assert (result.trajectory.x <= 102.001 + result.trajectory.t).all()
    assert result.trajectory.duration == pytest.approx(18.5, rel=0.01)  # 0.5 s is lost in braking


def test_a_term_reads_the_time(road):
    result = trajopt.solve(road, terms={"late": lambda m, xp: m.t})
    assert result.metrics["late"] == pytest.approx(result.trajectory.duration**2 / 2)


def test_a_breach_between_two_rows_is_rejected(road, free):
    row = len(free.t) // 2
    middle, step = free.x[row : row + 2].mean(), free.x[row + 1] - free.x[row]
    rules = {"spot": lambda m, xp: xp.fabs(m.x - middle) - step / 4}
    assert abs(free.x - middle).min() > step / 4
    assert not trajopt.verify(road, free, constraints=rules).passed


def test_a_value_that_is_no_number_is_rejected(road, free):
    assert not trajopt.verify(road, free, constraints={"root": lambda m, xp: xp.sqrt(-m.x)}).passed


def test_an_impossible_constraint_is_named(road):
    result = trajopt.solve(road, constraints={"short": lambda m, xp: 110 - m.x})
    assert result.status == "rejected"
    assert "constraint short" in result.message


def test_a_changed_variable_changes_the_answer(road):
    rules = {"slow": lambda m, xp: limit[0] - m.v}
    for limit in ([1.0], [1.5]):
        assert trajopt.optimize(road, constraints=rules).v.max() == pytest.approx(limit[0], 0.01)


def test_a_study_obeys_the_constraints(road):
    rules = {"slow": lambda m, xp: 1 - m.speed}
    study = trajopt.sweep(road, {"goal.x": [110, 112]}, constraints=rules, workers=1)
    assert [row["message"] for row in study.rows] == ["", ""]
    assert [row["time"] for row in study.rows] == pytest.approx([11, 13], rel=0.02)


@pytest.mark.parametrize("argument", ["terms", "constraints"])
@pytest.mark.parametrize(
    ("formula", "advice"),
    [
        (lambda m, xp: xp.abs(m.v), "use xp.fabs"),
        (lambda m, xp: xp.maximum(m.v, 0), "use xp.fmax"),
        (lambda m, xp: xp.sine(m.v), "use xp.sin"),
        (lambda m, xp: np.max(m.v), "Use xp.fmax"),
        (lambda m, xp: max(m.v, 0), "Use xp.fmax"),
        (lambda m, xp: math.cos(m.v), "Use xp.cos, not math.cos"),
        (lambda m, xp: 1 if m.v > 0 else 0, "in place of `if`"),
        (lambda m, xp: m.heading, "m has x, y, theta"),
    ],
)
def test_a_wrong_function_gets_the_right_one(road, argument, formula, advice):
    with pytest.raises(trajopt.ProblemError, match=f"(?s){argument}: mine.*{advice}"):
        trajopt.solve(road, **{argument: {"mine": formula}})


def test_a_comparison_is_refused(road):
    with pytest.raises(trajopt.ProblemError, match=r"write 3 - m\.y"):
        trajopt.solve(road, constraints={"lane": lambda m, xp: m.y <= 3})


def test_numbers_and_symbols_have_every_function():
    assert [name for name in OFFERED if not (hasattr(np, name) and hasattr(casadi, name))] == []
