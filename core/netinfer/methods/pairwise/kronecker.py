"""Ridge regression on every cell of a matrix, with the product of a row and a column kernel.

In the kernels' eigenbases, with eigenvalues s and t, the dual weights are the labels filtered by ``1 / (s t + λ)``.
A cell's leave-one-out residual is its weight divided by the same filter's diagonal.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from netinfer.arrays import Floats
from netinfer.compute.linalg import matmul
from netinfer.compute.threads import checkpoint

_ANCHOR_RATIO = 3.5
_GRID = 40


class KroneckerRidge:
    """With ``columns`` None the matrix is symmetric, and a pair is left out in both of its orders."""

    def __init__(self, rows: Floats, columns: Floats | None) -> None:
        self._symmetric = columns is None
        self._row_values, self._row_vectors = _decompose(rows)
        self._column_values, self._column_vectors = (
            (self._row_values, self._row_vectors) if columns is None else _decompose(columns)
        )
        self._products = np.outer(self._row_values, self._column_values).astype(rows.dtype)

    def weights(self, labels: Floats, penalty: float) -> Floats:
        return self._filtered(self._rotated(labels), penalty)

    def left_out(self, labels: Floats, weights: Floats, penalty: float) -> Floats:
        """Each cell's prediction by the model that was not shown it."""
        return labels - weights / self._diagonal(penalty)

    def errors(self, labels: Floats, penalties: Sequence[float]) -> Iterator[float]:
        """The mean squared leave-one-out error of each penalty.

        The filter varies so smoothly with the penalty that the weights for a few penalties give those between them.
        """
        rotated = self._rotated(labels)
        low, high = min(penalties), max(penalties)
        anchors = np.geomspace(low, high, 3 + int(np.log(high / low) / np.log(_ANCHOR_RATIO)))
        at_anchors = np.stack([self._filtered(rotated, anchor) for anchor in anchors.tolist()])
        grid = np.geomspace(low / 1e3, high * 1e3, 10 * _GRID)[:, None]
        for penalty in penalties:
            mix = np.linalg.lstsq((grid + penalty) / (grid + anchors), np.ones(len(grid)), rcond=1e-7)[0]
            residuals = np.tensordot(mix.astype(labels.dtype), at_anchors, 1)
            residuals /= self._diagonal(penalty)
            yield float(np.square(residuals, out=residuals).mean())

    def _rotated(self, labels: Floats) -> Floats:
        return matmul(matmul(self._row_vectors.T, labels), self._column_vectors)

    def _filtered(self, rotated: Floats, penalty: float) -> Floats:
        return matmul(matmul(self._row_vectors, rotated / (self._products + penalty)), self._column_vectors.T)

    def _diagonal(self, penalty: float) -> Floats:
        rows, columns = self._row_vectors, self._column_vectors
        left, right = (part.astype(rows.dtype) for part in self._separate(penalty))
        diagonal: Floats = (rows**2 @ left) @ (columns**2 @ right).T
        if self._symmetric:
            # Each term of a symmetric filter is plus or minus a square.
            for first, second in zip(left.T, right.T, strict=True):
                mirrored = matmul(rows * first, rows.T)
                np.fill_diagonal(mirrored, 0)
                diagonal += first @ second / (first @ first) * mirrored**2
        return diagonal

    def _separate(self, penalty: float) -> tuple[Floats, Floats]:
        """Thin factors of the filter, from its values at a few eigenvalues spread over the range of each side."""

        def response(first: Floats, second: Floats) -> Floats:
            return 1 / (np.outer(first, second) + penalty)

        rows, columns = self._row_values, self._column_values
        some_rows, some_columns = (np.geomspace(values[0], values[-1], _GRID) for values in (rows, columns))
        left, strengths, right = np.linalg.svd(response(some_rows, some_columns))
        kept = strengths > 10 * np.finfo(self._products.dtype).eps * strengths[0]
        scale = strengths[kept] ** -0.5
        return response(rows, some_columns) @ right[kept].T * scale, response(columns, some_rows) @ left[
            :, kept
        ] * scale


def _decompose(kernel: Floats) -> tuple[Floats, Floats]:
    checkpoint()
    values, vectors = np.linalg.eigh(kernel.astype(np.float64))
    return values.clip(1e-14 * max(values[-1], 1e-14)), vectors.astype(kernel.dtype)
