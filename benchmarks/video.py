"""How near the drive that is fitted to a video's marks comes to the true one."""

import argparse
from itertools import product

import numpy as np

import trajopt
from benchmarks.harness import (
    PROBLEMS,
    print_table,
)
from tests.apps.footage.filming import Film
from trajopt.apps.footage.fitting import fit_drive

LAYOUTS = ("parallel", "perpendicular", "angled")
RATES = (1, 2)  # marked frames a second
LANDMARK_ERRORS = (0, 1.5)  # pixels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10, help="sets of marks for each drive")
    seeds = range(parser.parse_args().seeds)
    problems = [
        trajopt.load(PROBLEMS / f"{name}.toml", {"vehicle.track": 1.55}) for name in LAYOUTS
    ]
    films = [Film(problem.scenario.car, trajopt.solve(problem).trajectory) for problem in problems]
    rows = []
    for landmark_error, rate in product(LANDMARK_ERRORS, RATES):
        errors = np.array(
            [
                film.errors(fit_drive(film.car, film.marks(seed, rate, landmark_error)).trajectory)
                for film, seed in product(films, seeds)
            ]
        )
        usual, worst = (
            f"{100 * m:.1f} cm, {turn:.2f}°" for m, turn in np.quantile(errors, (0.5, 1), axis=0)
        )
        within = (errors <= (0.05, 1)).all(axis=1)
        rows.append((landmark_error, rate, usual, worst, f"{within.sum()} of {len(within)}"))
    header = ("Calibration's error (px)", "Frames a second", "Median", "Worst")
    print_table((*header, "Within 5 cm and 1°"), rows)


if __name__ == "__main__":
    main()
