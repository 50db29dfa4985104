"""How often a simulated car parks, with and without feedback."""

from typing import Any

from benchmarks.harness import (
    PROBLEMS,
    case_file,
    case_options,
    print_table,
    with_progress,
)
from trajopt.files.problems import load
from trajopt.simulation.driving.tracking.drives import Drive
from trajopt.simulation.practice import drive

EXAMPLES = ("parallel", "perpendicular", "angled")
ERRORS: dict[str, Any] = {"lag": 0.3, "steering_error_deg": 2, "position_noise": 0.02}
RUNS = 200


def outcomes(driven: Drive) -> str:
    return " / ".join(str(driven.count(name)) for name in ("parked", "contact", "missed"))


def _example(name: str) -> list[str]:
    problem = load(PROBLEMS / f"{name}.toml")
    closed = drive(problem, runs=RUNS, **ERRORS)
    blind = drive(problem, runs=RUNS, open_loop=True, **ERRORS)
    error = max(ending.position_error for ending in closed.endings)
    metres = (f"{length:.3f}" for length in (error, closed.worst.ending.clearance))
    return [f"`{name}`", outcomes(blind), outcomes(closed), *metres]


def main() -> None:
    cases = case_options(__doc__).parse_args().cases
    header = ("Example", "Open loop", "With feedback", "Its worst error (m)", "Least clearance (m)")
    print_table(header, map(_example, EXAMPLES))
    drives = {n: drive(load(case_file(n)), runs=RUNS, **ERRORS) for n in with_progress(cases)}
    others = [f"{n} ({outcomes(one)})" for n, one in drives.items() if one.count("parked") < RUNS]
    print(
        f"- With feedback, {len(cases) - len(others)} of {len(cases)} TPCAP cases park in every "
        f"run. The others: {', '.join(others) or 'none'}."
    )


if __name__ == "__main__":
    main()
