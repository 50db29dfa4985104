"""The least duration of a scene that is mirrored, rotated, shifted, or scaled with its car."""

import argparse
import math
from typing import Any

from benchmarks.harness import (
    print_table,
    timed_solve,
    with_progress,
)
from benchmarks.scenes import Frame, scenes
from trajopt import Problem

ALLOWED = 0.02
FRAMES = {
    "mirrored": Frame(mirrored=True),
    "rotated by 2 rad": Frame(turn=2.0),
    "shifted by 5,000 km": Frame(shift=(3e6, -4e6)),
    "scaled by 0.1": Frame(scale=0.1),
    "scaled by 3": Frame(scale=3.0),
}


def least_duration(data: dict[str, Any]) -> float:
    run = timed_solve(Problem.from_data({**data, "cost": "min-time"}))
    return run.result.metrics["duration"] if run.verified else math.inf


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=40, help="generated scenes")
    changes: dict[str, list[tuple[float, str]]] = {name: [] for name in FRAMES}
    for made in with_progress(scenes(parser.parse_args().count)):
        original = least_duration(made.data)
        for name, frame in FRAMES.items():
            moved = least_duration(frame.problem(made.data))
            change = abs(moved / original - 1) if math.isfinite(original) else math.inf
            changes[name].append((change, made.name))

    rows = []
    for name, listed in changes.items():
        sizes, (worst, where) = [change for change, _ in listed], max(listed)
        largest = f"{worst:.1%}" if math.isfinite(worst) else "unsolved"
        within = f"{sum(size <= ALLOWED for size in sizes)} of {len(sizes)}"
        rows.append((name, within, f"{largest} ({where})"))
    print_table(("Scene", f"Within {ALLOWED:.0%}", "Largest change"), rows)


if __name__ == "__main__":
    main()
