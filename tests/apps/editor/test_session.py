"""A run of the editor without its page."""

import math

import pytest

from trajopt.apps.editor.forms import forms
from trajopt.apps.editor.session import Session
from trajopt.apps.editor.starters import BLANK, on_offer, start_from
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
    assert {"lot.toml", "slot-10/slot-10.toml"} <= {*on_offer(tmp_path)["files"]}


def typed(session, field, text):
    session.edit({field: text}, session.state(-1)["status"]["revision"])
    return session.draft.content.decode()


def test_a_speed_keeps_its_comments_in_another_unit(opened, folder):
    text = BLANK.decode().replace("max_speed = 2.0", "# rule 7\nmax_speed = 2.0  # yard")
    (folder / "a.toml").write_text(text, encoding="utf-8")
    changed = typed(opened("a.toml"), "vehicle.max_speed", "8 km/h")
    assert changed == text.replace("max_speed = 2.0", "max_speed_kmh = 8")


def test_looking_through_the_shipped_vehicles_keeps_ones_own(opened):
    session = opened("caravan.toml")
    own = session.draft.content.decode()
    typed(session, "vehicle.like", "van")
    assert "trailers" not in typed(session, "vehicle.like", "bus")
    assert typed(session, "vehicle.like", "") == own


def test_a_figure_in_two_fields_replaces_the_one_that_was_not_typed(opened):
    session = opened("new.toml")
    typed(session, "vehicle.max_steering_wheel_deg", "540")
    typed(session, "vehicle.steering_ratio", "18")
    assert session.found.problem.scenario.car.max_steering == pytest.approx(math.radians(30))


def test_a_list_of_slots_is_read_or_explained(opened):
    session = opened("contest/slot-10.toml")
    assert "occupied = [1, 2, 3]" in typed(session, "car_park.occupied", "3-1")
    with pytest.raises(ProblemError, match="1, 2, 5-9"):
        typed(session, "car_park.occupied", "1 to 3")
