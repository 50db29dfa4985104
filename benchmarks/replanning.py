"""Replanning from points along our own jerk-limited trajectories, and parking in traffic."""

import argparse
import math
import os
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np

import trajopt
from benchmarks.harness import Target, print_table, print_targets, timed_solve, with_progress
from trajopt.costs import Cost
from trajopt.motion.metrics import measure
from trajopt.motion.splicing import since
from trajopt.pipeline.replanner import Replanner
from trajopt.problem.traffic import REACTION_TIME

PROBLEMS = Path(__file__).parents[1] / "problems"
SCENES: list[tuple[str, dict[str, Any]]] = [
    *((f"contest/slot-{slot}", {}) for slot in (10, 31, 82)),
    *((name, {"vehicle.max_jerk": 1}) for name in ("parallel", "perpendicular", "angled")),
    *(
        (name, {"vehicle.max_jerk": 2, "cost": "min-time"})
        for name in ("parallel", "perpendicular", "angled", "obstacle-course")
    ),
]


class Point(NamedTuple):
    """The replans from one point. A ratio is a cost over what was left of the old plan."""

    verified: bool
    ratio: float
    seconds: float
    fresh_seconds: float | None
    new_ratio: float  # of a new plan, whether or not it was better than the old
    stop: str


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    began = time.process_time()
    return work(), time.process_time() - began


def replan_at(problem: trajopt.Problem, old: trajopt.Trajectory, now: float) -> Point:
    cost = Cost(problem.weights)
    new, seconds = timed(lambda: trajopt.replan(problem, old, now))
    forced = Replanner(problem, problem.scenario, cost, old, now, REACTION_TIME)
    join, offer = forced.join, forced.solve(problem.scenario.single_goal, quick=True)

    def cost_of(motion: trajopt.Trajectory) -> float:
        return cost.total(measure(problem.scenario, since(motion, join)))

    # The whole motion is verified here, from the old start and across the join.
    verified = new.status == "verified" and trajopt.verify(problem, new.trajectory).passed
    state = {"x": old.x, "y": old.y, "speed": old.v, "acceleration": old.a}
    state |= {"heading_deg": np.degrees(old.theta), "steering_deg": np.degrees(old.delta)}
    fresh = None
    with suppress(trajopt.ProblemError):  # a state on a limit may be refused as a start
        start = {name: round(float(column[join]), 7) for name, column in state.items()}
        fresh = timed_solve(problem.with_fields({"start": start})).seconds
    return Point(
        verified,
        cost_of(new.trajectory) / cost_of(old) if verified else math.inf,
        seconds,
        fresh,
        offer.cost / cost_of(old) if offer else math.inf,
        forced.to_rest("it was told to").status,
    )


def replans(count: int) -> list[Target]:
    points, rows = [], []
    for name, fields in with_progress(SCENES):
        problem = trajopt.load(PROBLEMS / f"{name}.toml", fields)
        old = trajopt.solve(problem).trajectory
        assert old is not None
        times = (np.arange(count) + 0.5) / count * (old.duration - 2 * REACTION_TIME)
        own = [replan_at(problem, old, now) for now in times.tolist()]
        points += own
        stops = sum(point.stop == "stopped" for point in own)
        worst = max(point.new_ratio for point in own)
        jerk = problem.scenario.car.max_jerk
        rows.append((name, jerk, sum(point.verified for point in own), f"{worst:.3f}", stops))
    print_table(("Problem", "Jerk limit", "Verified", "Worst new plan over old", "Stops"), rows)
    total, verified = len(points), sum(point.verified for point in points)
    worst, solved = max(p.ratio for p in points), sum(p.new_ratio < math.inf for p in points)
    close, stops = sum(p.new_ratio <= 1.02 for p in points), sum(row[-1] for row in rows)
    paired = [point for point in points if point.fresh_seconds is not None]
    ours, fresh = median(p.seconds for p in paired), median(p.fresh_seconds or 0 for p in paired)
    speed = f"{ours:.2f} s against {fresh:.2f} s, at {len(paired)} points"
    return [
        Target("Replans verified", "all", f"{verified} of {total}", verified == total),
        Target("Worst cost over what was left", "1.02", f"{worst:.3f}", worst <= 1.02),
        Target("Median CPU time against a fresh solve", "no more", speed, ours <= fresh),
        Target("New plans verified, and within 2%", "", f"{solved}, and {close}", None),
        Target("Stops verified", "", f"{stops} of {total}", None),
    ]


def traffic(runs: int, factor: int) -> list[Target]:
    rates = {f"traffic.{name}_per_hour": 30 * factor for name in ("arrivals", "departures")}
    problem = trajopt.load(PROBLEMS / "contest/traffic.toml", rates)
    with tempfile.TemporaryDirectory() as folder:
        began = sum(os.times()[:4])  # with the worker's, except on Windows
        study = trajopt.traffic(problem, runs, folder=folder, workers=1)
        seconds = sum(os.times()[:4]) - began
    again = trajopt.traffic(problem, max(1, runs // 10), workers=1)
    alike = sum(
        {**first, "seconds": 0} == {**second, "seconds": 0}
        for first, second in zip(study.rows, again.rows, strict=False)
    )
    shown = (
        [round(v, 2) if isinstance(v, float) else v for v in r.values()] for r in study.summary
    )
    print_table(list(study.summary[0]), shown)
    print(Counter(study.column("status")), Counter(study.column("slot")), end="\n\n")
    parked, at = study.summary[0]["parked"], f"at {30 * factor} cars an hour"
    return [
        Target(f"Parked and verified, {at}", "98%", f"{parked} of {runs}", parked >= 0.98 * runs),
        Target(f"CPU time, {at}", "600 s", f"{seconds:.0f} s", seconds <= 600),
        Target(
            f"Repeated alike, {at}",
            "all",
            f"{alike} of {len(again.rows)}",
            alike == len(again.rows),
        ),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, default=10, help="on each of ten trajectories")
    parser.add_argument("--runs", type=int, default=100, help="of traffic, at each rate")
    options = parser.parse_args()
    targets = replans(options.points) if options.points else []
    for factor in (1, 10) if options.runs else ():
        targets += traffic(options.runs, factor)
    print_targets(targets)


if __name__ == "__main__":
    main()
