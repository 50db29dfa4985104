"""Blocks: small formulas over named variables, each differentiated once.

A formula is a plain function. Its keyword inputs may be `Variables`, numbers, arrays of numbers,
`Columns` of either, named tuples of all these, or `None`. It is called once, with a symbol in
place of each number, and its derivatives then serve every row of the inputs.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import casadi
import numpy as np

from trajopt.core.columns import Columns
from trajopt.core.geometry import Array, Indices

Formula = Callable[..., Any]


class Variables(np.ndarray):
    """Places in an NLP's vector of unknowns. Index it like any array."""


class Block:
    """A formula's outputs with their first and second derivatives, as CasADi functions.

    Each takes the variables and the constants as two vectors. The derivatives come as lists of
    nonzeros, whose rows and columns are in `jacobian_at` and `hessian_at`.
    """

    def __init__(self, outputs: list[Any], variables: Any, constants: Any) -> None:
        values = casadi.densify(casadi.vertcat(casadi.SX(0, 1), *outputs))
        multipliers = casadi.SX.sym("multipliers", len(outputs))
        jacobian = casadi.jacobian(values, variables)
        hessian = casadi.triu(casadi.hessian(casadi.dot(multipliers, values), variables)[0])

        def function(matrix: Any, *extra: Any) -> Any:
            nonzeros = casadi.vertcat(casadi.SX(0, 1), *matrix.nonzeros())
            inputs = [variables, constants, *extra]
            return casadi.Function("block", inputs, [nonzeros], {"cse": True})

        self.size = len(outputs)
        self.values, self.jacobian = function(values), function(jacobian)
        self.hessian = function(hessian, multipliers)
        self.jacobian_at = np.array(jacobian.sparsity().get_triplet(), dtype=np.int64)
        self.hessian_at = np.array(hessian.sparsity().get_triplet(), dtype=np.int64)


class Repeated(NamedTuple):
    """One block, repeated for each row of `variables` and `constants`."""

    block: Block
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
    constants = [np.full(count, value) if np.ndim(value) == 0 else value for value in constants]
    places = np.asarray(np.column_stack(variables))
    table = np.column_stack([np.empty((count, 0)), *constants])
    block = _block(formula, settings, layout, places.shape[1], table.shape[1])
    return Repeated(block, places, table)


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
) -> Block:
    z, p = casadi.SX.sym("z", variables), casadi.SX.sym("p", constants)
    symbols = {Variables: iter(casadi.vertsplit(z)), float: iter(casadi.vertsplit(p))}
    outputs = formula(*settings, **{name: _rebuild(shape, symbols) for name, shape in layout})
    return Block(outputs if isinstance(outputs, list) else [outputs], z, p)
