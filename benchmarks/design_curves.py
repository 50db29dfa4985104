"""The least aisle against the slot's angle: its wall time, and two thresholds that are known."""

import math
import time

import trajopt
from benchmarks.harness import print_table
from trajopt import studies
from trajopt.vehicles.turning import one_move_gap, turning_radii

CAR = {"like": "car"}
ANGLES = (30, 45, 60, 90)
TOLERANCE = 0.01  # m


def aisles() -> None:
    layout = {"kind": "angled", "slot_length": 5.3, "slot_width": 2.4, "aisle_width": 6}
    problem = trajopt.Problem(vehicle=CAR, layout=layout, start={"x": -16}, cost="min-time")
    vary = {"layout.aisle_width": [2.1, 7], "layout.angle_deg": ANGLES}
    began = time.perf_counter()
    study = studies.sweep(problem, vary, threshold=True, most_gear_changes=2, workers=2)
    seconds = time.perf_counter() - began
    cells = [
        "none" if (width := row["layout.aisle_width"]) is None else f"{width:.2f}"
        for row in study.summary
    ]
    rows = [(f"{limit}", *cells[limit::3]) for limit in range(3)]
    print_table(("Gear changes at most", *(f"{angle}° (m)" for angle in ANGLES)), rows)
    print(f"The whole study took {seconds:.0f} s on two workers.\n")


def u_turn() -> tuple[trajopt.Problem, str, float]:
    """From along one wall. The tail swings out, so the start's distance from it is free too."""
    car = trajopt.Problem(vehicle=CAR, start=_pose(0, 0, 0), goal=_pose(9, 0, 0)).scenario.car
    tail = math.hypot(car.turning_radius + car.width / 2, car.rear_overhang)
    problem = trajopt.Problem.from_data(
        {
            "vehicle": CAR,
            "clearance": 0,
            "cost": "min-time",
            "parameters": {"road": 13},
            "boundary": [[-25, 0], [25, 0], [25, "road"], [-25, "road"]],
            "start": _pose(-15, 2, 0),
            "goal": _pose(-12, 8, 180),
        }
    )
    return problem, "road", tail + turning_radii(car)["outer front corner"]


def parallel() -> tuple[trajopt.Problem, str, float]:
    """Between two cars, with the kerb far enough away for the tail to swing."""
    layout = {"kind": "parallel", "slot_length": 8, "slot_width": 3, "aisle_width": 5}
    problem = trajopt.Problem(vehicle=CAR, layout=layout, clearance=0, cost="min-time")
    car = problem.scenario.car
    back = f"{car.rear_overhang + 0.002} - gap / 2"
    fields = {"parameters.gap": 8, "layout.slot_length": "gap", "start.x": 9}
    fields |= {"goal.x": back, "goal.y": 0, "goal.heading_deg": 0}
    return problem.with_fields(fields), "gap", one_move_gap(car)


def _pose(x: float, y: float, heading: float) -> dict[str, float]:
    return {"x": x, "y": y, "heading_deg": heading}


def least(problem: trajopt.Problem, name: str, known: float) -> float:
    """Find the threshold of a parameter for one move, from a range that is not centred on it."""
    vary = {name: [math.floor(known) - 0.5, math.ceil(known) + 1]}
    study = studies.sweep(problem, vary, threshold=True, most_gear_changes=0, tolerance=TOLERANCE)
    return float(study.summary[0][f"parameters.{name}"])


def main() -> None:
    trajopt.solve(parallel()[0])  # compile before the clock starts
    aisles()
    cases = {"The road for a U-turn": u_turn(), "The gap for parallel parking": parallel()}
    rows = [(title, f"{case[2]:.3f}", f"{least(*case):.2f}") for title, case in cases.items()]
    print_table(("In one move", "Closed form (m)", "Found, in steps of 0.01 m"), rows)


if __name__ == "__main__":
    main()
