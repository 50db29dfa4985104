"""The last value of a field that can be solved, for each number of gear changes.

Each limit on gear changes has a bisection of its own, between the hardest value solved so far and
the nearest that failed. A probe starts from that solution. A failure proves nothing, so it is
final only when the probe started from the solution right beside it.

With a second field, each of its values has such bisections. They advance together, and that last
probe also starts from the solutions of the neighbouring values.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from trajopt import pipeline
from trajopt.core.formulas import Own
from trajopt.core.trajectory import HITCHES, Trajectory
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
from trajopt.studies.values import is_number, shown
from trajopt.wording import Message, bad_input

PROBE_ITERATIONS = 4000  # of a probe's search; near a threshold most searches spend all they have
PROBE_NLP_ITERATIONS = 100  # from a donor; one that takes longer is nearly always infeasible
MAX_GEAR_CHANGES = 50
MANOEUVRE_ROWS = 400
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


@dataclass
class Series:
    """The bisections for one value of the second field, which is in `fixed` if there is one."""

    fixed: dict[str, Any]
    searches: list[Bisection]
    solved: list[Solved] = field(default_factory=list)
    fewest: tuple[float, float] = (math.inf, math.inf)  # gear changes at the least and most value


def check_threshold(
    axes: Mapping[str, Sequence[Any]], most_gear_changes: int, tolerance: float | None
) -> None:
    """Raise `ProblemError` unless a threshold can be sought for these arguments of `sweep`."""
    name, values = next(iter(axes.items()))
    is_count = name in _COUNTS or name.split(".")[0] in _COUNTS
    if "max_gear_changes" in axes or is_count or len(values) < 2 or not all(map(is_number, values)):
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
) -> tuple[list[Row], list[Row]]:
    """Find the first field's thresholds from a finished sweep.

    The harder end of the range is the one that needs more gear changes, or is not solved at all.
    By default the tolerance is about a hundredth of the range.

    Returns:
        A row for each value of any second field and each number of gear changes, and for each
        row the manoeuvre at its threshold.
    """
    problem, name = variants[0].base, next(iter(variants[0].fields))
    values: list[Any] = [variant.fields[name] for variant in variants]
    every: dict[str, Series] = {}
    for variant, value, done in zip(variants, values, grid, strict=True):
        fixed = {other: given for other, given in variant.fields.items() if other != name}
        searches = [Bisection(limit) for limit in range(most_gear_changes + 1)]
        own = every.setdefault(repr(fixed), Series(fixed, searches))
        own.solved += [Solved(value, done)] * is_solved(done.row)
    series = list(every.values())
    sign = _try_ends(engine, problem, name, series, (min(values), max(values)))
    ends = min(sign * value for value in values), max(sign * value for value in values)
    tolerance = tolerance or 10 ** math.floor(math.log10((ends[1] - ends[0]) / 50))
    while probes := list(_next_probes(series, ends, tolerance)):
        # Of probes that differ only in their limit, the most generous one answers for all.
        steps = [(id(one.series), one.task, one.value, one.donors[:1]) for one in probes]
        jobs = {step: one.job(problem, name, sign) for step, one in zip(steps, probes, strict=True)}
        done_jobs = engine.run(list(jobs.values()), Message("running.bisecting"))
        answers = dict(zip(jobs, done_jobs, strict=True))
        for one, done in zip(probes, (answers[step] for step in steps), strict=True):
            if is_solved(done.row):
                one.series.solved.append(Solved(one.value, done))
            elif done.row["status"] in LOST:
                one.search.lost = done.row
            elif one.value not in one.search.loosened:
                one.search.failed[one.value] = one.donors[:1]
    labels, rows, manoeuvres = [], [], []
    for own in series:
        for search in own.searches:
            best = None if search.lost else search.best(own.solved)
            failure = None if best is None else search.nearest_failure(best)
            labels.append(
                {
                    **{other: shown(given) for other, given in own.fixed.items()},
                    "max_gear_changes": search.limit,
                    "bound": "smallest" if sign > 0 else "largest",
                    name: None if best is None else sign * best.value,
                    "unsolved_at": None if failure is None else sign * failure,
                    "both_ends_solved": best is not None and max(own.fewest) <= search.limit,
                }
            )
            rows.append(search.lost or (best.done.row if best else {"status": "no_path"}))
            manoeuvres.append(_thinned(engine.trajectory(best.done.key)) if best else {})
    return tabulate(labels, rows, without=("donor", "started_from", *EFFORT)), manoeuvres


class Probe(NamedTuple):
    """One step of a bisection: a `task` at a signed `value`, from the `donors`' solutions."""

    series: Series
    search: Bisection
    task: Callable[..., Outcome]
    value: float
    donors: tuple[str, ...]

    def job(self, problem: Problem, name: str, sign: int) -> Job:
        fields = {name: sign * self.value, **self.series.fixed}
        variant = swept_variant(problem, fields | {"max_gear_changes": self.search.limit})
        return Job(self.task, variant, donors=self.donors)


