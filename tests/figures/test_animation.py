import sys

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageSequence

from tests.support.motions import driven, scene_of
from trajopt.errors import ProblemError
from trajopt.figures import animate, animation
from trajopt.figures.movies import gif

NUDGE = driven([(0, 0, 0), (0.5, 0.5, 0.2), (1, 0, 0)])


def played(file):
    """Each frame's pixels and duration."""
    with Image.open(file) as movie:
        frames = ImageSequence.Iterator(movie)
        return [(np.asarray(frame.convert("RGB")), frame.info["duration"]) for frame in frames]


def test_a_gif_decodes_to_its_frames(tmp_path):
    frames = np.full((4, 20, 30, 3), 255, dtype=np.uint8)
    for index, left in enumerate((0, 5, 5, 20)):
        frames[index, 4:9, left : left + 8] = (0, 114, 178)
    (tmp_path / "a.gif").write_bytes(gif(frames, 50, frames[0]))
    assert np.array_equal([pixels for pixels, _ in played(tmp_path / "a.gif")], frames)


@pytest.mark.parametrize("most_frames", [600, 5])
def test_it_plays_in_real_time_then_pauses(tmp_path, monkeypatch, most_frames):
    monkeypatch.setattr(animation, "MOST_FRAMES", most_frames)
    frames = played(animate(scene_of(NUDGE), NUDGE, tmp_path / "a.gif", "zh", title="$a_b_c$"))
    assert sum(milliseconds for _, milliseconds in frames) == 2000
    halfway = len(frames) // 2
    assert not np.array_equal(frames[halfway - 1][0], frames[halfway][0])
    assert np.array_equal(frames[halfway][0], frames[-1][0])


def test_an_mp4_plays_in_real_time(tmp_path):
    ffmpeg = pytest.importorskip("imageio_ffmpeg")
    file = animate(scene_of(NUDGE), NUDGE, tmp_path / "a.mp4", plan=NUDGE, captions=[(0.5, "Stop")])
    assert ffmpeg.count_frames_and_secs(str(file)) == (40, pytest.approx(2, abs=0.1))


def test_an_mp4_without_the_extra_names_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    with pytest.raises(ProblemError, match="`video` extra"):
        animate(scene_of(NUDGE), NUDGE, tmp_path / "a.mp4")
    assert not list(tmp_path.iterdir())


def test_the_steering_wheel_turns_left_for_positive_steering():
    wheel = animation._SteeringWheel(Figure().add_subplot(), lock=0.5)
    wheel.move(0.1)
    assert wheel.artists[-1].get_xydata()[0] == pytest.approx((-1, 0))
