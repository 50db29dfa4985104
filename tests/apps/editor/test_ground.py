"""Pictures and videos in a real browser."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import trajopt
from tests.apps.editor.browsing import EditorPage
from tests.apps.editor.test_server import ask
from tests.apps.footage.filming import Film
from tests.apps.footage.phone import shade, write_clip
from trajopt.apps.editor import ground
from trajopt.apps.footage.marks import load_marks

CORNERS = {(20, 160): (0, 0), (300, 160): (14, 0), (300, 20): (14, 7), (20, 20): (0, 7)}
LIKE_FIREFOX = """{
    const ask = HTMLVideoElement.prototype.requestVideoFrameCallback;
    HTMLVideoElement.prototype.requestVideoFrameCallback = function (take) {
        return ask.call(this, (now, frame) => take(now, { ...frame, mediaTime: this.currentTime }));
    };
}"""


def choose(user, file):
    with user.page.expect_file_chooser() as chooser:
        user.page.click("#ground-load")
    chooser.value.set_files(file)


def until(user, module, condition):
    """Wait until a condition on the exports of one of the page's modules holds."""
    handle = user.page.evaluate_handle(f"import('./{module}.js')")
    user.page.wait_for_function(f"({{ {condition.split('.')[0]} }}) => {condition}", arg=handle)


def open_panel(user):
    user.page.click("#picture")
    until(user, "viewer", "shown.isReady && shown.scale > 0")


def load(user, file):
    user.page.click("#picture")
    choose(user, file)
    user.see("#calibration:visible")
    until(user, "viewer", "shown.isReady")


def saved(user):
    """The marks on the disk, once the page has sent every change."""
    user.page.evaluate("import('./ground.js').then(ground => ground.saving)")
    return load_marks(ground.folder(user.session))


@pytest.fixture
def filmed(folder):
    """The folder of a calibrated video with one marked frame, as every release has saved it."""
    (pictures := folder / "parallel.ground").mkdir()
    video, still = "a" * 24 + ".mp4", "b" * 24 + ".jpg"
    write_clip(pictures / video, 30)
    Image.new("RGB", (320, 180)).save(pictures / still)
    marks = {"format_version": 2, "picture": still, "size": [320, 180], "video": video}
    marks["landmarks"] = [{"pixel": pixel, "ground": place} for pixel, place in CORNERS.items()]
    marks["frames"] = [{"time": 0.5, "picture": still, "wheels": {"rear_left": [90, 90]}}]
    (pictures / "marks.json").write_text(json.dumps(marks))
    return pictures


def click(user, pixel):
    at = user.page.evaluate(
        """async ([u, v]) => {
            const { left, top, scale } = (await import('./viewer.js')).shown;
            const box = document.getElementById('viewer').getBoundingClientRect();
            return [box.left + left + u * scale, box.top + top + v * scale];
        }""",
        list(pixel),
    )
    user.page.mouse.click(*at)


def enter(user, box, value):
    user.page.fill(box, str(value))
    user.page.press(box, "Enter")


def test_a_plan_is_calibrated_by_a_distance_and_lies_under_the_scene(editor, page, folder):
    plan = Image.new("RGB", (400, 300), "white")
    plan.paste("red", (300, 0, 400, 100))
    plan.save(folder / "plan.png")
    user = editor("new.toml")
    load(user, folder / "plan.png")
    click(user, (100, 200))
    click(user, (300, 200))
    enter(user, "#distance", 10)
    user.see("#ground-note:has-text('calibrated')")
    page.reload()
    colour = """([x, y]) => {
        const canvas = document.querySelector('#stage canvas');
        const box = canvas.getBoundingClientRect();
        return [...canvas.getContext('2d').getImageData(x - box.left, y - box.top, 1, 1).data];
    }"""
    user.see("#file:has-text('new.toml')")
    for _ in range(300):
        if user.state("underlay"):
            break
        page.wait_for_timeout(100)
    page.click("#fit")
    page.wait_for_timeout(100)
    assert np.ravel(user.state("ground.extent")) == pytest.approx([-5, -5, 15, 10], abs=0.1)
    assert page.evaluate(colour, user.pixel((12.4, 7.4)))[:3] == pytest.approx([255, 0, 0], abs=40)
    assert page.evaluate(colour, user.pixel((2.4, 7.4)))[:3] == pytest.approx([255] * 3, abs=40)


