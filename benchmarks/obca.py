"""Our whole solve against the build and solve of textbook OBCA, on the TPCAP cases."""

import math
import statistics
import time

import trajopt
from benchmarks.dual_form import collides, solve_obca
from benchmarks.harness import (
    Run,
    Target,
    case_file,
    case_options,
    print_table,
    print_targets,
    timed_solve,
    with_progress,
)
from trajopt.costs import Cost
from trajopt.estimate import pace_for
from trajopt.optimization.draft import Draft
from trajopt.optimization.warm_start import from_path

FASTER = {"quick": 3, "normal": 1}


def best_warm_start(run: Run) -> Draft:
    """The path that led to our answer, timed as for our own optimizer."""
    problem = run.result.problem
    pace = pace_for(problem.scenario.car, Cost(problem.weights))
    return from_path(problem.scenario, pace, run.result.path or trajopt.plan(problem))


def main() -> None:
    parser = case_options(__doc__)
    parser.add_argument("--cap", type=float, default=25.0, help="seconds for IPOPT in OBCA")
    options = parser.parse_args()
    rows, outcomes, speedups = [], [], {effort: [] for effort in FASTER}
    for case in with_progress(options.cases):
        runs = {e: timed_solve(trajopt.load(case_file(case), {"effort": e})) for e in FASTER}
        scenario, warm_start = (
            runs["normal"].result.problem.scenario,
            best_warm_start(runs["normal"]),
        )
        began = time.process_time()
        answer = solve_obca(scenario, warm_start, options.cap)
        seconds = time.process_time() - began
        outcome = "collides" if collides(scenario, answer) else "clear"
        outcomes.append(outcome if answer.converged else "no answer")
        cost = f"{answer.cost:.1f}" if answer.converged else ""
        row = [case, f"{seconds:.2f}", answer.iterations, cost, outcomes[-1]]
        for effort, run in runs.items():
            speedups[effort].append(seconds / run.seconds if run.verified else math.nan)
            row += [f"{run.seconds:.2f}", f"{run.cost:.1f}" if run.verified else run.result.status]
        rows.append(row)

    header = ["Case", "OBCA (s)", "Iterations", "Cost", "Between knots"]
    print_table(header + [name for e in FASTER for name in (f"`{e}` (s)", "Cost")], rows)
    answers = len(outcomes) - outcomes.count("no answer")
    print(
        f"OBCA answered {answers} of {len(outcomes)} cases, and {outcomes.count('collides')} "
        "of those answers collide between knots.\n"
    )
    targets = []
    for effort, least in FASTER.items():
        ratio = statistics.geometric_mean(speedups[effort])
        measure = f"OBCA's time over `{effort}`, geometric mean"
        targets.append(Target(measure, f"at least {least}", f"{ratio:.2f}", ratio >= least))
    print_targets(targets)


if __name__ == "__main__":
    main()
