"""A result's folder: `result.json`, `trajectory.csv`, `problem.toml` and what is drawn of them."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from trajopt.core.diagnostics import NO_ARCS, NO_PROGRESS
from trajopt.costs import PLAIN_CHANGES, RUNNING_COSTS
from trajopt.files.documents import encode, reading, validated
from trajopt.files.outputs import save_output
from trajopt.files.problems import problem_files
from trajopt.files.trajectories import trajectory_csv
from trajopt.motion.metrics import integrals
from trajopt.problem.problem import Problem
from trajopt.result import Result
from trajopt.wording import bad_value

TRAJECTORY, RESULT, PROBLEM = "trajectory.csv", "result.json", "problem.toml"
_MATHEMATICS = re.compile(r"[A-Za-z0-9\\{}()^_|+\-/.,; ]*")  # formulas are typeset as markup
_FIRST = (  # what people read comes before the packed arrays
    *("status", "message", "obstruction", "metrics", "bound", "room", "verdict", "seconds"),
    *("iterations", "seed", "versions", "problem", "candidates", "ranking", "cut_short"),
    *("own_terms", "provenance", "formulas", "effort", "optimizer"),
)


def save(
    result: Result, folder: str | os.PathLike[str], figures: Mapping[str, bytes] | None = None
) -> None:
    """Save a result as `result.json`, `trajectory.csv` and `problem.toml`.

    If the folder's result has the same problem and trajectory, its figures, tables, films and
    exports stay. Otherwise they move to the sub-folder `outdated`, together with that result.

    Args:
        folder: It is made if need be.
        figures: More files to save with the result: the content of each, by its name.

    Raises:
        WriteError: A write fails, or a file of the user's is in the way. Nothing has changed then.
    """
    contents = {**(figures or {}), **(own := result_contents(result))}
    absent = [TRAJECTORY] * (result.trajectory is None)
    rank, essence = quality(result), [name for name in (*own, *absent) if name != RESULT]
    save_output(Path(folder), "result", contents, result.provenance, rank, absent, essence)


def result_contents(result: Result) -> dict[str, bytes]:
    """Give the files of a result, by name."""
    contents = problem_files(result.problem, PROBLEM)
    if result.trajectory is not None:
        car = result.scenario.car
        contents[TRAJECTORY] = trajectory_csv(car, result.trajectory).encode()
    return contents | {RESULT: _encode(result)}  # last, as it marks a whole result


def quality(result: Result) -> int:
    """Rank a result: 0 without a trajectory, 1 unoptimized, 2 cut short, and otherwise 3."""
    if result.status != "verified":
        return int(result.trajectory is not None)
    return 2 if result.cut_short else 3


def load_result(source: str | os.PathLike[str]) -> Result:
    """Read a saved result, from its folder or its `result.json`.

    Raises:
        ProblemError: The file is missing, damaged, or of a newer format.
    """
    with reading(source, RESULT, "`trajopt solve`") as data:
        if data["format_version"] == 1 and (search := data.get("search")):  # it has bare arrays
            search["arcs"] = NO_ARCS.holding(search["arcs"])
            search["progress"] = NO_PROGRESS.holding(search["progress"])
        result = validated(Result, {**data, "problem": Problem.from_stored(data["problem"])})
        _check_rows(result)
    message = data.get("message", "")  # validation makes a message plain text
    counts = {name: value for name, value in data.get("metrics", {}).items() if type(value) is int}
    metrics = result.metrics | counts
    if result.trajectory is not None and "bending" not in metrics:  # older formats lack these
        metrics |= integrals(result.trajectory, {"bending": RUNNING_COSTS["bending"]})
        metrics["shuffles"] = max((metrics.get("gear_changes") or 0) - PLAIN_CHANGES, 0)
    return replace(result, metrics=metrics, message=message)


def _encode(result: Result) -> bytes:
    leading = {name: getattr(result, name) for name in _FIRST}
    if result.verdict is not None:
        leading["verdict"] = {"passed": result.verdict.passed, "checks": result.verdict.checks}
    return encode(result, **leading)


def _check_rows(result: Result) -> None:
    if (result.trajectory is None) == (result.status in ("verified", "unoptimized")):
        raise bad_value("files.status_not_fit", status=result.status)
    for record in filter(None, (result.trajectory, result.convergence)):
        if len({column.shape for column in vars(record).values() if column is not None}) > 1:
            raise bad_value("files.columns_differ_length")
    if not all(map(_MATHEMATICS.fullmatch, result.formulas.values())):
        raise bad_value("files.formula_not_mathematics")
