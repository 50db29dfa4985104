"""Whether studies show the problem: fair comparisons, monotone sweeps and true region maps."""

import argparse
import math
import random
from pathlib import Path

import numpy as np

import trajopt
from benchmarks.harness import Target, case_file, print_table, print_targets
from trajopt import studies
from trajopt.studies.rows import is_solved

PROBLEMS = Path(__file__).parents[1] / "problems"
EXAMPLES = (
    *("parallel", "perpendicular", "angled", "obstacle-course"),
    *("driving-test/parallel-parking", "driving-test/reverse-into-bay"),
    *("contest/slot-10", "contest/slot-31", "contest/slot-82", "contest/best-slot"),
)
CASES = ("Case2", "Case18")
OWN_METRICS = {
    "min-time": "time",
    "min-length": "length",
    "min-travel": "steering_travel",
    "min-energy": "acceleration",
}
GROWING = {
    "parallel": {"layout.slot_length": "5.8:9:0.1"},
    "perpendicular": {"layout.slot_width": "2.1:3.2:0.05"},
    "angled": {"layout.slot_width": "2.1:3.2:0.1"},
}


def load(name: str) -> trajopt.Problem:
    return trajopt.load(case_file(int(name[4:])) if name in CASES else PROBLEMS / f"{name}.toml")


def presets(names: list[str], workers: int | None) -> Target:
    rows, worst = [], 0.0
    for name in names:
        study = studies.compare(load(name), workers=workers)
        solved = {row["cost"]: row for row in study.rows if is_solved(row)}
        excesses = [
            solved[preset][metric] / min(row[metric] for row in solved.values()) - 1
            if preset in solved
            else np.inf
            for preset, metric in OWN_METRICS.items()
        ]
        worst = max(worst, *excesses)
        rows.append((name, *(f"{excess:.2%}" for excess in excesses)))
    print_table(("Problem", *OWN_METRICS), rows)
    return Target("A preset above the best row, on its metric", "2%", f"{worst:.2%}", worst <= 0.02)


def monotony(names: list[str], workers: int | None) -> Target:
    rows, worst = [], 0.0
    for name in filter(GROWING.__contains__, names):
        problem, rises = load(name).with_fields({"cost": "min-time"}), []
        for share in (False, True):
            study = studies.sweep(problem, GROWING[name], share=share, workers=workers)
            times = np.array([row["time"] or np.inf for row in study.rows])
            least = np.minimum.accumulate(times)
            rises.append((times[least < np.inf] / least[least < np.inf]).max() - 1)
        worst = max(worst, rises[1])
        [(field, values)] = GROWING[name].items()
        rows.append((name, f"`{field}={values}`", *(f"{rise:.2%}" for rise in rises)))
    print_table(("Problem", "Sweep", "Largest rise, `--alone`", "Largest rise"), rows)
    return Target("Rise of least time over any smaller slot", "1%", f"{worst:.2%}", worst <= 0.01)


def agreement(names: list[str], workers: int | None, sample: int = 50) -> Target:
    """Only cells where the car fits are drawn: the others agree by their nature."""
    rows, agreed, drawn = [], 0, 0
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
        rows.append((name, len(cells), outcomes.count((False, False)), *differing))
    print_table(("Problem", "Cells", "Neither parks", "Only the map", "Only the solve"), rows)
    measured = f"{agreed} of {drawn}"
    return Target("Cells that agree with a solve", "98%", measured, agreed >= 0.98 * drawn)


def main() -> None:
    parts = {part.__name__: part for part in (presets, monotony, agreement)}
    parser = argparse.ArgumentParser(description=__doc__)
    everything = [*EXAMPLES, *CASES]
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--problems", nargs="+", choices=everything, default=everything)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    with studies.keep_workers():
        print_targets([parts[part](options.problems, options.workers) for part in options.parts])


if __name__ == "__main__":
    main()
