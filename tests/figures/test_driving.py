import numpy as np
import pytest
from PIL import Image

from tests.figures.inspection import faults, words
from tests.support.examples import example
from trajopt.figures import draw, drives, lessons
from trajopt.figures.drawing import PlotOptions, save_figures
from trajopt.files.simulations import load_drive
from trajopt.simulation.practice import drive, lesson

LOOKS = [("en", "column"), ("zh", "page")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("practice")


@pytest.fixture(scope="module")
def driven(folder):
    errors = {"lag": 0.3, "steering_error_deg": 2, "open_loop": True}
    return drive(example("parallel"), folder=folder, runs=20, **errors)


@pytest.fixture(scope="module")
def taught(folder):
    return lesson(example("parallel"), folder=folder, late=1.0, speed=2.0)


@pytest.mark.parametrize(("lang", "width"), LOOKS)
@pytest.mark.parametrize("name", drives.FIGURES)
def test_a_drives_figures_need_no_retouching(driven, name, lang, width):
    assert not faults(drives.FIGURES[name](driven, lang=lang, width=width))


@pytest.mark.parametrize(("lang", "width"), LOOKS)
@pytest.mark.parametrize("name", lessons.FIGURES)
def test_a_lessons_figures_need_no_retouching(taught, name, lang, width):
    assert not faults(lessons.FIGURES[name](taught, lang=lang, width=width))


def test_every_contact_is_marked(driven):
    [marks] = [line for line in drives.runs(driven).axes[0].lines if line.get_marker() == "x"]
    assert len(marks.get_xdata()) == driven.count("contact") > 0


def test_the_curves_of_error_end_at_the_final_errors(driven):
    last = drives.tracking_errors(driven)["drive.lateral_error"][:, -1]
    whole = np.array([ending.contact is None for ending in driven.endings])
    assert last[whole] == pytest.approx(np.array([e.error.y for e in driven.endings])[whole])


def test_the_phases_show_the_switching_angle_and_the_cues(taught):
    text = " ".join(words(lessons.phases(taught)))
    assert f"{np.degrees(taught.manoeuvre.angle):.1f}°" in text and "steer full left" in text


@pytest.mark.parametrize("kind", ["drive", "lesson"])
def test_an_animation_plays_the_saved_run_in_real_time(folder, driven, taught, kind):
    saved, run = (driven, driven.worst) if kind == "drive" else (taught, taught.run)
    [file] = save_figures(saved, folder, PlotOptions(lang="zh", animate="gif"))
    with Image.open(file) as movie:
        seconds = 0.0
        for frame in range(movie.n_frames):
            movie.seek(frame)
            seconds += movie.info["duration"] / 1000
    assert seconds == pytest.approx(run.trajectory.duration + 1, abs=0.1)


def test_draw_takes_a_drive_a_lesson_or_a_problem(driven, taught):
    assert words(draw(driven)) == words(drives.runs(driven))
    assert words(draw(taught, "windows")) == words(lessons.windows(taught))
    assert words(draw(taught.problem)) == words(draw(taught.problem, "scene"))


def test_a_saved_drive_is_read_from_its_file_too(driven, folder):
    assert load_drive(folder / "drive.json").options == driven.options
