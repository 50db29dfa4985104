"""Variances in a least-squares problem whose normal matrix is banded."""

import numpy as np
from scipy import sparse

from trajopt.core.geometry import Array


def band_of(matrix: sparse.csr_array, width: int) -> Array:
    """Give the first `width` diagonals of a symmetric matrix, in LAPACK's lower form."""
    entries, band = matrix.tocoo(), np.zeros((width, matrix.shape[0]))
    below = entries.row >= entries.col
    band[(entries.row - entries.col)[below], entries.col[below]] = entries.data[below]
    return band


def row_variances(factor: Array, rows: sparse.csr_array) -> Array:
    """Give the diagonal of `rows` · N⁻¹ · `rows`ᵀ, from the lower banded Cholesky `factor` of N.

    No row may be wider than the band. Only that band of N⁻¹ is found, by Takahashi's recurrence
    over square blocks.
    """
    width, size = factor.shape
    count = -(-size // width)
    offset, column = np.nonzero(np.add.outer(np.arange(width), np.arange(size)) < size)
    place = column // width, column % width + offset, column % width
    blocks = np.tile(np.eye(2 * width, width), (count, 1, 1))  # each, and the one below it
    blocks[place] = factor[offset, column]
    inverse = np.linalg.inv(blocks[:, :width])
    own, gain = inverse.mT @ inverse, blocks[:, width:] @ inverse
    later = np.zeros((width, width))
    for n in reversed(range(count)):
        blocks[n, width:] = -later @ gain[n]
        blocks[n, :width] = later = own[n] - gain[n].T @ blocks[n, width:]
    doubled = blocks[place] * np.where(offset, 2, 1)  # for the upper half, too
    lower = sparse.csr_array((doubled, (column + offset, column)), shape=(size, size))
    return np.asarray((rows @ lower).multiply(rows).sum(axis=1))
