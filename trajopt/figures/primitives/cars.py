"""Cars from above. The body is the very rectangle that the verifier checks."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from trajopt.core.geometry import Array, place, rectangle
from trajopt.figures.primitives.shapes import draw_polygons, outline, tint
from trajopt.figures.primitives.style import GREEN, GREY, INK, ORANGE, PALE
from trajopt.vehicles.car import Car

START, GOAL = ORANGE, GREEN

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


def on_body(corners: Array, shares: Array) -> Array:
    """Points (..., m, 2) at `shares` (m, 2) of bodies with `corners` (..., 4, 2)."""
    origin = corners[..., :1, :]
    return np.asarray(origin + shares @ (corners[..., [1, 3], :] - origin))


def wheel(car: Car) -> Array:
    """One tyre (4, 2) about its centre."""
    radius = 0.12 * car.wheelbase
    return rectangle(-radius, radius, 0.12 * car.width)


def wheels(car: Car, steering: float) -> Array:
    """The four tyres (4, 4, 2) in the body's frame, the front pair turned as by Ackermann."""
    half = min(car.track or np.inf, 0.84 * car.width) / 2
    curvature = np.tan(steering) / car.wheelbase
    poses = [
        (along, side, np.arctan2(along * curvature, 1 - side * curvature))
        for along in (0.0, car.wheelbase)
        for side in (-half, half)
    ]
    return place(wheel(car), poses)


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
        zorder: float = 5,
    ) -> None:
        self._car = car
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
        for artist, rings in zip(self.artists, self._parts(pose, steering), strict=True):
            artist.set_path(outline(rings))

    def _parts(self, pose: ArrayLike, steering: float) -> list[list[Array]]:
        body = self._car.outlines(pose)
        tyres = [place(tyre, pose) for tyre in wheels(self._car, steering)]
        return [[body], [on_body(body, shape) for shape in (*_GLASS, _NOSE)], tyres]


def draw_parked_cars(ax: Axes, bodies: Sequence[Array], label: str = "") -> None:
    """Grey cars, each given by its corners (4, 2) from the rear right."""
    draw_polygons(ax, bodies, facecolor=PALE, edgecolor=GREY, linewidth=0.5, zorder=3, label=label)
    for shapes, colour in (((*_GLASS, _NOSE), "#C2C2C2"), (_PARKED_WHEELS, "#9A9A9A")):
        parts = (on_body(body, shape) for body in bodies for shape in shapes)
        draw_polygons(ax, parts, facecolor=colour, linewidth=0, zorder=3)


def draw_outlines(ax: Axes, car: Car, poses: Array, **look: Any) -> None:
    """Thin outlines at `poses` (n, 3), with a chevron at the nose."""
    bodies = car.outlines(poses)
    lines = [*bodies[:, [0, 1, 2, 3, 0]], *on_body(bodies, _NOSE)]
    look = {"color": GREY, "linewidth": 0.3, "zorder": 4, **look}
    ax.add_collection(LineCollection(lines, **look), autolim=False)
