"""Finds the row of a comparison that beats the report's own solution."""

from dataclasses import dataclass

from trajopt.costs import Cost
from trajopt.markup.text import rounded
from trajopt.report.document import Value
from trajopt.report.evidence import Findings
from trajopt.studies.engine.jobs import Row
from trajopt.studies.rows import is_solved
from trajopt.studies.study import Study

LEAST_SAVING = 1e-4  # of the cost; less would not show in its four printed digits


@dataclass(frozen=True)
class Rival:
    """A row with its `cost` under the problem's own weights, and the share that it saves."""

    study: Study
    row: Row
    cost: float
    saving: float

    @property
    def values(self) -> dict[str, Value]:
        """For a sentence of the report."""
        return {"cost": rounded(self.cost), "percent": rounded(100 * self.saving, 2)}


def cheaper_rival(evidence: Findings) -> Rival | None:
    """Give the cheapest trajectory in the comparisons, if it is cheaper than the solution."""
    if not evidence.moves:
        return None
    cost = Cost(evidence.result.problem.weights)
    own = cost.total(evidence.result.metrics)
    rivals = [
        Rival(study, row, cost.total(row), 1 - cost.total(row) / own)
        for topic in ("planners", "costs")
        for study in evidence.studies.get(topic, ())
        for row in study.rows
        if is_solved(row) and all(row.get(term) is not None for term in cost.weights)
    ]
    best = min(rivals, key=lambda rival: rival.cost, default=None)
    return best if best is not None and best.saving >= LEAST_SAVING else None
