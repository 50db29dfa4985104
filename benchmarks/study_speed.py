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

from benchmarks.harness import PROBLEMS, print_table

PARALLEL = PROBLEMS / "parallel.toml"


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
    untimed = [{key: cell for key, cell in row.items() if "seconds" not in key} for row in rows]
    return Measured(seconds, own / 1e6, worker / 1e6, untimed)


def speed_up() -> list[tuple[str, str]]:
    grid = ["--vary", "layout.slot_length=6.5:9:0.1", "--vary", "vehicle.wheelbase=2.4:2.9:0.05"]
    one, two = (run("sweep", *grid, "--workers", count) for count in "12")
    measure = f"A sweep of {len(one.table)} variants: one worker; two; their tables, but for times"
    same = "equal" if one.table == two.table else "different"
    return [(measure, f"{one.seconds:.0f} s; {two.seconds:.0f} s; {same}")]


def region() -> list[tuple[str, str]]:
    """On the road only, so that nearly every cell needs a path."""
    found = run("region", "--x=-10:14.5:0.5", "--y=2.05:4.78:0.07", "--workers", "2")
    parkable = sum(row["status"] == "parkable" for row in found.table)
    measure = f"A region of {len(found.table):,} cells, {parkable:,} parkable, two workers"
    return [(measure, f"{found.seconds:.0f} s")]


def memory() -> list[tuple[str, str]]:
    """Every job has a scene of its own, as caches by scene are what would grow."""
    options = ["--alone", "--effort", "quick", "--no-figures", "--workers", "1"]
    few, many = (
        run("sweep", "--vary", f"layout.slot_length=7.5:{stop}:{step}", *options)
        for stop, step in (("8.49", "0.01"), ("8.499", "0.001"))
    )
    return [
        (
            f"Peak memory of the {part}, {len(few.table)} and {len(many.table):,} jobs",
            f"{low:.0f} and {high:.0f} MB",
        )
        for part, low, high in zip(("study", "worker"), few[1:3], many[1:3], strict=True)
    ]


def main() -> None:
    parts = {part.__name__: part for part in (speed_up, region, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    chosen = parser.parse_args().parts
    run("region", "--cells", "4")  # compiles whatever is not yet compiled
    print_table(("Study", "Result"), [row for part in chosen for row in parts[part]()])


if __name__ == "__main__":
    main()
