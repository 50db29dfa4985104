"""Switches off one heuristic at a time, and shows what that does to cost and CPU time.

Constants that a compiled kernel reads are left out, as changing one needs a new compilation.
"""

import argparse
import math
import statistics
from unittest import mock

import trajopt
from benchmarks.harness import CASES, Run, case_file, print_table, timed_solve, with_progress
from benchmarks.scenes import scenes
from trajopt.planning.tuning import Style

SEARCH, OPTIMIZER = "trajopt.planning.planners.rrt_star", "trajopt.optimization.tuning"
SMOOTHING = "trajopt.planning.clustering"
# The constant behind each heuristic, and the value that switches it off.
SWITCHES = {
    "Further runs of RRT*": (f"{SEARCH}.ENOUGH", 0),
    "Further runs for a doubtful cost": (f"{SEARCH}.DOUBTFUL_RUNS", 0),
    "Styles of run": (f"{SEARCH}_run.STYLES", (Style(),)),
    "One run in a plain scene": (f"{SEARCH}.PLAIN", 0.0),
    "Stopping when two runs agree": (f"{SEARCH}.AGREEMENT", -1.0),
    "Hybrid A*'s path": (f"{SEARCH}.LATTICE_ITERATIONS", 1),
    "Shortcuts": (f"{SMOOTHING}.ATTEMPTS_PER_SEGMENT", 0),
    "Wider arcs in shortcuts": (f"{SMOOTHING}.WIDEST", 1.0),
    "Screening unlike paths first": (f"{OPTIMIZER}.NOVELTY", 0.0),
    "Simplifying runners-up": (f"{OPTIMIZER}.MOST_SIMPLIFIED", 0),
    "Removing a phase by a toll": (f"{OPTIMIZER}.LONGEST_REMOVED", 0.0),
    "Fewer candidates for long manoeuvres": (f"{OPTIMIZER}.FEW_PHASES", math.inf),
    "Refining like manoeuvres once": (f"{OPTIMIZER}.SAME_LENGTH", 0.0),
    "Adding and removing phases": (f"{OPTIMIZER}.WORTHWHILE", 1.0),
    "Two more or fewer phases in a shuffle": (f"{OPTIMIZER}.SHUFFLE", math.inf),
    "Dropping idle phases": (f"{OPTIMIZER}.IDLE", 0.0),
    "Uneven intervals in screening": (f"{OPTIMIZER}.SCREEN_STRETCH", 1.0),
}
SLOW_CASES = (7, 19)


def _row(heuristic: str, runs: list[Run], usual: list[Run]) -> list[object]:
    pairs = list(zip(runs, usual, strict=True))
    rises = [run.cost / other.cost - 1 for run, other in pairs if run.verified and other.verified]
    time = statistics.geometric_mean(run.seconds / other.seconds for run, other in pairs)
    lost = sum(other.verified and not run.verified for run, other in pairs)
    return [heuristic, f"{statistics.fmean(rises):+.2%}", f"{max(rises):+.1%}", f"{time:.2f}", lost]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=20, help="of generated scenes")
    parser.add_argument("--only", nargs="+", choices=list(SWITCHES), default=list(SWITCHES))
    options = parser.parse_args()
    problems = [trajopt.load(case_file(case)) for case in CASES if case not in SLOW_CASES]
    problems += [trajopt.Problem.from_data(made.data) for made in scenes(options.count)]
    usual, rows = [timed_solve(problem) for problem in problems], []
    for heuristic in with_progress(options.only):
        with mock.patch(*SWITCHES[heuristic]):
            rows.append(_row(heuristic, [timed_solve(problem) for problem in problems], usual))
    print_table(("Without", "Mean cost", "Worst", "CPU time, times", "Scenes lost"), rows)


if __name__ == "__main__":
    main()
