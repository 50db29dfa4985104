"""Our whole solve against the build and solve of textbook OBCA, on the TPCAP cases."""

import math
import statistics
import time
from typing import NamedTuple

import trajopt
from benchmarks.harness import (
    Run,
    case_file,
    case_options,
    print_detail,
    print_table,
    referee_faults,
    timed_solve,
    with_progress,
)
from benchmarks.peers.obca import collides, solve_obca
from trajopt.costs import Cost
from trajopt.motion.cost_heuristic import cost_model_for
from trajopt.optimization.iterate import Iterate
from trajopt.optimization.warm_start import from_path
from trajopt.scene.scenario import Scenario

OURS = {
    "`normal`": {},
    "`quick`, IPOPT alone": {"effort": "quick", "optimizer.solver": "ipopt"},
    "`normal`, IPOPT alone": {"optimizer.solver": "ipopt"},
}
MARGINS = {"OBCA, 1 cm": 0.01, "OBCA, 10 cm": 0.1}  # every row is compared with the first


def best_warm_start(run: Run) -> Iterate:
    """The path that led to our answer, timed as for our own optimizer."""
    problem = run.result.problem
    cost_model = cost_model_for(problem.scenario.car, Cost(problem.weights))
    return from_path(problem.scenario.local, cost_model, run.result.path or trajopt.plan(problem))


class Answer(NamedTuple):
    """The cost is infinite if there is no answer."""

    seconds: float
    cost: float
    collides: bool


def _obca(scenario: Scenario, start: Iterate, cap: float, margin: float) -> Answer:
    began = time.process_time()
    answer = solve_obca(scenario, start, cap, margin)
    seconds = time.process_time() - began
    if not answer.converged:
        return Answer(seconds, math.inf, False)
    return Answer(seconds, answer.cost, collides(scenario, answer))


def _row(name: str, answers: list[Answer], base: list[Answer]) -> list[object]:
    pairs = [pair for pair in zip(answers, base, strict=True) if pair[1].cost < math.inf]
    cost = statistics.median(own.cost / other.cost for own, other in pairs)
    seconds = statistics.median(own.seconds / other.seconds for own, other in pairs)
    counts = sum(one.cost < math.inf for one in answers), sum(one.collides for one in answers)
    return [name, *counts, f"{cost:.3f}", f"{seconds:.2f}"]


def main() -> None:
    parser = case_options(__doc__)
    parser.add_argument("--cap", type=float, default=25.0, help="seconds for each OBCA solve")
    options = parser.parse_args()
    answers: dict[str, list[Answer]] = {name: [] for name in (*MARGINS, *OURS)}
    for case in with_progress(options.cases):
        runs = {name: timed_solve(trajopt.load(case_file(case), OURS[name])) for name in OURS}
        normal = runs["`normal`"]
        scenario, start = normal.result.problem.scenario, best_warm_start(normal)
        if case == options.cases[0]:
            solve_obca(scenario, start, 1.0)  # loads what the first solve needs
        for name, margin in MARGINS.items():
            answers[name].append(_obca(scenario, start, options.cap, margin))
        for name, run in runs.items():
            faulty = run.result.status == "rejected" or bool(referee_faults(case_file(case), run))
            answers[name].append(Answer(run.seconds, run.cost, faulty))
        print_detail(case, {name: listed[-1] for name, listed in answers.items()})
    base = next(iter(answers.values()))
    header = ("Method", f"Answers, of {len(base)}", "Colliding", "Cost, times", "CPU time, times")
    print_table(header, (_row(name, listed, base) for name, listed in answers.items()))


if __name__ == "__main__":
    main()
