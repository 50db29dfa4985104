"""An obstacle's `motion` that names a file, replaced by its rows: the problem then stands alone."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from trajopt.errors import ProblemError
from trajopt.files.text import read_toml
from trajopt.files.tracks import read_track, track_csv
from trajopt.files.watching import needed
from trajopt.problem.datasheet import Vehicle
from trajopt.problem.obstacles import shape_of
from trajopt.wording import Message, message_of

LONG_MOTIONS = 20_000  # rows in all; with more, a saved problem would be slow to open, or too large


def with_motions(data: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """Give `data` with the rows of each trajectory that an obstacle names, found from `folder`.

    The name is that of a CSV file or of a result's folder. An obstacle without a `kind` takes the
    shape of that result's vehicle.

    Raises:
        ProblemError: A file cannot be read.
    """
    obstacles = data.get("obstacles")
    if not isinstance(obstacles, list | tuple):
        return dict(data)
    tables = list(obstacles)
    for index, table in enumerate(tables):
        if isinstance(table, Mapping) and isinstance(name := table.get("motion"), str):
            file = folder / name.replace("\\", "/").replace("\0", "")
            try:
                tables[index] = _embedded(table, file / "trajectory.csv" if file.is_dir() else file)
            except ProblemError as error:
                raise ProblemError(message_of(error), f"obstacles.{index}.motion") from None
    return {**data, "obstacles": tables}


def without_long_motions(data: dict[str, Any], folder: str) -> dict[str, bytes]:
    """If the motions in a problem's `data` are long, move them to files. Gives those files."""
    movers = {n: table for n, table in enumerate(data.get("obstacles", ())) if "motion" in table}
    if sum(len(table["motion"]) for table in movers.values()) <= LONG_MOTIONS:
        return {}
    files = {}
    for number, table in movers.items():
        files[name := f"{folder}/{number}.csv"] = track_csv(table["motion"]).encode()
        table["motion"] = name
    return files


def _embedded(table: Mapping[str, Any], file: Path) -> dict[str, Any]:
    if not needed(file).is_file():
        raise ProblemError(Message("files.no_motion_file", file=file))
    rows = read_track(
        file, table.get("kind") == "circle" and not (table.get("x") or table.get("y"))
    )
    return {**({} if "kind" in table else _vehicle_beside(file)), **table, "motion": rows}


def _vehicle_beside(file: Path) -> dict[str, Any]:
    """Give the shape of the vehicle of the result that `file` belongs to."""
    problem = file.with_name("problem.toml")
    lack = Message("files.needs_shape", file=file)
    if not needed(problem).is_file():
        raise ProblemError(lack)
    try:
        car = Vehicle.model_validate(read_toml(problem).get("vehicle")).car
    except ValidationError:
        raise ProblemError(lack) from None
    if car.trailers:
        raise ProblemError(Message("files.mover_has_trailers", file=file))
    return shape_of(car)
