"""A result's folder: `result.json`, `trajectory.csv`, `problem.toml` and what is drawn of them."""

import os
from collections.abc import Mapping
from pathlib import Path

from trajopt.files.outputs import save_output
from trajopt.files.problems import to_toml
from trajopt.files.result_json import encode, read_result
from trajopt.files.trajectories import trajectory_csv
from trajopt.result import Result

TRAJECTORY, RESULT, PROBLEM = "trajectory.csv", "result.json", "problem.toml"


def save(
    result: Result, folder: str | os.PathLike[str], figures: Mapping[str, bytes] | None = None
) -> None:
    """Replace the result in `folder`, with its figures and tables.

    A better result, or that of another problem, moves to the sub-folder `outdated`. `figures`
    are more files to save with this one, by name. Raises `WriteError`, with nothing changed.
    """
    contents = {**(figures or {}), **result_contents(result)}
    absent = [TRAJECTORY] * (result.trajectory is None)
    save_output(Path(folder), "result", contents, result.provenance, quality(result), absent)


def result_contents(result: Result) -> dict[str, bytes]:
    """Give the files of a result, by name."""
    contents = {PROBLEM: to_toml(result.problem).encode()}
    if result.trajectory is not None:
        car = result.problem.scenario.car
        contents[TRAJECTORY] = trajectory_csv(car, result.trajectory).encode()
    return contents | {RESULT: encode(result)}  # last, as it marks a whole result


def quality(result: Result) -> int:
    """Rank a result: 0 without a trajectory, 1 unoptimized, 2 cut short, and otherwise 3."""
    if result.status != "verified":
        return int(result.trajectory is not None)
    return 2 if result.cut_short else 3


def load_result(source: str | os.PathLike[str]) -> Result:
    """Read a saved result, from its folder or its `result.json`."""
    return read_result(Path(source, RESULT) if Path(source).is_dir() else Path(source))
