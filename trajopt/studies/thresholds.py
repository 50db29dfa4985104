"""The last value of a field that can be solved, for each number of gear changes.

Each limit on gear changes has a bisection of its own, between the hardest value solved so far and
the nearest that failed. A probe starts from that solution. A failure proves nothing, so it is
final only when the probe started from the solution right beside it.
"""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from trajopt import pipeline
from trajopt.core.formulas import Own
from trajopt.core.trajectory import Trajectory
from trajopt.costs import Cost
from trajopt.errors import NotConverged
from trajopt.problem.problem import Problem
from trajopt.problem.settings import Settings
from trajopt.studies.engine.jobs import (
    LOST,
    Job,
    Outcome,
    Row,
    Variant,
    check_count,
    check_size,
)
from trajopt.studies.engine.runner import Done, Engine
from trajopt.studies.rows import EFFORT, is_solved, tabulate
from trajopt.studies.side_effects import swept_variant
from trajopt.studies.tasks import aimed_like, judge, solve_alone, solve_from
from trajopt.studies.values import is_number
from trajopt.wording import Message, bad_input

PROBE_ITERATIONS = 4000  # of a probe's search; near a threshold most searches spend all they have
MAX_GEAR_CHANGES = 50
FINEST = 1e-6  # tolerance, as a share of the range
_COUNTS = (*Settings.model_fields, "max_gear_changes", "goal.slot")


class Solved(NamedTuple):
    """A value of the field, and the job that solved it."""

    value: float
    done: Done


@dataclass
class Bisection:
    """The search for the threshold under one `limit` on gear changes.

    Values are signed so that lower is harder. `failed` maps each failed value to the jobs that
    its probe started from.
    """

    limit: int
    failed: dict[float, tuple[str, ...]] = field(default_factory=dict)
    loosened: set[float] = field(default_factory=set)
    lost: Row | None = None

    def best(self, solved: Sequence[Solved]) -> Solved | None:
        """Give the hardest value that is solved within the limit."""
        within = [entry for entry in solved if entry.done.row["gear_changes"] <= self.limit]
        return min(within, key=lambda e: (e.value, -e.done.row["gear_changes"]), default=None)

    def may_loosen(self, best: Solved) -> bool:
        """Whether the search is stuck at a solution with fewer gear changes than the limit."""
        stuck = not self.lost and self.nearest_failure(best) is not None
        unused = bool(best.done.row["gear_changes"] < self.limit)
        return stuck and unused and best.value not in self.loosened

    def nearest_failure(self, best: Solved) -> float | None:
        """Give the failed value that is next harder than `best`."""
        return max((value for value in self.failed if value < best.value), default=None)

    def next_value(
        self, best: Solved | None, ends: tuple[float, float], tolerance: float
    ) -> float | None:
        """Give the next value to probe, or `None` when the search has ended."""
        if self.lost:
            return None
        if best is None:
            return None if ends[1] in self.failed else ends[1]
        failure = self.nearest_failure(best)
        low = ends[0] if failure is None else failure
        middle = round(round((low + best.value) / 2 / tolerance) * tolerance, 12)
        if low < middle < best.value:
            return middle
        return None if low == best.value or self.failed.get(low) == (best.done.key,) else low


def check_threshold(
    axes: Mapping[str, Sequence[Any]], most_gear_changes: int, tolerance: float | None
) -> None:
    """Raise `ProblemError` unless a threshold can be sought for these arguments of `sweep`."""
    name, values = next(iter(axes.items()))
    is_count = name in _COUNTS or name.split(".")[0] in _COUNTS
    if len(axes) > 1 or is_count or len(values) < 2 or not all(map(is_number, values)):
        raise bad_input("running.threshold_field", "threshold")
    check_count(most_gear_changes, Message("running.most_gear_changes"), least=0)
    check_size(
        most_gear_changes, Message("running.most_gear_changes"), MAX_GEAR_CHANGES, "gear changes"
    )
    finest = FINEST * (max(values) - min(values))
    if tolerance is not None and not finest <= tolerance < math.inf:
        raise bad_input("running.tolerance_range", "tolerance", finest=finest, tolerance=tolerance)


