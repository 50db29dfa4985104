"""Cost and time on the TPCAP cases, beside the winner's cost and the best known."""

import itertools
import math
import statistics
from typing import get_args

import trajopt
from benchmarks.harness import (
    Run,
    case_file,
    case_options,
    no_faults,
    print_table,
    referee_faults,
    timed_solve,
    with_progress,
)
from benchmarks.tpcap_costs import BEST_KNOWN, WINNER
from trajopt.problem.settings import Effort

Runs = dict[int, list[Run]]
"""For each case, a run for each seed."""


def _worst(runs: list[Run]) -> float:
    return max(run.cost for run in runs)


def _seconds(runs: list[Run]) -> float:
    return statistics.median(run.seconds for run in runs)


def _print_cases(cases: list[int], by_effort: dict[str, Runs]) -> None:
    header = ["Case", "Winner", "Best known"]
    rows = [[case, WINNER.get(case, ""), BEST_KNOWN[case]] for case in cases]
    published = [case for case in cases if case in WINNER]
    total = [f"Sum of the {len(published)} published; median time"]
    total += [f"{sum(costs[case] for case in published):,.0f}" for costs in (WINNER, BEST_KNOWN)]
    for effort, runs in by_effort.items():
        header += [f"`{effort}`", "CPU (s)"]
        for row, seeded in zip(rows, runs.values(), strict=True):
            cost = f"{_worst(seeded):.1f}" if math.isfinite(_worst(seeded)) else "failed"
            row += [cost, f"{_seconds(seeded):.2f}"]
        total.append(f"{sum(_worst(runs[case]) for case in published):,.0f}")
        total.append(f"{statistics.median(map(_seconds, runs.values())):.2f}")
    print_table(header, [*rows, total])


def _against_winner(runs: Runs) -> str:
    gains = {case: WINNER[case] - _worst(runs[case]) for case in runs if case in WINNER}
    dearer = ", ".join(str(case) for case, gain in gains.items() if round(gain, 1) < 0) or "none"
    most = sorted(sorted(gains, key=gains.get)[-4:])
    return (
        f"At `normal` the sum is {sum(gains.values()):.0f} below the winner's, and cases "
        f"{', '.join(map(str, most))} alone give {sum(gains[case] for case in most):.0f}. "
        f"Cases in which the winner is lower: {dearer}."
    )


def _against_least_steering(runs: Runs, faults: dict[str, list[str] | None]) -> str:
    """`min-steering` against the `tpcap` solution of the same case. A failure counts as worst."""
    ratios: dict[str, list[float]] = {"bending": [], "length": []}
    for case in with_progress([case for case in runs if case in WINNER]):
        brisk = runs[case][0]
        calm = timed_solve(brisk.result.problem.with_fields({"cost": "min-steering"}))
        faults[f"case {case}, min-steering"] = referee_faults(case_file(case), calm)
        for name, listed in ratios.items():
            both = calm.verified and brisk.verified
            listed.append(
                calm.result.metrics[name] / brisk.result.metrics[name] if both else math.inf
            )
    steering, length = map(statistics.median, ratios.values())
    return (
        f"With the cost `min-steering`, the median published case has {steering:.2f} times "
        f"the bending and {length:.2f} times the length."
    )


def main() -> None:
    parser = case_options(__doc__)
    parser.add_argument(
        "--seeds", type=int, nargs="+", default=list(range(5)), help="`thorough` takes the first"
    )
    parser.add_argument("--efforts", nargs="+", choices=get_args(Effort), default=get_args(Effort))
    options = parser.parse_args()
    cases, faults, by_effort = sorted(set(options.cases)), {}, {}
    for effort in options.efforts:
        runs = by_effort[effort] = {case: [] for case in cases}
        seeds = options.seeds[:1] if effort == "thorough" else options.seeds
        for case, seed in with_progress(list(itertools.product(cases, seeds))):
            run = timed_solve(trajopt.load(case_file(case), {"effort": effort, "seed": seed}))
            faults[f"case {case}, {effort}, seed {seed}"] = referee_faults(case_file(case), run)
            runs[case].append(run)
    _print_cases(cases, by_effort)
    every = [run for runs in by_effort.values() for seeded in runs.values() for run in seeded]
    print(f"- {sum(run.verified for run in every)} of {len(every)} runs are verified.")
    if "normal" in by_effort and WINNER.keys() & cases:
        print(f"- {_against_winner(by_effort['normal'])}")
        print(f"- {_against_least_steering(by_effort['normal'], faults)}")
    refereed = no_faults(faults)
    print(f"- {refereed.measure}: {refereed.measured}.")


if __name__ == "__main__":
    main()
