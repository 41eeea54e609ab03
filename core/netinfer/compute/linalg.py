"""Decompositions, through NumPy's LAPACK: SciPy's holds the GIL and would freeze the window."""

from functools import reduce

import numpy as np
from scipy.sparse import csr_array

from netinfer.arrays import Floats, Sparse
from netinfer.compute.threads import WORTH_THREADS, checkpoint, in_threads
from netinfer.progress import Monitor

_SAFE_CONDITION = 5000
_NODES_AT_ONCE = 1280


def matmul(first: Floats, second: Floats) -> Floats:
    """``first @ second`` on all cores, where the rows or the sums run over many nodes.

    The pieces are the same however many threads there are, and so is the rounding.
    """
    checkpoint()
    tall = len(first) >= first.shape[1]
    pieces = [slice(start, start + _NODES_AT_ONCE) for start in range(0, max(first.shape), _NODES_AT_ONCE)]
    if len(pieces) < 2 or first.size * second.shape[1] < WORTH_THREADS:
        return first @ second
    if not tall:
        return reduce(np.add, in_threads(lambda some: first[:, some] @ second[some], pieces, Monitor()))
    product = np.empty((len(first), second.shape[1]), dtype=np.result_type(first, second))
    in_threads(lambda some: np.matmul(first[some], second, out=product[some]), pieces, Monitor())
    return product


def spectrum(symmetric: Floats, tolerance: float = 1e-7) -> tuple[Floats, Floats]:
    """The eigenvalues above ``tolerance`` times the largest, in falling order, and their vectors as columns."""
    checkpoint()
    values, vectors = np.linalg.eigh(symmetric.astype(np.float64, copy=False))
    kept = np.flatnonzero(values > tolerance * max(values.max(initial=0.0), 0.0))[::-1]
    return values[kept], vectors[:, kept]


def unit_rows(matrix: Floats) -> Floats:
    """Rows scaled to length one; a row of zeros stays."""
    lengths = np.linalg.norm(matrix, axis=1, keepdims=True)
    scaled: Floats = matrix / np.where(lengths > 0, lengths, 1)
    return scaled


def centred_spectrum(kernel: Floats) -> tuple[Floats, Floats]:
    """The `spectrum` of a kernel whose points are moved to their mean, less what is only single-precision noise."""
    means = kernel.mean(axis=0, dtype=np.float64)
    values, vectors = spectrum(kernel - means - means[:, None] + means.mean())
    return values[values > 1e-4], vectors[:, values > 1e-4]


def largest_in_rows(matrix: Floats, count: int) -> Sparse:
    """Only the ``count`` largest entries of each row, if positive. Entries tied for the last place share it."""
    count = min(count, matrix.shape[1])
    cut = np.partition(matrix, -count, axis=1)[:, -count]
    rows, columns = np.nonzero(matrix >= np.maximum(cut, np.finfo(np.float32).tiny)[:, None])
    values = matrix[rows, columns]
    tied = values == cut[rows]
    ties, above = (np.bincount(rows[which], minlength=len(matrix)) for which in (tied, ~tied))
    values[tied] *= ((count - above) / ties.clip(1))[rows[tied]]
    return csr_array((values, (rows, columns)), shape=matrix.shape)


def ridge_inverse(kernel: Floats, penalty: float) -> Floats:
    """``(kernel + penalty · I)⁻¹`` as float32, computed in single precision where the penalty makes that safe."""
    safe = np.abs(kernel).sum(axis=1).max() / penalty < _SAFE_CONDITION
    matrix: Floats = kernel.astype(np.float32) if safe else kernel.astype(np.float64)
    matrix[np.diag_indices_from(matrix)] += penalty
    root = inverse_cholesky(matrix)
    return (root.T @ root).astype(np.float32, copy=False)


def inverse_cholesky(matrix: Floats) -> Floats:
    """By halves, so that the work is in short matrix products; NumPy's own inverse is always in double precision."""
    if len(matrix) <= 96:
        return np.linalg.inv(np.linalg.cholesky(matrix))
    first, second = slice(len(matrix) // 2), slice(len(matrix) // 2, None)
    root = np.zeros_like(matrix)
    root[first, first] = leading = inverse_cholesky(matrix[first, first])
    below = matmul(matrix[second, first], leading.T)
    root[second, second] = trailing = inverse_cholesky(matrix[second, second] - below @ below.T)
    root[second, first] = -trailing @ (below @ leading)
    return root


def orthonormal(columns: Floats) -> Floats:
    """A basis of the same space, through short matrix products. Directions that are only rounding error are dropped."""
    for _ in range(2):
        columns = unit_rows(columns.T).T
        values, vectors = spectrum(matmul(columns.T, columns), 1e-6)
        columns = matmul(columns, (vectors / np.sqrt(values)).astype(columns.dtype))
    return columns


def near_one(values: Floats, axis: int) -> Floats:
    """Scaled by powers of two, which is exact, so that squares neither overflow nor vanish as those of E-values do."""
    _, exponents = np.frexp(np.fmax.reduce(np.abs(values), axis=axis, keepdims=True, initial=0))
    scaled: Floats = np.ldexp(values, -exponents)
    return scaled
