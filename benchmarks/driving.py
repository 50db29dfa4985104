"""How often a simulated car parks: `python -m benchmarks.driving [TPCAP_FOLDER]`."""

import math
import sys
import time
from pathlib import Path
from typing import Any

from trajopt.files.problems import load
from trajopt.simulation.driving.tracking.drives import Drive
from trajopt.simulation.practice import drive, lesson

PROBLEMS = Path(__file__).parents[1] / "problems"
EXAMPLES = ("parallel", "perpendicular", "angled")
ERRORS: dict[str, Any] = {"lag": 0.3, "steering_error_deg": 2, "position_noise": 0.02}
PERFECT: dict[str, Any] = {"lag": 0, "steering_error_deg": 0, "position_noise": 0}


def outcomes(driven: Drive) -> str:
    return " / ".join(str(driven.count(name)) for name in ("parked", "contact", "missed"))


def examples() -> None:
    print("parked / contact / missed, of 200 runs")
    for name in EXAMPLES:
        problem = load(PROBLEMS / f"{name}.toml")
        closed = drive(problem, runs=200, **ERRORS)
        blind = drive(problem, runs=200, open_loop=True, **ERRORS)
        bare = drive(problem, runs=200, reserve=0, **ERRORS)
        [ideal] = drive(problem, runs=1, open_loop=True, **PERFECT).endings
        print(
            f"  {name}: feedback {outcomes(closed)}, open loop {outcomes(blind)}; "
            f"worst final error {max(e.position_error for e in closed.endings):.3f} m; "
            f"least clearance {closed.worst.ending.clearance:.3f} m, "
            f"without a reserve {bare.worst.ending.clearance:.3f} m; "
            f"no errors, open loop {1000 * ideal.position_error:.2f} mm"
        )


def speed() -> None:
    began = time.process_time()
    drive(load(PROBLEMS / "parallel.toml"), runs=1000, **ERRORS)
    print(f"1,000 parallel runs, with planning: {time.process_time() - began:.1f} s of CPU")


def teaching_car() -> None:
    for gap in (6.98, 6.99):
        fields = {"clearance": 0, "layout.slot_length": gap, "start.y": 2.3, "optimize": False}
        taught = lesson(load(PROBLEMS / "parallel.toml", fields))
        print(
            f"gap {gap} m (formula {taught.needed_gap:.3f} m), switching at "
            f"{math.degrees(taught.manoeuvre.angle):.1f} deg: {taught.on_time.ending.outcome}"
        )


def tpcap(folder: Path) -> None:
    for number in range(1, 21):
        problem = load(folder / f"Case{number}.csv")
        began = time.process_time()
        driven = drive(problem, runs=200, **ERRORS)
        spent = time.process_time() - began
        [ideal] = drive(problem, runs=1, open_loop=True, **PERFECT).endings
        print(
            f"TPCAP {number}: {outcomes(driven)}, reserve {driven.plan.kept.clearance:.3f} m; "
            f"{driven.gear_changes} gear changes for {driven.plan.solved_gear_changes}, "
            f"{spent:.0f} s; no errors, open loop {ideal.outcome}, "
            f"{1000 * ideal.position_error:.2f} mm"
        )


if __name__ == "__main__":
    examples()
    speed()
    teaching_car()
    if sys.argv[1:]:
        tpcap(Path(sys.argv[1]))
