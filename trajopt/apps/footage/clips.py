"""The times of a video's frames, read from its container. Browsers do not tell them."""

import mmap
import struct
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from trajopt.core.geometry import Array

MOST_FRAMES = 2_000_000

# The Matroska elements that are read. The others are skipped.
_SEGMENT, _INFO, _TRACKS, _TRACK, _CLUSTER = 0x18538067, 0x1549A966, 0x1654AE6B, 0xAE, 0x1F43B675
_SCALE, _NUMBER, _TYPE, _TIME, _GROUP, _BLOCKS = 0x2AD7B1, 0xD7, 0x83, 0xE7, 0xA0, (0xA1, 0xA3)
_EBML = b"\x1a\x45\xdf\xa3"


def frame_times(file: Path) -> Array:
    """Give the time (s) at which each frame of an MP4, QuickTime or WebM file appears, in order.

    There are none if the file is damaged or of another kind, or if it is an MP4 in fragments.
    """
    try:
        with file.open("rb") as raw, mmap.mmap(raw.fileno(), 0, access=mmap.ACCESS_READ) as data:
            times = _of_matroska(data) if data[:4] == _EBML else _of_mp4(data)
    except (OSError, ValueError, IndexError, ZeroDivisionError, struct.error):
        return np.empty(0)
    return np.unique(times[times >= 0].round(6))


def _boxes(data: bytes | mmap.mmap, *path: bytes) -> Iterator[bytes]:
    """The contents of the MP4 boxes at a path of names."""
    at = 0
    while at + 8 <= len(data):
        (size, name), head = struct.unpack_from(">I4s", data, at), 8
        if size == 1:
            (size,), head = struct.unpack_from(">Q", data, at + 8), 16
        end = at + max(size, head) if size else len(data)
        if name == path[0]:
            content = data[at + head : end]
            yield from _boxes(content, *path[1:]) if path[1:] else [content]
        at = end


def _box(data: bytes | mmap.mmap, path: str) -> bytes:
    return next(_boxes(data, *path.encode().split(b"/")), b"")


def _ticks(header: bytes) -> int:
    """How many units of time a second has, by a movie's or a track's header."""
    return int(struct.unpack_from(">I", header, 20 if header[0] else 12)[0])


def _by_frame(table: bytes) -> Array:
    """A value for each frame, from a table of counts and values."""
    counts, values = np.frombuffer(table[8:], ">i4").reshape(-1, 2).T
    if abs(counts.astype(float)).sum() > MOST_FRAMES:
        raise ValueError("too many frames")
    return np.repeat(values, counts).astype(float)


def _of_mp4(data: mmap.mmap) -> Array:
    movie = _box(data, "moov")
    videos = (one for one in _boxes(movie, b"trak") if _box(one, "mdia/hdlr")[8:12] == b"vide")
    if not (track := next(videos, b"")) or _box(movie, "mvex"):
        return np.empty(0)
    lengths, delays = (_by_frame(_box(track, f"mdia/minf/stbl/{n}")) for n in ("stts", "ctts"))
    times = np.cumsum(lengths) - lengths + (delays if len(delays) else 0)
    wait, edits = 0.0, _box(track, "edts/elst") or bytes(8)
    for length, first, _ in struct.iter_unpack(">QqI" if edits[0] else ">IiI", edits[8:]):
        if first >= 0:  # a clip that was trimmed keeps frames from before its start
            times = times[times >= first] - first
            break
        wait += length / _ticks(_box(movie, "mvhd"))
    return np.asarray(wait + times * (1 / _ticks(_box(track, "mdia/mdhd"))))


def _number(data: mmap.mmap, at: int) -> tuple[int, int]:
    """A Matroska number without the bit that marks its length, and where it ends."""
    length = 9 - data[at].bit_length()
    return int.from_bytes(data[at : at + length]) & ((1 << 7 * length) - 1), at + length


def _of_matroska(data: mmap.mmap) -> Array:
    at, values, kinds = 0, {_SCALE: 1_000_000, _NUMBER: 0, _TYPE: 0, _TIME: 0}, {}
    times: dict[int, list[int]] = {}
    while at < len(data):
        name = int.from_bytes(data[at : (after := _number(data, at)[1])])
        size, at = _number(data, after)
        if name in (_SEGMENT, _INFO, _TRACKS, _TRACK, _CLUSTER, _GROUP):
            continue  # with its children
        if name in values:
            values[name] = int.from_bytes(data[at : at + min(size, 8)])
            kinds[values[_NUMBER]] = values[_TYPE]
        elif name in _BLOCKS:
            track, after = _number(data, at)
            since = struct.unpack_from(">h", data, after)[0]
            times.setdefault(track, []).append(values[_TIME] + since)
        at += size
    video = next((times[track] for track in sorted(times) if kinds.get(track) == 1), [])
    return np.asarray(np.array(video, float) * (values[_SCALE] / 1e9))
