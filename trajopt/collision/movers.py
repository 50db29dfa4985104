"""Signed distances from the vehicle to the obstacles that move, at chosen times."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from trajopt.collision.hulls import widest_gap
from trajopt.core.geometry import Array, Indices, place
from trajopt.core.jit import kernel
from trajopt.core.shapes import Shape
from trajopt.core.trajectory import Trajectory
from trajopt.scene.obstacles import Mover, Solid
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.car import Car

ABSENT = 1e9  # m; a mover that has vanished is further away than this
MOMENT = 1e-3  # s, before a mover appears and after it vanishes
MOST_CORNERS = 40  # a shape with more is taken edge by edge, which is quicker than cutting it up
SAMPLES_PER_WIDTH = 10  # of a mover's route, against a car that stands


class MovingWorld(NamedTuple):
    """The movers' convex pieces, and where the movers are at some times.

    `poses` (times, movers, 4) holds x, y, cos θ and sin θ. Piece p belongs to mover `owner[p]`,
    has the `vertices` from `first[p]` to `first[p + 1]`, and is thickened by `radius[p]`. It lies
    in the circle `discs[p]`: x, y and radius, in its mover's frame.
    """

    poses: Array
    owner: Indices
    first: Indices
    vertices: Array
    radius: Array
    discs: Array


@lru_cache(maxsize=2048)
def convex_pieces(mover: Mover) -> tuple[Array, ...]:
    """Give convex polygons, segments or a point that stand for a mover's shape, less its radius."""
    shape = mover.shape
    if len(shape.points) <= 2:
        return (shape.points,)
    if shape.closed and not shape.holes:
        body = Shape(shape.points)
        if len(shape.points) <= MOST_CORNERS or len(body.hull) == len(shape.points):
            return body.convex_parts
    lines = [np.vstack([ring, ring[:1]]) if shape.closed else ring for ring in shape.rings]
    return tuple(line[k : k + 2] for line in lines for k in range(len(line) - 1))


@lru_cache(maxsize=2)
def padded_movers(scenario: Scenario) -> tuple[Mover, ...]:
    """Give the local movers, each grown or shrunk so that one clearance serves for all."""

    def padded(shape: Solid) -> Solid:
        return replace(
            shape, radius=shape.radius + scenario.clearance_of(shape) - scenario.clearance
        )

    return tuple(replace(mover, shape=padded(mover.shape)) for mover in scenario.local.movers)


def traffic_at(movers: Sequence[Mover], times: Array) -> MovingWorld:
    """Place one or more movers at `times` (s)."""
    x, y, theta = np.stack([mover.pose_at(times) for mover in movers]).T
    x = np.where(np.transpose([mover.is_present(times) for mover in movers]), x, 2 * ABSENT)
    pieces = [(n, piece) for n, mover in enumerate(movers) for piece in convex_pieces(mover)]
    owner = np.array([n for n, _ in pieces], dtype=np.int64)
    radius = np.array([movers[n].shape.radius for n in owner], dtype=float)
    centres = [piece.mean(axis=0) for _, piece in pieces]
    sizes = [np.hypot(*(piece - piece.mean(axis=0)).T).max() for _, piece in pieces]
    return MovingWorld(
        np.ascontiguousarray(np.stack([x, y, np.cos(theta), np.sin(theta)], axis=-1)),
        owner,
        np.cumsum([0, *(len(piece) for _, piece in pieces)], dtype=np.int64),
        np.ascontiguousarray(np.vstack([piece for _, piece in pieces]), dtype=float),
        radius,
        np.column_stack([centres, sizes + radius]),
    )


def vehicle_shapes(scenario: Scenario, motion: Trajectory) -> Array:
    """Give the corners (n, parts, m, 2) of the vehicle's convex parts, in `scenario.local`."""
    placed = motion.configurations(len(scenario.car.trailers))
    placed[:, :2] -= scenario.local.origin
    return np.concatenate(_unit_shapes(scenario.car, placed), axis=1)


def _unit_shapes(car: Car, configurations: Array) -> list[Array]:
    units = zip(padded_parts(car), car.body_poses(configurations), strict=True)
    return [np.stack([place(part, poses) for part in parts], axis=1) for parts, poses in units]


