"""The choice of a slot in a car park whose free slots are drawn at random."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Unpack

import numpy as np

from trajopt.core.statistics import wilson_interval
from trajopt.problem.problem import Problem
from trajopt.problem.schema import ANY
from trajopt.studies.engine.jobs import Job, Row, Variant, check_count, check_size
from trajopt.studies.engine.runner import RunOptions, start
from trajopt.studies.rows import is_solved, quartiles, tabulate
from trajopt.studies.study import Study
from trajopt.studies.tasks import solve_alone
from trajopt.wording import Message, bad_input

FREE_SHARE = 0.2  # if the problem has no occupied slot to go by


def occupancy(
    problem: Problem, draws: int = 30, free: float | None = None, **running: Unpack[RunOptions]
) -> Study:
    """Draw a car park's free slots at random, and park in the best one; a row for each draw.

    A draw depends only on the problem's seed and its own number, so more draws add to earlier ones.

    Args:
        draws: How many random states of the car park to solve.
        free: The probability that a slot is free; by default the share that is free in the problem.
        running: The keywords of `RunOptions`, such as `folder` and `workers`.

    Raises:
        ProblemError: The problem has no rows of slots, or an argument is invalid.
    """
    problem = problem.without_moves()
    if problem.car_park is None or not problem.car_park.rows:
        raise bad_input("running.occupancy_needs_slots", "car_park")
    slots = problem.car_park.slots
    if free is None:
        vacant = sum(not slot.occupied for slot in slots)
        free = vacant / len(slots) if 0 < vacant < len(slots) else FREE_SHARE
    if not 0 < free <= 1:
        raise bad_input("running.not_probability", "free", free=free)
    check_count(draws, "draws")
    check_size(draws, "draws")
    numbers = np.array([int(slot.name) for slot in slots])
    labels, jobs = [], []
    for draw in range(1, draws + 1):
        chances = np.random.default_rng([problem.seed, draw]).random(len(slots))
        drawn = numbers[chances < free].tolist()
        labels.append({"draw": draw, "free_slots": " ".join(map(str, drawn))})
        variant = Variant.of(problem, {"car_park.free": drawn, "goal.slot": ANY, "traffic": None})
        jobs.append(Job(solve_alone, variant, {"keep": False}))
    with start(running) as engine:
        found = [
            {"slot": None, **done.row} for done in engine.run(jobs, Message("running.parking"))
        ]
        rows = tabulate(labels, found)
        fields, settings = ("draw", "free_slots"), {"free": free, "draws": draws}
        study = Study("occupancy", (problem,), fields, rows, _summary(rows), [], settings)
        return engine.finish(study)


def _summary(rows: Sequence[Row]) -> list[Row]:
    """For each slot that was chosen, most often first; then for any slot (`None`)."""
    parked = list(filter(is_solved, rows))
    by_slot = defaultdict(list)
    for row in parked:
        by_slot[row["slot"]].append(row)
    groups = sorted(by_slot.items(), key=lambda group: (-len(group[1]), group[0]))
    summary = []
    for slot, own in (*groups, (None, parked)):
        low, high = wilson_interval(len(own), len(rows))
        entry = {"slot": slot, "chosen": len(own), "share": len(own) / len(rows)}
        entry |= {"share_low": low, "share_high": high}
        summary.append(entry | quartiles(own, "time") | quartiles(own, "length"))
    return summary
