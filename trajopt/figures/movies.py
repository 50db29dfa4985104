"""Frames as a GIF or an MP4 file. Only one frame is in memory at a time."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from trajopt.wording import bad_input

Frame: TypeAlias = NDArray[np.uint8]
"""(rows, columns, 3): red, green, blue."""

COLOURS = 63
UNCHANGED = COLOURS  # the transparent entry of the palette


def gif(frames: Iterable[Frame], milliseconds: int, sample: Frame) -> bytes:
    """Give a looping GIF in the colours of `sample`. A frame stores only what has changed."""
    palette = _palette(sample)
    parts: list[bytes] = []
    before = None
    for frame in frames:
        image = Image.fromarray(frame).quantize(palette=palette, dither=Image.Dither.NONE)
        pixels = np.asarray(image)
        if before is None:
            parts += GifImagePlugin.getheader(image, info={"loop": 0})[0]
        else:
            image = Image.fromarray(np.where(pixels == before, UNCHANGED, pixels))
        changed = Image.fromarray(pixels != before).getbbox() or (0, 0, 1, 1)
        options = {"duration": milliseconds, "transparency": UNCHANGED, "disposal": 1}
        parts += GifImagePlugin.getdata(image.crop(changed), changed[:2], **options)
        before = pixels
    return b"".join([*parts, b";"])


def mp4(frames: Iterable[Frame], milliseconds: int, sample: Frame) -> bytes:
    """Give an H.264 video of frames the size of `sample`."""
    try:
        import imageio_ffmpeg
    except ImportError:
        raise bad_input("output.mp4_needs_video") from None
    rows, columns = (size - size % 2 for size in sample.shape[:2])  # H.264 needs even sizes
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "movie.mp4")
        writer = imageio_ffmpeg.write_frames(
            str(file), (columns, rows), fps=1000 / milliseconds, quality=6, macro_block_size=2
        )
        writer.send(None)
        try:
            for frame in frames:
                writer.send(np.ascontiguousarray(frame[:rows, :columns]))
        finally:
            writer.close()
        return file.read_bytes()


ENCODERS = {"gif": gif, "mp4": mp4}


def _palette(sample: Frame) -> Image.Image:
    """Pure white, and the other colours of `sample`. A near-white would tint the background."""
    coloured = sample[sample.min(axis=-1) < 244]
    found = Image.fromarray(coloured[None]).quantize(COLOURS - 1, Image.Quantize.MEDIANCUT, 2)
    palette = Image.new("P", (1, 1))
    palette.putpalette([255, 255, 255, *(found.getpalette() or ())[: 3 * (COLOURS - 1)]])
    return palette
