"""The forms in a real browser: an edit changes only what was edited, and needs no TOML."""

import tomllib

import pytest

from trajopt.apps.editor.starters import BLANK

CAR = tomllib.loads(BLANK.decode())


def test_a_data_sheet_typed_from_the_top_keeps_its_figures(editor):
    user = editor("new.toml")
    for field, text in {"wheelbase": "3.3", "length": "5.5", "front_overhang": "0.95"}.items():
        user.type(f"vehicle.{field}", text)
    user.solved()
    assert user.session.fresh_result().problem.scenario.car.length == pytest.approx(5.5)
    rear = user.box("vehicle.rear_overhang")
    assert (rear.input_value(), rear.get_attribute("placeholder")) == ("", "1.25")

    user.type("vehicle.rear_overhang", "1")  # all four are typed now, and they disagree
    user.see("#status:has-text('not valid')")
    sizes = {"wheelbase": 3.3, "length": 5.5, "front_overhang": 0.95, "rear_overhang": 1}
    assert user.data["vehicle"].items() >= sizes.items()


def test_a_wrong_value_erases_nothing(editor):
    user = editor("new.toml")
    for field, text in [
        ("vehicle.length", "4970"),
        ("vehicle.turning_radius", "abc"),
        ("vehicle.max_steering_wheel_deg", "350"),
        ("start.slot", "3"),
    ]:
        if field == "start.slot":
            user.click((1, 0))
        user.type(field, text)
        user.see("#status:has-text('not valid')")
        assert user.box(field).input_value() == text
        user.type(field, "")
        assert user.data == CAR


def test_the_status_is_about_what_the_boxes_show(editor, page):
    user = editor("contest/slot-10.toml")
    user.solved()
    jerk = user.box("vehicle.max_jerk")
    given = jerk.input_value()
    jerk.fill("")
    assert "Verified" not in page.inner_text("#status")
    user.press("Enter")  # it comes from the include
    user.solved()
    assert jerk.input_value() == given
    user.type("vehicle.max_jerk", "nan")
    user.see("#status:has-text('not valid')")


def test_speeds_take_kilometres_an_hour(editor, page):
    user = editor("new.toml")
    user.type("vehicle.max_speed", "18 km/h")
    assert user.session.found.problem.scenario.car.max_speed == pytest.approx(5)
    assert user.box("vehicle.max_speed_kmh").input_value() == "18"
    page.select_option("[name='vehicle.max_speed_kmh'] + select", "m/s")
    assert user.data["vehicle"] == CAR["vehicle"] | {"max_speed": 5}


def test_trailers_copies_and_slots_have_their_own_controls(editor):
    user = editor("new.toml")
    user.push("add-trailers")
    user.type("vehicle.trailers.0.wheelbase", "3.5")
    assert user.session.found.problem.scenario.car.trailers[0].wheelbase == 3.5
    user.press("Escape", "Control+z", "Control+z")
    user.click((6, 2))
    user.press("c")
    user.drag((4, -3), (4, -2.5))
    user.push("add-repeat")
    user.type("obstacles.0.repeat.0.count", "4")
    assert len(user.session.found.problem.scenario.solids) == 4

    user = editor("contest/slot-10.toml")
    user.type("car_park.occupied", "1，2, 5-7")
    assert user.data["car_park"]["occupied"] == [1, 2, 5, 6, 7]


def test_errors_stay_in_sight_and_use_the_forms_labels(editor, page):
    user = editor("new.toml")
    page.click("#language")
    user.see("#unsaved:has-text('保存')")
    user.type("vehicle.max_yaw_rate_deg", "-1")
    user.type("time_limit", "soon")
    label = page.inner_text("label[title=time_limit] > span").partition(" (")[0]
    user.see(f"#notes button:has-text('{label}')")
    assert "_" not in page.inner_text("#notes")
    for shown in ("#status", "#notes button", "[name=time_limit]"):
        assert 0 < page.locator(shown).first.bounding_box()["y"] < 650 - 15


def test_a_vehicle_is_chosen_by_name_and_drawn(editor, page):
    user = editor("new.toml")
    user.box("vehicle.like")
    picture = "document.getElementById('sketch').toDataURL()"
    before = page.evaluate(picture)
    user.choose("vehicle.like", "van")
    user.type("vehicle.width", "2.2")
    assert user.data["vehicle"] == {"like": "van", "width": 2.2}
    assert page.evaluate(picture) != before


def test_the_first_click_after_typing_counts(editor, page):
    user = editor("new.toml")
    user.press("c")
    user.drag((4, -3), (4, -2))
    user.box("obstacles.0.radius").fill("2")
    page.click("#action-delete", delay=300)
    assert user.data == CAR
