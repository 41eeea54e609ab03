"""Scores from factors plus a product of sparse matrices, which is too full to keep and so is made by the block."""

from dataclasses import dataclass

import numpy as np

from netinfer.arrays import Floats, Indices, Sparse
from netinfer.compute.sparse import PANEL, CsrParts, csr_parts, dense_product, sparse_times
from netinfer.compute.threads import checkpoint, compiled, in_threads
from netinfer.progress import Monitor
from netinfer.scoring import FactorModel

_COLUMNS_AT_ONCE = 1024
_ROWS_AT_ONCE = 512


@dataclass(frozen=True, eq=False, kw_only=True)
class ChainModel(FactorModel):
    """Adds ``head[0] · head[1] · tail[0]' · tail[1]' ⋯``."""

    head: tuple[Sparse, Sparse]
    tail: tuple[Sparse, ...]

    def score(self, rows: Indices, columns: Indices) -> Floats:
        block = np.empty((len(rows), len(columns)), dtype=np.float32)
        for start in range(0, len(columns), _COLUMNS_AT_ONCE):
            checkpoint()
            some = slice(start, start + _COLUMNS_AT_ONCE)
            block[:, some] = super().score(rows, columns[some])
        tail = *self.tail[:-1], self.tail[-1][columns]
        for start in range(0, len(rows), PANEL):
            checkpoint()
            panel: Floats = dense_product(self.head[0][rows[start : start + PANEL]], self.head[1]).T
            for matrix in tail:
                panel = sparse_times(matrix, panel)
            block[start : start + PANEL] += panel.T
        return block

    def score_pairs(self, rows: Indices, columns: Indices) -> Floats:
        if len(self.tail) > 1:
            return super().score_pairs(rows, columns)
        order, scores = np.argsort(rows, kind="stable"), np.empty(len(rows), dtype=np.float32)
        first, middle, last = map(csr_parts, (*self.head, *self.tail))

        def fill(start: int) -> None:
            pairs = order[start : start + step]
            scores[pairs] = _at_pairs(self.left, self.right, first, middle, last, rows[pairs], columns[pairs])

        step = 1 + len(rows) * _ROWS_AT_ONCE // len(self.left)
        in_threads(fill, range(0, len(rows), step), Monitor())
        for offsets, nodes in (self.row_offsets, rows), (self.column_offsets, columns):
            if offsets is not None:
                scores += offsets[nodes]
        return scores


@compiled
def _at_pairs(
    left: Floats, right: Floats, first: CsrParts, middle: CsrParts, last: CsrParts, rows: Indices, columns: Indices
) -> Floats:
    """``left · right' + first · middle · last'`` at pairs that are in the order of their rows."""
    scores, mixed = np.empty(len(rows), np.float32), np.empty(len(right), np.float32)
    for pair, u in enumerate(rows):
        if not pair or u != rows[pair - 1]:
            mixed[:] = 0
            for entry in range(first[0][u], first[0][u + 1]):
                a, weight = first[1][entry], first[2][entry]
                for cell in range(np.uint64(middle[0][a]), np.uint64(middle[0][a + 1])):
                    mixed[np.uint32(middle[1][cell])] += weight * middle[2][cell]
        v, total = columns[pair], np.float32(0)
        of_u, of_v = left[u], right[v]
        for k in range(len(of_u)):
            total += of_u[k] * of_v[k]
        for cell in range(np.uint64(last[0][v]), np.uint64(last[0][v + 1])):
            total += last[2][cell] * mixed[np.uint32(last[1][cell])]
        scores[pair] = total
    return scores
