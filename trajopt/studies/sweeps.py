"""One problem over a grid of one or two of its fields."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Unpack

from trajopt.problem.parameters import in_full
from trajopt.problem.problem import Problem
from trajopt.problem.settings import Settings
from trajopt.studies.engine.jobs import Row, Variant, check_size
from trajopt.studies.engine.runner import RunOptions, start
from trajopt.studies.error_sweeps import PREFIX, sweep_errors
from trajopt.studies.rows import tabulate
from trajopt.studies.side_effects import swept_variant
from trajopt.studies.study import Study
from trajopt.studies.thresholds import check_threshold, find_thresholds
from trajopt.studies.values import Steps, Values, as_given, count_of, is_number, read_values, shown
from trajopt.studies.warm_starts import solve_together
from trajopt.wording import bad_input, join


def sweep(
    problem: Problem,
    vary: Mapping[str, Values],
    *,
    share: bool = True,
    threshold: bool = False,
    most_gear_changes: int = 3,
    tolerance: float | None = None,
    runs: int = 100,
    **running: Unpack[RunOptions],
) -> Study:
    """Solve a problem for every combination of values of one or two fields, with a row for each.

    Args:
        vary: The values of each dotted field or parameter, in the file's units: a list, or a
            range that includes its end, as in `{"layout.slot_length": "6:8:0.25"}`. An error of the
            simulated car, such as `drive.position_noise`, gives success rates instead.
        share: Also start each solve from the solutions of the neighbouring values.
        threshold: Also find, for the summary, the hardest value of the first field that each
            number of gear changes still solves; with a second field, for each of its values.
        most_gear_changes: Thresholds are found for 0 to this many gear changes.
        tolerance: Of a threshold, in the field's unit; by default about 1% of the range.
        runs: Simulated drives for each value of an error.
        running: The keywords of `RunOptions`, such as `folder` and `workers`.

    Raises:
        ProblemError: An argument is invalid, no combination is valid, or there are too many.
            A single invalid combination only gets the status `invalid`.
    """
    if not 1 <= len(vary) <= 2:
        raise bad_input("running.sweep_fields", "vary", count=len(vary))
    if any(field.startswith(PREFIX) for field in vary):
        if threshold:
            raise bad_input("running.threshold_of_error", "threshold")
        return sweep_errors(problem, vary, runs, running)
    given, variants = planned_sweep(problem, vary, threshold, most_gear_changes, tolerance)
    axes, grid = {f: list(values) for f, values in given.items()}, [v.fields for v in variants]
    with start(running) as engine:
        steps = _steps(axes) if share else []
        best = solve_together(engine, variants, lambda index: _neighbours(steps, index))
        summary: list[Row] = []
        limits: list[Row] = []
        if threshold:
            summary, limits = find_thresholds(engine, variants, best, most_gear_changes, tolerance)
        labels = [{field: shown(value) for field, value in fields.items()} for fields in grid]
        rows = tabulate(labels, [done.row for done in best])
        settings = {
            "vary": {field: as_given(values) for field, values in given.items()},
            "share": share,
            "threshold": threshold,
            "most_gear_changes": most_gear_changes,
            "tolerance": tolerance,
        }
        return engine.finish(
            Study("sweep", (problem,), tuple(axes), rows, summary, limits, settings)
        )


def planned_sweep(
    problem: Problem,
    vary: Mapping[str, Values],
    threshold: bool,
    most_gear_changes: int,
    tolerance: float | None,
) -> tuple[dict[str, Steps | list[Any]], list[Variant]]:
    """Give each field's values, and the variants. Raises `ProblemError` as `sweep` does."""
    given = {in_full(f, problem.parameters): read_values(f, values) for f, values in vary.items()}
    check_size(math.prod(map(count_of, given.values())), join(given, "and"))
    axes = {field: list(values) for field, values in given.items()}
    if threshold:
        check_threshold(axes, most_gear_changes, tolerance)
    grid = (dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values()))
    variants = [swept_variant(problem, fields) for fields in grid]
    if all(variant.fault for variant in variants):
        raise bad_input("running.no_variant_valid", fault=variants[0].fault)
    return given, variants


def _steps(axes: Mapping[str, Sequence[Any]]) -> list[tuple[int, list[list[int]]]]:
    """For each axis that shares: its stride in the grid, and the neighbours of each place on it.

    A setting of the algorithms, such as the seed, does not share: that would hide its effect.
    """
    steps, stride = [], 1
    for field, values in reversed(list(axes.items())):
        order = list(range(len(values)))
        if all(map(is_number, values)):
            order.sort(key=values.__getitem__)
        beside: list[list[int]] = [[] for _ in values]
        for one, other in itertools.pairwise(order):
            beside[one].append(other)
            beside[other].append(one)
        if field.split(".")[0] not in Settings.model_fields:
            steps.append((stride, beside))
        stride *= len(values)
    return steps


def _neighbours(steps: Sequence[tuple[int, list[list[int]]]], index: int) -> Iterator[int]:
    for stride, beside in steps:
        place = index // stride % len(beside)
        yield from (index + (other - place) * stride for other in beside[place])
