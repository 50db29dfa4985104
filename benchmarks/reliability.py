"""How much the answer depends on luck: over seeds, and with the start and the goal swapped."""

import argparse
import math
import statistics
from typing import Any

from benchmarks.harness import (
    Run,
    print_detail,
    print_faults,
    print_table,
    referee_faults,
    timed_solve,
    with_progress,
)
from benchmarks.scenes import Scene, scenes
from trajopt import Problem

SEEDS = range(4)
RIVALS = ({"effort": "thorough"}, {"planner": "hybrid-astar"})
NEAR, FAR, SYMMETRIC = 0.02, 0.10, 0.05


def _solve(data: dict[str, Any], **fields: object) -> Run:
    return timed_solve(Problem.from_data({**data, **fields}))


def swapped_ratio(made: Scene) -> float | None:
    """The higher over the lower cost of the two directions; `None` unless both ends are poses."""
    data = made.data
    if set(data["goal"]) != set(data["start"]):
        return None
    one_way = ("max_reverse_speed", "max_deceleration")
    vehicle = {name: value for name, value in data["vehicle"].items() if name not in one_way}
    there = {**data, "vehicle": vehicle, "cost": "tpcap"}
    back = {**there, "start": data["goal"], "goal": data["start"]}
    low, high = sorted(_solve(way).cost for way in (there, back))
    return high / low if math.isfinite(low) else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100, help="50 hold every site and vehicle")
    parser.add_argument(
        "--seed", type=int, default=101, help="of the generator; lower ones served for tuning"
    )
    options = parser.parse_args()
    excesses, seconds, ratios, faults, unsolved = {}, {}, {}, {}, []
    for made in with_progress(scenes(options.count, options.seed)):
        runs = [_solve(made.data, seed=seed) for seed in SEEDS]
        rivals = [_solve(made.data, **fields) for fields in RIVALS]
        for number, run in enumerate(runs + rivals):
            faults[f"{made.name}, run {number}"] = referee_faults(made.data, run)
        best = min(run.cost for run in runs + rivals)
        if math.isinf(best):
            unsolved.append(made.name)
            continue
        for seed, run in zip(SEEDS, runs, strict=True):
            excesses[f"{made.name}, seed {seed}"] = run.cost / best - 1
        seconds[made.name] = runs[0].seconds
        if ratio := swapped_ratio(made):
            ratios[made.name] = ratio - 1
        print_detail(
            made.name, *(f"{run.cost:.2f} ({run.seconds:.1f} s)" for run in runs + rivals), ratio
        )

    def share(values: dict[str, float], limit: float) -> str:
        return f"{sum(value <= limit for value in values.values())} of {len(values)}"

    def worst(values: dict[str, float]) -> str:
        name = max(values, key=values.__getitem__)
        return f"{values[name]:+.1%} ({name})"

    verified = sum(map(math.isfinite, excesses.values()))
    slowest = sorted(seconds.values())[-math.ceil(len(seconds) / 10) :]
    rows = [
        ("Runs verified", f"{verified} of {len(SEEDS) * options.count}"),
        (f"Runs within {NEAR:.0%} of the best", share(excesses, NEAR)),
        (f"Runs within {FAR:.0%} of the best", share(excesses, FAR)),
        ("The worst run", worst(excesses)),
        (f"Swapped ends within {SYMMETRIC:.0%}", share(ratios, SYMMETRIC)),
        ("The worst swap", worst(ratios)),
        ("Median CPU (s)", f"{statistics.median(seconds.values()):.2f}"),
        (
            "Mean of the slowest tenth; the slowest (s)",
            f"{statistics.fmean(slowest):.1f}; {slowest[-1]:.1f}",
        ),
        ("Scenes that no run solves", ", ".join(unsolved) or "none"),
    ]
    print_table(("Measure", "Result"), rows)
    print_faults(faults)


if __name__ == "__main__":
    main()
