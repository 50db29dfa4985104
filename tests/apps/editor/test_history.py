"""The editor in a real browser loses no work: undo, a refresh, two tabs and long saves."""

from tests.apps.editor.browsing import EditorPage
from trajopt.apps.editor.starters import BLANK

A, B = [[0, 5], [4, 5]], [[0, -3], [4, -3]]


def test_the_selection_follows_its_thing_through_undo(editor):
    user = editor("new.toml")
    for wall in (A, B):
        user.press("w")
        user.click(*wall)
        user.press("Enter")
    user.click((1, 5))
    user.press("Delete")
    user.click((1, -3))
    user.press("Control+z")
    user.press("Delete")
    assert [wall["points"] for wall in user.data["obstacles"]] == [A]


def test_unfinished_work_can_be_undone_and_outlasts_a_refresh(editor, page):
    user = editor("new.toml")
    user.solved()
    page.click("#pin")
    user.press("p")
    user.click((5, -3), (8, -3), (9, -2))
    user.press("Control+z")
    user.refresh()
    user.click((8, -1))
    user.press("Enter")
    assert user.data["obstacles"][0]["points"] == [[5, -3], [8, -3], [8, -1]]

    user.box("vehicle.width").fill("1.9")
    user.refresh()
    assert user.box("vehicle.width").input_value() == "1.9"
    user.press("Enter")
    assert user.data["vehicle"]["width"] == 1.9
    page.click("#language")
    user.see("#unsaved:has-text('保存')")
    assert user.state("pinned.status") == "verified"


def test_space_plays_after_a_click_on_a_button(editor, page):
    user = editor("new.toml")
    user.drag((1, 0), (1, 1))
    user.drag((1, 1), (1, 2))
    page.click("#undo")
    user.press("Space")
    assert user.data["start"]["y"] == 1


def test_each_tab_has_its_own_language(editor, page, browser):
    user = editor("new.toml")
    with browser.new_page() as second:
        other = EditorPage(second, page.url + "?lang=zh", user.session)
        user.type("vehicle.width", "-1")
        other.see("#notes button:has-text('应为')")
        assert "Width" in page.inner_text("#notes")


def test_a_long_save_runs_beside_editing_and_keeps_earlier_figures(editor, page, folder):
    (folder / "mine.toml").write_bytes(BLANK)
    user = editor("mine.toml")
    user.solved()
    page.click("#save-drawing")
    user.see("#task:visible")
    user.drag((1, 0), (1, 1))
    user.press("Control+s")
    assert b"y = 1" in (folder / "mine.toml").read_bytes()
    assert page.is_visible("#task")
    user.see("#toast:has-text('drawing.pdf')", 120_000)

    user.press("Control+z")
    user.solved()
    page.click("#save-dxf")  # it saves the same result again
    user.see("#toast:has-text('.dxf')", 120_000)
    assert (folder / "results" / "mine" / "figures" / "drawing.pdf").is_file()

    page.click("#save-report")
    page.click("#cancel")
    user.see("#toast:has-text('Stopped')")
    assert not (folder / "results" / "mine" / "report").exists()


def test_a_file_that_is_gone_is_not_called_saved(editor, folder):
    user = editor("parallel.toml")
    user.see("#unsaved:text-is('Saved')")
    (folder / "parallel.toml").rename(folder / "other.toml")
    user.see("#unsaved:has-text('gone')")


def test_half_typed_text_stays_with_its_thing(editor, folder):
    post = '\n[[obstacles]]\nkind = "circle"\nx = {}\ny = -4\nradius = 1\n'
    (folder / "mine.toml").write_bytes(BLANK + post.format(5).encode())
    user = editor("mine.toml")
    user.click((5, -4))
    user.box("obstacles.0.y").fill("-6")
    (folder / "mine.toml").write_bytes(BLANK + (post.format(9) + post.format(5)).encode())
    user.see("[name='obstacles.1.y']:focus")
    user.press("Enter")
    assert [(post["x"], post["y"]) for post in user.data["obstacles"]] == [(9, -4), (5, -6)]
