"""Cost and time on the TPCAP cases, beside the winner's cost and the best known."""

import csv
import itertools
import statistics
from collections.abc import Iterator
from typing import NamedTuple, get_args

import trajopt
from benchmarks.harness import (
    UNPUBLISHED,
    Run,
    Target,
    case_file,
    case_options,
    no_faults,
    print_table,
    print_targets,
    referee_faults,
    shared_folder,
    timed_solve,
    with_progress,
)
from trajopt.settings import Effort

PUBLISHED_CASES, BEST_PUBLISHED_SUM = 18, 23_572
ALLOWED_EXCESS = {"normal": (0.02, 0.10), "thorough": (0.005, 0.005)}  # published, unpublished

Runs = dict[int, list[Run]]
"""For each case, a run for each seed."""


class Known(NamedTuple):
    winner: float | None
    best: float


def known_costs() -> dict[int, Known]:
    with (shared_folder() / "tpcap" / "costs.csv").open(encoding="utf-8") as file:
        return {
            int(row["case"]): Known(float(row["winner"] or 0) or None, float(row["best_known"]))
            for row in csv.DictReader(file)
        }


def _excess(runs: list[Run], known: Known) -> float:
    return max(run.cost for run in runs) / known.best - 1


def _print_cases(runs: Runs, known: dict[int, Known]) -> None:
    header = ["Case", "Winner", "Best known", "Cost", "Worst seed over best known"]
    header += ["Duration (s)", "Gear changes", "Clearance (mm)", "CPU (s)"]
    rows = []
    for case, seeded in runs.items():
        first, figures = seeded[0], ["", "", ""]
        if first.verified:
            metrics = first.result.metrics
            figures = [f"{metrics['duration']:.2f}", metrics["gear_changes"]]
            figures.append(f"{1000 * metrics['clearance']:.1f}")
        cost = f"{first.cost:.1f}" if first.verified else first.result.status
        seconds = statistics.median(run.seconds for run in seeded)
        peers = (known[case].winner or "", known[case].best)
        excess = f"{_excess(seeded, known[case]):+.2%}"
        rows.append((case, *peers, cost, excess, *figures, f"{seconds:.2f}"))
    print_table(header, rows)


def _targets(effort: str, runs: Runs, known: dict[int, Known]) -> Iterator[Target]:
    every = list(itertools.chain(*runs.values()))
    verified = sum(run.verified for run in every)
    yield Target(
        f"`{effort}`: verified", "all", f"{verified} of {len(every)}", verified == len(every)
    )
    published = [case for case in runs if case not in UNPUBLISHED]
    if effort == "normal" and len(published) == PUBLISHED_CASES:
        by_seed = zip(*(runs[case] for case in published), strict=True)
        sums = [sum(run.cost for run in seeded) for seeded in by_seed]
        winner = sum(known[case].winner for case in published)
        yield Target(
            f"`normal`: sum over the 18 published cases (winner {winner:,.0f})",
            f"below {BEST_PUBLISHED_SUM:,}",
            f"{min(sums):,.0f} to {max(sums):,.0f}, by seed",
            max(sums) < BEST_PUBLISHED_SUM,
        )
    groups = {"published cases": published, "cases 7 and 19": set(runs) - set(published)}
    for (name, cases), allowed in zip(groups.items(), ALLOWED_EXCESS.get(effort, ()), strict=False):
        if cases:
            excess, case = max((_excess(runs[case], known[case]), case) for case in cases)
            measure = f"`{effort}`: worst seed over best known, {name}"
            measured = f"{excess:+.2%} (case {case})"
            yield Target(measure, f"within {allowed:.1%}", measured, excess <= allowed)


def _new_bests(every: list[Runs], known: dict[int, Known]) -> str:
    least = {case: min(run.cost for runs in every for run in runs[case]) for case in every[0]}
    rounding = 0.05  # of the known costs
    bests = [f"{n}: {cost:.1f}" for n, cost in least.items() if cost < known[n].best - rounding]
    return f"Below the best known cost, by case: {'; '.join(bests) or 'none'}.\n"


def _steering_targets(runs: Runs, faults: dict[str, list[str]]) -> Iterator[Target]:
    """`min-steering` against the `tpcap` solution of the same case."""
    ratios: dict[str, list[float]] = {"steering": [], "length": []}
    for case in with_progress([case for case in runs if case not in UNPUBLISHED]):
        brisk = runs[case][0]
        calm = timed_solve(brisk.result.problem.with_fields({"cost": "min-steering"}))
        faults[f"case {case}, min-steering"] = referee_faults(case_file(case), calm)
        for name, listed in ratios.items():
            if calm.verified and brisk.verified:
                listed.append(calm.result.metrics[name] / brisk.result.metrics[name])
            else:
                listed.append(float("inf"))
    for name, label, most in (("steering", "∫δ² dt", 0.45), ("length", "length", 1.4)):
        if ratios[name]:
            ratio = statistics.median(ratios[name])
            measure = f"`min-steering` over `tpcap`: median {label}"
            yield Target(measure, f"at most {most}", f"{ratio:.2f}", ratio <= most)


def main() -> None:
    parser = case_options(__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=list(range(5)))
    parser.add_argument("--efforts", nargs="+", choices=get_args(Effort), default=get_args(Effort))
    options, known = parser.parse_args(), known_costs()
    targets, faults, by_effort = [], {}, {}
    for effort in options.efforts:
        runs = by_effort[effort] = {case: [] for case in options.cases}
        for case, seed in with_progress(list(itertools.product(options.cases, options.seeds))):
            run = timed_solve(trajopt.load(case_file(case), {"effort": effort, "seed": seed}))
            faults[f"case {case}, {effort}, seed {seed}"] = referee_faults(case_file(case), run)
            runs[case].append(run)
        print(f"Effort `{effort}`: seed {options.seeds[0]}, with the median CPU time of all.\n")
        _print_cases(runs, known)
        targets += _targets(effort, runs, known)
    if "normal" in by_effort:
        targets += _steering_targets(by_effort["normal"], faults)
    print(_new_bests(list(by_effort.values()), known))
    print_targets([*targets, no_faults(faults)])


if __name__ == "__main__":
    main()
