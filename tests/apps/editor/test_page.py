"""The editor in a real browser, by mouse and keyboard."""

import pytest

from trajopt.apps.editor.starters import BLANK
from trajopt.files.problems import load
from trajopt.files.results import load_result

NASTY = "</script><img src=x onerror=alert(1)>"


def near(value):
    return pytest.approx(value, abs=0.06)


def test_from_an_empty_page_to_a_solved_garage(editor, page, folder):
    user = editor()
    page.get_by_text("An empty page").click()
    user.see("#file:has-text('my-problem.toml')")
    page.click("#tool-polyline")
    user.click((10, 5.5), (16.5, 5.5), (16.5, 2.5), (10, 2.5))
    user.press("Enter")
    walls = [[10, 5.5], [16.5, 5.5], [16.5, 2.5], [10, 2.5]]
    assert user.data["obstacles"] == [{"kind": "polyline", "points": walls}]
    user.solved()

    user.drag((1, 0), (2, -1), release=False)
    user.see("#stale:visible")
    page.mouse.up()
    user.solved()
    assert user.data["start"] == {"x": 1, "y": -1, "heading_deg": 0}
    assert user.state("answer.motion.poses[0][0]") == [1, -1, 0]
    arm = 3.6 + 22 / page.evaluate("import('./view.js').then(({view}) => view.scale)")
    user.drag((1 + arm, -1), (4, 2))
    assert user.data["start"]["heading_deg"] == 45
    user.solved()

    page.click("#save-result")
    user.see("#toast:has-text('Saved to')", 120_000)
    result = load_result(folder / "results" / "my-problem")
    assert (result.status, result.problem) == ("verified", load(folder / "my-problem.toml"))
    assert (folder / "results" / "my-problem" / "figures" / "path.png").is_file()


def test_drawing_reshaping_and_undoing(editor, page):
    user = editor("new.toml")
    user.press("b")
    user.drag((0, 4), (2, 5))
    user.drag((2, 5), (3, 6))
    box = {"kind": "box", "x": 1.5, "y": 5, "length": 3, "width": 2}
    assert user.data["obstacles"] == [box]
    user.press("ArrowRight", "r")
    assert user.data["obstacles"] == [box | {"x": near(1.57), "heading_deg": 5}]
    user.press("Delete")
    assert "obstacles" not in user.data
    user.press("Control+z", "Control+z", "Control+z", "Control+z", "Control+y")
    assert user.data["obstacles"] == [box]

    user.press("p")
    user.click((8, -3), (12, -3), (12, -1), (8, -3))
    user.idle()
    user.drag((10, -2), (8, -1))
    assert user.data["obstacles"][1]["points"] == [[8, -3], [12, -3], [12, -1], [8, -1]]
    page.mouse.dblclick(*user.pixel((12, -3)))
    assert user.data["obstacles"][1]["points"] == [[8, -3], [12, -1], [8, -1]]

    for key, points in {
        "o": [(-3, -4), (18, -4), (18, 7), (-3, 7)],
        "z": [(5, 0), (7, 0), (7, 2)],
        "m": [(14, -3), (17, -3)],
    }.items():
        user.press(key)
        user.click(*points)
        user.press("Enter")
    user.type("obstacles.2.motion.1.0", "9")
    user.click((16, 0))
    user.press("y")
    user.drag((7, 3), (7, 4))
    data = user.data
    assert data["obstacles"][2]["motion"] == [[0, 14, -3, 0], [9, 17, -3, 0]]
    assert data["waypoints"] == [{"x": 7, "y": 3, "radius": 1}]
    assert (len(data["boundary"]), data["zones"][0]["max_speed"]) == (4, 1)
    assert user.state("scene.errors") == []

    user.press("d")
    user.drag((-2, 1), (1, -3))
    assert user.state("ruler") == [[-2, 1], [1, -3]]
    user.press("Escape")
    grabbed = user.pixel((15, 0))
    user.drag((15, 0), (13, 0))
    moved = user.pixel((15, 0))
    page.mouse.wheel(0, -300)
    user.idle()
    assert moved[0] < grabbed[0] - 30
    assert user.pixel((15, 0)) == pytest.approx(moved, abs=1)  # it zooms about the mouse


