"""Seeded scenes that mix features in pairs and triples, each built round a drive that solves it."""

import itertools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import shapely

from benchmarks.mix_check import tyre_shapes, unit_shapes

FEATURES = (
    "trailers",
    "movers",
    "waypoints",
    "zones",
    "lanes",
    "outline",
    "map",
    "replan",
    "region",
    "kerbs",
)
STEP = 0.05  # m
RULES = [{"max_reverse_speed": 0}, {"max_steering_deg": 20}, {"penalty": 0.05}]
CAR = {"wheelbase": 2.7, "max_steering_deg": 35, "max_steering_rate_deg": 30}
CAR |= {"max_speed": 2.5, "max_acceleration": 1.2}
BOX = {"front_overhang": 0.9, "rear_overhang": 1.0, "width": 1.8}
MIRRORS = [(-1, 0.9), (1.9, 0.9), (1.9, 1.15), (2.1, 1.15), (2.1, 0.9), (3.2, 0.9), (3.6, 0.5)]
_TRAILER = (
    "hitch_offset",
    "wheelbase",
    "front_overhang",
    "rear_overhang",
    "width",
    "max_hitch_deg",
)
TRAINS = [
    [(1.1, 3.6, -1.2, 1.6, 2.2, 80)],
    [(1.4, 4.5, -2.0, 1.2, 2.0, 90)],
    [(1.1, 1.8, -1.5, 0.3, 1.0, 70), (0.0, 4.0, 0.8, 1.0, 2.2, 80)],
]


class Mix(NamedTuple):
    """A problem's `data`. If it has a map, its still obstacles and boundary go into a drawing."""

    name: str
    features: tuple[str, ...]
    data: dict[str, Any]


def mixes(count: int, seed: int, among: tuple[str, ...] = FEATURES) -> Iterator[Mix]:
    """Give so many scenes, which go through all twos and threes of the features, shuffled."""
    every = [mix for size in (2, 3) for mix in itertools.combinations(among, size)]
    order = np.random.default_rng(seed).permutation(len(every))
    for number in range(count):
        features = every[order[number % len(every)]]
        data = _scene(features, np.random.default_rng([seed, number]))
        yield Mix(f"{number:03}-{'-'.join(features)}", features, data)


def tight_mixes(count: int, seed: int) -> Iterator[Mix]:
    """Give scenes with a trailer and two waypoints, whose boundary lies close round the drive."""
    for number in range(count):
        random = np.random.default_rng([seed, number])
        data = _scene(("trailers",), random, is_tight=True)
        yield Mix(f"{number:03}-tight", ("trailers", "waypoints"), data)


