"""The first contact in a recorded run, of any unit with any obstacle, or of a tyre with a kerb."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
import shapely

from trajopt.collision.distance import nearest_edge
from trajopt.collision.movers import unit_gaps
from trajopt.collision.owners import owner_name
from trajopt.collision.vehicle import edge_distances
from trajopt.collision.world import AX, RADIUS, build_world, unit_worlds
from trajopt.core.geometry import Array, Pose, place
from trajopt.scene.obstacles import Mover
from trajopt.scene.scenario import Scenario
from trajopt.simulation.driving.plant import STEERING, configurations, rows_at
from trajopt.simulation.driving.tuning import (
    COARSEST_TEST,
    CORNER_SIZE,
    FINEST_TEST,
    INSTANT,
    TEST_SPLIT,
)
from trajopt.vehicles.car import Car
from trajopt.vehicles.wheels import tyres_at, wheels_of

FAR = 1e9  # m; the clearance in an empty scene


@dataclass(frozen=True)
class Contact:
    """When and where the car touched, with which part ("rear right corner"), and what."""

    time: float
    x: float
    y: float
    part: str
    obstacle: str


class Watched(NamedTuple):
    """All that stands still, all kerbs, or one mover. It is watched throughout its `times`.

    `travel` (m) bounds how far it has moved by each of them. `gaps(rows)` gives the distance
    (parts, n) of each unit or tyre. `touch(part, row)` describes the nearest place.
    """

    times: Array
    travel: Array
    gaps: Callable[[Array], Array]
    touch: Callable[[int, Array], Contact]


def first_contact(scenario: Scenario, rows: Array, stays: bool) -> tuple[float, Contact | None]:
    """Give the least clearance (m) of a run, and its first contact if that is 0.

    The `rows` are in `scenario.local`. If the car `stays`, movers may still hit it after the last.
    """
    car, driven = scenario.car, _travel(scenario.car, configurations(rows))
    found = [
        (*_least_gap(car, rows, driven, one), one) for one in _obstacles(scenario, rows, stays)
    ]
    if not found:
        return FAR, None
    gap, time, obstacle = min(found, key=lambda entry: entry[:2])
    if gap:
        return gap, None
    then = rows_at(rows, np.array([max(time, INSTANT)]))
    contact, (x, y) = (
        obstacle.touch(int(obstacle.gaps(then).argmin()), then[0]),
        scenario.local.origin,
    )
    return gap, replace(contact, x=contact.x + x, y=contact.y + y)


def _obstacles(scenario: Scenario, rows: Array, stays: bool) -> Iterator[Watched]:
    car, world, end = scenario.car, build_world(scenario), float(rows[-1, 0])

    def nearest_solid(unit: int, pose: Pose, time: float) -> tuple[str, Array]:
        edge = nearest_edge(unit_worlds(world, car)[unit], pose, FAR)[1]
        return owner_name(scenario, world, edge), world.edges[edge, AX:RADIUS].reshape(2, 2)

    def outline(mover: Mover, unit: int, pose: Pose, time: float) -> tuple[str, Array]:
        points = mover.solid_at(time).points
        return mover.name, np.vstack([points, points[:1] if mover.shape.closed else points[-1:]])

    def mover_gaps(mover: Mover, rows: Array) -> Array:
        return unit_gaps(car, mover, configurations(rows), rows[:, 0])

    if len(world.edges):
        yield Watched(
            np.array([0.0, end]),
            np.zeros(2),
            lambda rows: edge_distances(world, car, configurations(rows), FAR),
            partial(_touch, car, nearest_solid),
        )
    if scenario.kerbs:
        yield _kerbs(scenario.local, rows)
    for mover in scenario.local.movers:
        first, last = mover.life
        first, last = max(first, 0.0), min(last, max(end, mover.times[-1] if stays else 0.0))
        if first <= last:
            times = np.unique(np.clip([first, *mover.times, last], first, last))
            travel = np.interp(times, mover.times, mover.travel)
            touch = partial(_touch, car, partial(outline, mover))
            yield Watched(times, travel, partial(mover_gaps, mover), touch)


def _kerbs(local: Scenario, rows: Array) -> Watched:
    """Steering turns a tyre without moving the car, so that counts as the kerbs' travel."""
    car, shapes = local.car, [kerb.shape for kerb in local.kerbs]
    tree = shapely.STRtree(shapes)

    def tyres(rows: Array) -> np.ndarray:
        return np.asarray(
            shapely.polygons(tyres_at(car, configurations(rows), rows[..., STEERING]))
        )

    def gaps(rows: Array) -> Array:
        each = tyres(rows)
        distances = tree.query_nearest(each.ravel(), return_distance=True, all_matches=False)[1]
        return np.reshape(distances, each.shape)

    def touch(wheel: int, row: Array) -> Contact:
        nearest = tree.nearest(tyre := tyres(row)[wheel])
        x, y = shapely.get_coordinates(shapely.shortest_line(tyre, shapes[nearest]))[0].tolist()
        return Contact(float(row[0]), x, y, "tyre", local.kerbs[nearest].name)

    swings = [
        np.hypot(*wheel.corners[0]) * np.abs(np.diff(wheel.angle(car.model, rows[:, STEERING])))
        for wheel in wheels_of(car)
    ]
    return Watched(rows[:, 0], np.append(0.0, np.cumsum(np.max(swings, axis=0))), gaps, touch)