def test_faults_and_obstructions_are_marked(editor, page):
    user = editor("new.toml")
    user.press("c")
    user.drag((2, 1), (2, 2))
    user.see("#notes button:has-text('start: the car overlaps')")
    assert user.state("scene.faults[0].at") == pytest.approx([2, 0.5], abs=0.5)
    user.type("obstacles.0.name", NASTY)
    assert NASTY in page.inner_text("#notes")
    assert page.locator("aside img").count() == 0
    user.type("obstacles.0.radius", "wide")
    user.see("[name='obstacles.0.radius'][aria-invalid=true]")
    page.click("#action-delete")
    user.press("o")
    user.click((-3, -3), (18, -3), (18, 7), (-3, 7))
    user.press("Enter", "w")
    user.click((7, -3), (7, 6))
    user.press("Enter")
    user.solved("No path")
    assert user.state("answer.mark") == {"at": pytest.approx([7, 6.5], abs=0.5), "proved": True}


def test_slots_are_filled_freed_and_aimed_at(editor, page):
    user = editor("contest/slot-10.toml")
    user.click((3.6, 2.6))
    page.click("#action-fill")
    assert user.data["car_park"] == {"occupied": [2, 9, 11]}
    page.click("#action-free")
    page.click("#action-aim")
    wanted = {"include": "lot.toml", "goal": {"slot": 2}, "car_park": {"occupied": [9, 11]}}
    assert user.data == wanted


def test_pinning_playing_and_the_drivers_view(editor, page):
    user = editor("parallel.toml")
    user.solved()
    page.click("#pin")
    page.click("#table-cost summary")
    page.select_option("[name=cost]", "min-time")
    user.solved()
    now, pinned = page.locator("#metrics th").all_inner_texts()
    assert (now, pinned.partition(" at ")[0]) == ("Least time", "Least steering\npinned")
    assert user.state("answer.motion.t.at(-1)") < user.state("pinned.motion.t.at(-1)")

    page.click("#seat")
    page.click("#signal-delta", position={"x": 60, "y": 40})
    user.see("#gear:has-text('Reverse')")
    picture = "document.getElementById('right_mirror').toDataURL()"
    before, time = page.evaluate(picture), user.state("time")
    assert page.evaluate("document.querySelector('#wheel svg').style.rotate") != "0rad"
    user.press("Space")
    user.see("#clock:has-text('4.')")
    page.click("#play")
    assert user.state("time") > time > 0
    assert page.evaluate(picture) != before

    page.click("#teach")
    user.solved("Simulated learner")
    page.press("#scrub", "End")
    user.see("#cue:has-text('stop')")


def test_the_file_stays_the_users(editor, page, folder):
    file = folder / "mine.toml"
    file.write_bytes(BLANK)
    user = editor("mine.toml")
    file.write_bytes(BLANK.replace(b"x = 12", b"x = 13"))
    user.see("#undo:enabled")
    assert user.state("scene.data.goal.x") == 13

    user.drag((1, 0), (1, 1))
    page.reload()
    user.see("#unsaved:has-text('Not saved')")
    assert user.state("scene.data.start.y") == 1
    file.write_bytes(theirs := BLANK.replace(b"x = 12", b"x = 14"))
    user.see("#conflict:visible")
    user.press("Control+s")
    assert file.read_bytes() == theirs
    page.click("#keep-edits")
    user.press("Control+s")
    assert file.read_bytes() == BLANK.replace(b"x = 12", b"x = 13").replace(b"y = 0", b"y = 1")

    page.click("#language")
    user.see("#unsaved:has-text('保存')")
    user.press("c")
    user.drag((2, 1), (2, 2))
    user.see("#notes button:has-text('重叠')")
    user.press("Control+z")
    file.write_bytes(b"[vehicle")
    user.see("#notes button:has-text('mine.toml')")
    assert user.state("scene.backdrop.start[0]") == [0, 1, 0]  # it is still drawn


def test_the_player_as_one_file(cli, page, folder, tmp_path):
    cli("solve", folder / "parallel.toml", "--no-figures", "--set", f"name={NASTY}")
    assert cli("plot", "results/parallel", "--animate", "html").status == 0
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "results" / "parallel" / "figures" / "animation.html").as_uri())
    page.click("#play")
    page.locator("#gear:has-text('Reverse')").wait_for()
    assert page.inner_text("#file") == NASTY
    assert len([url for url in requests if not url.startswith("data:")]) == 1


def test_a_late_learner_is_told_as_late(cli, page, folder, tmp_path):
    cli("lesson", folder / "parallel.toml", "--late", "0.4", "--no-figures")
    outcome = cli("plot", "results/parallel/lesson", "--animate", "html")
    page.goto(next(tmp_path.glob("results/**/*.html")).as_uri())
    cues = page.evaluate("document.body.textContent")
    assert "This learner acts 0.4 m too late" in cues, outcome
    assert "Next: " in cues
