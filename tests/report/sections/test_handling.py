"""The worked formulas are true as printed."""

import math
import re

import pytest

from tests.support.examples import example
from trajopt.report.sections.handling import worked_equations


def value_of(latex):
    """Compute a formula in numbers, as a reader with a calculator would."""
    text = re.sub(r"\\,\\mathrm.*", "", latex).replace(r"\times", "*").replace(r"\pi", "pi")
    text = re.sub(r"\\cos\^2 ([\d.]+)\^\\circ", r"cos(radians(\1))**2", text)
    text = re.sub(r"\\(sin|tan) ([\d.]+)\^\\circ", r"\1(radians(\2))", text)
    text = text.replace(r"^\circ", "").replace("^", "**").replace("}{", ")/(")
    text = re.sub(r"\\frac|\\", "", text).replace("{", "(").replace("}", ")")
    return eval(text, vars(math))


@pytest.mark.parametrize(
    ("name", "fields"),
    [("contest/slot-10", {}), ("parallel", {}), ("parallel", {"vehicle.max_jerk": 0.1})],
)
def test_the_numbers_put_in_give_the_printed_result(name, fields):
    lines = [line for e in worked_equations(example(name, fields)) for line in e.lines]
    worked = [line.replace("&", "").split(" = ")[-2:] for line in lines if "kappa" not in line]
    assert len(worked) >= 6
    for numbers, result in worked:
        assert value_of(numbers) == pytest.approx(value_of(result), rel=5e-4), numbers


def test_the_contests_first_question_is_worked_from_its_own_figures():
    text = " ".join(line for e in worked_equations(example("contest/slot-10")) for line in e.lines)
    for given in (r"\frac{470^\circ}{16}", r"\frac{400}{16}", r"\frac{20}{3.6}"):
        assert given in text
    for answer in ("4.974", "5.708", "5.1468", "0.02805", "0.03694"):
        assert f"= {answer}" in text
