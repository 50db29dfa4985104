"""Time and peak memory of whole commands, with their figures. Needs Linux."""

import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.harness import (
    PROBLEMS,
    case_file,
    case_options,
    print_table,
    with_progress,
)

CONTEST = PROBLEMS / "contest"
POLL = 0.25  # s between looks at the memory


class Usage(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def run_command(folder: str, *words: object) -> Usage:
    """Run trajopt in a new process, with its outputs and caches under `folder`."""
    command = [sys.executable, "-m", "trajopt", *map(str, words), "-o", folder]
    environment = {**os.environ, "XDG_CACHE_HOME": str(Path(folder, "cache"))}
    began = time.perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        _, status, used = os.wait4(process.pid, 0)
    wall = time.perf_counter() - began
    if status:
        sys.exit(f"{command} failed")
    return Usage(used.ru_utime + used.ru_stime, wall, used.ru_maxrss * 1024 / 1e6)


def first_run(folder: str, file: Path) -> Usage:
    """Solve with an empty cache. The memory is that of all its processes together."""
    most = 0.0
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(run_command, folder, "solve", file)
        while not wait([running], POLL).done:
            with contextlib.suppress(psutil.Error):
                family = psutil.Process().children(recursive=True)
                most = max(most, sum(one.memory_full_info().pss for one in family) / 1e6)
    return running.result()._replace(megabytes=most)


def main() -> None:
    files = [case_file(case) for case in case_options(__doc__).parse_args().cases]
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as other:
        rows = {
            "The first `solve`, which compiles": first_run(folder, files[0]),
            "The same with a trailer": first_run(other, PROBLEMS / "caravan.toml"),
        }
        usages = [run_command(folder, "solve", file) for file in with_progress(files)]
        rows["A TPCAP case: the median"] = Usage(*map(statistics.median, zip(*usages, strict=True)))
        rows["The most of any case"] = Usage(*map(max, zip(*usages, strict=True)))
        rows["The contest's best slot"] = run_command(folder, "solve", CONTEST / "best-slot.toml")
        report = ["report", CONTEST / "paper.toml", "--lang", "zh"]
        for name in ("The contest's report", "The same report again"):
            rows[name] = run_command(folder, *report, "--workers", "1")
    print_table(
        ("Command", "CPU (s)", "Wall (s)", "Peak memory (MB)"),
        ((name, f"{cpu:.1f}", f"{wall:.1f}", round(mb)) for name, (cpu, wall, mb) in rows.items()),
    )


if __name__ == "__main__":
    main()
