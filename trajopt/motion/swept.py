"""The ground that a motion passes over: with the bodies, move by move, and with the tyres."""

import itertools
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from trajopt.core.geometry import Array, place
from trajopt.core.shapes import Shape
from trajopt.core.trajectory import Trajectory
from trajopt.motion.metrics import gear_change_rows, rest_speed
from trajopt.vehicles.car import Car
from trajopt.vehicles.wheels import wheel_poses, wheels_of

ERROR = 1e-3  # of an outline, in lengths of the car


class Leg(NamedTuple):
    """The rows that are driven in one gear: 1 forward, -1 reverse."""

    gear: int
    rows: slice


def legs(car: Car, trajectory: Trajectory) -> list[Leg]:
    """Split a trajectory by gear. Each leg begins in the last row of the one before."""
    v = trajectory.v
    moving = v[abs(v) > rest_speed(car)]
    if not len(moving):
        return []
    bounds = [0, *(gear_change_rows(car, v) - 1), len(v) - 1]
    return [
        Leg(int(np.sign(moving[0])) * (-1) ** index, slice(begin, end + 1))
        for index, (begin, end) in enumerate(itertools.pairwise(bounds))
    ]


def swept_area(car: Car, poses: Array, error: float = ERROR) -> BaseGeometry:
    """Give the ground that the vehicle passes over, from closely spaced `poses` (n, k).

    Details smaller than `error`, in lengths of the car, are left out.
    """
    near_zero = _about_first(poses)[_spaced_rows(car, poses, error)]
    placed = zip(car.units, car.body_poses(near_zero), strict=True)
    pieces = (
        place(piece, at)
        for number, (unit, at) in enumerate(placed)
        for piece in _halves(unit.solid, 0.0 if number else car.pivot)
    )
    return _joined(pieces, poses[0, :2], error * car.length)


@lru_cache(maxsize=2)  # a result's figures and its measures need the same areas
def swept_by_move(
    car: Car, trajectory: Trajectory, error: float = ERROR
) -> list[tuple[int, BaseGeometry]]:
    """Give the gear and the `swept_area` of each move. A vehicle that only stands has one too."""
    poses = trajectory.configurations(len(car.trailers))
    return [(gear, swept_area(car, poses[rows], error)) for gear, rows in _moves(car, trajectory)]


def swept_by_tyres(car: Car, trajectory: Trajectory, error: float = ERROR) -> BaseGeometry:
    """Give the ground that the tyres roll over."""
    poses = trajectory.configurations(len(car.trailers))
    rows = _spaced_rows(car, poses, error)
    placed = wheel_poses(car, _about_first(poses)[rows], trajectory.delta[rows])
    tyres = (place(wheel.corners, at) for wheel, at in zip(wheels_of(car), placed, strict=True))
    return _joined(tyres, poses[0, :2], error * car.length)


def swept_width(car: Car, trajectory: Trajectory) -> float:
    """Give the diameter (m) of the largest circle that one move sweeps within half a turn.

    A longer move could cross its own track, and the crossing is no width.
    """
    poses, areas = trajectory.configurations(len(car.trailers)), []
    for (_, rows), (_, area) in zip(
        _moves(car, trajectory), swept_by_move(car, trajectory), strict=True
    ):
        own = poses[rows]
        quarters = np.append(0, np.cumsum(np.abs(np.diff(np.unwrap(own[:, 2]))))) / (np.pi / 2)
        if quarters[-1] <= 2:
            areas.append(area)
            continue
        for first in range(int(quarters[-1])):
            areas.append(swept_area(car, own[(first <= quarters) & (quarters <= first + 2)]))
    return max(_widest_circle(area, ERROR * car.length / 4) for area in areas)


def _moves(car: Car, trajectory: Trajectory) -> list[Leg]:
    return legs(car, trajectory) or [Leg(1, slice(None))]


def _widest_circle(area: BaseGeometry, tolerance: float) -> float:
    """Give the diameter (m) of the largest circle in an area, to a `tolerance` (m)."""
    left, bottom, right, top = area.bounds
    area = shapely.transform(area, lambda points: points - (left, bottom))
    low, high = 0.0, min(right - left, top - bottom)
    while high - low > tolerance:
        middle = (low + high) / 2
        low, high = (middle, high) if area.buffer(-middle / 2) else (low, middle)
    return high


def corner_travel(car: Car, poses: Array) -> Array:
    """Give how far (m) the fastest corner has gone, at each pose."""
    steps = np.linalg.norm(np.diff(np.hstack(car.solids_at(poses)), axis=0), axis=-1).max(axis=1)
    return np.concatenate([[0.0], np.cumsum(steps)])


def _about_first(poses: Array) -> Array:
    return np.asarray(poses - np.pad(poses[0, :2], (0, poses.shape[1] - 2)))  # they may be 1e10


def _spaced_rows(car: Car, poses: Array, error: float) -> list[int]:
    _, rows = np.unique(corner_travel(car, poses) // (20 * error * car.length), return_index=True)
    return [*rows.tolist(), len(poses) - 1]


def _joined(pieces: Iterable[Array], origin: Array, tolerance: float) -> BaseGeometry:
    """Join the hulls of each convex piece (n, m, 2) at every two poses in a row."""
    pairs = (np.concatenate([placed[:-1], placed[1:]], axis=1) for placed in pieces)
    hulls = np.concatenate([np.asarray(shapely.convex_hull(shapely.linestrings(p))) for p in pairs])
    return shapely.transform(shapely.union_all(hulls).simplify(tolerance), lambda xy: xy + origin)


def _halves(body: Shape, pivot: float) -> list[Array]:
    """Cut each convex part across at x = `pivot`, which the body turns about.

    The hull of a whole part at two poses would be too wide there.
    """
    far = np.abs(body.outline).max() + 1
    sides = shapely.box(-far, -far, pivot, far), shapely.box(pivot, -far, far, far)
    cut = [shapely.Polygon(part).intersection(side) for part in body.convex_parts for side in sides]
    return [shapely.get_coordinates(piece) for piece in cut if piece.area > 0]
