from pathlib import Path

import pytest

import trajopt
from trajopt.report.recipes import FULL, REDUCED, SWEPT, ranges
from trajopt.studies.values import read_values

PROBLEMS = Path(__file__).parents[2] / "problems"


@pytest.mark.parametrize("size", [FULL, REDUCED])
@pytest.mark.parametrize("file", sorted(PROBLEMS.rglob("*.toml")), ids=lambda file: file.stem)
def test_each_sweep_is_short_and_holds_the_problems_own_value(file, size):
    problem = trajopt.load(file)
    for field, text in ranges(problem, size.steps).items():
        own = problem
        for name in field.split("."):
            own = getattr(own, name)
        values = list(read_values(field, text))
        assert field in SWEPT
        assert 3 <= len(values) <= 2 * size.steps + 3
        assert min(values) >= 0
        assert any(value == pytest.approx(own) for value in values)
