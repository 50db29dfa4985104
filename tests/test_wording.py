import dataclasses
import math
import string
from typing import get_args

import pytest

from trajopt.costs import PRESETS, TERMS
from trajopt.errors import ProblemError
from trajopt.problem.settings import PlannerName
from trajopt.quantities import quantity
from trajopt.vehicles.car import Car
from trajopt.wording import LANGUAGES, catalogue, say


def placeholders(text):
    return {name for _, name, _, _ in string.Formatter().parse(text) if name is not None}


def test_languages_have_the_same_keys_placeholders_symbols_and_units():
    english, chinese = catalogue("en"), catalogue("zh")
    assert english.keys() == chinese.keys()
    for key, text in english.items():
        if key.endswith((".symbol", ".unit")):
            assert chinese[key] == text, key
        else:
            assert placeholders(chinese[key]) == placeholders(text), key


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_term_preset_planner_and_limit_has_a_name(lang):
    limits = [field.name for field in dataclasses.fields(Car) if field.name.startswith("max_")]
    keys = {
        *(f"metric.{term}.name" for term in TERMS),
        *(f"preset.{preset}" for preset in PRESETS),
        *(f"planner.{planner}" for planner in get_args(PlannerName)),
        *(f"vehicle.{limit}.name" for limit in limits),
    }
    assert not keys - catalogue(lang).keys()


def test_angles_are_shown_in_degrees_and_their_squares_are_not():
    assert quantity("signal.omega", "en").shown(math.pi) == pytest.approx(180)
    assert quantity("metric.steering", "en").shown(2.0) == 2.0


def test_chinese_uses_the_terms_of_the_field():
    assert quantity("signal.delta", "zh").name == "前轮转角"
    assert quantity("vehicle.wheelbase", "zh").name == "轴距"
    assert say("gear.reverse", "zh") == "倒车"


def test_an_unknown_language_names_the_known_ones():
    with pytest.raises(ProblemError, match="en or zh"):
        say("gear.reverse", "fr")
