"""A sparse nonlinear program made of small blocks, solved by IPOPT.

Each kind of block is differentiated once, on its own. A program only maps those derivatives over
its variables and scatters the results, so it is built in milliseconds whatever its size.
"""

import ctypes
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import casadi
import numpy as np
from numpy.typing import ArrayLike

from trajopt.errors import interruptible
from trajopt.geometry import Array, Indices

SILENT = {
    "print_level": 0,
    "sb": "yes",
    "option_file_name": "",  # a stray ipopt.opt in the working folder must change nothing
    "honor_original_bounds": "yes",
}


@cache
def load_ipopt() -> None:
    """On Windows, load CasADi's IPOPT plugin by its full path.

    CasADi's own search fails under a path that is not ASCII, such as a Chinese user's folder,
    but it does find a library that is already loaded.
    """
    if sys.platform == "win32":
        plugin = Path(casadi.__file__).with_name("libcasadi_nlpsol_ipopt.dll")
        if plugin.is_file():  # conda keeps it elsewhere
            ctypes.WinDLL(str(plugin))


class Block:
    """A cost and constraint rows, as a function of a few variables and constants."""

    def __init__(
        self, formula: Callable[[Any, Any], tuple[Any, list[Any]]], variables: int, constants: int
    ) -> None:
        z, p = casadi.SX.sym("z", variables), casadi.SX.sym("p", constants)
        cost, listed = formula(casadi.vertsplit(z), casadi.vertsplit(p))
        cost, rows = casadi.SX(cost), casadi.vertcat(casadi.SX(0, 1), *listed)
        weight, multipliers = casadi.SX.sym("weight"), casadi.SX.sym("multipliers", len(listed))
        jacobian = casadi.jacobian(rows, z)
        lagrangian = weight * cost + casadi.dot(multipliers, rows)
        hessian = casadi.triu(casadi.hessian(lagrangian, z)[0])

        def function(output: Any, *extra: Any) -> Any:
            values = casadi.vertcat(casadi.SX(0, 1), *output.nonzeros())
            return casadi.Function("block", [z, p, *extra], [values], {"cse": True})

        self.size, self.has_cost = len(listed), not cost.is_zero()
        self.cost, self.rows = function(casadi.densify(cost)), function(casadi.densify(rows))
        self.gradient = function(casadi.densify(casadi.gradient(cost, z)))
        self.jacobian, self.hessian = function(jacobian), function(hessian, weight, multipliers)
        self.jacobian_at = np.array(jacobian.sparsity().get_triplet(), dtype=np.int64)
        self.hessian_at = np.array(hessian.sparsity().get_triplet(), dtype=np.int64)


class Use(NamedTuple):
    """One block, repeated for each row of `variables` and `constants`."""

    block: Block
    variables: Indices
    constants: Array
    low: Array
    high: Array


@dataclass(frozen=True, eq=False)
class Solution:
    """IPOPT's last iterate. `history` (n, 3) has the cost, infeasibility and optimality of each."""

    values: Array
    converged: bool
    status: str
    iterations: int
    history: Array


