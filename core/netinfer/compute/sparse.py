"""Products with sparse matrices that are wanted as dense blocks, in which SciPy is slow."""

from typing import Any, TypeAlias

import numpy as np
import scipy

from netinfer.arrays import Floats, Indices, Sparse, freeze
from netinfer.compute.threads import WORTH_THREADS, checkpoint, compiled, in_threads, thread_count
from netinfer.progress import Monitor

PANEL = 64
"""So many columns of a tall matrix stay in the processor's cache."""
_SLOWNESS = 7  # of a multiplication, beside one in a dense product

CsrParts: TypeAlias = tuple[Indices, Indices, Floats]


def single(matrix: Any) -> Sparse:
    """Any of SciPy's sparse arrays, by rows and in single precision."""
    converted: Sparse = matrix.tocsr().astype(np.float32, copy=False)
    return converted


def sparse_times(matrix: Sparse, dense: Floats) -> Floats:
    """``matrix @ dense`` in single precision. SciPy does it without vector instructions."""
    product = np.empty((matrix.shape[0], dense.shape[1]), dtype=np.float32)
    values = matrix.data.astype(np.float32, copy=False)

    def fill(starts: range) -> None:
        for start in starts:
            checkpoint()
            panel = np.ascontiguousarray(dense[:, start : start + PANEL], dtype=np.float32)
            product[:, start : start + PANEL] = _panel_product(matrix.indptr, matrix.indices, values, panel)

    starts = range(0, dense.shape[1], PANEL)
    shares = min(len(starts), thread_count()) if _SLOWNESS * matrix.nnz * dense.shape[1] > WORTH_THREADS else 1
    in_threads(fill, [starts[share::shares] for share in range(shares)], Monitor())
    return product


@compiled
def _panel_product(starts: Indices, columns: Indices, values: Floats, panel: Floats) -> Floats:
    product = np.zeros((len(starts) - 1, panel.shape[1]), dtype=np.float32)
    for row in range(len(product)):
        total, entry = product[row], starts[row]
        while entry + 4 <= starts[row + 1]:
            a, b, c, d = values[entry], values[entry + 1], values[entry + 2], values[entry + 3]
            i, j = np.uint32(columns[entry]), np.uint32(columns[entry + 1])
            k, m = np.uint32(columns[entry + 2]), np.uint32(columns[entry + 3])
            for x in range(len(total)):
                total[x] += a * panel[i, x] + b * panel[j, x] + c * panel[k, x] + d * panel[m, x]
            entry += 4
        for rest in range(entry, starts[row + 1]):
            a, i = values[rest], columns[rest]
            for x in range(len(total)):
                total[x] += a * panel[i, x]
    return product


def diffused(heat: Floats, twice: Sparse, time: float, tolerance: float) -> Floats:
    """``exp(-time · L) @ heat``, where ``twice`` is ``2 (I - L)``, by the Chebyshev terms above the ``tolerance``."""
    terms = 2 * scipy.special.ive(np.arange(100), time).astype(np.float32)
    before = heat
    now: Floats = sparse_times(twice, heat) / 2
    total: Floats = terms[0] / 2 * before + terms[1] * now
    for term in terms[terms > tolerance][2:]:
        following = sparse_times(twice, now)
        following -= before
        total += term * following
        before, now = now, following
    return total


def dense_product(first: Sparse, second: Sparse) -> Floats:
    """In single precision. SciPy would build it as a sparse matrix first, which costs more than the sums."""
    block = np.zeros((first.shape[0], second.shape[1]), dtype=np.float32)
    _add_product(*csr_parts(first), *csr_parts(second), block)
    return block


def csr_parts(matrix: Sparse) -> CsrParts:
    """Read-only, and of one type each, so that the loop is compiled once."""
    types = np.int64, np.int32, np.float32
    starts, places, values = (
        part.astype(dtype, copy=False).view()
        for part, dtype in zip((matrix.indptr, matrix.indices, matrix.data), types, strict=True)
    )
    freeze(starts, places, values)
    return starts, places, values


@compiled
def _add_product(
    starts: Indices, middles: Indices, weights: Floats, onward: Indices, ends: Indices, last: Floats, block: Floats
) -> None:
    for row in range(len(block)):
        sums = block[row]
        for entry in range(starts[row], starts[row + 1]):
            weight, middle = weights[entry], middles[entry]
            for step in range(np.uint64(onward[middle]), np.uint64(onward[middle + 1])):
                sums[np.uint32(ends[step])] += weight * last[step]
