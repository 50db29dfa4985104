from functools import reduce

import pytest

import trajopt
from tests.support.examples import PROBLEMS
from trajopt.files.examples import examples
from trajopt.report.default_studies import FULL, REDUCED, SWEPT, ranges
from trajopt.scene.goals import SlotChoice
from trajopt.studies.values import read_values


@pytest.mark.parametrize("size", [FULL, REDUCED])
@pytest.mark.parametrize("file", examples().values(), ids=lambda file: file.stem)
def test_each_sweep_is_short_and_valid_and_holds_the_problems_own_value(file, size):
    problem = trajopt.load(file)
    if isinstance(problem.scenario.goal, SlotChoice):
        problem = problem.with_slot(problem.scenario.goal.options[0].slot.name)
    swept = ranges(problem, size.steps)
    assert len(swept) == 2
    for field, text in swept.items():
        values = list(read_values(field, text))
        assert field in SWEPT
        assert 3 <= len(values) <= 2 * size.steps + 3
        assert any(value == pytest.approx(own_value(problem, field)) for value in values)
        for value in values:
            problem.with_fields({field: value})  # raises if it is invalid


def own_value(problem, field):
    if field.startswith("car_park.target_slot_"):
        return getattr(problem.scenario.goal.slot, field.rpartition("_")[2])
    return reduce(getattr, field.split("."), problem)


@pytest.mark.parametrize(("slot", "size"), [(10, "width"), (82, "length")])
def test_a_car_parks_slot_is_resized_in_place(slot, size):
    problem = trajopt.load(PROBLEMS / "contest" / f"slot-{slot}.toml")
    assert f"car_park.target_slot_{size}" in ranges(problem, 1)
