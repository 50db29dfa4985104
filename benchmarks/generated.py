"""The generated scenes at `normal` effort, against `thorough`, all judged by the referee."""

import argparse
import math
import statistics
from typing import NamedTuple

from benchmarks.harness import (
    Target,
    no_faults,
    print_table,
    print_targets,
    referee_faults,
    timed_solve,
    with_progress,
)
from benchmarks.scenes import COUNT, VARIANTS, VEHICLES, scenes
from benchmarks.sites import SITES
from trajopt import Problem

VERIFIED_SHARE, ALLOWED_EXCESS = 0.99, 0.02


class Outcome(NamedTuple):
    """At `normal`. `excess` is over the cost at `thorough`, if both are verified."""

    name: str
    groups: tuple[str, str]
    status: str
    seconds: float
    excess: float | None


def _verified(outcomes: list[Outcome]) -> int:
    return sum(outcome.status == "verified" for outcome in outcomes)


def _excesses(outcomes: list[Outcome]) -> list[float]:
    return [outcome.excess for outcome in outcomes if outcome.excess is not None]


def _row(group: str, outcomes: list[Outcome]) -> list[str]:
    seconds, excesses = [outcome.seconds for outcome in outcomes], _excesses(outcomes)
    row = [group, f"{_verified(outcomes)} of {len(outcomes)}"]
    row += [f"{statistics.fmean(excesses):+.2%}", f"{max(excesses):+.1%}"] if excesses else ["", ""]
    return [*row, f"{statistics.median(seconds):.2f}", f"{max(seconds):.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=COUNT, help="40 hold every site and vehicle")
    parser.add_argument("--sites", nargs="+", choices=list(SITES), default=list(SITES))
    parser.add_argument("--seed", type=int, default=0, help="of the generator")
    parser.add_argument("--cost", default="careful")
    parser.add_argument("--thorough", type=int, default=80, help="scenes also solved at thorough")
    parser.add_argument("--variants", nargs="+", choices=list(VARIANTS), default=[])
    options = parser.parse_args()
    chosen = [made for made in scenes(options.count, options.seed) if made.site in options.sites]
    outcomes, faults = [], {}
    for made in with_progress(chosen):
        for variant in options.variants:
            made.data["vehicle"] |= VARIANTS[variant](made.data["vehicle"])
        runs = []
        for effort in ["normal", "thorough"] if len(outcomes) < options.thorough else ["normal"]:
            problem = Problem.from_data({**made.data, "effort": effort, "cost": options.cost})
            runs.append(timed_solve(problem))
            faults[f"{made.name}, {effort}"] = referee_faults(made.data, runs[-1])
        normal, costs = runs[0], [run.cost for run in runs if math.isfinite(run.cost)]
        excess = costs[0] / costs[1] - 1 if len(costs) == 2 else None
        groups = (made.site, made.vehicle)
        outcomes.append(Outcome(made.name, groups, normal.result.status, normal.seconds, excess))

    grouped = {name: [o for o in outcomes if name in o.groups] for name in (*SITES, *VEHICLES)}
    print_table(
        ("Scenes", "Verified", "Mean over `thorough`", "Worst", "Median CPU (s)", "Longest (s)"),
        (_row(name, group) for name, group in (grouped | {"all": outcomes}).items() if group),
    )
    if failed := [f"{o.name} ({o.status})" for o in outcomes if o.status != "verified"]:
        print(f"Not verified: {', '.join(failed)}.\n")
    share = _verified(outcomes) / len(outcomes)
    wanted = f"at least {VERIFIED_SHARE:.0%}"
    targets = [Target("Verified at `normal`", wanted, f"{share:.1%}", share >= VERIFIED_SHARE)]
    if excesses := _excesses(outcomes):
        mean, wanted = statistics.fmean(excesses), f"within {ALLOWED_EXCESS:.0%}"
        measure = f"Mean cost over `thorough`, {len(excesses)} scenes"
        targets.append(Target(measure, wanted, f"{mean:+.2%}", mean <= ALLOWED_EXCESS))
    print_targets([*targets, no_faults(faults)])


if __name__ == "__main__":
    main()
