"""How near the drive that is fitted to a video's marks comes to the true one."""

import argparse
from itertools import product

import numpy as np

import trajopt
from benchmarks.harness import (
    PROBLEMS,
    print_table,
)
from tests.apps.footage.drives import misjudged, random_drive
from tests.apps.footage.filming import Film
from trajopt.apps.footage.fitting import fit_drive
from trajopt.vehicles.car import Car

LAYOUTS = ("parallel", "perpendicular", "angled")
RATES = (1, 2)  # marked frames a second
LANDMARK_ERRORS = (0, 1.5)  # pixels
STOPPING = ((10, 30, 1), (30, 60, 1), (60, 120, 1), (10, 120, 0.5))  # s, s, marked frames a second
FIRST_SEED = 10_000


def stopping_row(car: Car, row: int, count: int) -> tuple[object, ...]:
    """Fit random drives with stops. Those with a warning are counted, and then left out."""
    shortest, longest, rate = STOPPING[row]
    errors = []
    for seed in range(first := FIRST_SEED * (row + 1), first + count):
        drive = random_drive(car, seed, np.random.default_rng([seed, 1]).uniform(shortest, longest))
        if (fit := fit_drive(car, Film(car, drive).marks([seed, 2], rate))).is_fixed:
            errors.append(abs(np.array(misjudged(drive, fit.trajectory))))
    start = f"{shortest}–{longest}", rate, f"{count - len(errors)} of {count}"
    if not errors:
        return *start, *"––––"
    usual, worst = (f"{a:.1f}%, {b:.1f}°" for a, b in np.quantile(errors, (0.5, 1), axis=0))
    within = (f"{n} of {len(errors)}" for n in (np.array(errors) <= (2, 3)).sum(axis=0))
    return *start, usual, worst, *within


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10, help="sets of marks for each drive")
    parser.add_argument("--drives", type=int, default=60, help="random drives for each row")
    options = parser.parse_args()
    seeds = range(options.seeds)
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
    header = ("Drive with stops (s)", "Frames a second", "Warned", "Median", "Worst")
    print_table(
        (*header, "Length within 2%", "Peak steering within 3°"),
        [stopping_row(films[0].car, row, options.drives) for row in range(len(STOPPING))],
    )


if __name__ == "__main__":
    main()
