"""What a study found, as plain data."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from trajopt.problem.problem import Problem
from trajopt.studies.engine.jobs import Row

Kind: TypeAlias = Literal[
    "costs", "pareto", "planners", "sweep", "errors", "region", "occupancy", "traffic"
]


@dataclass(frozen=True, eq=False)
class Study:
    """`rows` is `table.csv`, and `summary` is `summary.csv`; `pandas.DataFrame` takes either.

    All rows have the same keys: the varied `fields`, `status`, the metrics in SI units and
    radians, the effort, and `message`. A value is a number, text, a flag or `None`. `details`
    is empty, or has an entry for each row with the curves that figures need; in a sweep, for each
    row of the summary. `settings` are the study's own arguments. `provenance` is
    the digest of the problem, own terms and code.
    """

    kind: Kind
    problems: tuple[Problem, ...] = field(repr=False)
    fields: tuple[str, ...]
    rows: list[Row] = field(repr=False)
    summary: list[Row] = field(default_factory=list, repr=False)
    details: list[Row] = field(default_factory=list, repr=False)
    settings: dict[str, Any] = field(default_factory=dict, repr=False)
    provenance: str = field(default="", repr=False)

    @property
    def problem(self) -> Problem:
        """The problem that was varied. Only a comparison of planners has several."""
        return self.problems[0]

    def column(self, name: str) -> list[Any]:
        """Give this column's value in every row."""
        return [row[name] for row in self.rows]
