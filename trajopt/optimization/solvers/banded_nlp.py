"""An NLP as the small solver sees it: free variables in order of time, and plain arrays.

Costs and constraints are both *rows*, and the costs come first. Variables are in their units.
"""

from typing import NamedTuple

import numpy as np

from trajopt.core.geometry import Array, Indices
from trajopt.core.jit import kernel
from trajopt.optimization.blocks import Repeated
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.solvers.skyline import Skyline
from trajopt.optimization.solvers.tape import play

FIXED = -1


class Entries(NamedTuple):
    """The nonzeros of a matrix: their rows and columns, and where in memory their values are."""

    row: Indices
    column: Indices
    slot: Indices
    factor: Array


class BandedNlp:
    """`free` lists the variables that are not fixed, in the order in which the solver has them.

    Each block has a table in one array, `memory`, with a column for each repeat. Its rows are the
    variables, constants and multipliers, then the values, Jacobian and Hessian that its tapes give.
    """

    def __init__(self, nlp: Nlp) -> None:
        uses, self._unit = [*nlp.costs, *nlp.rows], nlp.unit
        order = np.argsort(_times(nlp, uses), kind="stable")
        self.free = order[nlp.low[order] < nlp.high[order]]
        self.cost_rows = sum(len(use.variables) * use.block.size for use in nlp.costs)
        self.point = np.clip(nlp.guess, nlp.low, nlp.high)
        self._memory = np.zeros(sum(len(use.variables) * use.block.height for use in uses))
        self._tapes, slots, used, self.rows = [], [], 0, 0
        for use in uses:
            block, count = use.block, len(use.variables)
            assert block.tapes is not None
            table = self._memory[used : used + block.height * count].reshape(-1, count)
            table[block.parts.constants] = use.constants.T
            self._tapes.append((block.tapes, table, table[block.parts.values.start :]))
            slots.append(self._slots(use, np.arange(used, used + table.size).reshape(-1, count).T))
            used, self.rows = used + table.size, self.rows + block.size * count
        parts = [np.concatenate(part, axis=None) for part in zip(*slots, strict=True)]
        self._variables, self._inputs, self._multipliers, self._values = parts[:4]

        place = np.full(len(order), FIXED)
        place[self.free] = np.arange(len(self.free))
        row, variable, slot = (part[place[parts[5]] != FIXED] for part in parts[4:7])
        self._jacobian = Entries(row, place[variable], slot, nlp.unit[variable])
        free = (place[parts[7]] != FIXED) & (place[parts[8]] != FIXED)
        one, other, slot = (part[free] for part in parts[7:])
        row, column = np.maximum(place[one], place[other]), np.minimum(place[one], place[other])
        self._hessian = Entries(row, column, slot, nlp.unit[one] * nlp.unit[other])
        self.shape = Skyline.of(_first_columns(len(self.free), self._jacobian, self._hessian))
        self._slopes = np.empty(len(self._jacobian.row))

    def _slots(self, use: Repeated, slots: Indices) -> tuple[Indices, ...]:
        """Where a block's numbers are in memory, and in the Jacobian and Hessian."""
        block, parts, variables = use.block, use.block.parts, use.variables
        rows = self.rows + block.size * np.arange(len(variables))[:, None] + block.jacobian_at[0]
        vectors = (slots[:, part] for part in (parts.variables, parts.multipliers, parts.values))
        jacobian = rows, variables[:, block.jacobian_at[1]], slots[:, parts.jacobian]
        pairs = variables[:, block.hessian_at[0]], variables[:, block.hessian_at[1]]
        return variables, *vectors, *jacobian, *pairs, slots[:, parts.hessian]

    def move_to(self, x: Array) -> Array:
        """Set the free variables, and give every row's value there."""
        self.point[self.free] = x * self._unit[self.free]
        self._memory[self._inputs] = self.point[self._variables]
        for (values, _), inputs, outputs in self._tapes:
            play(values.instructions, values.registers, inputs, outputs)
        return np.asarray(self._memory[self._values])

    def differentiate(self, multipliers: Array) -> None:
        """Find the rows' Jacobian J at this point, and the Hessian H of multipliers · rows."""
        self._memory[self._multipliers] = multipliers
        for (_, derivatives), inputs, outputs in self._tapes:
            play(derivatives.instructions, derivatives.registers, inputs, outputs)
        self._slopes = self._memory[self._jacobian.slot] * self._jacobian.factor

    def times(self, x: Array) -> Array:
        """J x."""
        return _product(self._slopes, self._jacobian.row, self._jacobian.column, x, self.rows)

    def transposed_times(self, y: Array) -> Array:
        """Jᵀ y."""
        return _product(self._slopes, self._jacobian.column, self._jacobian.row, y, len(self.free))

    def newton_matrix(self, diagonal: Array, weights: Array) -> Array:
        """H + diag(diagonal) + Jᵀ diag(weights) J, stored in `shape`."""
        matrix = np.zeros(self.shape.size)
        matrix[self.shape.base + np.arange(len(diagonal))] = diagonal
        _add_hessian(matrix, self.shape.base, self._hessian, self._memory)
        _add_squares(matrix, self.shape.base, self._jacobian, self._slopes, weights)
        return matrix


