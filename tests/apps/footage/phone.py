"""Short clips as phones write them: with sound, reordered frames, a rotation or a variable rate."""

import subprocess

import numpy as np
import pytest


def shade(number):
    """The grey that fills a frame, by which it is known."""
    return 20 * (number % 12) + 10


def ffmpeg(*arguments, pixels=None):
    program = pytest.importorskip("imageio_ffmpeg").get_ffmpeg_exe()
    command = [program, "-y", "-loglevel", "error", *map(str, arguments)]
    subprocess.run(command, input=pixels, check=True, capture_output=True)


def write_clip(file, rate, codec="libx264", turned=False, uneven=False):
    """Write a second of video, and give its frames' times. If `uneven`, some frames are dropped."""
    numbers = np.arange(round(rate))
    pixels = np.repeat(shade(numbers).astype(np.uint8), 320 * 180).tobytes()
    plain = file.with_stem("plain") if turned else file
    ffmpeg(
        *("-f", "rawvideo", "-pix_fmt", "gray", "-s", "320x180", "-r", rate, "-i", "-"),
        *("-f", "lavfi", "-i", "sine=duration=1", "-c:v", codec, "-pix_fmt", "yuv420p"),
        *("-vf", "select='lt(mod(n,5),2)'", "-fps_mode", "vfr") * uneven,
        plain,
        pixels=pixels,
    )
    if turned:
        ffmpeg("-display_rotation", 90, "-i", plain, "-c", "copy", file)
    return numbers[(numbers % 5 < 2) | (not uneven)] / rate
