"""Cars from above. Each body is the very polygon that the verifier checks.

Here a `pose` is x, y and θ, and then any joints of the model's `configuration`. Joints that are
left out are straight.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from trajopt.core.geometry import Array, place, rectangle
from trajopt.core.trajectory import Trajectory
from trajopt.figures.primitives.shapes import draw_polygons, outline, rings_of, tint
from trajopt.figures.primitives.style import GREEN, GREY, INK, ORANGE, PALE
from trajopt.vehicles.car import Car
from trajopt.vehicles.wheels import tyres_at

START, GOAL = ORANGE, GREEN
DRIVEN = 5  # the z-order of our own vehicle

# In shares of the body: from tail (0) to nose (1), and from the right side (0) to the left (1).
_WINDSCREEN = [(0.56, 0.24), (0.68, 0.17), (0.705, 0.33), (0.712, 0.5)]
_REAR_WINDOW = [(0.25, 0.27), (0.18, 0.23), (0.168, 0.36), (0.165, 0.5)]
_GLASS = [
    np.array([*half, *((along, 1 - across) for along, across in half[-2::-1])])
    for half in (_WINDSCREEN, _REAR_WINDOW)
]
_NOSE = np.array([(0.87, 0.33), (0.97, 0.5), (0.87, 0.67)])
_PARKED_WHEELS = [
    rectangle(-0.06, 0.06, 0.1) + centre
    for centre in np.array([(0.21, 0.08), (0.21, 0.92), (0.79, 0.08), (0.79, 0.92)])
]


def poses_of(car: Car, trajectory: Trajectory) -> Array:
    """Give the pose (n, k) in each row of a trajectory, with its joints."""
    return np.column_stack([getattr(trajectory, state.name) for state in car.model.configuration])


def _tyres_and_bars(car: Car, pose: ArrayLike, steering: float) -> list[Array]:
    """Give each tyre, and what shows of each drawbar and tow bar."""
    whole = np.pad(np.asarray(pose, float), (0, 3 + len(car.trailers) - np.size(pose)))
    rings = tyres_at(car, whole, steering)
    for unit, at in zip(car.units, car.body_poses(pose), strict=True):
        bars = shapely.Polygon(unit.solid.outline) - shapely.Polygon(unit.body.outline)
        rings += [place(ring, at) for ring in rings_of(bars)]
    return rings


def _on_body(corners: Array, shares: Array) -> Array:
    """Give the points (m, 2) at `shares` (m, 2) of the rectangle with these `corners` (4, 2)."""
    return np.asarray(corners[0] + shares @ (corners[[1, 3]] - corners[0]))


def _marks(car: Car, shapes: Sequence[Array]) -> list[Array]:
    """Give glass or a nose mark in the body's frame, cut off where the outline ends."""
    marks = shapely.MultiPolygon([shapely.Polygon(_on_body(car.corners, s)) for s in shapes])
    return rings_of(marks.intersection(shapely.Polygon(car.body.outline)))


class CarDrawing:
    """A car with glass, a nose mark and steered wheels. `move` serves animations."""

    def __init__(
        self,
        ax: Axes,
        car: Car,
        pose: ArrayLike,
        steering: float = 0.0,
        colour: str = GOAL,
        label: str = "",
        zorder: float = DRIVEN,
    ) -> None:
        self._car, self._marks = car, _marks(car, (*_GLASS, _NOSE))
        strength = 0.22 if colour == START else 0.5  # so that the two ends differ in grey too
        looks: list[dict[str, Any]] = [
            {"facecolor": (tint(colour, strength), 0.85), "edgecolor": INK, "label": label},
            {"facecolor": (INK, 0.4), "linewidth": 0},
            {"facecolor": INK, "linewidth": 0},
        ]
        self.artists = [
            draw_polygons(ax, rings, zorder=zorder, **look)
            for rings, look in zip(self._parts(pose, steering), looks, strict=True)
        ]

    def move(self, pose: ArrayLike, steering: float) -> None:
        """Put the car at another pose, with another steering angle (rad)."""
        for artist, rings in zip(self.artists, self._parts(pose, steering), strict=True):
            artist.set_path(outline(rings))

    def _parts(self, pose: ArrayLike, steering: float) -> list[list[Array]]:
        marks = [place(ring, np.asarray(pose)[:3]) for ring in self._marks]
        return [self._car.bodies_at(pose), marks, _tyres_and_bars(self._car, pose, steering)]


def draw_parked_cars(ax: Axes, bodies: Sequence[Array], label: str = "") -> None:
    """Draw grey cars, each given by its corners (4, 2) from the rear right."""
    draw_polygons(ax, bodies, facecolor=PALE, edgecolor=GREY, linewidth=0.5, zorder=3, label=label)
    for shapes, colour in (((*_GLASS, _NOSE), "#C2C2C2"), (_PARKED_WHEELS, "#9A9A9A")):
        parts = (_on_body(body, shape) for body in bodies for shape in shapes)
        draw_polygons(ax, parts, facecolor=colour, linewidth=0, zorder=3)


def draw_outlines(ax: Axes, car: Car, poses: Array, **look: Any) -> None:
    """Draw thin outlines at `poses` (n, k), with a chevron at the nose."""
    lines = [np.vstack([ring, ring[:1]]) for body in car.solids_at(poses) for ring in body]
    lines += list(place(_on_body(car.corners, _NOSE), poses[:, :3]))
    look = {"color": GREY, "linewidth": 0.3, "zorder": 4, **look}
    ax.add_collection(LineCollection(lines, **look), autolim=False)
