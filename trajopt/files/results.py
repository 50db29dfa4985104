"""A result's folder. Whatever happens, its files all belong to one solve."""

import os
from pathlib import Path

from trajopt.files.atomic import move, remove_all, replace_all, uninterrupted
from trajopt.files.problems import to_toml
from trajopt.files.result_json import encode, read_result
from trajopt.files.table_files import table_files
from trajopt.files.trajectories import trajectory_csv
from trajopt.result import Result

TRAJECTORY, RESULT, PROBLEM = "trajectory.csv", "result.json", "problem.toml"
OUTDATED = "outdated"

# What is drawn from a result goes with it. Going by name spares the user's own files.
FIGURE_NAMES = (
    "animation",
    "vehicle",
    "scene",
    "method",
    "search",
    "warm-start",
    "path",
    "signals",
    "all-signals",
    "clearance",
    "convergence",
    "ranking",
)
FIGURE_SUFFIXES = (".png", ".pdf", ".svg", ".gif", ".mp4")


def result_files(folder: Path) -> list[Path]:
    """Every file that a result in `folder` may have. Spreadsheets lock the first, so it leads."""
    figures = [f"figures/{name}{suffix}" for name in FIGURE_NAMES for suffix in FIGURE_SUFFIXES]
    own = [folder / name for name in (TRAJECTORY, RESULT, PROBLEM, *figures)]
    return own + table_files(folder)


def save(result: Result, folder: str | os.PathLike[str]) -> None:
    """Replace the result in `folder`. Its figures go too, as does a failure's old trajectory."""
    folder = Path(folder)
    contents = {folder / PROBLEM: to_toml(result.problem).encode()}
    if result.trajectory is not None:
        car = result.problem.scenario.car
        contents[folder / TRAJECTORY] = trajectory_csv(car, result.trajectory).encode()
    contents[folder / RESULT] = encode(result)  # last, as it marks a whole result
    replace_all(result_files(folder), contents)


def set_aside(folder: Path) -> Path | None:
    """Move the result in `folder`, if there is one, to a sub-folder, and return that."""
    if not (folder / RESULT).is_file():
        return None
    outdated = folder / OUTDATED
    with uninterrupted():
        remove_all(result_files(outdated))
        for file in filter(Path.is_file, result_files(folder)):
            move(file, outdated / file.relative_to(folder))
    return outdated


def load_result(source: str | os.PathLike[str]) -> Result:
    """Read a saved result, from its folder or its `result.json`."""
    return read_result(Path(source, RESULT) if Path(source).is_dir() else Path(source))
