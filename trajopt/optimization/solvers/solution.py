"""What a solver is asked for, and what it gives back."""

from dataclasses import dataclass
from typing import NamedTuple

from trajopt.core.deadline import Deadline
from trajopt.core.geometry import Array

SUCCEEDED = "Solve_Succeeded"  # both solvers use IPOPT's statuses


class Accuracy(NamedTuple):
    """When to stop. The solver minimizes the cost times `cost_scale`, and measures errors so."""

    cost_scale: float
    barrier: float  # its first value
    tolerance: float
    infeasibility: float
    max_iterations: int
    deadline: Deadline


@dataclass(frozen=True, eq=False)
class Solution:
    """The last point with its multipliers, and three values (n,) for every iterate.

    The multipliers have CasADi's signs, and are for the scaled cost and variables.
    """

    solver: str
    values: Array
    row_multipliers: Array
    bound_multipliers: Array
    converged: bool
    status: str
    cost: Array
    infeasibility: Array
    optimality: Array

    @property
    def iterations(self) -> int:
        return max(len(self.cost) - 1, 0)
