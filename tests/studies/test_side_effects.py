import pytest

from tests.support.examples import example
from trajopt import draw
from trajopt.markup.table import plain
from trajopt.studies.side_effects import side_effects, swept_variant
from trajopt.studies.study import Study
from trajopt.tables import make_tables


def swept(name, field, values):
    metrics = {"status": "verified", "time": 9, "length": 9, "steering": 1, "gear_changes": 1}
    return Study("sweep", (example(name),), (field,), [{field: v, **metrics} for v in values])


@pytest.mark.parametrize(
    ("name", "field", "values", "changed"),
    [
        ("contest/slot-10", "car_park.rows.0.slot_width", [2.2, 2.4], ["goal position"]),
        (
            "contest/slot-10",
            "vehicle.wheelbase",
            [2.6, 2.8],
            ["front overhang", "least turning radius"],
        ),
        ("parallel", "vehicle.wheelbase", [2.6, 2.8], ["vehicle length", "steering limit"]),
        ("parallel", "vehicle.turning_radius", [5, 6], []),
        ("parallel", "layout.slot_length", [7, 8], []),
        ("parallel", "start.x", [7, 8], []),
        ("parallel", "layout.side", ["left", "right"], []),
    ],
)
def test_a_sweep_names_what_else_it_changes(name, field, values, changed):
    assert side_effects(swept(name, field, values), "en") == changed


@pytest.mark.parametrize(("lang", "words"), [("en", "goal position"), ("zh", "目标位置")])
def test_the_figure_and_the_table_say_that_the_goal_moves(lang, words):
    study = swept("contest/slot-10", "car_park.rows.0.slot_width", [2.2, 2.4])
    [legend] = draw(study, "sensitivity", lang=lang).legends
    assert any(words in text.get_text() for text in legend.get_texts())
    assert words in plain(make_tables(study, lang)["sweep"].note)


def test_a_row_may_not_be_swept_through_the_boundary():
    problem, field = example("contest/slot-10"), "car_park.rows.0.slot_width"
    assert "would cross the boundary" in swept_variant(problem, {field: 2.6}).fault
    assert not swept_variant(problem, {field: 2.4}).fault
