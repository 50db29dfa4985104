"""A sparse nonlinear program (NLP) made of blocks. It knows nothing of cars or of IPOPT.

An NLP only repeats its blocks' derivatives and adds them into sparse matrices, so it is built in
milliseconds whatever its size.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import casadi
import numpy as np
from numpy.typing import ArrayLike

from trajopt.core.geometry import Array, Indices
from trajopt.optimization.blocks import Formula, Repeated, Variables, repeated


class Functions(NamedTuple):
    """An NLP in CasADi's terms: the `problem`, and the `derivatives` by their option names."""

    problem: dict[str, Any]
    derivatives: dict[str, Any]


class Nlp:
    """Minimize the sum of the costs, with every variable and every row within its bounds."""

    def __init__(self) -> None:
        self.guess, self.low, self.high, self.unit = np.empty((4, 0))
        self.row_low, self.row_high = np.empty((2, 0))
        self._costs: list[Repeated] = []
        self._rows: list[Repeated] = []

    def variables(
        self,
        guess: ArrayLike,
        low: ArrayLike = -np.inf,
        high: ArrayLike = np.inf,
        unit: ArrayLike = 1.0,
    ) -> Variables:
        """New variables, shaped like `guess`. The solver sees them as multiples of `unit`."""
        new, first = np.array(np.broadcast_arrays(guess, low, high, unit), float), len(self.guess)
        old = [self.guess, self.low, self.high, self.unit]
        self.guess, self.low, self.high, self.unit = np.hstack([old, new.reshape(4, -1)])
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
            self._costs.append(added)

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
            shape = len(added.variables), added.block.size
            self._rows.append(added)
            self.row_low = np.append(self.row_low, np.broadcast_to(low, shape))
            self.row_high = np.append(self.row_high, np.broadcast_to(high, shape))

    @property
    def inequalities(self) -> int:
        """How many rows are not equations."""
        return int(np.count_nonzero(self.row_low < self.row_high))

    def functions(self, cost_scale: float) -> Functions:
        """The whole NLP over variables in their units, with the cost times `cost_scale`."""
        count, unit = len(self.row_low), self.unit
        x, p = casadi.MX.sym("x", len(unit)), casadi.MX.sym("p", 0)
        weight, multipliers = casadi.MX.sym("weight"), casadi.MX.sym("multipliers", count)
        unscaled, hessian = x * casadi.DM(unit), _Triplets()

        def evaluate(use: Repeated, rows: Indices, own: Any, jacobian: _Triplets) -> Any:
            """The block's values. Its derivatives, with the multipliers `own`, are added up."""
            block, variables, constants = use
            repeats = len(variables)
            z = casadi.reshape(unscaled.nz[variables.ravel().tolist()], -1, repeats)
            inputs = z, casadi.MX(casadi.DM(constants.T))
            row, column = rows[:, block.jacobian_at[0]], variables[:, block.jacobian_at[1]]
            jacobian.add(block.jacobian.map(repeats)(*inputs), row, column)
            upper = np.sort(variables[:, block.hessian_at], axis=1).swapaxes(0, 1)
            hessian.add(block.hessian.map(repeats)(*inputs, own), *upper)
            return casadi.vec(block.values.map(repeats)(*inputs))

        costs, gradient = [], _Triplets()
        for use in self._costs:
            rows = np.zeros((len(use.variables), use.block.size), np.int64)
            own = casadi.repmat(cost_scale * weight, *rows.T.shape)
            costs.append(evaluate(use, rows, own, gradient))
        values, jacobian, first = [], _Triplets(), 0
        for use in self._rows:
            last = first + len(use.variables) * use.block.size
            rows = np.arange(first, last).reshape(-1, use.block.size)
            own = casadi.reshape(multipliers[first:last], *rows.T.shape)
            values.append(evaluate(use, rows, own, jacobian))
            first = last
        f, g = cost_scale * casadi.sum1(casadi.vertcat(*costs)), casadi.vertcat(*values)
        slopes = casadi.densify(gradient.matrix(np.array([cost_scale]), unit)).T
        derivatives = {
            "grad_f": ([x, p], [f, slopes]),
            "jac_g": ([x, p], [g, jacobian.matrix(np.ones(count), unit)]),
            "hess_lag": ([x, p, weight, multipliers], [hessian.matrix(unit, unit)]),
        }
        functions = {name: casadi.Function(name, *ends) for name, ends in derivatives.items()}
        return Functions({"x": x, "p": p, "f": f, "g": g}, functions)


@dataclass
class _Triplets:
    """A sparse matrix as a list of entries; those in one place add up."""

    values: list[Any] = field(default_factory=list)
    rows: list[Indices] = field(default_factory=list)
    columns: list[Indices] = field(default_factory=list)

    def add(self, values: Any, rows: Indices, columns: Indices) -> None:
        self.values.append(casadi.vec(values))
        self.rows.append(rows.ravel())
        self.columns.append(columns.ravel())

    def matrix(self, row_factors: Array, column_factors: Array) -> Any:
        """The matrix, with each row and each column multiplied by its factor."""
        height, width = len(row_factors), len(column_factors)
        rows, columns = np.concatenate(self.rows), np.concatenate(self.columns)
        keys, factors = columns * height + rows, row_factors[rows] * column_factors[columns]
        places, entry = np.unique(keys, return_inverse=True)
        starts = np.searchsorted(places, np.arange(width + 1) * height)
        pattern = casadi.Sparsity(height, width, starts.tolist(), (places % height).tolist())
        adder = casadi.Sparsity(len(places), len(keys), list(range(len(keys) + 1)), entry.tolist())
        sums = casadi.mtimes(casadi.DM(adder, factors.tolist()), casadi.vertcat(*self.values))
        return casadi.sparsity_cast(sums, pattern)
