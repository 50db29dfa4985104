"""How the time of a solve grows with ten times the distant obstacles, or the distance."""

import argparse
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from benchmarks.harness import (
    print_table,
    timed_solve,
    with_progress,
)
from benchmarks.scenes import pose_table, scene
from trajopt import Problem

DISTANT = (40.0, 200.0)  # m from the goal
CHICANE_PITCH = 20  # m


def _box(x: float, y: float, length: float, width: float, heading: float = 0) -> dict[str, Any]:
    return {"kind": "box", **pose_table([x, y, heading]), "length": length, "width": width}


def crowded(number: int, count: int) -> dict[str, Any]:
    """A generated scene among far boxes. Its boundary becomes a wall, which cannot cull them."""
    data, random = scene(number).data, np.random.default_rng(number)
    if boundary := data.pop("boundary", None):
        data["obstacles"].append({"kind": "polyline", "points": [*boundary, boundary[0]]})
    for _ in range(count):
        distance, bearing, heading = random.uniform((DISTANT[0], 0, 0), (DISTANT[1], math.tau, 3))
        x = data["goal"]["x"] + distance * math.cos(bearing)
        y = data["goal"]["y"] + distance * math.sin(bearing)
        data["obstacles"].append(_box(x, y, 2.0, 1.0, heading))
    return data


def street(seed: int, distance: int) -> dict[str, Any]:
    """A parallel slot, `distance` along a 7 m street with a parked car every 20 m."""
    parked = [_box(distance + x, -2.4, 4.7, 1.85) for x in (-4.4, 7.2)]
    passed = range(CHICANE_PITCH, distance, CHICANE_PITCH)
    parked += [_box(x, (-1) ** (x // CHICANE_PITCH) * 1.5, 4.7, 1.85) for x in passed]
    return {
        "seed": seed,
        "vehicle": scene(0).data["vehicle"],
        "start": pose_table([0, 0, 0]),
        "goal": pose_table([distance, -2.4, 0]),
        "boundary": [[-5, -3.7], [distance + 15, -3.7], [distance + 15, 3.3], [-5, 3.3]],
        "obstacles": parked,
    }


class Series(NamedTuple):
    """`build(variant, size)` is solved at `size` and at ten times that."""

    name: str
    build: Callable[[int, int], dict[str, Any]]
    size: int


SERIES = (
    Series("distant obstacles", crowded, 20),
    Series("distant obstacles", crowded, 200),
    Series("m to the slot", street, 20),
)


def _seconds(series: Series, variants: int, size: int) -> float:
    """In all; not a number unless every one is verified."""
    runs = [timed_solve(Problem.from_data(series.build(n, size))) for n in range(variants)]
    return sum(run.seconds if run.verified else math.nan for run in runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variants", type=int, default=8, help="scenes or seeds at each size")
    variants, rows = parser.parse_args().variants, []
    for series in with_progress(SERIES):
        small, large = (_seconds(series, variants, n * series.size) for n in (1, 10))
        name = f"From {series.size} to {10 * series.size:,} {series.name}"
        rows.append((name, f"{small / variants:.2f}", f"{large / variants:.2f}"))
    print_table(("Growth", "Mean CPU before (s)", "After (s)"), rows)


if __name__ == "__main__":
    main()
