"""Seeded scenes for vehicles with trailers, each built round a drive that solves it.

A drive is simulated forward, where trailers are stable, and a reverse move is such a drive played
backward. Walls and posts are then put a small gap outside the ground that it sweeps.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import shapely

from trajopt.core.columns import Columns
from trajopt.core.geometry import Array, place
from trajopt.problem.datasheet import Vehicle
from trajopt.vehicles.car import Car
from trajopt.vehicles.train import steady_turn

COUNT = 120  # six of each site with each vehicle
_CAR = ("wheelbase", "front_overhang", "rear_overhang", "width", "max_steering_deg", "max_speed")
_TRAILER = (
    "hitch_offset",
    "wheelbase",
    "front_overhang",
    "rear_overhang",
    "width",
    "max_hitch_deg",
)
_TUG, _CART = (1.6, 0.5, 0.4, 1.2, 45, 2.0), (0.6, 2.0, -0.7, 0.5, 1.2, 65)
VEHICLES = {
    "caravan": [(2.8, 0.9, 1.0, 1.85, 36, 2.0), (1.1, 3.6, -1.2, 1.6, 2.2, 70)],
    "lorry": [(3.8, 1.4, 0.8, 2.5, 42, 2.0), (-0.5, 7.7, 1.6, 4.3, 2.55, 80)],
    "drawbar lorry": [
        (4.6, 1.4, 1.5, 2.5, 42, 2.0),
        (1.6, 3.0, -2.4, 0.6, 2.4, 65),
        (0.0, 6.0, 1.0, 2.0, 2.5, 75),
    ],
    "two carts": [_TUG, _CART, _CART],
    "three carts": [_TUG, _CART, _CART, _CART],
}


class Site(NamedTuple):
    """The ends are configurations. `posts` are centres."""

    start: Array
    goal: Array
    ground: shapely.Geometry
    posts: tuple[Array, ...] = ()


class Builder:
    """Drives that begin at the origin, straight along +x, and the ground that they need."""

    def __init__(self, car: Car, random: np.random.Generator) -> None:
        self.car, self.random, self.length = car, random, car.overall_length
        self.gap = random.uniform(0.2, 0.4) * car.width
        self.radius = 1.15 * car.turning_radius
        while not self._is_gentle():
            self.radius *= 1.05

    def _is_gentle(self) -> bool:
        settled = steady_turn(self.car.trailers, self.radius)
        pairs = zip(settled or (), self.car.trailers, strict=False)
        return settled is not None and all(turn[0] < 0.8 * one.max_hitch for turn, one in pairs)

    def drive(self, *segments: tuple[float, float]) -> Array:
        """The configurations (n, k) along segments, each a length and a share of the bend."""
        model = self.car.model
        names = tuple(state.name for state in model.configuration)
        rows = [np.zeros(len(names))]
        for length, bend in segments:
            steps = math.ceil(20 * length / self.length)
            delta = [self.car.steering_for(bend / self.radius)] * 3
            for _ in range(steps):
                state = Columns(names, rows[-1])
                rows.append(np.array(model.step(state, [1] * 3, delta, length / steps, np)))
        return np.array(rows)

    def corner(self, side: float = 1.0, angle: float = math.pi / 2) -> Array:
        before, after = self.random.uniform((0.3, 0.6), (0.6, 1.0)) * self.length
        return self.drive((before, 0), (angle * self.radius, side), (after, 0))

    def swept(self, *drives: Array) -> shapely.Geometry:
        shapes = [shapely.polygons(unit) for unit in self.car.solids_at(np.vstack(drives))]
        return shapely.union_all(np.concatenate(shapes))

    def bay_and_yard(self, swept: shapely.Geometry, bay: shapely.Geometry) -> shapely.Geometry:
        """One rectangle for what is swept in `bay`, and one for the rest, each with the gap."""
        parts = [part.envelope for part in (swept & bay, swept - bay)]
        return shapely.union_all(shapely.buffer(parts, self.gap, join_style="mitre"))

    @property
    def behind(self) -> shapely.Geometry:
        """The ground behind the front of the vehicle, as it stands at the origin."""
        return shapely.box(-1e3, -1e3, self.car.extent()[1], 1e3)


def docking(build: Builder) -> Site:
    """Reverse from a yard into a bay at right angles."""
    out = build.corner()
    return Site(out[-1], out[0], build.bay_and_yard(build.swept(out), build.behind))


def parallel(build: Builder) -> Site:
    """Reverse from the road into a lay-by."""
    width = build.car.extent()[2]
    arc = build.radius * math.acos(1 - (width + 2 * build.gap) / 2 / build.radius)
    out = build.drive((arc, 1), (arc, -1), (1.2 * build.length, 0))
    kerb_side = shapely.box(-1e3, -1e3, 1e3, width / 2)
    return Site(out[-1], out[0], build.bay_and_yard(build.swept(out), kerb_side))


def turning_round(build: Builder) -> Site:
    """Reverse into a side road, and leave it the other way."""
    left, right = build.corner(1), build.corner(-1)
    return Site(left[-1], right[-1], build.bay_and_yard(build.swept(left, right), build.behind))


def among_posts(build: Builder) -> Site:
    """Reverse round a corner, in a yard with posts wherever the drive does not go."""
    out = build.corner(1, math.radians(build.random.uniform(60, 120)))
    swept = build.swept(out)
    ground = swept.envelope.buffer(3 * build.gap, join_style="mitre")
    places = build.random.uniform(ground.bounds[:2], ground.bounds[2:], (200, 2))
    gaps = shapely.distance(swept, shapely.points(places)) - 0.1 * build.car.width
    return Site(
        out[-1], out[0], ground, tuple(places[(build.gap < gaps) & (gaps < 8 * build.gap)][:20])
    )


SITES: dict[str, Callable[[Builder], Site]] = {
    "docking": docking,
    "parallel": parallel,
    "turning round": turning_round,
    "among posts": among_posts,
}


class Scene(NamedTuple):
    """`data` is a problem. `alone` is one that is built in the same way for the car by itself."""

    name: str
    site: str
    vehicle: str
    data: dict[str, Any]
    alone: dict[str, Any]


def scenes(count: int = COUNT, seed: int = 0, tightness: float = 0.0) -> Iterator[Scene]:
    """Every site with every vehicle, over and over. The clearance takes `tightness` of the gap."""
    for number in range(count):
        site, vehicle = list(SITES)[number % len(SITES)], list(VEHICLES)[number % len(VEHICLES)]
        units = VEHICLES[vehicle]
        data = (_problem(site, own, [seed, number], tightness) for own in (units, units[:1]))
        yield Scene(f"{number} {site}, {vehicle}", site, vehicle, *data)


def _problem(site: str, units: list[Any], seed: list[int], tightness: float) -> dict[str, Any]:
    random = np.random.default_rng(seed)
    side, turn, size = random.choice([-1, 1]), random.uniform(-3, 3), random.uniform(0.85, 1.15)
    vehicle: dict[str, Any] = dict(zip(_CAR, units[0], strict=True))
    vehicle |= {"max_steering_rate_deg": 30, "max_reverse_speed": 1.2, "max_acceleration": 0.8}
    vehicle["trailers"] = [
        dict(zip(_TRAILER, (unit[0], size * unit[1], size * unit[2], *unit[3:]), strict=True))
        for unit in units[1:]
    ]
    car = Vehicle.model_validate(vehicle).car
    build = Builder(car, random)
    built = SITES[site](build)

    def points(found: Any) -> list[list[float]]:
        return list(place(np.reshape(found, (-1, 2)) * (1, side), (0, 0, turn)).tolist())

    def end(state: Array) -> dict[str, Any]:
        [(x, y)], angles = points(state[:2]), np.degrees(side * state[2:]).tolist()
        return {
            "x": x,
            "y": y,
            "heading_deg": angles[0] + math.degrees(turn),
            "hitch_deg": angles[1:],
        }

    posts = [{"x": x, "y": y, "radius": 0.1 * car.width} for x, y in points(built.posts)]
    return {
        "clearance": max(0.1, tightness * build.gap),
        "boundary": points(shapely.get_coordinates(built.ground.simplify(1e-9))[:-1]),
        "vehicle": vehicle,
        "start": end(built.start),
        "goal": end(built.goal),
        "obstacles": [{"kind": "circle", **post} for post in posts],
    }
