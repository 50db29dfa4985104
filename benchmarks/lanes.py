"""Scenes with lanes and speed zones: is each one that has a path also optimized?

Half have a path by construction. The others have something awkward, and a few of those have none.

python -m benchmarks.lanes --count 300
"""

import argparse
import math
from collections import Counter
from typing import Any

import numpy as np

import trajopt
from benchmarks.harness import (
    print_detail,
)
from trajopt.core.geometry import place, rectangle
from trajopt.problem.overrides import set_fields

VEHICLE = {
    "wheelbase": 2.7,
    "front_overhang": 0.9,
    "rear_overhang": 0.9,
    "width": 1.8,
    "max_steering_deg": 33,
    "max_steering_rate_deg": 30,
    "max_speed": 4.0,
    "max_acceleration": 1.5,
}


def lane_scene(seed: int) -> dict[str, Any]:
    """A road of one or two legs, cut into lanes that touch or overlap, under a few zones."""
    random = np.random.default_rng(seed)
    width, first, second = random.uniform(3, 7), *random.uniform(14, 30, 2)
    one_way, turn = bool(random.random() < 0.7), random.choice([0, 1, -1])
    frame = (*random.uniform(-100, 100, 2), random.choice([0, random.uniform(-3, 3)]))
    lanes = _cut(random, (-random.choice([0, 3]), 0), (first + abs(turn) * width / 2, 0))
    goal = (first - 2, 0, 0)
    if turn:  # the second leg only touches the side of the first
        lanes += _cut(random, (first, turn * width / 2), (first, turn * second))
        goal = (first, turn * (second - random.choice([0, 2])), turn * math.pi / 2)
    elif random.random() < 0.5:  # the goal is on a lane alongside
        lanes += _cut(random, (first / 4, width), (first + 10, width))
        goal = (first + 8, width, 0)
    zones = []
    for _ in range(random.integers(4)):
        middle = (random.uniform(6, first), 0, random.choice([0, random.uniform(-1, 1)]))
        thickness, across = 10 ** random.uniform(-3, 0.7), random.choice([0.5, 20])
        points = place(place(rectangle(0, thickness, across), middle), frame)
        zones.append({"points": points.tolist(), "max_speed": random.uniform(0.3, 2.5)})
    scene = {
        "search": {"max_iterations": 4000},
        "cost": str(random.choice(["careful", "min-time"])),
        "vehicle": VEHICLE | ({"max_jerk": 3.0} if random.random() < 0.25 else {}),
        "start": _pose((0, 0, 0), frame),
        "goal": _pose(goal, frame),
        "zones": zones,
        "car_park": {
            "manoeuvring_distance": random.choice([0.0, 3.0, 8.0]),
            "lanes": [
                dict(zip(("start", "end"), place(ends, frame).tolist(), strict=True))
                | {"width": width, "one_way": one_way}
                for ends in lanes
            ],
        },
    }
    return set_fields(scene, _awkward(random, scene, frame, width) if seed % 2 else {})


def _awkward(random: np.random.Generator, scene: Any, frame: Any, width: float) -> dict[str, Any]:
    """Fields that put an end askew or on a lane's edge, add a post, or start the car moving."""
    turn, side = float(random.choice([90, -90, 180, 60, 89])), random.choice([1, -1])
    [post] = place([(random.uniform(7, 11), random.uniform(-2, 2))], frame).tolist()
    choices = [
        {"start.heading_deg": scene["start"]["heading_deg"] + turn},
        {"goal.heading_deg": scene["goal"]["heading_deg"] + turn},
        {"start": _pose((0, side * width / 2, 0), frame)},
        {"obstacles": [{"kind": "circle", "x": post[0], "y": post[1], "radius": 0.3}]},
        {"start.speed": 1.0, "vehicle.steer_at_standstill": bool(side > 0)},
    ]
    return choices[random.integers(len(choices))]


def _cut(random: np.random.Generator, start: Any, end: Any) -> list[np.ndarray]:
    """The two ends of each lane along one straight leg. Some lanes are only centimetres long."""
    cuts = random.uniform(0.1, 0.9, random.integers(5))
    slivers = cuts[: random.integers(3)] + 10 ** random.uniform(-3.5, -1.5)
    shares = np.unique([0, *cuts, *slivers, 1])
    overlap = random.choice([0, 0, 0, 1e-3, 0.03])
    spans = np.column_stack([shares[:-1], np.minimum(shares[1:] + overlap, 1)])
    return list(np.asarray(start) + spans[..., None] * np.subtract(end, start))


def _pose(pose: Any, frame: Any) -> dict[str, float]:
    [[x, y]] = place([pose[:2]], frame).tolist()
    return {"x": x, "y": y, "heading_deg": math.degrees(pose[2] + frame[2])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--first", type=int, default=0)
    given = parser.parse_args()
    statuses: Counter[str] = Counter()
    for seed in range(given.first, given.first + given.count):
        result = trajopt.solve(trajopt.Problem.from_data(lane_scene(seed)))
        statuses[result.status] += 1
        if result.status != "verified":
            print_detail(seed, result.status, result.message)
    print(", ".join(f"{count} {status}" for status, count in statuses.items()))


if __name__ == "__main__":
    main()