def find_thresholds(
    engine: Engine,
    variants: Sequence[Variant],
    grid: Sequence[Done],
    most_gear_changes: int,
    tolerance: float | None,
) -> list[Row]:
    """Give a row with the threshold for each number of gear changes, from a finished sweep.

    The harder end of the range is the one that needs more gear changes, or is not solved at all.
    By default the tolerance is about a hundredth of the range.
    """
    problem, [name] = variants[0].base, variants[0].fields
    values: list[Any] = [variant.fields[name] for variant in variants]
    pairs = zip(values, grid, strict=True)
    found = [Solved(value, done) for value, done in pairs if is_solved(done.row)]
    tried = _try_ends(engine, problem, name, found, (min(values), max(values)), most_gear_changes)
    found += [Solved(value, done) for (value, _), done in tried.items() if is_solved(done.row)]
    fewest = [_fewest_gear_changes(found, end(values)) for end in (min, max)]
    sign = 1 if fewest[0] >= fewest[1] else -1
    ends = min(sign * value for value in values), max(sign * value for value in values)
    tolerance = tolerance or 10 ** math.floor(math.log10((ends[1] - ends[0]) / 50))
    solved = [Solved(sign * value, done) for value, done in found]
    searches = [Bisection(limit) for limit in range(most_gear_changes + 1)]
    for (end, limit), done in tried.items():
        if not is_solved(done.row) and done.row["status"] not in LOST:
            searches[limit].failed[sign * end] = ()
    while True:
        probes, jobs = [], []
        for search in searches:
            best = search.best(solved)
            task, value = probe, search.next_value(best, ends, tolerance)
            if value is None and best and search.may_loosen(best):
                search.loosened.add(best.value)
                task, value = loosen, best.value
            if value is not None:
                fields = {name: sign * value, "max_gear_changes": search.limit}
                donors = (best.done.key,) if best else ()
                probes.append((search, value, donors))
                jobs.append(Job(task, swept_variant(problem, fields), donors=donors))
        if not jobs:
            break
        for (search, value, donors), done in zip(
            probes, engine.run(jobs, Message("running.bisecting")), strict=True
        ):
            if is_solved(done.row):
                solved.append(Solved(value, done))
            elif done.row["status"] in LOST:
                search.lost = done.row
            elif value not in search.loosened:
                search.failed[value] = donors
    labels, rows = [], []
    for search in searches:
        best = None if search.lost else search.best(solved)
        failure = None if best is None else search.nearest_failure(best)
        labels.append(
            {
                "max_gear_changes": search.limit,
                "bound": "smallest" if sign > 0 else "largest",
                name: None if best is None else sign * best.value,
                "unsolved_at": None if failure is None else sign * failure,
                "both_ends_solved": best is not None and max(fewest) <= search.limit,
            }
        )
        rows.append(search.lost or (best.done.row if best else {"status": "no_path"}))
    effort = ("donor", "started_from", *EFFORT)
    return tabulate(labels, rows, without=effort)


def probe(problem: Problem, own: Own, *donors: Trajectory) -> Outcome:
    """Look for any answer: from the donor's manoeuvre if that works, or else by a short search."""
    if problem.optimize and (outcome := solve_from(problem, own, *donors)).trajectory:
        return outcome
    budget = min(problem.search.max_iterations, PROBE_ITERATIONS)
    return solve_alone(problem.with_fields({"search.max_iterations": budget}), own)


def loosen(problem: Problem, own: Own, *donors: Trajectory) -> Outcome:
    """Re-solve the donor's problem for least time, so that it may take one more gear change.

    Near its own threshold a manoeuvre is slow, so one with more gear changes is often quicker.
    The bisection can then go on from that manoeuvre.
    """
    [donor] = donors
    brisk: dict[str, object] = {"cost": "min-time", "effort": "thorough"}
    if Cost(problem.weights).needs_continuous_acceleration(problem.scenario.car):
        brisk["cost.jerk"] = 1e-3
    with suppress(NotConverged):
        trajectory = pipeline.optimize(
            aimed_like(problem.with_fields(brisk), donor), donor, constraints=own.constraints
        )
        if problem.optimize and not problem.moves and (row := judge(problem, own, trajectory)):
            return Outcome({"status": "verified", **row}, trajectory)
    return Outcome({"status": "no_path"})


def _try_ends(
    engine: Engine,
    problem: Problem,
    name: str,
    solved: Sequence[Solved],
    ends: tuple[float, float],
    most_gear_changes: int,
) -> dict[tuple[float, int], Done]:
    """Probe each solved end with fewer gear changes, as its cost may use more than it needs."""
    trials = [
        (value, limit)
        for value, done in solved
        if value in ends
        for limit in range(min(done.row["gear_changes"], most_gear_changes + 1))
    ]
    jobs = [
        Job(probe, swept_variant(problem, {name: value, "max_gear_changes": limit}))
        for value, limit in trials
    ]
    return dict(
        zip(trials, engine.run(jobs, Message("running.trying_ends")) if jobs else (), strict=True)
    )


def _fewest_gear_changes(solved: Sequence[Solved], value: float) -> float:
    counts = [entry.done.row["gear_changes"] for entry in solved if entry.value == value]
    return min(counts, default=math.inf)
