import pytest

import trajopt
from tests.support.examples import PROBLEMS
from trajopt.markup.typst_report import typst_math
from trajopt.report import equations


def unsolved(name, **fields):
    overrides = {field.replace("__", "."): value for field, value in fields.items()}
    return trajopt.Result(trajopt.load(PROBLEMS / name, overrides), "no_path")


def rules(result):
    return {name: " ".join(lines) for name, lines in equations.constraints(result)}


def test_only_the_rules_of_the_problem_are_stated():
    plain, contest = rules(unsolved("parallel.toml")), rules(unsolved("contest/best-slot.toml"))
    assert list(plain) == ["limits", "start", "goal_centred", "obstacles", "boundary"]
    assert contest.keys() - plain.keys() == {"goal_slot", "choice", "zones", "lanes"}
    assert "|j|" in contest["limits"]
    assert "|j|" not in plain["limits"]


@pytest.mark.parametrize(
    ("fields", "name", "expected"),
    [
        ({"max_gear_changes": 2}, "gear_limit", r"N_\mathrm{max}"),
        ({"goal__centred": False}, "goal_slot", r"d_\mathrm{s}"),
        ({"start__speed": 0.5}, "start", "v(0) = v_0"),
        ({"cost": "smooth"}, "start", " a(0) = 0"),
        ({"vehicle__max_reverse_speed": 0}, "limits", r"0 \le v"),
        ({"vehicle__max_yaw_rate_deg": 20}, "cornering", r"\dot{\theta}_\mathrm{max}"),
        ({"vehicle__max_lateral_acceleration": 1}, "cornering", r"a_\mathrm{n,max}"),
        ({"vehicle__steer_at_standstill": False}, "cornering", r"v_\mathrm{c}"),
    ],
)
def test_a_field_brings_its_rule(fields, name, expected):
    assert expected in rules(unsolved("parallel.toml", **fields))[name]
    assert expected not in rules(unsolved("parallel.toml")).get(name, "")


def test_the_objective_has_the_problems_own_weights():
    result = unsolved("parallel.toml", cost={"time": 1, "steering": 2.5, "gear_changes": 1e-5})
    assert equations.objective(result).lines == (
        r"\min\; J &= T + 2.5 \, \int_0^T \delta^2 \,\mathrm{d}t"
        r" + 1 \times 10^{-5} \, N_\mathrm{g}",
    )


def test_latex_becomes_typst():
    latex = r"\dot{\theta} = \frac{v \tan\delta}{L}, \quad |a| \le a_\mathrm{max}"
    assert typst_math(latex) == r'dot(θ)=frac(v tan δ,L)\,quad|a|≤a_(upright("max"))'
