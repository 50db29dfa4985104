"""A path of lines and arcs, with no time."""

import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from trajopt.core.columns import Columns
from trajopt.core.geometry import Array, Pose

NEGLIGIBLE = 1e-10  # m; shorter segments are rounding, and would show as false gear changes


class Segment(NamedTuple):
    """Length (m) is negative in reverse; curvature (1/m) is positive with the wheels left."""

    length: float
    curvature: float


def along(pose: Pose | Columns, curvature: float | Array, distances: Array) -> Array:
    """Give the poses (..., 3) at signed `distances` (m) along an arc from `pose`.

    For many arcs at once, `pose` has the columns x, y and theta, and all arguments broadcast.
    """
    turn = curvature * distances
    chord = distances * np.sinc(turn / math.tau)
    middle = pose.theta + turn / 2
    x, y = pose.x + chord * np.cos(middle), pose.y + chord * np.sin(middle)
    return np.stack([x, y, pose.theta + turn], axis=-1)


@dataclass(frozen=True)
class Path:
    """A start pose and segments. A gear change is a change in the sign of the length."""

    start: Pose
    segments: tuple[Segment, ...]

    @classmethod
    def joined(cls, start: Pose, segments: Iterable[Iterable[float]]) -> Self:
        """Drop empty (length, curvature) pairs, and merge neighbours that continue each other."""
        kept: list[Segment] = []
        for length, curvature in segments:
            if abs(length) <= NEGLIGIBLE:
                continue
            if kept and kept[-1].curvature == curvature and kept[-1].length * length > 0:
                length += kept.pop().length
            kept.append(Segment(float(length), float(curvature)))
        return cls(start, tuple(kept))

    @property
    def length(self) -> float:
        return math.fsum(abs(segment.length) for segment in self.segments)

    @property
    def gear_changes(self) -> int:
        return sum(a.length * b.length < 0 for a, b in itertools.pairwise(self.segments))

    @property
    def joints(self) -> list[Pose]:
        """The start, and the end of each segment."""
        poses = [Pose(0.0, 0.0, self.start.theta)]  # summed near zero: coordinates may be 1e10
        for length, curvature in self.segments:
            poses.append(Pose(*along(poses[-1], curvature, np.array([length]))[0].tolist()))
        return [Pose(self.start.x + x, self.start.y + y, theta) for x, y, theta in poses]

    @property
    def end(self) -> Pose:
        return self.joints[-1]

    def sample(self, step: float) -> Array:
        """Poses (n, 3) at most `step` metres apart, with every joint and both ends."""
        runs = [np.array([self.start], dtype=float)]
        for pose, (length, curvature) in zip(self.joints, self.segments, strict=False):
            count = math.ceil(abs(length) / step)
            runs.append(along(pose, curvature, np.linspace(0, length, count + 1)[1:]))
        return np.concatenate(runs)
