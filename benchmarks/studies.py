"""Whether studies show the problem: fair comparisons, monotone sweeps and true region maps."""

import argparse
import math
import random

import numpy as np

import trajopt
from benchmarks.harness import (
    PROBLEMS,
    case_file,
    print_detail,
    print_table,
)
from trajopt import studies
from trajopt.costs import MEASURES
from trajopt.studies.rows import is_solved

EXAMPLES = (
    *("parallel", "perpendicular", "angled", "obstacle-course"),
    *("driving-test/parallel-parking", "driving-test/reverse-into-bay"),
    *("contest/slot-10", "contest/slot-31", "contest/slot-82", "contest/best-slot"),
)
CASES = ("Case2", "Case18")
GROWING = {
    "parallel": {"layout.slot_length": "5.8:9:0.1"},
    "perpendicular": {"layout.slot_width": "2.1:3.2:0.05"},
    "angled": {"layout.slot_width": "2.1:3.2:0.1"},
}


def load(name: str) -> trajopt.Problem:
    return trajopt.load(case_file(int(name[4:])) if name in CASES else PROBLEMS / f"{name}.toml")


def presets(names: list[str], workers: int | None) -> tuple[str, str]:
    every = []
    for name in names:
        study = studies.compare(load(name), workers=workers)
        solved = {row["cost"]: row for row in study.rows if is_solved(row)}
        excesses = [
            solved[preset][metric] / min(row[metric] for row in solved.values()) - 1
            if preset in solved
            else np.inf
            for preset, metric in MEASURES.items()
        ]
        every += excesses
        print_detail(name, *(f"{excess:.2%}" for excess in excesses))
    measured = f"{sum(excess <= 0.02 for excess in every)} of {len(every)}"
    return "In `compare`, presets within 2% of the best row on their own measure", measured


def monotony(names: list[str], workers: int | None) -> tuple[str, str]:
    worst = np.zeros(2)
    for name in filter(GROWING.__contains__, names):
        problem, rises = load(name).with_fields({"cost": "min-time"}), []
        for share in (False, True):
            study = studies.sweep(problem, GROWING[name], share=share, workers=workers)
            times = np.array([row["time"] or np.inf for row in study.rows])
            least = np.minimum.accumulate(times)
            rises.append((times[least < np.inf] / least[least < np.inf]).max() - 1)
        worst = np.maximum(worst, rises)
    measure = "The largest rise of the least time as a slot grows; the same with `--alone`"
    return measure, f"{worst[1]:.2%}; {worst[0]:.2%}"


def agreement(names: list[str], workers: int | None, sample: int = 50) -> tuple[str, str]:
    """Only cells where the car fits are drawn: the others agree by their nature."""
    agreed, neither, drawn = 0, 0, 0
    for name in names:
        if name == "contest/best-slot":  # a region is of one slot
            continue
        problem = load(name)
        heading = math.degrees(problem.scenario.start.theta)
        study = studies.region(problem, [heading], cells=500, workers=workers)
        fitting = [row for row in study.rows if row["status"] in ("parkable", "none_found")]
        cells = random.Random(0).sample(fitting, min(sample, len(fitting)))
        outcomes = []
        for row in cells:
            fields = {field: row[field] for field in study.fields}
            alone = trajopt.solve(problem.with_fields({**fields, "optimize": False}))
            outcomes.append((is_solved(row), alone.trajectory is not None))
        differing = outcomes.count((True, False)), outcomes.count((False, True))
        agreed, drawn = agreed + len(cells) - sum(differing), drawn + len(cells)
        neither += outcomes.count((False, False))
        print_detail(name, "only the map, only the solve:", *differing)
    measure = "Cells of a `region` that agree with a separate search; of those, with no path"
    return measure, f"{agreed} of {drawn}; {neither}"


def main() -> None:
    parts = {part.__name__: part for part in (presets, monotony, agreement)}
    parser = argparse.ArgumentParser(description=__doc__)
    everything = [*EXAMPLES, *CASES]
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--problems", nargs="+", choices=everything, default=everything)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    with studies.keep_workers():
        rows = [parts[part](options.problems, options.workers) for part in options.parts]
    print_table(("Measure", "Result"), rows)


if __name__ == "__main__":
    main()
