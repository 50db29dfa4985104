"""Seeded scenes that are built tightly round a motion, so that each is known to have a path."""

import itertools
import math

import numpy as np
import shapely

from benchmarks.scenes import LENGTHS, VARIANTS, VEHICLES, pose_table
from trajopt.core.geometry import Pose, place, rectangle
from trajopt.core.path import Segment
from trajopt.problem.datasheet import Vehicle
from trajopt.problem.problem import Problem


def witnessed(seed, variants=()):
    """A problem, and a path that solves it with only millimetres to spare."""
    random = np.random.default_rng(seed)
    figures, unit = list(VEHICLES.values())[seed % len(VEHICLES)]
    vehicle = dict(zip((*LENGTHS, "max_steering_deg"), figures, strict=False))
    vehicle |= {"max_steering_rate_deg": 30, "max_speed": 2 * unit, "max_acceleration": unit}
    for variant in variants:
        vehicle |= VARIANTS[variant](vehicle)
    car = Vehicle(**vehicle).car
    origin = random.uniform(-1, 1, 2) * random.choice([0, 100, 5e6])
    start = Pose(0.0, 0.0, random.uniform(-math.pi, math.pi))
    segments = tuple(
        Segment(
            car.length * random.uniform(0.2, 2) * random.choice([1, 1, -1]),
            random.choice([-1, 0, 0.4, 1]) / car.turning_radius,
        )
        for _ in range(random.integers(1, 6))
    )
    poses = car.path(start, segments).sample(car.length / 150)
    clearance = unit * random.choice([0, 0.1])
    data = {"vehicle": vehicle, "clearance": clearance}
    data |= _walls(random, car, poses, clearance + 0.004 * unit, origin)
    poses = poses + np.append(origin, 0)
    data |= {"start": pose_table(poses[0]), "goal": pose_table(poses[-1]), "car_park": {}}
    if random.random() < 0.5:
        data["goal"], data["car_park"]["rows"] = (
            {"slot": 1, "margin": 0},
            [_slot(random, car, poses[-1])],
        )
    if random.random() < 0.6:
        lanes = _lanes(random, car, poses)
        data["car_park"] |= {"lanes": lanes, "manoeuvring_distance": unit * random.choice([0.1, 3])}
    if random.random() < 0.3:
        area = place(rectangle(0, car.length / 50, car.length), poses[len(poses) // 2])
        data["zones"] = [{"points": area.tolist(), "max_speed": unit}]
    return Problem.from_data(data), car.path(Pose(*poses[0]), segments)


def _walls(random, car, poses, gap, origin):
    """The outline of the swept area, as a boundary, a wall or a ring of posts."""
    bodies = car.outlines(poses)
    edges = np.stack([bodies, np.roll(bodies, 1, axis=1)], axis=2)
    strips = np.concatenate([edges[:-1], edges[1:]], axis=2).reshape(-1, 4, 2)
    swept = shapely.union_all(
        [*shapely.polygons(bodies), *shapely.convex_hull(shapely.multipoints(strips))]
    )
    kind, radius = random.integers(3), car.width * random.uniform(0.05, 0.5)
    rough = car.length * random.choice([0.0005, 0.01])
    outline = swept.buffer(gap + 2 * rough + radius * (kind == 2)).simplify(rough).exterior
    if kind == 2:
        posts = outline.interpolate(np.arange(0, outline.length, car.width * 0.8))
        centres = (shapely.get_coordinates(posts) + origin).tolist()
        return {
            "obstacles": [{"kind": "circle", "x": x, "y": y, "radius": radius} for x, y in centres]
        }
    points = (shapely.get_coordinates(outline) + origin).tolist()
    return {"obstacles": [{"kind": "polyline", "points": points}]} if kind else {"boundary": points}


def _slot(random, car, pose):
    x, y = place(car.corners, pose).mean(axis=0).tolist()
    play, heading = random.choice([1.01, 1.4]), math.degrees(pose[2])
    size = {"slot_length": play * car.length, "slot_width": play * car.width}
    turn = {"heading_deg": heading, "direction_deg": heading + 90}
    return {"first": 1, "last": 1, "x": x, "y": y, **size, **turn}


def _lanes(random, car, poses):
    """One-way lanes along chords of the path. Along a straight, they only touch."""
    steps = np.diff(poses[:, :2], axis=0)
    gears = np.sign(steps[:, 0] * np.cos(poses[1:, 2]) + steps[:, 1] * np.sin(poses[1:, 2]))
    cuts = {0, len(poses) - 1, *range(0, len(poses), 60), *(np.flatnonzero(np.diff(gears)) + 1)}
    ends = poses[sorted(cuts), :2].tolist()
    width = car.width * random.uniform(0.2, 2)
    return [{"start": a, "end": b, "width": width} for a, b in itertools.pairwise(ends)]
