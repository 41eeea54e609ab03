"""Kronecker ridge on deflated kernels, where the fitted matrix is thin factors plus a product of sparse matrices.

The fit filters the labels by ``s t / (s t + λ)``. Each side's bulk enters as a constant and a slope; see `Deflation`.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack, kron

from netinfer.arrays import Floats, Indices, Sparse
from netinfer.compute.linalg import matmul
from netinfer.compute.sparse import single, sparse_times
from netinfer.kernels.low_rank.deflation import Deflation
from netinfer.methods.pairwise.chain import ChainModel
from netinfer.progress import Monitor

_LINE = np.array([[0.5, -0.5], [0.5, 0.5]], dtype=np.float32)
"""From a function's values at the two bulk eigenvalues to its constant and its slope."""
_LEVERAGE_RANK = 6


@dataclass(frozen=True, eq=False, kw_only=True)
class LeftOutModel(ChainModel):
    """Takes each pair's own label out of its score. ``labels`` are by all nodes, before their ``mean`` is taken off."""

    leverages: tuple[Floats, Floats]
    labels: Sparse
    mean: float

    def score(self, rows: Indices, columns: Indices) -> Floats:
        block = super().score(rows, columns)
        leverage = self.leverages[0][rows] @ self.leverages[1][columns].T
        np.minimum(leverage, 0.999, out=leverage)
        given = self.labels[rows][:, columns].tocoo()
        block[given.row, given.col] -= leverage[given.row, given.col] * given.data
        block += np.float32(self.mean)
        block /= np.subtract(1, leverage, out=leverage)
        return block


def deflated_ridge(
    rows: Deflation, columns: Deflation, labels: Sparse, mean: float, penalty: float, monitor: Monitor
) -> LeftOutModel:
    """For ``labels`` on the known block that are zero where none is stored."""

    def response(first: Floats, second: Floats) -> Floats:
        products = np.outer(first, second)
        return (products / (products + penalty)).astype(np.float32)

    in_bulk = _LINE.T @ response(rows.bulk, columns.bulk) @ _LINE
    sides = rows, columns
    lifts = [single(hstack([eye_array(len(side.vectors)), side.slope])) for side in sides]
    middle = single(kron(in_bulk, labels, format="csr"))
    flipped = csr_array(middle.T)

    def along(side: Deflation, other: Deflation, given: Sparse, between: Sparse, lifts: list[Sparse]) -> list[Floats]:
        """The labels, the whole fit's bulk and the sparse product, each times the other side's eigenvectors."""
        image = sparse_times(given, other.vectors)
        constant, slope = (response(other.values, side.bulk) @ _LINE).T
        rest = side.in_bulk(image)
        monitor.check()
        fitted = rest * constant + side.in_bulk(sparse_times(side.slope, rest)) * slope
        monitor.check()
        chained = sparse_times(lifts[0], sparse_times(between, sparse_times(csr_array(lifts[1].T), other.vectors)))
        monitor.check()
        return [matmul(side.vectors.T, image), fitted, chained]

    core, of_rows, chained_rows = along(rows, columns, labels, middle, lifts)
    _, of_columns, chained_columns = (
        (core, of_rows, chained_rows)
        if rows is columns
        else along(columns, rows, csr_array(labels.T), flipped, lifts[::-1])
    )
    core = core - np.float32(mean) * np.outer(rows.vectors.sum(axis=0), columns.vectors.sum(axis=0))
    core *= response(rows.values, columns.values)
    chained_core = matmul(rows.vectors.T, chained_rows)
    core += chained_core
    # The sparse product counts only within the bulk, so the factors take back what it has along the eigenvectors.
    left = [rows.extended(rows.vectors), rows.extended(matmul(rows.vectors, core) + of_rows - chained_rows)]
    monitor.check()
    right = [columns.extended(of_columns - chained_columns), columns.extended(columns.vectors)]
    monitor.check()
    (near_rows, far_rows), (near_columns, far_columns) = rows.extension, columns.extension
    if far_rows.any() or far_columns.any():
        left += [far_rows, rows.extended(chained_rows)]
        right += [sparse_times(near_columns, chained_columns), far_columns]

    first, strengths, second = np.linalg.svd(response(*(np.r_[side.values, side.bulk] for side in sides)))
    thin = (first[:, :_LEVERAGE_RANK] * strengths[:_LEVERAGE_RANK]), second[:_LEVERAGE_RANK].T
    count = min(_LEVERAGE_RANK, len(strengths))
    entries = labels.tocoo()
    cells = rows.kernel.known[entries.row], columns.kernel.known[entries.col]
    return LeftOutModel(
        left=np.hstack(left),
        right=np.hstack(right),
        head=(near_rows, lifts[0]),
        tail=(flipped, lifts[1], near_columns),
        leverages=(_diagonals(rows, thin[0][:, :count]), _diagonals(columns, thin[1][:, :count])),
        labels=csr_array((entries.data, cells), shape=(len(far_rows), len(far_columns))),
        mean=mean,
    )


def _diagonals(side: Deflation, functions: Floats) -> Floats:
    """The diagonal of each function of the kernel, given at its eigenvalues and then its bulk; zero for new nodes."""
    squares = np.square(side.vectors)
    rest = (1 - squares.sum(axis=1)).clip(0)
    own = np.square(side.kernel.known_features).sum(axis=1) + side.kernel.known_sparse.diagonal()
    low, high = side.bulk
    along = ((2 * (own - squares @ side.values) - (low + high) * rest) / (high - low)).clip(-rest, rest)
    diagonals = np.zeros((len(side.kernel.features), functions.shape[1]), dtype=np.float32)
    diagonals[side.kernel.known] = squares @ functions[:-2] + np.c_[rest, along] @ _LINE.T @ functions[-2:]
    return diagonals
