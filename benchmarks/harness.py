"""What the benchmarks share: outside data, timed and refereed solves, and Markdown tables."""

import argparse
import os
import runpy
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import tomli_w
from rich.console import Console
from rich.progress import track

import trajopt
from trajopt.costs import Cost
from trajopt.files.trajectories import write_trajectory
from trajopt.pipeline import compile_for

PROBLEMS = Path(__file__).parents[1] / "problems"
CASES = range(1, 21)
CASES_SOURCE = "https://github.com/libai1943/TPCAP_demo_Python"


def shared_file(name: str) -> Path | None:
    """A file in the folder of outside data, which TRAJOPT_SHARED names, if it is there."""
    folder = os.environ.get("TRAJOPT_SHARED")
    return Path(folder, name) if folder and Path(folder, name).is_file() else None


def case_file(number: int) -> Path:
    name = f"tpcap/Case{number}.csv"
    return shared_file(name) or sys.exit(
        f"Set TRAJOPT_SHARED to a folder that holds {name}. The cases are at {CASES_SOURCE}"
    )


def case_options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--cases", type=int, nargs="+", choices=CASES, default=list(CASES), metavar="N"
    )
    return parser


@dataclass(frozen=True)
class Run:
    """One solve, and its CPU time."""

    result: trajopt.Result
    seconds: float

    @property
    def verified(self) -> bool:
        return self.result.status == "verified"

    @property
    def cost(self) -> float:
        """Infinite unless the result is verified, so that a failure misses every target."""
        cost = Cost(self.result.problem.weights)
        return cost.total(self.result.metrics) if self.verified else float("inf")


def timed_solve(problem: trajopt.Problem) -> Run:
    compile_for(problem)
    began = time.process_time()
    result = trajopt.solve(problem, threads=1)
    return Run(result, time.process_time() - began)


@cache
def _judge() -> Callable[[Path, Path], dict[str, Any]] | None:
    referee = shared_file("referee.py")
    return runpy.run_path(str(referee))["judge_files"] if referee else None


def referee_faults(source: Path | dict[str, Any], run: Run) -> list[str] | None:
    """What the referee finds in the run's CSV file; `None` with no referee or no trajectory.

    It reads the problem from the original file or data, not from our understanding of it.
    """
    if (judge := _judge()) is None or run.result.trajectory is None:
        return None
    with tempfile.TemporaryDirectory() as folder:
        problem, rows = Path(folder, "problem.toml"), Path(folder, "trajectory.csv")
        if isinstance(source, Path):
            problem = source
        else:
            problem.write_text(tomli_w.dumps(source), "utf-8")
        write_trajectory(rows, run.result.problem.scenario.car, run.result.trajectory)
        return judge(problem, rows)["faults"]


def with_progress(jobs: Sequence[Any]) -> Iterable[Any]:
    """A bar on stderr, drawn only between jobs so that it takes none of their time."""
    console = Console(stderr=True)
    hidden = not console.is_terminal
    return track(jobs, console=console, auto_refresh=False, transient=True, disable=hidden)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [f"| {' | '.join(map(str, row))} |" for row in (header, *rows)]
    print(lines[0], "|---" * len(header) + "|", *lines[1:], sep="\n", end="\n\n")


def print_detail(*parts: object) -> None:
    print(*parts, file=sys.stderr)


def print_faults(faults: dict[str, list[str] | None]) -> None:
    """Say what the referee found, given its faults in each run by the run's name."""
    found = [f"{name} ({'; '.join(listed)})" for name, listed in faults.items() if listed]
    judged = sum(listed is not None for listed in faults.values())
    finding = f"The referee's faults in {judged} runs: {', '.join(found) or 'none'}."
    print(f"- {finding if judged else 'No referee ran.'}")
