"""An NLP as the banded solver sees it: free variables in order of time, and plain arrays.

Costs and constraints are both *rows*, and the costs come first. Variables are in their units.
"""

from typing import NamedTuple

import numpy as np

from trajopt.core.geometry import Array, Indices
from trajopt.core.jit import kernel
from trajopt.optimization.blocks import Repeated
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.solvers.banded.skyline import Skyline
from trajopt.optimization.tape import play

FIXED = -1
# Of a block: where its table begins, its repeats, and its tape's first instruction, pause and end.
TABLE, REPEATS, FIRST, PAUSE, END = range(5)
# Of a row: where in memory its value and its multiplier are, and where its slopes begin.
VALUE, MULTIPLIER, SLOPES = range(3)
# A place in a matrix or a vector, and where in memory the number is. `factor` changes the unit.
ENTRY = np.dtype([("place", np.uint32), ("slot", np.uint32), ("factor", np.float64)], align=True)


class BandedNlp(NamedTuple):
    """Each block has its tape's table in one array, `memory`, with a column for each repeat.

    The places of `inputs` and `jacobian` are variables, and those of `hessian` are in `shape`.
    `rows` ends with an extra one, where the slopes end. `slopes` are the Jacobian's nonzeros.
    """

    blocks: Indices
    instructions: Indices
    memory: Array
    rows: Indices
    inputs: np.ndarray
    jacobian: np.ndarray
    hessian: np.ndarray
    slopes: Array
    shape: Skyline


def banded(nlp: Nlp) -> tuple[BandedNlp, Indices]:
    """Also gives the variables that are not fixed, in the order in which the solver has them."""
    uses = [*nlp.costs, *nlp.rows]
    order = np.argsort(_times(nlp, uses), kind="stable")
    free = order[nlp.low[order] < nlp.high[order]]
    place = np.full(len(order), FIXED)
    place[free] = np.arange(len(free))
    point, tapes = np.clip(nlp.guess, nlp.low, nlp.high), [use.block.tape for use in uses]
    blocks, tables, slots, used, played, count = [], [], [], 0, 0, 0
    for use, tape in zip(uses, tapes, strict=True):
        assert tape is not None
        repeats, parts = len(use.variables), use.block.parts
        table = np.repeat(tape.blank[:, None], repeats, axis=1)
        table[parts.variables], table[parts.constants] = point[use.variables.T], use.constants.T
        blocks.append((used, repeats, played, played + tape.pause, played + len(tape.instructions)))
        tables.append(table)
        slots.append(_slots(use, used, count))
        used, played, count = used + table.size, blocks[-1][END], count + use.block.size * repeats
    columns = [np.concatenate(column, axis=None) for column in zip(*slots, strict=True)]
    variables, inputs, values, multipliers, row, variable, slope, one, other, bend = columns

    kept = place[variables] != FIXED
    inputs = _entries(place[variables[kept]], inputs[kept], nlp.unit[variables[kept]])
    kept = place[variable] != FIXED
    jacobian = _entries(place[variable[kept]], slope[kept], nlp.unit[variable[kept]])
    rows = np.zeros((count + 1, 3), np.int64)
    rows[:-1, VALUE], rows[:-1, MULTIPLIER] = values, multipliers
    rows[1:, SLOPES] = np.cumsum(np.bincount(row[kept], minlength=count))
    low, high = np.minimum(place[one], place[other]), np.maximum(place[one], place[other])
    kept = low != FIXED
    low, high, first = low[kept], high[kept], np.arange(len(free))
    _lower_first_columns(first, rows, jacobian, high, low)
    shape, factor = Skyline.of(first), (nlp.unit[one] * nlp.unit[other])[kept]
    hessian = _entries(shape.base[high] + low, bend[kept], factor)
    instructions = np.concatenate([tape.instructions for tape in tapes if tape])
    layout = np.array(blocks), instructions, np.concatenate(tables, axis=None), rows
    return BandedNlp(*layout, inputs, jacobian, hessian, np.empty(len(jacobian)), shape), free


