"""Cholesky's method for a symmetric matrix whose entries lie near its diagonal.

Row i is stored from its first entry to the diagonal, and the factor has the same shape. With the
variables in order of time, the work grows only in proportion to the number of intervals.
"""

import math
from typing import NamedTuple

import numpy as np

from trajopt.core.geometry import Array, Indices
from trajopt.core.jit import kernel


class Skyline(NamedTuple):
    """Entry (i, j), with `first[i]` ≤ j ≤ i, is stored at `base[i]` + j."""

    first: Indices
    base: Indices

    @classmethod
    def of(cls, first: Indices) -> "Skyline":
        rows = np.arange(len(first))
        return cls(first, np.cumsum(rows - first + 1) - 1 - rows)

    @property
    def size(self) -> int:
        return int(self.base[-1]) + len(self.base)


@kernel
def factorize(shape: Skyline, matrix: Array, shift: float, factor: Array) -> bool:
    """Write L, with L Lᵀ = matrix + shift · I, to `factor`; false if that is not positive definite.

    The diagonal holds the reciprocals of L's.
    """
    first, base = shape
    for i in range(len(first)):
        for j in range(first[i], i + 1):
            total = matrix[base[i] + j]
            for k in range(max(first[i], first[j]), j):
                total -= factor[np.uint64(base[i] + k)] * factor[np.uint64(base[j] + k)]
            if j < i:
                factor[base[i] + j] = total * factor[base[j] + j]
            elif total + shift > 0:
                factor[base[i] + i] = 1 / math.sqrt(total + shift)
            else:
                return False
    return True


@kernel
def substitute(shape: Skyline, factor: Array, vector: Array) -> None:
    """Solve L Lᵀ x = `vector`, in place."""
    first, base = shape
    for i in range(len(first)):
        total = vector[i]
        for j in range(first[i], i):
            total -= factor[base[i] + j] * vector[j]
        vector[i] = total * factor[base[i] + i]
    for i in range(len(first) - 1, -1, -1):
        vector[i] *= factor[base[i] + i]
        for j in range(first[i], i):
            vector[j] -= factor[base[i] + j] * vector[i]