def _travel(car: Car, placed: Array) -> Array:
    """Bound how far (m) any point of the vehicle has moved by each configuration."""
    steps = []
    for unit, poses in zip(car.units, car.body_poses(placed), strict=True):
        x, y, turn = np.diff(poses, axis=0).T
        steps.append(np.hypot(x, y) + np.hypot(*unit.solid.outline.T).max() * np.abs(turn))
    return np.append(0.0, np.cumsum(np.max(steps, axis=0)))


def _least_gap(car: Car, rows: Array, driven: Array, obstacle: Watched) -> tuple[float, float]:
    """Give the least distance (m) and its time (s), or 0 and the time of the first contact.

    A distance cannot fall by more than both move. So a step is split while that could hide a
    contact, or a much smaller distance.
    """
    shares = np.arange(1, TEST_SPLIT) / TEST_SPLIT
    times, gaps = np.empty(0), np.empty(0)
    new = np.linspace(obstacle.times[0], obstacle.times[-1], TEST_SPLIT**2)
    while len(new):
        measured = obstacle.gaps(rows_at(rows, new)).min(axis=0)
        order = np.argsort(times := np.append(times, new))
        times, gaps = times[order], np.append(gaps, np.maximum(measured, 0.0))[order]
        own, other = np.interp(times, rows[:, 0], driven), np.interp(times, *obstacle[:2])
        moved, seconds, first = np.diff(own + other), np.diff(times), int(gaps.argmin())
        hidden = (gaps[1:] + gaps[:-1] - moved) / 2
        unsure = hidden <= max(gaps[first] - COARSEST_TEST * car.wheelbase, 0.0)
        unsure &= (moved > FINEST_TEST * car.wheelbase) & (seconds > INSTANT)
        if gaps[first] == 0:
            unsure[first:] = False
        new = (times[:-1][unsure, None] + seconds[unsure, None] * shares).ravel()
    return float(gaps[first]), float(times[first])


def _touch(
    car: Car, nearest: Callable[[int, Pose, float], tuple[str, Array]], unit: int, row: Array
) -> Contact:
    """Describe a unit's contact. `nearest(unit, pose, time)` gives a name and an outline (m, 2)."""
    time, pose = float(row[0]), Pose(*car.body_poses(configurations(row))[unit].tolist())
    name, points = nearest(unit, pose, time)
    seen = place(points - pose[:2], (0, 0, -pose.theta))
    other = shapely.LineString(seen) if np.ptp(seen, axis=0).any() else shapely.Point(seen[0])
    link = shapely.shortest_line(shapely.Polygon(car.units[unit].solid.outline), other)
    along, across = shapely.get_coordinates(link)[0].tolist()
    x, y = place([(along, across)], pose)[0].tolist()
    return Contact(time, x, y, _part_of(car, unit, along, across), name)


def _part_of(car: Car, unit: int, along: float, across: float) -> str:
    """Name the part of a unit at a point (m) in its own axes."""
    if shapely.Polygon(car.units[unit].body.outline).distance(shapely.Point(along, across)) > 1e-6:
        return "drawbar" if along > 0 else "tow bar"
    if unit:
        order = ("first", "second", "third")[unit - 1]
        return f"{order} trailer" if len(car.trailers) > 1 else "trailer"
    from_middle = along + car.rear_overhang - car.length / 2
    end, side = "front" if from_middle > 0 else "rear", "left" if across > 0 else "right"
    to_end, to_side = np.subtract((car.length / 2, car.width / 2), np.abs((from_middle, across)))
    if math.hypot(to_end, to_side) <= CORNER_SIZE * car.width:
        return f"{end} {side} corner"
    return f"{end} bumper" if to_end < to_side else f"{side} side"
