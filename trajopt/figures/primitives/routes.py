"""A motion drawn on a scene: the rear axle's track, the body's outlines and the swept area."""

import itertools
from typing import Any, NamedTuple

import numpy as np
import shapely
from matplotlib.axes import Axes

from trajopt.core.geometry import Array, place
from trajopt.core.path import Path
from trajopt.core.shapes import Shape
from trajopt.core.trajectory import Trajectory
from trajopt.figures.primitives.cars import draw_outlines, poses_of
from trajopt.figures.primitives.shapes import draw_polygons, rings_of
from trajopt.figures.primitives.style import FORWARD, INK, PURPLE, REVERSE, SKY
from trajopt.figures.sheet import Sheet
from trajopt.motion.metrics import gear_change_rows, rest_speed
from trajopt.vehicles.car import Car

MOST_OUTLINES = 40
CUSP: dict[str, Any] = {"marker": "o", "markersize": 3.6, "color": INK, "markerfacecolor": "white"}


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


def draw_track(sheet: Sheet, ax: Axes, car: Car, trajectory: Trajectory) -> None:
    """Draw the rear axle's track by gear, the gear changes, and each trailer axle's track."""
    for poses in car.body_poses(poses_of(car, trajectory))[1:]:
        label = sheet.say("route.trailer_track")
        ax.plot(*poses[:, :2].T, color=PURPLE, linewidth=0.8, zorder=6.5, label=label)
    driven = legs(car, trajectory)
    for gear, rows in driven:
        look, name = (FORWARD, "forward") if gear > 0 else (REVERSE, "reverse")
        label = sheet.say(f"gear.{name}")
        ax.plot(trajectory.x[rows], trajectory.y[rows], zorder=7, label=label, **look)
    if cusps := [leg.rows.start for leg in driven[1:]]:
        label = sheet.say("route.gear_change")
        ax.plot(trajectory.x[cusps], trajectory.y[cusps], ls="none", zorder=8, label=label, **CUSP)


def draw_path(ax: Axes, car: Car, path: Path, **look: Any) -> None:
    """Draw the rear axle's track along a path that has no time, as one line."""
    ax.plot(*path.sample(car.length / 40)[:, :2].T, **{"zorder": 6, **look})


def draw_footprints(ax: Axes, car: Car, trajectory: Trajectory, label: str = "") -> None:
    """Draw the outlines between the start and the end."""
    if len(between := poses_of(car, trajectory)[footprint_rows(car, trajectory)[1:]]):
        draw_outlines(ax, car, between, label=label)


def footprint_rows(car: Car, trajectory: Trajectory) -> list[int]:
    """Give the rows at even steps along each leg, from the start and from each gear change."""
    poses = poses_of(car, trajectory)
    travel = _travel(car, poses)
    step = max(0.6 * car.overall_length, travel[-1] / MOST_OUTLINES)
    rows: list[int] = []
    for leg in legs(car, trajectory):
        begin, end = travel[leg.rows][[0, -1]]
        stations = np.linspace(begin, end, max(1, round((end - begin) / step)), endpoint=False)
        rows += np.searchsorted(travel, stations).tolist()
    return rows


def swept_area(car: Car, poses: Array, error: float = 1e-3) -> list[Array]:
    """Give the rings of the ground that the car passes over, from closely spaced `poses` (n, k).

    Details smaller than `error`, in lengths of the car, are left out.
    """
    origin = np.pad(poses[0, :2], (0, poses.shape[1] - 2))  # coordinates may be 1e10
    _, rows = np.unique(_travel(car, poses) // (20 * error * car.length), return_index=True)
    poses = poses[[*rows, -1]] - origin
    hulls = []
    for unit, at in zip(car.units, car.body_poses(poses), strict=True):
        for piece in _halves(unit.solid, car.pivot if unit is car.units[0] else 0.0):
            placed = place(piece, at)
            pairs = np.concatenate([placed[:-1], placed[1:]], axis=1)
            hulls += list(np.asarray(shapely.convex_hull(shapely.linestrings(pairs))))
    area = shapely.union_all(hulls).simplify(error * car.length)
    return [ring + origin[:2] for ring in rings_of(area)]


def draw_swept_area(sheet: Sheet, ax: Axes, rings: list[Array]) -> None:
    """Shade the rings that `swept_area` gave."""
    label = sheet.say("route.swept_area")
    draw_polygons(ax, rings, facecolor=(SKY, 0.22), linewidth=0, zorder=2, label=label)


def _halves(body: Shape, pivot: float) -> list[Array]:
    """Cut each convex part across at x = `pivot`, which the body turns about.

    The hull of a whole part at two poses would be too wide there.
    """
    far = np.abs(body.outline).max() + 1
    sides = shapely.box(-far, -far, pivot, far), shapely.box(pivot, -far, far, far)
    cut = [shapely.Polygon(part).intersection(side) for part in body.convex_parts for side in sides]
    return [shapely.get_coordinates(piece) for piece in cut if piece.area > 0]


def _travel(car: Car, poses: Array) -> Array:
    """How far the fastest corner has gone, at each pose."""
    steps = np.linalg.norm(np.diff(np.hstack(car.solids_at(poses)), axis=0), axis=-1).max(axis=1)
    return np.concatenate([[0.0], np.cumsum(steps)])