def test_a_drive_is_marked_on_a_video_and_compared(editor, page, folder, cli):
    pytest.importorskip("imageio_ffmpeg")
    file = folder / "parallel.toml"
    file.write_text(
        file.read_text("utf-8").replace("width = 1.8", "width = 1.8\ntrack = 1.55"), "utf-8"
    )
    problem = trajopt.load(file, {"cost": "min-time"})
    film = Film(problem.scenario.car, trajopt.solve(problem).trajectory)
    film.write(folder / "drive.mp4", rate=2)
    user, random = editor("parallel.toml"), np.random.default_rng(0)
    user.solved()
    load(user, folder / "drive.mp4")
    for index, place in enumerate(film.landmarks):
        click(user, film.pixels([place])[0])
        enter(user, f"#place-{index}-x", place[0])
        enter(user, f"#place-{index}-y", place[1])
    page.click("#target-rear_right")
    for second in np.arange(int(2 * film.trajectory.duration) + 2) / 2:
        page.fill("#video-time", str(second + 0.25))  # within the frame, which has its own time
        user.see(f"#video-clock:text-is('{second:.2f} s')")
        for pixel in film.wheels(second).values():
            click(user, pixel + random.normal(0, 1, 2))
        user.see(f"#frames button:text-is('{second:.1f} s · 2')")
    page.click("#copy-ends")
    assert user.data["start"]["y"] == pytest.approx(problem.scenario.start.y, abs=0.05)
    user.solved()
    page.click("#save-comparison")
    user.see("#toast:has-text('Saved to')", 45_000)

    output = folder / "results" / "parallel" / "video"
    distance, turn = film.errors(trajopt.read_trajectory(output / "fitted.csv"))
    assert distance < 0.05
    assert turn < 1
    assert cli("video", file, "-o", folder / "again").status == 0
    for name in ("figures/comparison.png", "tables/comparison.csv"):
        assert (folder / "again/parallel/video" / name).read_bytes() == (output / name).read_bytes()


def test_uploads_are_limited_and_only_they_are_served(serve, folder):
    server, _ = serve("parallel.toml")
    assert ask(server, "upload/jpg", "", {"Content-Length": "31000000"})[0] == 413
    assert ask(server, "upload/html", "<p>")[0] == 404
    name = ask(server, "upload/jpg", "a picture")[1].decode()
    assert ask(server, f"ground/{name}") == (200, b"a picture")
    (folder / "parallel.ground" / "notes.txt").write_text("mine")
    assert ask(server, "ground/notes.txt")[0] == 404
    outside = '{"fields": {"picture": "../parallel.toml", "size": [1, 1]}}'
    assert b'"error":"picture' in ask(server, "do/mark", outside)[1]


def test_a_wheel_never_overwrites_the_calibration_and_all_can_be_undone(editor, page, filmed):
    held, first = [], load_marks(filmed)
    page.route("**/do/ground", lambda route: held.append(route))
    user = editor("parallel.toml")
    page.click("#picture")  # before the marks have come
    while not held:
        page.wait_for_timeout(20)
    page.unroute("**/do/ground")
    until(user, "viewer", "shown.isReady")
    click(user, (100, 100))
    assert saved(user).landmarks == first.landmarks

    page.on("dialog", lambda question: question.accept())
    (broken := filmed.parent / "broken.mp4").write_bytes(b"not a video")
    choose(user, broken)
    user.see("#ground-note:has-text('damaged')")
    click(user, (150, 100))
    assert saved(user).landmarks == first.landmarks
    assert list(saved(user).frames[0].wheels) == ["rear_left", "front_left"]

    page.click("#target-0")
    click(user, (25, 155))
    click(user, (105, 100))
    assert saved(user).landmarks[0].pixel == pytest.approx((25, 155), abs=0.5)
    assert saved(user).landmarks[1:] == first.landmarks[1:]
    enter(user, "#place-1-x", 15)
    last = saved(user)
    page.click("#ground-remove")
    assert saved(user) is None

    user.press("Control+z")
    assert saved(user) == last
    user.press(*["Control+z"] * 5)
    assert saved(user) == first
    assert page.input_value("#place-1-x") == "14"
    user.press(*["Control+y"] * 5)
    assert saved(user) == last
    assert not user.state("status.canUndo")


