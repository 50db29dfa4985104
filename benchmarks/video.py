"""How near the drive that is fitted to a video's marks comes to the true one."""

import argparse
from pathlib import Path

import numpy as np

import trajopt
from benchmarks.harness import Target, print_table, print_targets
from tests.footage.filming import Film
from trajopt.footage.fitting import fit_drive

PROBLEMS = Path(__file__).parents[1] / "problems"
LAYOUTS = ("parallel", "perpendicular", "angled")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10, help="sets of marks for each drive")
    parser.add_argument("--frames", type=int, nargs="+", default=[8, 12, 24])
    options = parser.parse_args()
    films = {}
    for name in LAYOUTS:
        problem = trajopt.load(PROBLEMS / f"{name}.toml", {"vehicle.track": 1.55})
        films[name] = Film(problem.scenario.car, trajopt.solve(problem).trajectory)
    rows, targets = [], []
    for frames in options.frames:
        errors = np.array(
            [
                film.errors(fit_drive(film.car, film.marks(seed, frames)).trajectory)
                for film in films.values()
                for seed in range(options.seeds)
            ]
        ) * (100, 1)
        (usual, usual_turn), (worst, worst_turn) = np.median(errors, axis=0), errors.max(axis=0)
        rows.append((frames, f"{usual:.1f}", f"{worst:.1f}", f"{usual_turn:.2f}", f"{worst_turn:.2f}"))
        within = (errors <= (5, 1)).all(axis=1)
        measured = f"{within.sum()} of {len(within)}"
        targets.append(Target(f"Within 5 cm and 1°, {frames} frames", "all", measured, bool(within.all())))
    print_table(("Frames", "Median (cm)", "Worst (cm)", "Median (°)", "Worst (°)"), rows)
    print_targets(targets)


if __name__ == "__main__":
    main()
