"""A motion drawn on a scene: the rear axle's track, the body's outlines and the swept area."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes

from trajopt.core.path import Path
from trajopt.core.trajectory import Trajectory
from trajopt.figures.primitives.cars import draw_outlines, poses_of
from trajopt.figures.primitives.shapes import draw_polygons, rings_of
from trajopt.figures.primitives.style import FORWARD, INK, ORANGE, PURPLE, REVERSE, SKY
from trajopt.figures.sheet import Sheet
from trajopt.motion.swept import corner_travel, legs
from trajopt.scene.obstacles import Solid
from trajopt.vehicles.car import Car

MOST_OUTLINES = 40
CUSP: dict[str, Any] = {"marker": "o", "markersize": 3.6, "color": INK, "markerfacecolor": "white"}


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
    travel = corner_travel(car, poses)
    step = max(0.6 * car.overall_length, travel[-1] / MOST_OUTLINES)
    rows: list[int] = []
    for leg in legs(car, trajectory):
        begin, end = travel[leg.rows][[0, -1]]
        stations = np.linspace(begin, end, max(1, round((end - begin) / step)), endpoint=False)
        rows += np.searchsorted(travel, stations).tolist()
    return rows


def draw_swept_area(sheet: Sheet, ax: Axes, area: shapely.Geometry) -> None:
    """Shade the ground that the vehicle passes over."""
    label = sheet.say("route.swept_area")
    draw_polygons(ax, rings_of(area), facecolor=(SKY, 0.22), linewidth=0, zorder=2, label=label)


def draw_overhang(sheet: Sheet, ax: Axes, kerbs: Sequence[Solid], swept: shapely.Geometry) -> None:
    """Mark where the body, which covers the `swept` area, passes over kerbs."""
    over = [
        part
        for kerb in kerbs
        for part in shapely.get_parts(shapely.intersection(kerb.shape, swept))
    ]
    label, areas = sheet.say("route.overhang"), [r for p in over if p.area for r in rings_of(p)]
    draw_polygons(
        ax, areas, facecolor=ORANGE, edgecolor=INK, linewidth=0.4, zorder=5.2, label=label
    )
    for line in (part for part in over if part.length and not part.area):
        points = shapely.get_coordinates(line).T
        ax.plot(*points, color=ORANGE, linewidth=3.5, zorder=2.55, label=label)


def draw_tyre_tracks(sheet: Sheet, ax: Axes, tracks: shapely.Geometry) -> None:
    """Shade the ground that the tyres roll over."""
    label = sheet.say("route.tyre_tracks")
    draw_polygons(ax, rings_of(tracks), facecolor=(INK, 0.2), linewidth=0, zorder=2.2, label=label)
