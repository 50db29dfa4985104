"""The time and memory that reading a ROS map takes, beside the time of a solve in it."""

import argparse
import multiprocessing
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import tomli_w
from PIL import Image

import trajopt
from benchmarks.harness import (
    print_table,
    shared_file,
    timed_solve,
)
from trajopt.files.maps import tracing

REPEATS = 3
CART = {
    **{"wheelbase": 0.65, "front_overhang": 0.17, "rear_overhang": 0.16, "width": 0.75},
    **{"turning_radius": 1.6, "turning_radius_at": "rear-axle", "max_steering_rate_deg": 45},
    **{"max_speed": 1.5, "max_acceleration": 1.0},
}
ROUTE = {
    "start": {"x": 2, "y": -20, "heading_deg": 90},
    "goal": {"x": -5.4, "y": 21.5, "heading_deg": -90},
}


def write_tiled(source: Path, folder: Path, rows: int, columns: int) -> tuple[Path, int]:
    """Write a problem in copies of the map, side by side. Gives the file and the cells' count."""
    pixels = np.tile(np.asarray(Image.open(source.with_suffix(".pgm"))), (rows, columns))
    Image.fromarray(pixels).save(folder / source.with_suffix(".pgm").name)
    (folder / source.name).write_bytes(source.read_bytes())
    data = {"map": {"file": source.name}, "vehicle": CART, **ROUTE}
    (folder / "problem.toml").write_text(tomli_w.dumps(data), "utf-8")
    return folder / "problem.toml", pixels.size


def reading(file: Path) -> tuple[float, float | None]:
    """Give the least CPU seconds of `load`, and this process's peak memory (MB) if it is known."""
    seconds = []
    for _ in range(REPEATS):
        tracing._traced.cache_clear()  # each reading is a first one
        began = time.process_time()
        trajopt.load(file)
        seconds.append(time.process_time() - began)
    status = Path("/proc/self/status")
    if not status.is_file():
        return min(seconds), None
    return min(seconds), int(status.read_text("utf-8").partition("VmHWM:")[2].split()[0]) / 1000


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    source = shared_file("maps/warehouse.yaml") or sys.exit(
        "Set TRAJOPT_SHARED to a folder that holds maps/warehouse.yaml and maps/warehouse.pgm, "
        "from nav2_bringup/maps in https://github.com/ros-navigation/navigation2"
    )
    table = []
    for tiles in ((1, 1), (2, 5)):
        with tempfile.TemporaryDirectory() as folder:
            file, cells = write_tiled(source, Path(folder), *tiles)
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                seconds, memory = pool.apply(reading, (file,))
            problem = trajopt.load(file)
        run = min((timed_solve(problem) for _ in range(REPEATS)), key=lambda run: run.seconds)
        vertices = sum(len(ring) for solid in problem.scenario.solids for ring in solid.rings)
        peak = f"{memory:.0f} MB" if memory else "not measured"
        solved = f"{run.seconds:.2f}, {run.result.status}, {run.result.metrics['length']:.1f} m"
        table.append((f"{cells:,}", f"{vertices:,}", f"{seconds:.2f}", peak, solved))
    print_table(("Cells", "Vertices", "Read (s)", "Peak memory", "Solve (s)"), table)


if __name__ == "__main__":
    main()
