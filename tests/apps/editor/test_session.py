"""A run of the editor without its page."""

import pytest

from trajopt.apps.editor.forms import forms
from trajopt.apps.editor.session import Session
from trajopt.apps.editor.starters import start_from
from trajopt.errors import ProblemError
from trajopt.files.problems import load

WRONG = ["[1]", "{}", "[[]]", "nan", "1e999", "-1", '"', "一", "{a = 1}"]


@pytest.fixture
def opened(folder, monkeypatch):
    """`opened("parallel.toml")` gives a session that solves nothing."""

    class Idle:
        def __init__(self, on_report):
            self.submit = lambda job: None

    monkeypatch.setattr("trajopt.apps.editor.session.BackgroundSolver", Idle)
    return lambda name: Session(folder / name, folder, folder / "results", None)


@pytest.mark.parametrize(
    ("name", "form", "table"),
    [
        ("caravan", "vehicle", "vehicle."),
        ("caravan", "trailers", "vehicle.trailers.0."),
        ("caravan", "start", "start."),
        ("parallel", "layout", "layout."),
        ("parallel", "goal_slot", "goal."),
        ("steady-turn", "moves", "moves.0."),
        ("steady-turn", "settings", ""),
    ],
)
def test_whatever_is_typed_is_shown_or_refused_and_can_be_undone(opened, name, form, table):
    session = opened(f"{name}.toml")
    clean = session.draft.content
    for number, field in enumerate(forms()[form]):
        for text in WRONG[number % 3 :: 3]:
            try:
                session.edit({table + field["name"]: text}, session.state(-1)["status"]["revision"])
            except ProblemError as error:
                assert field["name"] in str(error)
            assert session.state(-1)["scene"]["backdrop"]
            with session.changing() as draft:
                draft.undo()
            assert session.draft.content == clean


def test_an_example_does_not_take_another_file_of_its_includes_name(tmp_path):
    (tmp_path / "lot.toml").write_text("# mine", encoding="utf-8")
    assert load(start_from("contest/slot-10", tmp_path)).car_park
    assert (tmp_path / "lot.toml").read_text(encoding="utf-8") == "# mine"
