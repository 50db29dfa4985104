"""Pictures and videos in a real browser."""

import numpy as np
import pytest
from PIL import Image

import trajopt
from tests.apps.editor.test_server import ask
from tests.apps.footage.filming import Film


def load(user, file):
    user.page.click("#picture")
    with user.page.expect_file_chooser() as chooser:
        user.page.click("#ground-load")
    chooser.value.set_files(file)
    user.see("#calibration:visible")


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

    saved = folder / "results" / "parallel" / "video"
    distance, turn = film.errors(trajopt.read_trajectory(saved / "fitted.csv"))
    assert distance < 0.05
    assert turn < 1
    assert cli("video", file, "-o", folder / "again").status == 0
    for name in ("figures/comparison.png", "tables/comparison.csv"):
        assert (folder / "again/parallel/video" / name).read_bytes() == (saved / name).read_bytes()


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
