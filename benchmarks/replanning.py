"""Replanning from points along our own jerk-limited trajectories, and parking in traffic."""

import argparse
import math
import os
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from statistics import median
from typing import Any, NamedTuple

import numpy as np

import trajopt
from benchmarks.harness import (
    PROBLEMS,
    print_detail,
    print_table,
    timed_solve,
    with_progress,
)
from trajopt.costs import Cost
from trajopt.motion.metrics import measure
from trajopt.motion.splicing import since
from trajopt.pipeline.replanner import Replanner
from trajopt.problem.traffic import REACTION_TIME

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


Rows = list[tuple[str, str]]


def replans(count: int) -> Rows:
    points = []
    for name, fields in with_progress(SCENES):
        problem = trajopt.load(PROBLEMS / f"{name}.toml", fields)
        old = trajopt.solve(problem).trajectory
        assert old is not None
        times = (np.arange(count) + 0.5) / count * (old.duration - 2 * REACTION_TIME)
        points += [replan_at(problem, old, now) for now in times.tolist()]
    total, verified = len(points), sum(point.verified for point in points)
    worst, solved = max(p.ratio for p in points), sum(p.new_ratio < math.inf for p in points)
    close, stops = (
        sum(p.new_ratio <= 1.02 for p in points),
        sum(p.stop == "stopped" for p in points),
    )
    paired = [point for point in points if point.fresh_seconds is not None]
    ours, fresh = median(p.seconds for p in paired), median(p.fresh_seconds or 0 for p in paired)
    return [
        ("Replans verified, across the join", f"{verified} of {total}"),
        ("Their worst cost over what was left of the old plan", f"{worst:.3f}"),
        ("Median CPU (s): a replan; a fresh solve", f"{ours:.2f}; {fresh:.2f}"),
        ("Forced new plans: verified; within 2% of what was left", f"{solved}; {close}"),
        ("Forced stops verified", f"{stops}"),
    ]


def traffic(runs: int, factor: int) -> Rows:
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
    print_detail(*study.summary, Counter(study.column("status")))
    parked, same = study.summary[0]["parked"], f"{alike} of {len(again.rows)}"
    measure = f"Traffic of {30 * factor} cars an hour: parked; repeated alike; CPU (s)"
    return [(measure, f"{parked} of {runs}; {same}; {seconds:.0f}")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, default=10, help="on each of ten trajectories")
    parser.add_argument("--runs", type=int, default=100, help="of traffic, at each rate")
    options = parser.parse_args()
    rows = replans(options.points) if options.points else []
    for factor in (1, 10) if options.runs else ():
        rows += traffic(options.runs, factor)
    print_table(("Measure", "Result"), rows)


if __name__ == "__main__":
    main()
