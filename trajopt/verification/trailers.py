"""The verifier's own model of trailers, and the bounds that the proof needs.

A trailer's axle cannot slide sideways. So the part of its hitch's velocity that lies along the
trailer is its speed, and the part across it turns it. The hitch angles are integrated from each
row to the next only: in reverse they are unstable, so one run from the start would prove nothing.

Within a piece, a trailer's position and heading are the cubics that have the model's values and
rates at both ends. That is of fourth order, as the car's own step is.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from trajopt.core.jit import kernel
from trajopt.core.jitable import jitable
from trajopt.core.trajectory import Trajectory
from trajopt.vehicles.car import Car
from trajopt.verification.model import Bounds, Cubics, Model, Pieces, per_metre
from trajopt.verification.plane import Array, Indices

# For each stage of a step: when it is, its weight, and when the next stage is.
_STAGES = ((0.0, 1 / 6, 0.5), (0.5, 1 / 3, 0.5), (0.5, 1 / 3, 1.0), (1.0, 1 / 6, 1.0))


def links_of(car: Car) -> Array:
    """Give each trailer's hitch offset and wheelbase (k, 2)."""
    return np.array([(one.hitch_offset, one.wheelbase) for one in car.trailers], dtype=float)


@jitable
def pulled(velocity: Any, yaw: Any, link: Array, hitch: Any) -> tuple[Any, Any]:
    """Give a trailer's velocity in its own axes and its yaw rate, from those of the unit ahead."""
    of_hitch = (velocity - 1j * link[0] * yaw) * np.exp(1j * hitch)
    return of_hitch.real + 0j, of_hitch.imag / link[1]


def greatest_turns(model: Model, links: Array, trajectory: Trajectory) -> Array:
    """Bound how far any trailer can turn (rad) from each row to the next."""
    v, delta = (np.maximum(abs(c[:-1]), abs(c[1:])) for c in (trajectory.v, trajectory.delta))
    sideways, turn = np.abs(per_metre(model, delta))
    travel, most = np.hypot(1, sideways), np.zeros(len(v))
    for offset, length in links:
        travel = travel + abs(offset) * turn
        turn = travel / length
        most = np.maximum(most, turn)
    return np.asarray(most * v * np.diff(trajectory.t))


@kernel
def _changes(model: Model, links: Array, driven: float, delta: float, hitches: Array) -> Array:
    """Give the change of each hitch angle at its present rate, while the car covers `driven`."""
    sideways, curvature = per_metre(model, delta)
    velocity, yaw = driven * (1 + 1j * sideways), driven * curvature
    changes = np.empty(len(links))
    for n in range(len(links)):
        velocity, own = pulled(velocity, yaw, links[n], hitches[n])
        changes[n], yaw = yaw - own, own
    return changes


@kernel
def _moved(hitches: Array, changes: Array, share: float) -> Array:
    moved = np.empty(len(hitches))
    for n in range(len(hitches)):
        moved[n] = hitches[n] + share * changes[n]
    return moved


@kernel
def integrate_hitches(
    model: Model, links: Array, pieces: Pieces, row: Indices, listed: Array
) -> Array:
    """Give the hitch angles (n, 2, k) at both ends of each piece, by the Runge-Kutta method.

    The first piece of each `row` begins at the angles that are `listed` (rows, k) for it.
    """
    found, angles = np.empty((len(row), 2, len(links))), listed[0]
    for k in range(len(row)):
        if k and row[k] != row[k - 1]:
            angles = listed[row[k]]
        begun, stage = angles, angles
        for share, weight, lead in _STAGES:
            v = pieces.v0[k] + share * (pieces.v1[k] - pieces.v0[k])
            delta = pieces.delta0[k] + share * (pieces.delta1[k] - pieces.delta0[k])
            changes = _changes(model, links, v * pieces.duration[k], delta, stage)
            angles, stage = _moved(angles, changes, weight), _moved(begun, changes, lead)
        for n in range(len(links)):
            found[k, 0, n], found[k, 1, n] = begun[n], angles[n]
    return found


def trailer_motions(car: Car, pieces: Pieces) -> Iterator[tuple[Pieces, Cubics, Array]]:
    """Give each trailer's own pieces and cubics, and the cubic (n, 4) of its hitch angle."""
    if pieces.hitches is None:
        raise ValueError("the motion of a trailer needs its hitch angles")
    position = np.array([pieces.position0, pieces.position1])
    heading = np.array([pieces.heading0, pieces.heading1])
    driven = np.array([pieces.v0, pieces.v1]) * pieces.duration
    sideways, curvature = per_metre(Model.of(car), np.array([pieces.delta0, pieces.delta1]))
    velocity, yaw = driven * (1 + 1j * sideways), driven * curvature
    for link, hitch in zip(links_of(car), pieces.hitches.T, strict=True):
        position = position - link[0] * np.exp(1j * heading)
        ahead, heading = yaw, heading - hitch
        position = position - link[1] * np.exp(1j * heading)
        velocity, yaw = pulled(velocity, yaw, link, hitch)
        own = pieces._replace(
            position0=position[0], position1=position[1], heading0=heading[0], heading1=heading[1]
        )
        cubics = Cubics(_cubic(position, velocity * np.exp(1j * heading)), _cubic(heading, yaw))
        yield own, cubics, _cubic(hitch, ahead - yaw)


def _cubic(ends: Any, slopes: Any) -> Any:
    """Give the Bézier control points (n, 4) from the values (2, n) and slopes at both ends."""
    return np.column_stack([ends[0], ends[0] + slopes[0] / 3, ends[1] - slopes[1] / 3, ends[1]])


def cubic_bounds(cubics: Cubics) -> Bounds:
    """Bound the motion in each piece. A derivative stays within the hull of its control points."""
    length, turn = (3 * abs(np.diff(points)).max(axis=1) for points in cubics)
    bend, yaw_change = (6 * abs(np.diff(points, 2)).max(axis=1) for points in cubics)
    swing = (yaw_change + turn**2) / 8
    return Bounds(length=length, turn=turn, sag=bend / 8, swing=swing, veer=swing)