def _scene(
    features: tuple[str, ...], random: np.random.Generator, *, is_tight: bool = False
) -> dict[str, Any]:
    vehicle: dict[str, Any] = CAR | BOX
    if "outline" in features:
        vehicle = CAR | {"outline": [*MIRRORS, *((x, -y) for x, y in MIRRORS[::-1])]}
    if "trailers" in features:
        train = TRAINS[random.integers(len(TRAINS))]
        vehicle["trailers"] = [dict(zip(_TRAILER, sizes, strict=True)) for sizes in train]
    drive = _drive(vehicle, random)
    swept = shapely.union_all([np.ravel(unit) for unit in unit_shapes(vehicle, drive[::5])])
    ground = shapely.box(*swept.buffer(2.5).bounds)
    rim = swept.buffer(random.uniform(0.6, 0.9)).exterior
    posts = shapely.get_coordinates(rim.interpolate(random.uniform(0, rim.length, 14)))
    data: dict[str, Any] = {
        "vehicle": vehicle,
        "cost": str(random.choice(["careful", "min-time", "min-steering"])),
        "boundary": shapely.get_coordinates(ground)[:-1].tolist(),
        "start": _pose(drive[0]),
        "goal": _pose(drive[-1]),
        "obstacles": [{"kind": "circle", "x": x, "y": y, "radius": 0.2} for x, y in posts.tolist()],
        "time_limit": 60,
    }

    def on_the_way() -> np.ndarray:
        return drive[int(random.uniform(0.3, 0.6) * len(drive))]

    if is_tight:
        swept |= shapely.union_all([unit[0] for unit in unit_shapes(vehicle, drive[-1:])])
        edge = swept.buffer(random.uniform(0.2, 0.4)).simplify(0.02).exterior
        places = drive[np.sort(random.integers(len(drive) // 5, len(drive) * 4 // 5, 2)), :2]
        data["boundary"], data["obstacles"] = shapely.get_coordinates(edge)[:-1].tolist(), []
        data["waypoints"] = [
            {"x": x, "y": y, "radius": random.uniform(0.2, 0.8), "stop": bool(random.integers(2))}
            for x, y in places.tolist()
        ]
    if "region" in features:
        end = shapely.union_all([unit[0] for unit in unit_shapes(vehicle, drive[-1:])])
        corners = shapely.get_coordinates(shapely.oriented_envelope(end.buffer(0.7)))[:-1]
        data["goal"] = {"region": corners.tolist(), "earliest": random.uniform(10, 40)}
    if "movers" in features:
        data["obstacles"] += [_crossing(on_the_way(), random) for _ in range(2)]
    if "waypoints" in features:
        x, y = on_the_way()[:2].tolist()
        data["waypoints"] = [{"x": x, "y": y, "radius": 0.4, "stop": bool(random.integers(2))}]
    if "zones" in features:
        corners = on_the_way()[:2] + random.uniform(-3, 3, (5, 2))
        points = shapely.get_coordinates(shapely.MultiPoint(corners).convex_hull)[:-1].tolist()
        data["zones"] = [{"points": points, "radius": random.uniform(0, 1), "max_speed": 0.8}]
        for rule in RULES:  # the drive keeps them, as it only goes forward and turns gently
            corners = on_the_way()[:2] + random.uniform(-6, 6, (5, 2))
            points = shapely.get_coordinates(shapely.MultiPoint(corners).convex_hull)[:-1].tolist()
            data["zones"].append({"points": points, "radius": 0.0, **rule})
        data["start"] |= {"heading_deg": "any"} if random.integers(3) == 0 else {}
    if "kerbs" in features:
        steering = np.arctan(vehicle["wheelbase"] * np.gradient(drive[:, 2]) / STEP)
        rolled = shapely.union_all(tyre_shapes(vehicle, drive[::4], steering[::4]))
        edge = rolled.buffer(1.5).buffer(-1.5 + random.uniform(0.45, 0.6)).exterior
        spots = shapely.get_coordinates(edge.interpolate(random.uniform(0, edge.length, 20)))
        low = {"kind": "circle", "radius": 0.15, "blocks": "wheels"}
        data["obstacles"] += [{"x": x, "y": y, **low} for x, y in spots.tolist()]
    if "lanes" in features:
        marks = drive[np.linspace(0, len(drive) - 1, 5).astype(int), :2]
        lanes = [
            {"start": (a + (a - b) / 4).tolist(), "end": (b + (b - a) / 4).tolist(), "width": 5}
            for a, b in itertools.pairwise(marks)
        ]
        data["car_park"] = {"lanes": lanes, "manoeuvring_distance": 8}
    return data


def _drive(vehicle: dict[str, Any], random: np.random.Generator) -> np.ndarray:
    """Give the pose and the hitch angles along two bends, and then a straight."""
    bends = random.uniform(0.04, 0.11, 2) * random.choice((-1, 1), 2)
    legs = zip((3, *random.uniform(8, 14, 2), 12), (0, *bends, 0), strict=True)
    trailers = vehicle.get("trailers", [])
    rows = [np.array([*random.uniform(-50, 50, 2), random.uniform(-3, 3), *[0] * len(trailers)])]
    for bend in (bend for length, bend in legs for _ in range(int(length / STEP))):
        _, _, theta, *hitches = rows[-1]
        rates, speed, yaw = [math.cos(theta), math.sin(theta), bend], 1.0, bend
        for trailer, hitch in zip(trailers, hitches, strict=True):
            pull = complex(speed, -trailer["hitch_offset"] * yaw) * np.exp(1j * hitch)
            rates.append(yaw - pull.imag / trailer["wheelbase"])
            speed, yaw = pull.real, pull.imag / trailer["wheelbase"]
        rows.append(rows[-1] + STEP * np.array(rates))
    return np.array(rows)


def _pose(row: np.ndarray) -> dict[str, Any]:
    x, y, theta, *hitches = row.tolist()
    angles = {"hitch_deg": np.degrees(hitches).tolist()} if hitches else {}
    return {"x": x, "y": y, "heading_deg": math.degrees(theta), **angles}


def _crossing(row: np.ndarray, random: np.random.Generator) -> dict[str, Any]:
    """Give someone who crosses the way when a vehicle might be there, and may then vanish."""
    vanishes, time = bool(random.integers(2)), random.uniform(7, 14)
    across = np.array([-math.sin(row[2]), math.cos(row[2])]) * random.choice((-1, 1))
    reach = 1.5 if vanishes else 45
    motion = [
        [time + way * reach / 1.2, *(row[:2] + way * reach * across).tolist()] for way in (-1, 1)
    ]
    return {"kind": "circle", "x": 0, "y": 0, "radius": 0.3, "motion": motion, "vanishes": vanishes}
