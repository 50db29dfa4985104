import pytest

import trajopt
from tests.support.scenes import shipped
from trajopt.report.document import Document
from trajopt.report.sections.modelling import state_assumptions
from trajopt.tables.table import plain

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
    [entries] = (block["entries"] for block in document.blocks if block["kind"] == "list")
    assert any("as large as the car" in plain(entry) for entry in entries) == assumed