def _next_probes(
    series: Sequence[Series], ends: tuple[float, float], tolerance: float
) -> Iterator[Probe]:
    for index, own in enumerate(series):
        for search in own.searches:
            best = search.best(own.solved)
            donors = [best] if best else []
            if (value := search.next_value(best, ends, tolerance)) is not None:
                if value in search.failed or not best:
                    beside = [*series[max(index - 1, 0) : index], *series[index + 1 : index + 2]]
                    donors += filter(None, (search.best(other.solved) for other in beside))
                yield Probe(own, search, probe, value, tuple(one.done.key for one in donors))
            elif best and search.may_loosen(best):
                search.loosened.add(best.value)
                yield Probe(own, search, loosen, best.value, (best.done.key,))


def _thinned(trajectory: Trajectory) -> Row:
    """Give enough of a trajectory's columns and rows to draw it."""
    rows = np.unique(np.linspace(0, len(trajectory.t) - 1, MANOEUVRE_ROWS).astype(int))
    columns = {name: getattr(trajectory, name) for name in ("x", "y", "theta", *HITCHES, "v")}
    return {
        name: column[rows].round(4).tolist()
        for name, column in columns.items()
        if column is not None
    }


def probe(problem: Problem, own: Own, *donors: Trajectory) -> Outcome:
    """Look for any answer: from the donor's manoeuvre if that works, or else by a short search."""
    if problem.optimize and (outcome := solve_from(_brief(problem), own, *donors)).trajectory:
        return outcome
    budget = min(problem.search.max_iterations, PROBE_ITERATIONS)
    return solve_alone(problem.with_fields({"search.max_iterations": budget}), own)


def _brief(problem: Problem) -> Problem:
    most = min(problem.optimizer.max_iterations, PROBE_NLP_ITERATIONS)
    return problem.with_fields({"optimizer.max_iterations": most})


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
            aimed_like(_brief(problem).with_fields(brisk), donor),
            donor,
            constraints=own.constraints,
        )
        if problem.optimize and not problem.moves and (row := judge(problem, own, trajectory)):
            return Outcome({"status": "verified", **row}, trajectory)
    return Outcome({"status": "no_path"})


def _try_ends(
    engine: Engine, problem: Problem, name: str, series: Sequence[Series], ends: tuple[float, float]
) -> int:
    """Probe each solved end with fewer gear changes, as its cost may use more than it needs.

    Gives the sign that makes the harder end the lower one, and gives it to all values so far.
    """
    probes = [
        Probe(own, search, probe, value, ())
        for own in series
        for value, done in own.solved
        if value in ends
        for search in own.searches[: done.row["gear_changes"]]
    ]
    jobs = [one.job(problem, name, 1) for one in probes]
    tried = engine.run(jobs, Message("running.trying_ends")) if jobs else []
    for one, done in zip(probes, tried, strict=True):
        if is_solved(done.row):
            one.series.solved.append(Solved(one.value, done))
        elif done.row["status"] not in LOST:
            one.search.failed[one.value] = ()
    for own in series:
        own.fewest = (
            _fewest_gear_changes(own.solved, ends[0]),
            _fewest_gear_changes(own.solved, ends[1]),
        )
    votes = sum((low > high) - (low < high) for low, high in (own.fewest for own in series))
    sign = 1 if votes >= 0 else -1
    for own in series:
        own.solved = [Solved(sign * value, done) for value, done in own.solved]
        for search in own.searches:
            search.failed = {sign * value: () for value in search.failed}
    return sign


def _fewest_gear_changes(solved: Sequence[Solved], value: float) -> float:
    counts = [entry.done.row["gear_changes"] for entry in solved if entry.value == value]
    return min(counts, default=math.inf)
