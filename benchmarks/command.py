"""Time and peak memory of the whole `trajopt solve` command, with its figures. Needs Linux."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import (
    Target,
    case_file,
    case_options,
    print_table,
    print_targets,
    with_progress,
)

SOLVE_SECONDS, COMMAND_SECONDS, MEGABYTES = 1.5, 5.0, 700


class Usage(NamedTuple):
    solve: float
    cpu: float
    wall: float
    megabytes: float


def run_command(file: Path, folder: Path) -> Usage:
    """Solve in a new process, with results and caches under `folder`."""
    command = [sys.executable, "-m", "trajopt", "solve", str(file), "-o", str(folder)]
    environment = {**os.environ, "XDG_CACHE_HOME": str(folder / "cache")}
    began = time.perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        _, status, used = os.wait4(process.pid, 0)
    wall = time.perf_counter() - began
    if status:
        sys.exit(f"{file} was not solved")
    solve = json.loads((folder / file.stem / "result.json").read_bytes())["seconds"]["total"]
    return Usage(solve, used.ru_utime + used.ru_stime, wall, used.ru_maxrss * 1024 / 1e6)


def main() -> None:
    files = [case_file(case) for case in case_options(__doc__).parse_args().cases]
    with tempfile.TemporaryDirectory() as folder:
        first = run_command(files[0], Path(folder))
        usages = [run_command(file, Path(folder)) for file in with_progress(files)]
    median = Usage(*map(statistics.median, zip(*usages, strict=True)))
    most = Usage(*map(max, zip(*usages, strict=True)))
    rows = {"First run, which compiles": first, "Median case": median, "Most of any case": most}
    print_table(
        ("Run", "Solve (s)", "Command, CPU (s)", "Command, wall (s)", "Peak memory (MB)"),
        (
            (name, *(f"{s:.2f}" for s in row[:3]), round(row.megabytes))
            for name, row in rows.items()
        ),
    )
    print_targets(
        Target(measure, f"under {limit:g} {unit}", f"{value:.3g} {unit}", value < limit)
        for measure, limit, unit, value in (
            ("Median solve", SOLVE_SECONDS, "s", median.solve),
            ("Median command, wall time", COMMAND_SECONDS, "s", median.wall),
            ("Peak memory, after compilation", MEGABYTES, "MB", most.megabytes),
        )
    )


if __name__ == "__main__":
    main()
