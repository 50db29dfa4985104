"""The columns of a table, and the statistics of its summary."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from trajopt.core.geometry import Array
from trajopt.costs import TERMS, terms_in
from trajopt.studies.engine.jobs import Row

EFFORT = (
    *(f"{stage}_iterations" for stage in ("search", "optimize", "banded", "ipopt")),
    "seconds",
)


def metric_columns(metrics: Mapping[str, float | None]) -> Row:
    """Give a result's metrics as columns. `clearance` is renamed, as a sweep may vary it."""
    return {
        "least_clearance" if name == "clearance" else name: value
        for name, value in metrics.items()
        if name != "duration"
    }


def headlines(rows: Sequence[Row]) -> list[str]:
    """Give the terms that sum up these rows. Those of older formats have no `bending`."""
    steering = "bending" if "bending" in rows[0] else "steering"
    return [steering if term == "bending" else term for term in terms_in("headline")]


def is_solved(row: Row) -> bool:
    """Whether the verifier passed a trajectory."""
    return row["status"] in ("verified", "unoptimized", "parkable")


def tabulate(labels: Iterable[Row], rows: Sequence[Row], without: Sequence[str] = ()) -> list[Row]:
    """Put each row after its varied fields, and give all the same columns in the same order."""
    found = [name for row in sorted(rows, key=len, reverse=True) for name in row]
    names = [name for name in dict.fromkeys(("status", *TERMS, *found)) if name not in without]
    names.sort(key=lambda name: name == "message")
    return [
        {**label, **{name: row.get(name) for name in names if name not in label}}
        for label, row in zip(labels, rows, strict=True)
    ]


def cell_edges(centres: Sequence[float] | Array, alone: float = 1.0) -> Array:
    """Give the edges halfway between the centres of cells. A single cell is `alone` wide."""
    points = np.array(centres)
    if len(points) == 1:
        return np.array([points[0] - alone / 2, points[0] + alone / 2])
    padded = np.pad(points, 1, mode="reflect", reflect_type="odd")
    edges: Array = (padded[:-1] + padded[1:]) / 2
    return edges


def quartiles(rows: Iterable[Row], name: str) -> Row:
    """Give `NAME_median`, `NAME_q1` and `NAME_q3`, over the rows that have a value."""
    values = [row[name] for row in rows if row.get(name) is not None]
    found = np.quantile(values, [0.5, 0.25, 0.75]).tolist() if values else [None] * 3
    return dict(zip((f"{name}_median", f"{name}_q1", f"{name}_q3"), found, strict=True))