def test_a_frame_marked_just_after_it_was_cleared_keeps_its_still(editor, page, filmed):
    user = editor("parallel.toml")
    open_panel(user)
    click(user, (100, 100))
    saved(user)
    held = []
    page.route("**/do/mark", lambda route: held.append(route))
    page.click("#frame-clear")
    click(user, (150, 100))
    page.unroute("**/do/mark")
    frame = saved(user).frames[0]
    assert (frame.time, list(frame.wheels)) == (0, ["front_left"])
    ground.tidy(user.session)
    assert {file.name for file in filmed.iterdir()} == {"marks.json", *saved(user).files}


def test_two_tabs_keep_each_others_marks(editor, page, browser, filmed):
    user = editor("parallel.toml")
    open_panel(user)
    with browser.new_page() as tab:
        other = EditorPage(tab, page.url, user.session)
        open_panel(other)
        tab.route("**/do/ground", lambda route: route.fulfill(json={}))  # it hears no news
        click(user, (100, 100))
        saved(user)
        enter(other, "#place-1-x", 15)
        assert (len(saved(other).frames), saved(other).landmarks[1].ground) == (2, (15, 0))
    user.press("Control+z")
    assert (len(saved(user).frames), saved(user).landmarks[1].ground) == (1, (15, 0))


def test_a_clip_that_cannot_be_shown_says_why(editor, page, folder, filmed):
    write_clip(folder / "phone.mov", 30, codec="libx265")
    user, first = editor("parallel.toml"), load_marks(filmed)
    if page.evaluate(
        "document.createElement('video').canPlayType('video/mp4; codecs=hvc1.1.6.L93')"
    ):
        pytest.skip("this browser can decode HEVC")
    open_panel(user)
    choose(user, folder / "phone.mov")  # no question comes first, to use up the click's permission
    user.see("#ground-note:has-text('phone.mov'):has-text('HEVC')")
    assert saved(user) == first
    (filmed / first.video).write_bytes((folder / "phone.mov").read_bytes())
    page.reload()
    page.click("#picture")
    user.see("#ground-note:has-text('cannot be shown')")


@pytest.mark.parametrize(
    ("rate", "script", "style"),
    [(24, "", {}), (60, LIKE_FIREFOX, {"turned": True}), (60, "", {"uneven": True})],
    ids=["24", "60-turned-firefox", "uneven"],
)
def test_each_step_shows_the_next_frame_with_its_own_time(
    editor, page, folder, rate, script, style
):
    times = write_clip(folder / "phone.mov", rate, **style)
    page.add_init_script(script or ";")
    user = editor("new.toml")
    load(user, folder / "phone.mov")
    assert saved(user).size == ((180, 320) if "turned" in style else (320, 180))
    grey = """() => {
        const canvas = document.getElementById('viewer');
        const pen = canvas.getContext('2d');
        return pen.getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data[1];
    }"""
    for key, number in [*(("ArrowRight", n) for n in range(1, 6)), ("ArrowLeft", 4)]:
        page.keyboard.press(key)
        until(user, "viewer", f"shown.time.toFixed(4) === '{times[number]:.4f}'")
        assert page.evaluate(grey) == pytest.approx(shade(round(times[number] * rate)), abs=6)


def test_a_video_that_windows_holds_open_is_removed_later(editor, page, filmed, monkeypatch):
    user, unlink = editor("parallel.toml"), Path.unlink
    open_panel(user)

    def as_on_windows(file, missing_ok=False):
        if file.suffix == ".mp4":
            raise PermissionError(13, "The file is being used by another process")
        unlink(file, missing_ok)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", as_on_windows)
        page.on("dialog", lambda question: question.accept())
        page.click("#ground-remove")
        user.see("#ground-intro:visible")
        assert page.is_hidden("#toast")
        ground.tidy(user.session)
        assert [file.suffix for file in filmed.iterdir()] == [".mp4"]
    ground.tidy(user.session)
    assert not filmed.exists()


def test_unused_copies_go_when_the_editor_starts_unless_the_marks_are_damaged(serve, filmed):
    (unused := filmed / ("c" * 24 + ".jpg")).touch()
    (filmed / "notes.txt").touch()
    server, session = serve("parallel.toml")
    ask(server, "")
    assert len(list(filmed.iterdir())) == 4
    unused.touch()
    (filmed / "marks.json").write_text("{")
    ground.tidy(session)
    assert len(list(filmed.iterdir())) == 5
