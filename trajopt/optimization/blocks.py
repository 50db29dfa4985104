"""Blocks: small formulas over named variables, each differentiated once.

A formula is a plain function. Its keyword inputs may be `Variables`, numbers, arrays of numbers,
`Columns` of either, named tuples of all these, or `None`. It is called once, with a symbol in
place of each number, and its derivatives then serve every row of the inputs.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import casadi
import numpy as np

from trajopt.core.columns import Columns
from trajopt.core.geometry import Array, Indices
from trajopt.optimization.tape import Tape, record

Formula = Callable[..., Any]


class Variables(np.ndarray):
    """Places in an NLP's vector of unknowns. Index it like any array."""


class Parts(NamedTuple):
    """Where each part lies in one vector of a block's inputs and then its outputs."""

    variables: slice
    constants: slice
    multipliers: slice
    values: slice
    jacobian: slice
    hessian: slice


class FormulaBlock:
    """A formula's values, their Jacobian, and the Hessian of the values times their multipliers.

    The two matrices are lists of nonzeros, whose rows and columns are in `jacobian_at` and
    `hessian_at`. The Jacobian's come row by row.
    """

    def __init__(self, outputs: list[Any], variables: Any, constants: Any) -> None:
        values = casadi.densify(casadi.vertcat(casadi.SX(0, 1), *outputs))
        multipliers = casadi.SX.sym("multipliers", len(outputs))
        jacobian = casadi.jacobian(values, variables).T
        hessian = casadi.triu(casadi.hessian(casadi.dot(multipliers, values), variables)[0])
        self.jacobian_at = np.array(jacobian.sparsity().get_triplet()[::-1], dtype=np.int64)
        self.hessian_at = np.array(hessian.sparsity().get_triplet(), dtype=np.int64)
        self._inputs = [variables, constants, multipliers]
        self._outputs = [values, *(casadi.vec(matrix.nz[:]) for matrix in (jacobian, hessian))]
        ends = np.cumsum([0, *(part.numel() for part in (*self._inputs, *self._outputs))]).tolist()
        self.parts = Parts(*map(slice, ends[:-1], ends[1:]))
        self.size = len(outputs)

    @cached_property
    def functions(self) -> tuple[Any, Any, Any]:
        """CasADi functions for the three outputs. Only the Hessian's takes the multipliers."""
        values, jacobian, hessian = (
            casadi.Function("block", self._inputs[:count], [output], {"cse": True})
            for count, output in zip((2, 2, 3), self._outputs, strict=True)
        )
        return values, jacobian, hessian

    @cached_property
    def tape(self) -> Tape | None:
        """A tape for all outputs, with the values first; `None` if it cannot be recorded."""
        return record(casadi.vertcat(*self._inputs), casadi.vertcat(*self._outputs), self.size)


class Repeated(NamedTuple):
    """One block, repeated for each row of `variables` and `constants`."""

    block: FormulaBlock
    variables: Indices
    constants: Array


def repeated(
    formula: Formula, settings: tuple[Hashable, ...], inputs: Mapping[str, Any]
) -> Repeated | None:
    """`formula(*settings, **inputs)` for each row of the inputs; `None` if they have no rows."""
    variables: list[Any] = []
    constants: list[Any] = []
    layout = tuple((name, _flatten(value, variables, constants)) for name, value in inputs.items())
    if not (count := len(variables[0])):
        return None
    places, table = (
        _side_by_side(variables, count, np.int64),
        _side_by_side(constants, count, float),
    )
    block = _block(formula, settings, layout, places.shape[1], table.shape[1])
    return Repeated(block, places, table)


def _side_by_side(parts: list[Any], rows: int, kind: type) -> np.ndarray:
    """One table from numbers, columns and tables."""
    widths = [part.shape[1] if getattr(part, "ndim", 0) == 2 else 1 for part in parts]
    table, column = np.empty((sum(widths), rows), kind), 0
    for part, width in zip(parts, widths, strict=True):
        table[column : column + width], column = getattr(part, "T", part), column + width
    return np.ascontiguousarray(table.T)


def _flatten(value: Any, variables: list[Any], constants: list[Any]) -> Hashable:
    """Add the columns of `value` to the two lists, and describe its shape."""
    if value is None:
        return None
    if isinstance(value, tuple):
        return type(value), tuple(_flatten(item, variables, constants) for item in value)
    if isinstance(value, Columns):
        return Columns, (value.names, _flatten(value.table, variables, constants))
    (variables if isinstance(value, Variables) else constants).append(value)
    return Variables if isinstance(value, Variables) else float, ()


def _rebuild(shape: Any, symbols: Mapping[type, Iterator[Any]]) -> Any:
    """The inverse of `_flatten`, with a symbol for each column."""
    if shape is None:
        return None
    kind, parts = shape
    if kind is Columns:
        names, leaf = parts
        row = np.empty(len(names), dtype=object)
        for column in range(len(names)):
            row[column] = _rebuild(leaf, symbols)
        return Columns(names, row)
    if kind in symbols:
        return next(symbols[kind])
    items = [_rebuild(part, symbols) for part in parts]
    return tuple(items) if kind is tuple else kind(*items)


@lru_cache(maxsize=256)
def _block(
    formula: Formula, settings: tuple[Hashable, ...], layout: Any, variables: int, constants: int
) -> FormulaBlock:
    z, p = casadi.SX.sym("z", variables), casadi.SX.sym("p", constants)
    symbols = {Variables: iter(casadi.vertsplit(z)), float: iter(casadi.vertsplit(p))}
    outputs = formula(*settings, **{name: _rebuild(shape, symbols) for name, shape in layout})
    return FormulaBlock(outputs if isinstance(outputs, list) else [outputs], z, p)
