"""An NLP as CasADi expressions, for IPOPT.

The blocks' derivatives are only repeated and added into sparse matrices. That takes milliseconds,
where differentiating the whole NLP would take seconds.
"""

from dataclasses import dataclass, field
from typing import Any

import casadi
import numpy as np

from trajopt.core.geometry import Array, Indices
from trajopt.optimization.blocks import Repeated
from trajopt.optimization.nlp import Nlp


def casadi_form(nlp: Nlp, cost_scale: float) -> tuple[dict[str, Any], dict[str, Any]]:
    """The problem for `nlpsol`, and its derivatives by the names of their options.

    The variables are in their units, and the cost is multiplied by `cost_scale`.
    """
    count, unit = len(nlp.row_low), nlp.unit
    x, p = casadi.MX.sym("x", len(unit)), casadi.MX.sym("p", 0)
    weight, multipliers = casadi.MX.sym("weight"), casadi.MX.sym("multipliers", count)
    unscaled, hessian = x * casadi.DM(unit), _Triplets()

    def evaluate(use: Repeated, rows: Indices, own: Any, jacobian: _Triplets) -> Any:
        """The block's values. Its derivatives, with the multipliers `own`, are added up."""
        block, variables, constants = use
        repeats = len(variables)
        values, slopes, bends = (function.map(repeats) for function in block.functions)
        z = casadi.reshape(unscaled.nz[variables.ravel().tolist()], -1, repeats)
        inputs = z, casadi.MX(casadi.DM(constants.T))
        row, column = rows[:, block.jacobian_at[0]], variables[:, block.jacobian_at[1]]
        jacobian.add(slopes(*inputs), row, column)
        upper = np.sort(variables[:, block.hessian_at], axis=1).swapaxes(0, 1)
        hessian.add(bends(*inputs, own), *upper)
        return casadi.vec(values(*inputs))

    costs, gradient = [], _Triplets()
    for use in nlp.costs:
        rows = np.zeros((len(use.variables), use.block.size), np.int64)
        own = casadi.repmat(cost_scale * weight, *rows.T.shape)
        costs.append(evaluate(use, rows, own, gradient))
    values, jacobian, first = [], _Triplets(), 0
    for use in nlp.rows:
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
    return {"x": x, "p": p, "f": f, "g": g}, functions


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
