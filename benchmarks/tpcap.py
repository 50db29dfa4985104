"""Cost and time on the TPCAP cases, beside the winner's cost."""

import itertools
import math
import statistics
from typing import get_args

import trajopt
from benchmarks.harness import (
    Run,
    case_file,
    case_options,
    print_detail,
    print_faults,
    print_table,
    referee_faults,
    timed_solve,
    with_progress,
)
from benchmarks.tpcap_costs import WINNER
from trajopt.problem.settings import Effort

NORMAL = "`normal`"

Runs = dict[int, list[Run]]
"""For each case, a run for each seed."""


def _worst(runs: list[Run]) -> float:
    return max(run.cost for run in runs)


def _seconds(runs: list[Run]) -> float:
    return statistics.median(run.seconds for run in runs)


def _shown(cost: float) -> str:
    return f"{cost:.1f}" if math.isfinite(cost) else "failed"


def _print_tables(cases: list[int], by_effort: dict[str, Runs]) -> None:
    published = [case for case in cases if case in WINNER]
    rows = [["The winner", f"{sum(WINNER[case] for case in published):,.0f}", "", ""]]
    for name, runs in by_effort.items():
        seconds = [_seconds(seeded) for seeded in runs.values()]
        total = f"{sum(_worst(runs[case]) for case in published):,.0f}"
        rows.append([name, total, f"{statistics.median(seconds):.2f}", f"{max(seconds):.1f}"])
        for case, seeded in runs.items():
            print_detail(name, case, _shown(_worst(seeded)), f"{_seconds(seeded):.2f} s")
    print_table(("", f"Sum of {len(published)} costs", "Median CPU (s)", "Slowest case (s)"), rows)
    if runs := by_effort.get(NORMAL):
        costs = [(case, WINNER.get(case, ""), _shown(_worst(runs[case]))) for case in cases]
        half = (len(costs) + 1) // 2
        beside = itertools.zip_longest(costs[:half], costs[half:], fillvalue=("",) * 3)
        print_table(("Case", "Winner", NORMAL) * 2, (left + right for left, right in beside))


def _against_winner(runs: Runs) -> str:
    gains = {case: WINNER[case] - _worst(runs[case]) for case in runs if case in WINNER}
    dearer = ", ".join(str(case) for case, gain in gains.items() if round(gain, 1) < 0) or "none"
    most = sorted(sorted(gains, key=gains.get)[-4:])
    return (
        f"At `normal` the sum is {sum(gains.values()):.0f} below the winner's, and cases "
        f"{', '.join(map(str, most))} alone give {sum(gains[case] for case in most):.0f}. "
        f"Cases in which the winner is lower: {dearer}."
    )


def main() -> None:
    parser = case_options(__doc__)
    parser.add_argument(
        "--seeds", type=int, nargs="+", default=list(range(5)), help="`thorough` takes the first"
    )
    parser.add_argument("--efforts", nargs="+", choices=get_args(Effort), default=get_args(Effort))
    options = parser.parse_args()
    cases, faults, by_effort = sorted(set(options.cases)), {}, {}
    settings = {f"`{effort}`": {"effort": effort} for effort in options.efforts}
    if NORMAL in settings:
        settings[f"{NORMAL}, IPOPT alone"] = {"effort": "normal", "optimizer.solver": "ipopt"}
    for name, fields in settings.items():
        runs = by_effort[name] = {case: [] for case in cases}
        seeds = options.seeds[:1] if fields["effort"] == "thorough" else options.seeds
        for case, seed in with_progress(list(itertools.product(cases, seeds))):
            run = timed_solve(trajopt.load(case_file(case), fields | {"seed": seed}))
            faults[f"case {case}, {name}, seed {seed}"] = referee_faults(case_file(case), run)
            runs[case].append(run)
    _print_tables(cases, by_effort)
    every = [run for runs in by_effort.values() for seeded in runs.values() for run in seeded]
    print(f"- {sum(run.verified for run in every)} of {len(every)} runs are verified.")
    if NORMAL in by_effort and WINNER.keys() & cases:
        print(f"- {_against_winner(by_effort[NORMAL])}")
    print_faults(faults)


if __name__ == "__main__":
    main()