@dataclass
class Program:
    uses: list[Use] = field(default_factory=list)
    columns: list[Array] = field(default_factory=list)
    size: int = 0

    def variables(
        self, guess: ArrayLike, low: ArrayLike, high: ArrayLike, unit: ArrayLike = 1.0
    ) -> Indices:
        """New variables, shaped like `guess`; gives their places in `Solution.values`.

        IPOPT sees them as multiples of `unit`.
        """
        arrays = np.array(np.broadcast_arrays(guess, low, high, unit), dtype=float)
        self.columns.append(arrays.reshape(4, -1))
        self.size += arrays[0].size
        return np.arange(self.size - arrays[0].size, self.size).reshape(arrays.shape[1:])

    def add(
        self,
        block: Block,
        variables: list[Indices],
        constants: list[Array],
        low: ArrayLike = 0.0,
        high: ArrayLike = np.inf,
    ) -> None:
        """Repeat a block; the lists hold columns. The variables of one repeat must differ."""
        count = len(variables[0])
        if count:
            table = np.column_stack([np.empty((count, 0)), *constants])
            limits = (np.broadcast_to(x, (count, block.size)).ravel() for x in (low, high))
            self.uses.append(Use(block, np.column_stack(variables), table, *limits))

    @interruptible()
    def solve(self, options: Mapping[str, object]) -> Solution:
        guess, low, high, unit = np.hstack(self.columns)
        solver = self._solver(unit, {**SILENT, **options})
        answer = solver(
            x0=np.clip(guess, low, high) / unit,
            lbx=low / unit,
            ubx=high / unit,
            lbg=np.concatenate([use.low for use in self.uses]),
            ubg=np.concatenate([use.high for use in self.uses]),
        )
        stats = solver.stats()
        if stats["return_status"] == "NonIpopt_Exception_Thrown":  # how CasADi reports Ctrl-C
            raise KeyboardInterrupt
        trace = stats.get("iterations", {})
        history = np.array([trace.get(key, []) for key in ("obj", "inf_pr", "inf_du")]).T
        values = np.clip(answer["x"].full().ravel() * unit, low, high)
        iterations = max(len(history) - 1, 0)
        return Solution(values, stats["success"], stats["return_status"], iterations, history)

    def _solver(self, unit: Array, options: Mapping[str, object]) -> Any:
        count = sum(len(use.low) for use in self.uses)
        x, p = casadi.MX.sym("x", self.size), casadi.MX.sym("p", 0)
        weight, multipliers = casadi.MX.sym("weight"), casadi.MX.sym("multipliers", count)
        costs, rows = [], []
        gradient, jacobian, hessian = _Scatter(), _Scatter(), _Scatter()
        first_row, unscaled = 0, x * casadi.DM(unit)
        for block, variables, constants, low, _ in self.uses:
            repeats = len(variables)
            z = casadi.reshape(unscaled.nz[variables.ravel().tolist()], -1, repeats)
            inputs = z, casadi.MX(casadi.DM(constants.T))
            if block.has_cost:
                costs.append(casadi.sum2(block.cost.map(repeats)(*inputs)))
                gradient.add(block.gradient.map(repeats)(*inputs), variables, 0 * variables)
            rows.append(casadi.vec(block.rows.map(repeats)(*inputs)))
            row = first_row + block.size * np.arange(repeats)[:, None] + block.jacobian_at[0]
            entries = block.jacobian.map(repeats)(*inputs)
            jacobian.add(entries, row, variables[:, block.jacobian_at[1]])
            own = casadi.reshape(multipliers[first_row : first_row + len(low)], block.size, repeats)
            entries = block.hessian.map(repeats)(*inputs, weight, own)
            hessian.add(entries, *np.sort(variables[:, block.hessian_at], axis=1).swapaxes(0, 1))
            first_row += len(low)
        f, g = casadi.sum1(casadi.vertcat(*costs)), casadi.vertcat(*rows)
        derivatives = {
            "grad_f": ([x, p], [f, casadi.densify(gradient.matrix(unit, np.ones(1)))]),
            "jac_g": ([x, p], [g, jacobian.matrix(np.ones(count), unit)]),
            "hess_lag": ([x, p, weight, multipliers], [hessian.matrix(unit, unit)]),
        }
        settings = {name: casadi.Function(name, *ends) for name, ends in derivatives.items()}
        settings |= {"ipopt": options, "print_time": False, "show_eval_warnings": False}
        settings |= {"no_nlp_grad": True, "calc_lam_p": False}
        load_ipopt()
        return casadi.nlpsol("program", "ipopt", {"x": x, "p": p, "f": f, "g": g}, settings)


@dataclass
class _Scatter:
    """A sparse matrix as a list of entries; those in one place add up."""

    values: list[Any] = field(default_factory=list)
    rows: list[Indices] = field(default_factory=list)
    columns: list[Indices] = field(default_factory=list)

    def add(self, values: Any, rows: Indices, columns: Indices) -> None:
        self.values.append(casadi.vec(values))
        self.rows.append(rows.ravel())
        self.columns.append(columns.ravel())

    def matrix(self, row_factors: Array, column_factors: Array) -> Any:
        height, width = len(row_factors), len(column_factors)
        rows, columns = np.concatenate(self.rows), np.concatenate(self.columns)
        keys, factors = columns * height + rows, row_factors[rows] * column_factors[columns]
        places, entry = np.unique(keys, return_inverse=True)
        starts = np.searchsorted(places, np.arange(width + 1) * height)
        pattern = casadi.Sparsity(height, width, starts.tolist(), (places % height).tolist())
        adder = casadi.Sparsity(len(places), len(keys), list(range(len(keys) + 1)), entry.tolist())
        sums = casadi.mtimes(casadi.DM(adder, factors.tolist()), casadi.vertcat(*self.values))
        return casadi.sparsity_cast(sums, pattern)
