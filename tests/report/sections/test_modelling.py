import pytest

import trajopt
from tests.support.scenes import shipped
from trajopt.markup.blocks import (
    NumberedEquation,
    NumberedList,
)
from trajopt.markup.table import plain
from trajopt.report.document import Document
from trajopt.report.sections.modelling import state_assumptions, state_model

VAN = {"kind": "box", "x": 0, "y": 50, "length": 6, "width": 2.2, "looks_like": "car"}


@pytest.mark.parametrize(
    ("name", "fields", "assumed"),
    [
        ("parallel", {}, True),
        ("contest/best-slot", {}, True),
        ("parallel", {"layout.neighbours": "lines", "obstacles": [VAN]}, False),
    ],
)
def test_only_cars_in_slots_are_said_to_be_as_large_as_the_car(name, fields, assumed):
    document = Document("en", None)
    state_assumptions(document, trajopt.Result(shipped(name, fields), "no_path"))
    [entries] = (block.entries for block in document.blocks if isinstance(block, NumberedList))
    assert any("as large as the vehicle" in plain(entry) for entry in entries) == assumed


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize(
    ("name", "cost", "proximity", "offset"),
    [
        ("parallel", "careful", True, True),
        ("obstacle-course", "careful", True, False),
        ("parallel", "tpcap", False, False),
    ],
)
def test_the_symbols_of_the_cost_are_explained_if_it_has_them(name, cost, proximity, offset, lang):
    document = Document(lang, None)
    state_model(document, trajopt.Result(shipped(name, {"cost": cost}), "no_path"))
    document.end_paragraph()
    [formula] = ("".join(each.lines) for each in document.equations if each.name == "objective")
    text = str([block for block in document.blocks if not isinstance(block, NumberedEquation)])
    assert (r"v_\mathrm{w}" in formula) == ("mathrm{w}" in text) == proximity
    assert (r"3 \, (|e_x| + 3 |e_y|" in formula) == ("e_y" in text) == offset