def _slots(use: Repeated, first_slot: int, first_row: int) -> tuple[Indices, ...]:
    """Where a block's numbers are in memory, and in the Jacobian and Hessian."""
    block, parts, variables = use.block, use.block.parts, use.variables
    repeat = np.arange(len(variables))[:, None]
    slots = first_slot + repeat + len(variables) * np.arange(parts.hessian.stop)
    vectors = (slots[:, part] for part in (parts.variables, parts.values, parts.multipliers))
    rows = first_row + block.size * repeat + block.jacobian_at[0]
    jacobian = rows, variables[:, block.jacobian_at[1]], slots[:, parts.jacobian]
    pairs = variables[:, block.hessian_at[0]], variables[:, block.hessian_at[1]]
    return variables, *vectors, *jacobian, *pairs, slots[:, parts.hessian]


def _entries(places: Indices, slots: Indices, factors: Array) -> np.ndarray:
    entries = np.empty(len(places), ENTRY)
    entries["place"], entries["slot"], entries["factor"] = places, slots, factors
    return entries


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
def _lower_first_columns(
    first: Indices, rows: Indices, jacobian: np.ndarray, high: Indices, low: Indices
) -> None:
    """Find each first nonzero of the Newton matrix's rows. The Hessian's are at (high, low)."""
    for row in range(len(rows) - 1):
        least = len(first)
        for k in range(rows[row, SLOPES], rows[row + 1, SLOPES]):
            least = min(least, jacobian[k]["place"])
        for k in range(rows[row, SLOPES], rows[row + 1, SLOPES]):
            first[jacobian[k]["place"]] = min(first[jacobian[k]["place"]], least)
    for k in range(len(high)):
        first[high[k]] = min(first[high[k]], low[k])


@kernel
def _play_all(nlp: BandedNlp, begin: int, end: int) -> None:
    for block in nlp.blocks:
        play(
            nlp.instructions[block[begin] : block[end]], nlp.memory[block[TABLE] :], block[REPEATS]
        )


@kernel
def move_to(nlp: BandedNlp, x: Array, values: Array) -> None:
    """Set the free variables, and write every row's value there."""
    for entry in nlp.inputs:
        nlp.memory[entry["slot"]] = x[entry["place"]] * entry["factor"]
    _play_all(nlp, FIRST, PAUSE)
    for row in range(len(values)):
        values[row] = nlp.memory[nlp.rows[row, VALUE]]


@kernel
def differentiate(nlp: BandedNlp, multipliers: Array) -> None:
    """Once after `move_to`: find the rows' Jacobian J, and the Hessian H of multipliers · rows."""
    for row in range(len(multipliers)):
        nlp.memory[nlp.rows[row, MULTIPLIER]] = multipliers[row]
    _play_all(nlp, PAUSE, END)
    for k in range(len(nlp.slopes)):
        nlp.slopes[k] = nlp.memory[nlp.jacobian[k]["slot"]] * nlp.jacobian[k]["factor"]


@kernel
def _slopes_of(nlp: BandedNlp, row: int) -> tuple[np.uint64, np.uint64]:
    return np.uint64(nlp.rows[row, SLOPES]), np.uint64(nlp.rows[row + 1, SLOPES])


@kernel
def row_times(nlp: BandedNlp, row: int, x: Array) -> float:
    """One row of J x."""
    total = 0.0
    for k in range(*_slopes_of(nlp, row)):
        total += nlp.slopes[k] * x[nlp.jacobian[k]["place"]]
    return total


@kernel
def add_row(nlp: BandedNlp, row: int, factor: float, x: Array) -> None:
    """Add a multiple of one row of J to x."""
    for k in range(*_slopes_of(nlp, row)):
        x[nlp.jacobian[k]["place"]] += factor * nlp.slopes[k]


@kernel
def newton_matrix(nlp: BandedNlp, weights: Array, matrix: Array) -> None:
    """Write H + D + Jᵀ W J, stored in `shape`. `weights` holds the diagonals D and then W."""
    base, jacobian, slopes = nlp.shape.base, nlp.jacobian, nlp.slopes
    for k in range(len(matrix)):
        matrix[k] = 0.0
    for i in range(len(base)):
        matrix[base[i] + i] = weights[i]
    for entry in nlp.hessian:
        matrix[entry["place"]] += nlp.memory[entry["slot"]] * entry["factor"]
    for row in range(len(nlp.rows) - 1):
        begin, end = _slopes_of(nlp, row)
        for k in range(begin, end if weights[len(base) + row] else begin):
            weighted, one = weights[len(base) + row] * slopes[k], jacobian[k]["place"]
            for j in range(k, end):
                other = jacobian[j]["place"]
                matrix[np.uint64(base[max(one, other)] + min(one, other))] += weighted * slopes[j]
