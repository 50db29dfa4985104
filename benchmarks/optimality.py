"""How near the best the answers are: against exact ones, tightened problems and the bound."""

import argparse
import itertools
import math
import statistics
from collections.abc import Iterator
from typing import Any

import numpy as np

import trajopt
from benchmarks import fields
from benchmarks.harness import PROBLEMS, Run, print_detail, print_table, timed_solve, with_progress
from benchmarks.scenes import pose_table, scenes

NEAR, TIGHT = 0.02, 0.07

Row = tuple[str, str]


def _solve(data: dict[str, Any]) -> Run:
    return timed_solve(trajopt.Problem.from_data(data))


def _robot(seed: int) -> Iterator[Row]:
    for trip, (_, _, exact) in fields.TRIPS.items():
        cases = itertools.product((0.5, 2, 4), (1, -1))
        runs = [
            _solve(fields.contest(trip, *case) | {"seed": seed + n}) for n, case in enumerate(cases)
        ]
        worst = max(run.result.metrics["length"] if run.verified else math.inf for run in runs)
        yield f"CUMCM 2012 D, {trip}: the worst over the exact {exact}", f"{worst / exact - 1:+.3%}"


def _loose_and_tight(count: int, seed: int) -> Iterator[tuple[str, dict[str, Any], dict[str, Any]]]:
    """Give problems, each with the fields of one more rule."""
    random = np.random.default_rng(seed)
    for number, made in enumerate(scenes(count, seed)):
        if number % 2:
            free = made.data["goal"] | {"heading_tolerance_deg": 180}
            yield "A fixed heading", made.data | {"goal": free}, {"goal": made.data["goal"]}
        else:  # on the route that the scene was built round
            place = pose_table(made.route[len(made.route) // 2])
            radius = made.data["vehicle"]["width"] / 2
            point = {"x": place["x"], "y": place["y"], "radius": radius}
            yield "A waypoint", made.data, {"waypoints": [point]}
    for name in itertools.islice(
        itertools.cycle(("parallel", "perpendicular", "angled")), count // 2
    ):
        loose = trajopt.load(PROBLEMS / f"{name}.toml", {"cost": "careful", "goal.centred": False})
        sizes = {
            key: getattr(loose.layout, key) * random.uniform(0.93, 1.1)
            for key in ("slot_length", "aisle_width")
        }
        data = loose.model_dump(exclude_defaults=True)
        data["layout"] = loose.layout.model_dump(exclude_none=True) | sizes
        yield "A centred end", data, {"goal": {"centred": True}}


def _tightened(count: int, seed: int) -> Iterator[Row]:
    excesses: dict[str, list[float]] = {}
    for rule, data, more in with_progress(list(_loose_and_tight(count, seed))):
        try:
            loose, tight = _solve(data), _solve(data | more | {"time_limit": 20})
        except trajopt.ProblemError:  # the car does not fit the slot or the waypoint
            continue
        if tight.verified:
            excesses.setdefault(rule, []).append(loose.cost / tight.cost - 1)
            print_detail(rule, data.get("name"), f"{excesses[rule][-1]:+.1%}")
    for rule, listed in excesses.items():
        near = sum(excess <= NEAR for excess in listed)
        name = f"{rule}: the problem without it is at most {NEAR:.0%} dearer; the worst"
        yield name, f"{near} of {len(listed)}; {max(listed):+.1%}"


def _gaps(count: int, seed: int) -> Iterator[Row]:
    random, vehicle = np.random.default_rng(seed), trajopt.load(PROBLEMS / "parallel.toml").vehicle
    start = {"x": 0, "y": 0, "heading_deg": 0}
    goals = map(pose_table, random.uniform(-1, 1, (count, 3)) * (20, 20, math.pi))
    sites = {
        "open ground": [{"vehicle": vehicle, "start": start, "goal": goal} for goal in goals],
        "tight scenes": [made.data for made in scenes(count // 2, seed)],
    }
    for (site, problems), cost in itertools.product(sites.items(), ("min-length", "min-time")):
        runs = [run for data in problems if (run := _solve(data | {"cost": cost})).verified]
        if any(run.result.bound > run.cost for run in runs):
            raise SystemExit(f"A bound is above a verified cost: {site}, {cost}")
        gaps = [run.result.gap.share for run in runs]
        figures = f"{statistics.median(gaps):.1%}; {sum(g <= TIGHT for g in gaps)} of {len(gaps)}"
        yield f"The gap on {site}, `{cost}`: the median; within {TIGHT:.0%}", figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument("--seed", type=int, default=401, help="lower ones served for tuning")
    options = parser.parse_args()
    size = options.count, options.seed
    print_table(("Measure", "Result"), [*_robot(options.seed), *_tightened(*size), *_gaps(*size)])


if __name__ == "__main__":
    main()