def padded_parts(car: Car) -> list[Array]:
    """Give each unit's convex parts (parts, m, 2). A part repeats its last corner to have m."""
    units = [unit.solid.convex_parts for unit in car.units]
    corners = np.arange(max(len(part) for parts in units for part in parts))
    return [np.array([part[np.minimum(corners, len(part) - 1)] for part in own]) for own in units]


def gaps_along(scenario: Scenario, motion: Trajectory, reach: float) -> Array:
    """Give the distance (m) from the movers in each row of a motion, up to `reach`."""
    traffic, rows = traffic_at(scenario.local.movers, motion.t), np.arange(len(motion.t))
    return _gaps(traffic, vehicle_shapes(scenario, motion), rows, rows, float(reach))


def unit_gaps(car: Car, mover: Mover, configurations: Array, times: Array) -> Array:
    """Give each unit's distance (units, n) from a mover, at each configuration's own time."""
    traffic, rows = traffic_at([mover], times), np.arange(len(times))
    shapes = _unit_shapes(car, configurations)
    return np.array([_gaps(traffic, own, rows, rows, ABSENT) for own in shapes])


def gap_table(movers: Sequence[Mover], shapes: Array, times: Array, reach: float) -> Array:
    """Give the distance (m) at each of `times` of each of `shapes`, as (times, n), up to `reach`.

    `shapes` are `vehicle_shapes`. An overlap is negative: it is the least shift that ends it.
    """
    rows, which = np.divmod(np.arange(len(times) * len(shapes)), len(shapes))
    gaps = _gaps(traffic_at(movers, times), shapes, rows, which, float(reach))
    return gaps.reshape(len(times), len(shapes))


def blocked_times(scenario: Scenario, shape: Array) -> dict[Mover, tuple[float, float]]:
    """For each mover that comes too near a vehicle that stands, give the first and last time (s).

    `shape` is one of `vehicle_shapes`. The last time is infinite if the mover stays there.
    """
    found = {}
    for mover in padded_movers(scenario):
        marks = np.arange(0, mover.travel[-1], scenario.car.width / SAMPLES_PER_WIDTH)
        times = np.union1d(np.interp(marks, mover.travel, mover.times), [0.0, *mover.times])
        times = np.union1d(times, np.add(mover.times[[0, -1]], (-MOMENT, MOMENT)))
        times = times[times >= 0]
        gaps = gap_table([mover], shape[None], times, scenario.clearance + scenario.car.width)
        if len(near := np.flatnonzero(gaps[:, 0] < max(scenario.clearance - 1e-6, 1e-9))):
            found[mover] = times[max(near[0] - 1, 0)], np.append(times, np.inf)[near[-1] + 1]
    return found


@kernel
def gap_at(traffic: MovingWorld, row: int, shape: Array, reach: float) -> float:
    """Give the distance of one of `vehicle_shapes` from the movers, at the time of this `row`."""
    left = bottom = math.inf
    right = top = -math.inf
    for part in range(shape.shape[0]):
        for corner in range(shape.shape[1]):
            x, y = shape[part, corner, 0], shape[part, corner, 1]
            left, right, bottom, top = min(left, x), max(right, x), min(bottom, y), max(top, y)
    for piece in range(len(traffic.owner)):
        mover = traffic.owner[piece]
        x, y = _placed(traffic, row, mover, traffic.discs[piece, 0], traffic.discs[piece, 1])
        if max(left - x, x - right, bottom - y, y - top) - traffic.discs[piece, 2] >= reach:
            continue
        own = traffic.vertices[traffic.first[piece] : traffic.first[piece + 1]]
        points = np.empty((len(own), 2))
        for k in range(len(own)):
            points[k, 0], points[k, 1] = _placed(traffic, row, mover, own[k, 0], own[k, 1])
        for part in range(len(shape)):
            reach = min(reach, widest_gap(shape[part], points).width - traffic.radius[piece])
    return reach


@kernel
def _placed(traffic: MovingWorld, row: int, mover: int, x: float, y: float) -> tuple[float, float]:
    poses = traffic.poses
    cos, sin = poses[row, mover, 2], poses[row, mover, 3]
    return poses[row, mover, 0] + x * cos - y * sin, poses[row, mover, 1] + x * sin + y * cos


@kernel
def _gaps(
    traffic: MovingWorld, shapes: Array, rows: Indices, which: Indices, reach: float
) -> Array:
    gaps = np.empty(len(rows))
    for k in range(len(rows)):
        gaps[k] = gap_at(traffic, rows[k], shapes[which[k]], reach)
    return gaps