def _times(nlp: Nlp, uses: list[Repeated]) -> Array:
    """A knot for each variable: a state's own, or just before the last that shares a block."""
    times = np.where(np.isnan(nlp.knot), -np.inf, nlp.knot)
    latest = times.copy()
    for use in uses:
        _raise_to_latest(use.variables, times, latest)
    return np.where(np.isnan(nlp.knot), latest - 0.5, times)


@kernel
def _raise_to_latest(variables: Indices, times: Array, latest: Array) -> None:
    for repeat in range(len(variables)):
        time = -np.inf
        for variable in variables[repeat]:
            time = max(time, times[variable])
        for variable in variables[repeat]:
            latest[variable] = max(latest[variable], time)


@kernel
def _first_columns(size: int, jacobian: Entries, hessian: Entries) -> Indices:
    """The column of the first nonzero in each row of the Newton matrix."""
    first, least = np.arange(size), np.full(jacobian.row[-1] + 1, size)
    for k in range(len(jacobian.row)):
        least[jacobian.row[k]] = min(least[jacobian.row[k]], jacobian.column[k])
    for k in range(len(jacobian.row)):
        first[jacobian.column[k]] = min(first[jacobian.column[k]], least[jacobian.row[k]])
    for k in range(len(hessian.row)):
        first[hessian.row[k]] = min(first[hessian.row[k]], hessian.column[k])
    return first


@kernel
def _product(values: Array, rows: Indices, columns: Indices, vector: Array, size: int) -> Array:
    product = np.zeros(size)
    for k in range(len(values)):
        product[np.uint64(rows[k])] += values[k] * vector[np.uint64(columns[k])]
    return product


@kernel
def _add_hessian(matrix: Array, base: Indices, hessian: Entries, memory: Array) -> None:
    for k in range(len(hessian.row)):
        matrix[base[hessian.row[k]] + hessian.column[k]] += (
            memory[hessian.slot[k]] * hessian.factor[k]
        )


@kernel
def _add_squares(
    matrix: Array, base: Indices, jacobian: Entries, slopes: Array, weights: Array
) -> None:
    """Add Jᵀ diag(weights) J. The entries of each row of J lie together."""
    rows, columns, begin = jacobian.row, jacobian.column, 0
    for k in range(len(rows)):
        if rows[k] != rows[begin]:
            begin = k
        weighted = weights[rows[k]] * slopes[k]
        for other in range(begin, k + 1 if weighted else begin):
            i, j = max(columns[k], columns[other]), min(columns[k], columns[other])
            matrix[np.uint64(base[np.uint64(i)] + j)] += weighted * slopes[np.uint64(other)]
