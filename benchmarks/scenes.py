"""Seeded parking scenes, as the data of plain problem files. Writes them as TOML."""

import argparse
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely
import tomli_w

from benchmarks.sites import SITES, Size
from trajopt.core.geometry import Array, place
from trajopt.problem.datasheet import Vehicle

COUNT = 300  # six of each site with each vehicle
LENGTHS = ("wheelbase", "front_overhang", "rear_overhang", "width")
SPEEDS = ("max_speed", "max_reverse_speed", "max_acceleration", "max_deceleration")
_FIELDS = (*LENGTHS, "max_steering_deg", "max_steering_rate_deg", *SPEEDS)
# The figures of _FIELDS, then the factor on every gap.
VEHICLES = {
    "family": ((2.8, 0.95, 0.95, 1.85, 38, 28, 2.5, 2.0, 1.0, 1.5), 1.0),
    "small": ((2.35, 0.7, 0.55, 1.62, 35, 35, 2.0, 2.0, 1.2, 1.2), 1.0),
    "van": ((3.65, 1.0, 1.3, 2.05, 36, 22, 2.0, 1.2, 0.8, 1.2), 1.0),
    "model": ((0.27, 0.09, 0.09, 0.19, 32, 90, 0.5, 0.4, 0.5, 0.5), 0.1),
    "bus": ((6.0, 2.7, 3.3, 2.55, 45, 15, 2.0, 1.0, 0.6, 0.8), 2.0),
}


class Frame(NamedTuple):
    """A change of scene that leaves its least duration alone: mirror, scale, turn, then shift."""

    mirrored: bool = False
    scale: float = 1.0
    turn: float = 0.0
    shift: tuple[float, float] = (0.0, 0.0)

    def points(self, points: object) -> Array:
        stretched = np.array(points) * self.scale * (1, -1 if self.mirrored else 1)
        return place(stretched, (*self.shift, self.turn))

    def poses(self, poses: Array) -> Array:
        headings = self.turn + poses[:, 2] * (-1 if self.mirrored else 1)
        return np.column_stack([self.points(poses[:, :2]), headings])

    def problem(self, data: dict[str, Any]) -> dict[str, Any]:
        """A plain problem in this frame. Scaling takes the car, its speeds and accelerations."""
        moved = {**data, "clearance": data["clearance"] * self.scale}
        moved["vehicle"] = {
            name: value * self.scale if name in (*LENGTHS, *SPEEDS) else value
            for name, value in data["vehicle"].items()
        }
        for end in ("start", "goal"):
            pose = [data[end]["x"], data[end]["y"], math.radians(data[end]["heading_deg"])]
            moved[end] = pose_table(self.poses(np.array([pose]))[0])
        moved["obstacles"] = [
            {**obstacle, "points": self.points(obstacle["points"]).tolist()}
            for obstacle in data["obstacles"]
        ]
        if "boundary" in data:
            moved["boundary"] = self.points(data["boundary"]).tolist()
        return moved


@dataclass(frozen=True)
class Scene:
    """`data` is for `Problem.from_data`. `route` is the site's proof that it can be solved."""

    name: str
    site: str
    vehicle: str
    data: dict[str, Any]
    route: Array


def pose_table(pose: Array) -> dict[str, float]:
    x, y, theta = map(float, pose)
    return {"x": x, "y": y, "heading_deg": math.remainder(math.degrees(theta), 360)}


def scene(number: int, seed: int = 0) -> Scene:
    """Sites take turns, and then vehicles, so that any 50 scenes in a row hold every pair."""
    random = np.random.default_rng([seed, number])
    kind = list(SITES)[number % len(SITES)]
    model = list(VEHICLES)[number // len(SITES) % len(VEHICLES)]
    figures, unit = VEHICLES[model]
    vehicle = dict(zip(_FIELDS, figures, strict=True))
    car = Vehicle(**vehicle).car
    site = SITES[kind](Size(car.length, car.width, car.turning_radius, unit), random)

    ends = site.route[[0, -1]]
    ends[:, :2] = place([(car.rear_overhang - car.length / 2, 0)], ends)[:, 0]
    name = f"{number:03}-{kind}-{model}"
    data = {
        "name": name,
        "clearance": unit * float(random.choice([0.05, 0.1])),
        "vehicle": vehicle,
        "start": pose_table(ends[0]),
        "goal": pose_table(ends[1]),
        "obstacles": [{"kind": "polygon", "points": points} for points in site.polygons]
        + [{"kind": "polyline", "points": points} for points in site.polylines],
    }
    if site.boundary is not None:
        data["boundary"] = site.boundary
    shift = random.uniform(-1, 1, 2) * random.choice([100, 5e6], p=[0.8, 0.2])  # or map metres
    frame = Frame(random.random() < 0.5, 1.0, random.uniform(-math.pi, math.pi), tuple(shift))
    return Scene(name, kind, model, frame.problem(data), frame.poses(site.route))


def _shaped(vehicle: dict[str, Any]) -> dict[str, Any]:
    """An outline in the vehicle's rectangle: chamfered corners, and mirrors at the full width."""
    back, front = -vehicle["rear_overhang"], vehicle["wheelbase"] + vehicle["front_overhang"]
    half, mirror = vehicle["width"] / 2, 0.75 * vehicle["wheelbase"]
    side, cut = 0.9 * half, 0.3 * half
    left = [(front, side - cut), (front - cut, side), (mirror + cut / 2, side), (mirror, half)]
    left += [(mirror - cut / 2, half), (mirror - cut / 2, side), (back + cut, side)]
    left += [(back, side - cut)]
    return {"outline": [[x, y] for x, y in left] + [[x, -y] for x, y in left[::-1]]}


# Fields to add to a scene's vehicle. None of them makes a scene impossible.
VARIANTS: dict[str, Callable[[dict[str, Any]], dict[str, Any]]] = {
    "outline": _shaped,
    "rear-steering": lambda vehicle: {"rear_steering_ratio": 0.25},
}


def scenes(count: int = COUNT, seed: int = 0) -> list[Scene]:
    return [scene(number, seed) for number in range(count)]


def yard(number: int, seed: int = 0) -> dict[str, Any]:
    """A lane too narrow to turn in, to a square just wider than the body's diagonal."""
    random = np.random.default_rng([seed, number])
    figures, unit = list(VEHICLES.values())[number % len(VEHICLES)]
    length, width = sum(figures[:3]), figures[3]
    half = (width + unit * random.uniform(0.5, 1.2)) / 2
    side = math.hypot(length, width) + unit * random.uniform(0.4, 1.2)
    back, low = -random.uniform(1, 4) * length, -half - random.random() * (side - 2 * half)
    ground = shapely.box(back - length, -half, 0, half) | shapely.box(0, low, side, low + side)
    return {
        "clearance": 0.05 * unit,
        "vehicle": dict(zip(_FIELDS, figures, strict=True)),
        "start": {"x": back, "y": 0, "heading_deg": 0},
        "goal": {"x": back + length / 2, "y": 0, "heading_deg": 180},
        "boundary": shapely.get_coordinates(ground)[:-1].tolist(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=COUNT)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for made in scenes(options.count, options.seed):
        (options.folder / f"{made.name}.toml").write_text(tomli_w.dumps(made.data), "utf-8")


if __name__ == "__main__":
    main()
