"""A path of lines and arcs, with no time."""

import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from trajopt.core.columns import Columns
from trajopt.core.geometry import Array, Pose

NEGLIGIBLE = 1e-10  # m; shorter segments are rounding, and would show as false gear changes


class Segment(NamedTuple):
    """Length (m) is negative in reverse; curvature (1/m) is positive with the wheels left."""

    length: float
    curvature: float


def along(
    pose: Pose | Columns, curvature: float | Array, distances: Array, pivot: float | Array = 0.0
) -> Array:
    """Give the poses (..., 3) at signed `distances` (m) along an arc from `pose`.

    For many arcs at once, `pose` has the columns x, y and theta, and all arguments broadcast.
    The centre of the turn is `pivot` metres ahead of the rear axle, which then slides outward.
    """
    turn = curvature * distances
    chord = distances * np.sinc(turn / math.tau) * (1 - 1j * pivot * curvature)
    moved = chord * np.exp(1j * (pose.theta + turn / 2))
    return np.stack([pose.x + moved.real, pose.y + moved.imag, pose.theta + turn], axis=-1)


@dataclass(frozen=True)
class Path:
    """A start pose and segments. A gear change is a change in the sign of the length.

    Poses are those of the rear axle. With rear steering, `pivots` pairs each curvature with how far
    ahead of the rear axle (m) the centre of that turn is; `Car.path` fills it in.
    With trailers, each row of `hitches` is a distance driven (m) and the hitch angles there, as the
    search found them. They may jump a little in one place.
    """

    start: Pose
    segments: tuple[Segment, ...]
    pivots: tuple[tuple[float, float], ...] = ()
    hitches: tuple[tuple[float, ...], ...] = ()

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
        lengths, curvatures, pivots = self._arcs()
        headings = np.cumsum(np.append(self.start.theta, lengths * curvatures))
        firsts = Columns(Pose._fields, np.outer(headings[:-1], [0, 0, 1]))
        moves = along(firsts, curvatures, lengths, pivots)[:, :2]
        moved = np.cumsum(np.vstack([(0, 0), moves]), axis=0)  # near zero: coordinates may be 1e10
        return [Pose(*row) for row in np.column_stack([moved + self.start[:2], headings]).tolist()]

    @property
    def end(self) -> Pose:
        return self.joints[-1]

    def split(self, distances: Iterable[float]) -> Self:
        """The same path, with a joint at each of these distances (m) from its start."""
        segments = list(self.segments)
        for distance in distances:
            for index, (length, curvature) in enumerate(segments):
                if 1e-6 < distance < abs(length) - 1e-6:
                    first = math.copysign(distance, length)
                    parts = Segment(first, curvature), Segment(length - first, curvature)
                    segments[index : index + 1] = parts
                    break
                distance -= abs(length)
        return replace(self, segments=tuple(segments))

    def sample(self, step: float) -> Array:
        """Poses (n, 3) at most `step` metres apart, with every joint and both ends."""
        (lengths, curvatures, pivots), joints = self._arcs(), np.array(self.joints)
        counts = np.ceil(np.abs(lengths) / step).astype(int)
        arc = np.repeat(np.arange(len(counts)), counts)
        shares = (np.arange(len(arc)) + 1 - (np.cumsum(counts) - counts)[arc]) / counts[arc]
        firsts = Columns(Pose._fields, joints[arc])
        return np.vstack(
            [joints[0], along(firsts, curvatures[arc], shares * lengths[arc], pivots[arc])]
        )

    def poses_on(self, segment: Segment, first: Pose, steps: int) -> Array:
        """Evenly spaced poses (steps + 1, 3) along a segment that begins at `first`."""
        pivot = dict(self.pivots).get(segment.curvature, 0.0)
        return along(first, segment.curvature, np.linspace(0, segment.length, steps + 1), pivot)

    def _arcs(self) -> Array:
        """Three rows: each segment's length, curvature and pivot."""
        pivots = dict(self.pivots)
        arcs = [(length, bend, pivots.get(bend, 0.0)) for length, bend in self.segments]
        return np.array(arcs, float).reshape(-1, 3).T
