"""Wall time and memory of study commands: two workers, a region map, and ten times the jobs.

Run it on an otherwise idle computer with two cores or more. It needs the extra `cluster`.
"""

import argparse
import csv
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.harness import Target, print_targets

PARALLEL = Path(__file__).parents[1] / "problems" / "parallel.toml"


class Measured(NamedTuple):
    seconds: float
    study_megabytes: float
    worker_megabytes: float
    table: list[dict[str, str]]


def run(command: str, *arguments: str) -> Measured:
    """One command in a new folder, with the peak resident memory of it and of its workers."""
    with tempfile.TemporaryDirectory() as folder:
        line = [sys.executable, "-m", "trajopt", command, str(PARALLEL), *arguments, "-o", folder]
        began, own, worker = time.perf_counter(), 0, 0
        process = psutil.Popen(line, stdout=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                own = max(own, process.memory_info().rss)
                worker = max([worker, *(child.memory_info().rss for child in process.children())])
            time.sleep(0.2)
        seconds = time.perf_counter() - began
        [table] = Path(folder).glob("*/*/table.csv")
        rows = list(csv.DictReader(table.read_text("utf-8-sig").splitlines()))
    return Measured(seconds, own / 1e6, worker / 1e6, [{**row, "seconds": ""} for row in rows])


def speed_up() -> list[Target]:
    grid = ["--vary", "layout.slot_length=6.5:9:0.1", "--vary", "vehicle.wheelbase=2.4:2.9:0.05"]
    one, two = (run("sweep", *grid, "--workers", count) for count in "12")
    ratio, same = one.seconds / two.seconds, one.table == two.table
    measured = f"{ratio:.2f} ({one.seconds:.0f} s against {two.seconds:.0f} s)"
    return [
        Target(
            f"Speed-up of two workers, {len(one.table)} variants", "1.6", measured, ratio >= 1.6
        ),
        Target("Their tables, timings aside", "equal", "equal" if same else "differ", same),
    ]


def region() -> list[Target]:
    """On the road only, so that nearly every cell needs a path."""
    found = run("region", "--x=-10:14.5:0.5", "--y=2.05:4.78:0.07", "--workers", "2")
    parkable = sum(row["status"] == "parkable" for row in found.table)
    measure = f"Region of {len(found.table):,} cells, {parkable:,} parkable, two workers"
    return [Target(measure, "30 s", f"{found.seconds:.1f} s", found.seconds < 30)]


def memory() -> list[Target]:
    """Every job has a scene of its own, as caches by scene are what would grow."""
    options = ["--alone", "--effort", "quick", "--no-figures", "--workers", "1"]
    few, many = (
        run("sweep", "--vary", f"layout.slot_length=7.5:{stop}:{step}", *options)
        for stop, step in (("8.49", "0.01"), ("8.499", "0.001"))
    )
    return [
        Target(
            f"Peak memory of the {part}, {len(few.table)} and {len(many.table):,} jobs",
            "within 10%",
            f"{low:.0f} and {high:.0f} MB",
            high <= 1.1 * low,
        )
        for part, low, high in zip(("study", "worker"), few[1:3], many[1:3], strict=True)
    ]


def main() -> None:
    parts = {part.__name__: part for part in (speed_up, region, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    chosen = parser.parse_args().parts
    run("region", "--cells", "4")  # compiles whatever is not yet compiled
    print_targets([target for part in chosen for target in parts[part]()])


if __name__ == "__main__":
    main()
