"""Our whole solve against the build and solve of textbook OBCA, on the TPCAP cases."""

import statistics
import time

import trajopt
from benchmarks.harness import Run, case_file, case_options, print_table, timed_solve, with_progress
from benchmarks.peers.obca import collides, solve_obca
from benchmarks.tpcap_costs import WINNER
from trajopt.costs import Cost
from trajopt.motion.cost_heuristic import cost_model_for
from trajopt.optimization.iterate import Iterate
from trajopt.optimization.warm_start import from_path

OURS = {
    "`quick`": {"effort": "quick"},
    "`normal`": {},
    "`quick`, IPOPT alone": {"effort": "quick", "optimizer.solver": "ipopt"},
    "`normal`, IPOPT alone": {"optimizer.solver": "ipopt"},
}
MARGINS = (0.01, 0.1)  # m; the first is the one that is timed against us


def best_warm_start(run: Run) -> Iterate:
    """The path that led to our answer, timed as for our own optimizer."""
    problem = run.result.problem
    cost_model = cost_model_for(problem.scenario.car, Cost(problem.weights))
    return from_path(problem.scenario.local, cost_model, run.result.path or trajopt.plan(problem))


def main() -> None:
    parser = case_options(__doc__)
    parser.add_argument("--cap", type=float, default=25.0, help="seconds for each OBCA solve")
    options = parser.parse_args()
    rows, ours, theirs = [], {name: [] for name in OURS}, {margin: [] for margin in MARGINS}
    for case in with_progress(options.cases):
        runs = {name: timed_solve(trajopt.load(case_file(case), OURS[name])) for name in OURS}
        scenario, start = (
            runs["`normal`"].result.problem.scenario,
            best_warm_start(runs["`normal`"]),
        )
        if not rows:
            solve_obca(scenario, start, 1.0)  # loads what the first solve needs
        row = [case]
        for margin in MARGINS:
            began = time.process_time()
            answer = solve_obca(scenario, start, options.cap, margin)
            seconds = time.process_time() - began
            outcome = "no answer"
            if answer.converged:
                outcome = "collides" if collides(scenario, answer) else "clear"
            theirs[margin].append((seconds, outcome))
            row += [f"{seconds:.2f}", f"{answer.cost:.1f}" if answer.converged else "", outcome]
        for effort, run in runs.items():
            ours[effort].append(run)
            row += [f"{run.seconds:.2f}", f"{run.cost:.1f}" if run.verified else run.result.status]
        rows.append(row)

    header = ["Case"]
    for margin in MARGINS:
        header += [f"OBCA, {100 * margin:g} cm (s)", "Cost", "Between knots"]
    print_table(header + [title for name in OURS for title in (f"{name} (s)", "Cost")], rows)
    for margin, answers in theirs.items():
        outcomes = [outcome for _, outcome in answers]
        print(
            f"- With {100 * margin:g} cm, OBCA answers {len(rows) - outcomes.count('no answer')} "
            f"of {len(rows)} cases, and {outcomes.count('collides')} answers collide between knots."
        )
    for effort, runs in ours.items():
        pairs = zip(runs, theirs[MARGINS[0]], strict=True)
        ratios = [run.seconds / s for run, (s, outcome) in pairs if outcome != "no answer"]
        if ratios:
            faster = sum(ratio < 1 for ratio in ratios)
            print(
                f"- In the median case, {effort} takes {statistics.median(ratios):.2f} times as "
                f"long as OBCA with {100 * MARGINS[0]:g} cm. It is the faster in {faster} of the "
                f"{len(ratios)} cases that OBCA answers."
            )
    for name, runs in ours.items():
        total = sum(r.cost for case, r in zip(options.cases, runs, strict=True) if case in WINNER)
        print(f"- Summed cost of the published cases at {name}: {total:,.1f}.")


if __name__ == "__main__":
    main()
