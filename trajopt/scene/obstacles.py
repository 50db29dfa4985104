"""Obstacles: those that stand still, and those that move by a timetable."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from trajopt.core.geometry import Array, place, wrap

STRIDE = 0.5  # m
REVERSAL = np.radians(150)


@dataclass(frozen=True, eq=False)
class Solid:
    """Everything within `radius` of a filled polygon, or of a line if not `closed`.

    `points` (n, 2) has no repeats and, if closed, runs anticlockwise. A circle is one point.
    A parked car's points are its corners from the rear right, so figures can show its front.
    Each of a polygon's `holes` (m, 2) is free ground inside it, and runs clockwise.
    A `clearance` replaces the scenario's, for this solid.
    """

    name: str
    points: Array
    closed: bool
    radius: float = 0.0
    looks_like: Literal["obstacle", "car", "line", "kerb"] = "obstacle"
    holes: tuple[Array, ...] = ()
    clearance: float | None = None

    @property
    def is_kerb(self) -> bool:
        """Whether it is so low that it blocks only the wheels."""
        return self.looks_like == "kerb"

    @property
    def rings(self) -> tuple[Array, ...]:
        """`points`, and then each hole. If it is `closed`, the solid is on the left of each."""
        return (self.points, *self.holes)

    @property
    def core(self) -> BaseGeometry:
        """The polygon, the line or the point, without the `radius`."""
        if len(self.points) == 1:
            return shapely.Point(self.points[0])
        if self.closed:
            return shapely.Polygon(self.points, self.holes)
        return shapely.LineString(self.points)

    @property
    def shape(self) -> BaseGeometry:
        """All of the solid, with its round edges as polygons."""
        return self.core.buffer(self.radius) if self.radius else self.core

    def shifted(self, x: float, y: float) -> "Solid":
        points, *holes = (ring + np.array([x, y]) for ring in self.rings)
        return replace(self, points=points, holes=tuple(holes))


@dataclass(frozen=True, eq=False)
class Mover:
    """A `shape`, given in its own frame, that has `poses` (n, 3) at increasing `times` (n,).

    Each of x, y and θ is linear in time between the rows, so θ is not wrapped. Before the first
    row and after the last, the shape stands still, or is absent if it `vanishes`. The car starts
    at time 0.
    """

    shape: Solid
    times: Array
    poses: Array
    vanishes: bool = False

    @property
    def name(self) -> str:
        return self.shape.name

    @property
    def life(self) -> tuple[float, float]:
        """The first and the last time (s) at which it is there."""
        return (float(self.times[0]), float(self.times[-1])) if self.vanishes else (-np.inf, np.inf)

    def is_present(self, t: ArrayLike) -> np.ndarray:
        """Tell whether it is there at the times `t` (s)."""
        first, last = self.life
        return np.asarray((first <= np.asarray(t)) & (np.asarray(t) <= last))

    @cached_property
    def reach(self) -> float:
        """How far (m) the shape's points lie from its own origin, at most."""
        return float(np.hypot(*self.shape.points.T).max())

    @cached_property
    def travel(self) -> Array:
        """(n,): no point of the shape has moved further than this (m) by each row."""
        dx, dy, turn = np.diff(self.poses, axis=0).T
        return np.append(0.0, np.cumsum(np.hypot(dx, dy) + self.reach * abs(turn)))

    def pose_at(self, t: ArrayLike) -> Array:
        """Give the poses (..., 3) at the times `t` (s)."""
        times = np.asarray(t, dtype=float)
        return np.stack([np.interp(times, self.times, column) for column in self.poses.T], axis=-1)

    def solid_at(self, t: float) -> Solid:
        """Give the shape where it is at time `t` (s)."""
        points, *holes = (place(ring, self.pose_at(t)) for ring in self.shape.rings)
        return replace(self.shape, points=points, holes=tuple(holes))

    def shifted(self, x: float, y: float) -> "Mover":
        """Give the mover with its whole route moved by x and y (m)."""
        return replace(self, poses=self.poses + np.array([x, y, 0.0]))


def last_motion(movers: tuple[Mover, ...]) -> float:
    """Give the time (s) from which every mover stands still or is gone, which is never before 0."""
    return max([0.0, *(float(mover.times[-1]) for mover in movers)])


def along_the_way(track: Array) -> tuple[Array, Array]:
    """Give times and poses for a `track` (n, 3) of t, x and y, facing the way that it goes.

    The heading turns within a `STRIDE` of each corner, so that noise in the positions does not spin
    it. A track that goes straight back is reversing, and keeps its heading.
    """
    t, places, marks = track[:, 0], track[:, 1] + 1j * track[:, 2], [0]
    driven, extent = np.append(0.0, np.cumsum(abs(np.diff(places)))), abs(places - places[0]).max()
    stride = (
        min(STRIDE, extent / 4) if driven[-1] < 3 * extent else STRIDE
    )  # a model's way is short
    for row in range(1, len(t)):
        marks += [row] * bool(abs(places[row] - places[marks[-1]]) > stride)
    legs = np.diff(places[marks])
    turns = wrap(np.diff(np.angle(legs), prepend=0.0))
    turns[1:] = np.where(abs(turns[1:]) > REVERSAL, wrap(turns[1:] + np.pi), turns[1:])
    # A leg may begin with a long wait, so times come from the distance driven.
    first, last = driven[marks[:-1]], driven[marks[1:]]
    ease = np.minimum(stride, (last - first) / 2)
    knots = np.interp(np.column_stack([first + ease, last - ease]).ravel(), driven, t)
    # Only a long leg needs rows of its own for that.
    times = np.union1d(t, knots[np.repeat(abs(legs) > 4 * stride, 2)])
    times = times[
        np.isin(times, t)
        | (np.diff(times, prepend=-np.inf) > 1e-6) & (np.diff(times, append=np.inf) > 1e-6)
    ]
    heading = np.interp(times, knots, np.repeat(np.cumsum(turns), 2)) if len(legs) else 0 * times
    return times, np.column_stack([*(np.interp(times, t, track[:, k]) for k in (1, 2)), heading])
