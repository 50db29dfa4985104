import numpy as np
import pytest

from tests.apps.footage.phone import ffmpeg, write_clip
from trajopt.apps.footage.clips import frame_times


@pytest.mark.parametrize(
    ("name", "rate", "style"),
    [
        ("clip.mp4", 30000 / 1001, {}),
        ("clip.mov", 60, {"uneven": True, "turned": True}),
        ("clip.mov", 25, {"codec": "libx265"}),
    ],
)
def test_the_frames_of_a_phones_clip_have_their_times(tmp_path, name, rate, style):
    times = write_clip(tmp_path / name, rate, **style)
    assert frame_times(tmp_path / name) == pytest.approx(times, abs=1e-5)


def test_webm_has_its_times_to_a_millisecond(tmp_path):
    times = write_clip(tmp_path / "clip.webm", 24, codec="libvpx", uneven=True)
    found = frame_times(tmp_path / "clip.webm")
    assert found - found[0] == pytest.approx(times, abs=1e-3)


def test_a_trimmed_clip_starts_at_its_cut(tmp_path):
    write_clip(tmp_path / "clip.mp4", 30)
    ffmpeg("-ss", 0.5, "-i", tmp_path / "clip.mp4", "-c", "copy", tmp_path / "cut.mp4")
    assert frame_times(tmp_path / "cut.mp4") == pytest.approx(np.arange(15) / 30, abs=1e-5)


@pytest.mark.parametrize(("name", "codec"), [("clip.mp4", "libx264"), ("clip.webm", "libvpx")])
def test_a_damaged_file_raises_nothing(tmp_path, name, codec):
    write_clip(file := tmp_path / name, 24, codec=codec)
    whole, random = np.fromfile(file, np.uint8), np.random.default_rng(0)
    for _ in range(200):
        damaged = whole.copy()
        damaged[random.integers(len(whole), size=30)] = random.integers(256, size=30)
        file.write_bytes(damaged[: random.choice([len(whole), random.integers(len(whole))])])
        assert (np.diff(frame_times(file)) > 0).all()
    file.write_bytes(b"")
    assert len(frame_times(file)) == 0
