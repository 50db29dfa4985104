"""The whole product from the page, in a real browser: maps, rules, moves and comparisons."""

import numpy as np
import pytest
from PIL import Image

from tests.support.maps import write_ros


def test_the_start_screen_opens_a_map_and_comes_back(editor, page, folder):
    pixels = np.full((160, 300), 254, np.uint8)
    write_ros(folder, pixels, resolution=0.1, origin=[0, 0, 0])
    user = editor()
    user.press("Escape", "Escape")
    page.click("#start-language")
    page.click("#start-language:has-text('English')")
    user.see("#start-language:has-text('中文')")
    page.click("#example-list button:text-is('map.yaml')")
    user.see("#notes button:has-text('Drag it')")
    start, goal = (user.state(f"scene.backdrop.{end}[0]") for end in ("start", "goal"))
    user.drag((start[0] + 1, start[1]), (5, 4))
    assert user.state("scene.backdrop.goal[0]") == goal
    assert "Editing" not in page.inner_text("#status")
    user.drag((goal[0] + 1, goal[1]), (22, 4))
    user.solved()

    pixels[:, 140:150] = 0  # another program draws a wall across the map
    Image.fromarray(pixels).save(folder / "map.png")
    user.solved("No path")

    page.click("#open")
    page.get_by_text("Parallel parking", exact=False).first.click()
    user.see("#file:has-text('parallel')")
    page.click("#open")
    page.click("#example-list button:text-is('map.toml')")
    user.see("#unsaved:has-text('recovered')")


def test_a_missing_include_is_watched(editor, folder):
    (folder / "mine.toml").write_text('include = "base.toml"', encoding="utf-8")
    user = editor("mine.toml")
    user.see("#notes button:has-text('base.toml')")
    (folder / "base.toml").write_text("[vehicle", encoding="utf-8")
    user.see("#notes button:has-text('TOML')")
    (folder / "base.toml").write_bytes((folder / "parallel.toml").read_bytes())
    user.solved()


def test_a_goal_area_a_rule_and_a_kerb_are_drawn(editor):
    user = editor("new.toml")
    for key, points in {
        "t": [(10, 2), (17, 2), (17, 6), (10, 6)],
        "k": [(0, -2), (9, -2)],
        "z": [(4, -1), (8, -1), (8, 5), (4, 5)],
    }.items():
        user.press(key)
        user.click(*points)
        user.press("Enter")
    user.press("r", "Shift+R")
    assert np.allclose(user.data["zones"][0]["points"], points, atol=0.002)
    assert user.state("status.canUndo") and len(user.session.draft.past) == 5
    user.type("zones.0.max_reverse_speed", "0")
    user.solved()
    data = user.data
    assert data["goal"] == {"region": [[10, 2], [17, 2], [17, 6], [10, 6]], "heading_deg": 0}
    assert (data["obstacles"][0]["blocks"], data["zones"][0]["max_reverse_speed"]) == ("wheels", 0)


def test_a_layout_a_parameter_and_a_comparison_of_costs(editor, page):
    user = editor("new.toml")
    user.push("action-perpendicular")
    user.push("add-parameters")
    page.fill("#parameter-name", "aisle")
    user.press("Enter")
    user.type("parameters.aisle", "6.5")
    user.type("layout.aisle_width", "aisle + 0.5")
    user.solved()
    assert user.session.found.problem.layout.aisle_width == 7
    page.click("#compare-costs")
    user.see("#rivals:visible", 180_000)
    user.refresh()
    page.click("#rival-rows tr:has-text('Least time') button")
    assert user.data["cost"] == "min-time"
    user.type("parameters.aisle", "7")
    assert not page.is_visible("#rivals")  # they are of another scene


def test_a_row_of_slots_and_given_moves(editor, page):
    user = editor("new.toml")
    user.push("add-moves")
    user.type("moves.0.distance", "3")
    user.push("action-no_goal")
    user.solved()
    assert user.state("answer.motion.poses[0].at(-1)") == pytest.approx([3, 0, 0], abs=1e-3)
    user.press("Escape")
    page.focus("#stage")
    user.press("l")
    user.drag((8, 4), (15.5, 4))
    assert user.state("scene.errors") == []
    assert [slot["name"] for slot in user.state("scene.backdrop.slots")] == ["1", "2", "3", "4"]


def test_small_things_are_moved_and_movers_keep_their_speed(editor, page):
    user = editor("new.toml")
    user.press("c")
    user.drag((5, -3), (5, -2.9))
    radius = user.data["obstacles"][0]["radius"]
    user.drag((5, -3), (8, -3))
    assert user.data["obstacles"][0] == {"kind": "circle", "x": 8, "y": -3, "radius": radius}

    user.press("m")
    user.click((0, 6), (2.5, 6))
    user.press("Enter")
    assert page.locator("[name='obstacles.1.x']").count() == 0
    before = user.data["obstacles"][1]["motion"][1]
    user.drag((2.5, 6), (10, 6))
    assert user.data["obstacles"][1]["motion"][1] == [pytest.approx(4 * before[0]), 10, 6, 0]


def test_the_road_stays_when_the_start_leaves_its_slot(editor):
    user = editor("moving/leaving.toml")
    road, (x, y, _) = user.state("scene.backdrop.boundary"), user.state("scene.backdrop.start[0]")
    user.click((x, y))
    user.press("ArrowUp")
    assert user.data["start"]["x"] == pytest.approx(x, abs=1e-3)
    assert np.allclose(user.state("scene.backdrop.boundary"), road, atol=1e-3)


def test_the_best_slot_is_counted_out(editor):
    editor("contest/lot.toml").see("#status:has-text('Slots: ')", 120_000)
