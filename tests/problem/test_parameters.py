"""Parameters, and numbers that are formulas of them."""

import pickle
import tomllib

import pytest

import trajopt
import trajopt.tables
from tests.support.problem_data import PLAIN, build, refusal, to_toml
from trajopt.files.examples import examples
from trajopt.problem.arithmetic import evaluate

ROAD = PLAIN | {
    "parameters": {"road": 8, "half": "road / 2"},
    "boundary": [[-5, "-half"], [30, "-half"], [30, "half"], [-5, "half"]],
}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("w - 1.2", 2.8),
        ("-w^2 + 2^3^2", 496),
        ("（w＋1）×2 − 6÷3", 8),
        ("= w²", 16),
        ("w * sin(30) + atan2(1, 1)", 47),
        ("max(w, 1, 7) + hypot(3, w)", 12),
        ("0.1 + 0.2", 0.3),
        ("路宽 / 2", 3.5),
    ],
)
def test_a_formula_has_the_value_that_a_calculator_gives(text, value):
    assert evaluate(text, {"w": 4.0, "路宽": 7.0}) == value


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("__import__('os').system('x')", "cannot read"),
        ("road.real", "cannot read"),
        ("[1][0]", "cannot read"),
        ("(lambda: 1)()", "cannot read"),
        ("3 m", "without units"),
        ("raod + 1", "did you mean road"),
        ("9^9^9^9", "too large"),
        ("1 / (road - 8)", "divides by zero"),
        ("sqrt(-1)", "has no value"),
        ("(-8)^0.5", "has no value"),
        ("sqrt(1, 2)", "too many or too few"),
        ("sin(pi / 6)", "takes degrees"),
        ("(" * 99 + "1+" * 99, "the limit is 200"),
    ],
)
def test_a_formula_is_only_arithmetic(text, words):
    message = refusal(ROAD, {"goal.y": text})
    assert message.startswith("goal.y: ") and words in message


def test_a_changed_parameter_moves_all_that_depends_on_it():
    problem = build(ROAD)
    for changed in (problem.with_fields({name: 11}) for name in ("road", "parameters.road")):
        assert changed.parameters == {"road": 11, "half": 5.5}
        assert changed.scenario.boundary[:, 1].max() == 5.5
    assert problem.with_fields({"boundary.2.1": 9, "road": 6}).boundary[2:] == ((30, 9), (-5, 3))


def test_formulas_survive_saving_and_pickling():
    problem = build(ROAD)
    for copy in (build(tomllib.loads(to_toml(problem))), pickle.loads(pickle.dumps(problem))):
        assert copy == problem and hash(copy) == hash(problem)
        assert copy.with_fields({"road": 6}).boundary[0] == (-5, -3)


def as_formulas(value):
    if isinstance(value, dict):
        return {key: as_formulas(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [as_formulas(inner) for inner in value]
    return f"{value!r} * one" if type(value) in (int, float) else value


@pytest.mark.parametrize("name", ["caravan", "contest/lot", "moving/pedestrian", "obstacle-course"])
def test_every_number_of_a_file_may_be_a_formula(name):
    data = tomllib.loads(examples()[name].read_text(encoding="utf-8"))
    problem = build(as_formulas(data) | {"parameters": {"one": 1}})
    again = build(problem.to_data()).with_fields({"one": 1.0})
    assert again.model_dump(exclude="parameters") == build(data).model_dump(exclude="parameters")


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ({"a": "b", "b": "a + 1"}, "depends on itself"),
        ({"road width": 1}, "letters, digits"),
        ({"clearance": 1}, "has a meaning already"),
        ({"a": True}, "must be a number"),
        ({"a": float("nan")}, "must be a number"),
        (3, "must be a table"),
    ],
)
def test_a_faulty_parameter_is_explained(parameters, words):
    assert words in refusal(PLAIN, {"parameters": parameters})


def test_a_mistyped_parameter_is_not_added_in_silence():
    with pytest.raises(trajopt.ProblemError, match="did you mean road"):
        build(ROAD).with_fields({"parameters.raod": 9})


def test_text_stays_text():
    assert build(ROAD, {"name": "road - 1", "cost": "min-time"}).name == "road - 1"


def test_a_sweep_names_a_parameter_that_is_called_like_a_metric():
    problem = build(PLAIN, {"parameters.length": 5, "goal.x": "length"})
    study = trajopt.sweep(problem, {"length": [4, 6]}, workers=1)
    assert study.column("parameters.length") == [4, 6]
    assert study.column("length") == pytest.approx([4, 6], abs=0.01)
    assert trajopt.tables.make_tables(study)["sweep"].columns[0].heading == "length"


@pytest.mark.parametrize(
    ("text", "expected"),
    [("10⁴/1000", 10), ("2¹⁰", 1024), ("a⁻¹", 0.25), ("cos(pi * 180 / pi / 3)", 0.5)],
)
def test_powers_as_people_type_them_and_radians_that_were_converted(text, expected):
    assert evaluate(text, {"a": 4}) == pytest.approx(expected)


def test_radians_in_a_parameter_are_refused_too():
    with pytest.raises(ValueError, match="takes degrees"):
        evaluate("sin(r)", {"r": evaluate("pi / 6", {})})
