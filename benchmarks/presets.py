"""Whether each preset wins the measure that it is named after, when each is solved alone."""

import argparse
import statistics

from benchmarks.harness import (
    Run,
    print_detail,
    print_table,
    timed_solve,
    with_progress,
)
from benchmarks.scenes import scenes
from trajopt import Problem
from trajopt.costs import MEASURES, PRESETS

CLEARLY_LESS = 0.97
NOISE = 1e-4  # of the car's length, in the measure's unit; a straight drive has no bending

Runs = dict[str, Run]
"""The verified run of each preset on one scene."""


def rivals(runs: Runs, preset: str) -> list[str]:
    """Give the presets that have clearly less of this one's measure."""
    own = runs[preset].result
    bar = CLEARLY_LESS * own.metrics[MEASURES[preset]] - NOISE * own.problem.scenario.car.length
    return [name for name, run in runs.items() if run.result.metrics[MEASURES[preset]] < bar]


def _changes(run: Run) -> int:
    return run.result.metrics["gear_changes"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100, help="50 hold every site and vehicle")
    parser.add_argument(
        "--seed", type=int, default=201, help="of the generator; lower ones served for tuning"
    )
    options = parser.parse_args()
    solved: dict[str, Runs] = {}
    for made in with_progress(scenes(options.count, options.seed)):
        runs = {
            cost: timed_solve(Problem.from_data(made.data | {"cost": cost})) for cost in PRESETS
        }
        solved[made.name] = {cost: run for cost, run in runs.items() if run.verified}
        print_detail(
            made.name, *(f"{_changes(r)} ({r.seconds:.1f} s)" for r in solved[made.name].values())
        )

    rows = []
    for preset, measure in MEASURES.items():
        own = [runs for runs in solved.values() if preset in runs]
        unbeaten = sum(not rivals(runs, preset) for runs in own)
        fairly = sum(
            all(_changes(runs[rival]) > _changes(runs[preset]) for rival in rivals(runs, preset))
            for runs in own
        )
        seconds = statistics.median(runs[preset].seconds for runs in own)
        rows.append((f"`{preset}`", f"`{measure}`", len(own), unbeaten, fairly, f"{seconds:.2f}"))
    header = (
        "Preset",
        "Measure",
        "Verified",
        "Unbeaten",
        "Or only with more gear changes",
        "CPU (s)",
    )
    print_table(header, rows)

    pairs = {n: r for n, r in solved.items() if r.keys() >= {"min-steering", "min-time"}}
    extra = {n: _changes(r["min-steering"]) - _changes(r["min-time"]) for n, r in pairs.items()}
    over = ", ".join(name for name, count in extra.items() if count > 2) or "none"
    print(
        f"- Scenes where `min-steering` takes over two more gear changes than `min-time`: {over}."
    )
    bending, length = (
        statistics.median(
            runs["min-steering"].result.metrics[term] / runs["min-time"].result.metrics[term]
            for runs in pairs.values()
        )
        for term in ("bending", "length")
    )
    print(
        f"- In the median it has {bending:.2f} times the bending and {length:.2f} times the length."
    )


if __name__ == "__main__":
    main()
