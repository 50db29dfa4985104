"""A sparse nonlinear program (NLP) made of blocks. It knows nothing of cars or of solvers."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from trajopt.optimization.blocks import Formula, Repeated, Variables, repeated


class Nlp:
    """Minimize the sum of the costs, with every variable and every row within its bounds."""

    def __init__(self) -> None:
        self.guess, self.low, self.high, self.unit, self.knot = np.empty((5, 0))
        self.row_low, self.row_high = np.empty((2, 0))
        self.costs: list[Repeated] = []
        self.rows: list[Repeated] = []

    def variables(
        self,
        guess: ArrayLike,
        low: ArrayLike = -np.inf,
        high: ArrayLike = np.inf,
        unit: ArrayLike = 1.0,
        knot: ArrayLike = np.nan,
    ) -> Variables:
        """New variables, shaped like `guess`. The solver sees them as multiples of `unit`.

        States give their `knot`, so that a solver can put all variables in order of time.
        """
        new, first = np.empty((5, *np.shape(guess))), len(self.guess)
        new[0], new[1], new[2], new[3], new[4] = guess, low, high, unit, knot
        old = [self.guess, self.low, self.high, self.unit, self.knot]
        self.guess, self.low, self.high, self.unit, self.knot = np.hstack([old, new.reshape(5, -1)])
        return np.arange(first, len(self.guess)).reshape(new.shape[1:]).view(Variables)

    def bound(self, variables: Any, low: ArrayLike, high: ArrayLike) -> None:
        """Narrow the bounds of some variables."""
        self.low[variables] = np.maximum(self.low[variables], low)
        self.high[variables] = np.minimum(self.high[variables], high)

    def rebound(self, variables: Any, low: ArrayLike, high: ArrayLike) -> None:
        """Replace the bounds of some variables."""
        self.low[variables], self.high[variables] = low, high

    def minimize(self, formula: Formula, *settings: Hashable, **inputs: Any) -> None:
        """Add `formula(*settings, **inputs)` to the cost, for each row of the inputs."""
        if added := repeated(formula, settings, inputs):
            self.costs.append(added)

    def require(
        self,
        formula: Formula,
        *settings: Hashable,
        low: ArrayLike = 0.0,
        high: ArrayLike = np.inf,
        **inputs: Any,
    ) -> None:
        """Keep `formula(*settings, **inputs)` within bounds, for each row of the inputs.

        The formula gives one value or a list. No variable may appear twice in one row of inputs.
        """
        if added := repeated(formula, settings, inputs):
            limits = np.empty((2, len(added.variables), added.block.size))
            limits[0], limits[1] = low, high
            self.rows.append(added)
            self.row_low = np.concatenate([self.row_low, limits[0].ravel()])
            self.row_high = np.concatenate([self.row_high, limits[1].ravel()])

    @property
    def inequalities(self) -> int:
        """How many rows are not equations."""
        return int(np.count_nonzero(self.row_low < self.row_high))
