"""The support of a kernel method: known edges between nodes like those of the pair."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from netinfer.arrays import Flags, Floats, Indices, Sparse
from netinfer.compute.threads import compiled, in_threads
from netinfer.data import Problem
from netinfer.kernels import Kernel, Kernels, NodeKernel
from netinfer.kernels.combination import GappedKernel
from netinfer.progress import Monitor
from netinfer.scoring.support import Support, joined, support_of

_NEAREST = 6
_LIKENESS_CELLS = 2_000_000


class _Likeness:
    """How much more some nodes resemble each known node than they do the average one, by source and in all."""

    def __init__(self, kernel: Kernel, nodes: Indices, known: Indices, count: int) -> None:
        assert isinstance(kernel, NodeKernel)
        distinct, self._place = np.unique(nodes, return_inverse=True)
        self._known, self._rank = known, np.zeros(count, dtype=np.int64)
        self._rank[known] = np.arange(len(known))
        self._blocks: dict[str, Floats] = {}
        self._total = np.zeros((len(distinct), len(known)), dtype=np.float32)
        for (name, share), part in zip(kernel.shares.items(), kernel.parts, strict=True):
            block = part.block(distinct, known)
            present = part.present if isinstance(part, GappedKernel) else np.ones(count, dtype=bool)
            shares = np.float32(share) * present[distinct]
            _keep_excess(block, block.mean(axis=1), shares, present[known], distinct, known, self._total)
            self._blocks[name] = block

    def of(self, pairs: slice) -> Self:
        """For some of the nodes that were given."""
        some = copy(self)
        some._place = self._place[pairs]
        return some

    def by_source(self, pairs: Indices, others: Indices) -> Iterator[tuple[str, Floats]]:
        cells = self._place[pairs] * len(self._known) + self._rank[others]
        return ((name, block.take(cells)) for name, block in self._blocks.items())

    def total(self, pairs: Indices, others: Indices) -> Floats:
        return self._total[self._place[pairs], self._rank[others]]

    def nearest(self) -> Indices:
        distinct, place = np.unique(self._place, return_inverse=True)
        count = min(_NEAREST, len(self._known))
        return self._known[np.argpartition(self._total[distinct], -count, axis=1)[:, -count:]][place]


@compiled
def _keep_excess(
    block: Floats, means: Floats, shares: Floats, present: Flags, nodes: Indices, known: Indices, total: Floats
) -> None:
    """Leaves each row's excess over its mean, times its share, and adds that to the total."""
    for i, node in enumerate(nodes):
        row, sums, mean, share = block[i], total[i], means[i], shares[i]
        for j in range(len(row)):
            excess = (row[j] - mean) * share
            row[j] = excess if (excess > 0) & present[j] & (known[j] != node) else np.float32(0)
            sums[j] += row[j]


@dataclass(frozen=True, eq=False)
class Analogy:
    """Edge (a, b) supports pair (u, v) by its weight times the likeness of u to a and of v to b.

    The weights follow the entries of ``problem.adjacency``; ``own`` are those of undirected nodes' links to themselves.
    If the model is ``local``, each node judges by its own edges, a column with ``column_weights`` if it judges at all,
    and other nodes' edges count only where no end can judge.
    """

    problem: Problem
    rows: Kernel
    columns: Kernel
    weights: Floats
    own: Floats | None
    local: bool = False
    column_weights: Floats | None = None

    @classmethod
    def of(cls, kernels: Kernels, weights: "Floats | Sparse | None" = None) -> Self:
        """From fitted weights on the known block. Without any, edges count alike, and values by their excess."""
        problem = kernels.problem
        if weights is not None:
            at_edges, own = weights[problem.known_block.nonzero()], weights.diagonal().copy()
        elif problem.values is None:
            at_edges, own = problem.adjacency.data, np.ones(len(problem.known_rows))
        else:
            at_edges, own = problem.matrix(problem.values - problem.values.mean()).data, None
        return cls(problem, kernels.rows, kernels.columns, at_edges, own if problem.symmetric else None)

    @cached_property
    def _entries(self) -> tuple[Sparse, Sparse]:
        """One more than each edge's place among the weights, by row and by column."""
        adjacency = self.problem.adjacency
        entries = csr_array((np.arange(1, adjacency.nnz + 1), adjacency.indices, adjacency.indptr), adjacency.shape)
        return entries, entries.T.tocsr()

    def __call__(self, rows: Indices, columns: Indices) -> Support:
        step = max(1, _LIKENESS_CELLS // max(len(self.problem.known_rows), len(self.problem.known_columns)))

        def some(start: int) -> Support:
            support = self._support(rows[start : start + step], columns[start : start + step])
            return support.with_columns(pl.col("pair") + start)

        return joined(in_threads(some, range(0, len(rows), step), Monitor()))

    def _support(self, rows: Indices, columns: Indices) -> Support:
        problem = self.problem
        if problem.symmetric and self.rows is self.columns:
            both = _Likeness(self.rows, np.r_[rows, columns], problem.known_rows, len(problem.rows))
            of_rows, of_columns = both.of(slice(len(rows))), both.of(slice(len(rows), None))
        else:
            of_rows = _Likeness(self.rows, rows, problem.known_rows, len(problem.rows))
            of_columns = _Likeness(self.columns, columns, problem.known_columns, len(problem.columns))
        by_column = self.column_weights is not None and problem.column_degrees[columns].all()
        distant = not (self.local and (by_column or problem.row_degrees[rows].all()))
        column_weights = self.weights if distant else self.column_weights

        parts = []
        edges = self._entries[0][rows].tocoo()
        for name, likeness in of_columns.by_source(edges.row, edges.col):
            amounts = self.weights[edges.data - 1] * likeness
            parts.append(support_of(edges.row, rows[edges.row], edges.col, amounts, name))
        if column_weights is not None:
            edges = self._entries[1][columns].tocoo()
            for name, likeness in of_rows.by_source(edges.row, edges.col):
                amounts = column_weights[edges.data - 1] * likeness
                parts.append(support_of(edges.row, edges.col, columns[edges.row], amounts, name))
        if distant:
            parts += self._between_look_alikes(of_rows, of_columns)
        if self.own is not None:
            for ends, of_others in ((rows, of_columns), (columns, of_rows)):
                pairs = np.flatnonzero(problem.row_degrees[ends])
                weights = self.own[np.searchsorted(problem.known_rows, ends[pairs])]
                for name, likeness in of_others.by_source(pairs, ends[pairs]):
                    parts.append(support_of(pairs, rows[pairs], columns[pairs], weights * likeness, name))
        return joined(parts)

    def _between_look_alikes(self, of_rows: _Likeness, of_columns: _Likeness) -> Iterator[Support]:
        first, second = np.broadcast_arrays(of_rows.nearest()[:, :, None], of_columns.nearest()[:, None])
        entries = self._entries[0][first.ravel(), second.ravel()]
        found = np.flatnonzero(entries)
        pairs, first, second = found // first[0].size, first.ravel()[found], second.ravel()[found]
        halves = self.weights[entries[found] - 1] / 2
        for side, nodes, rest in (
            (of_rows, first, of_columns.total(pairs, second)),
            (of_columns, second, of_rows.total(pairs, first)),
        ):
            for name, likeness in side.by_source(pairs, nodes):
                yield support_of(pairs, first, second, halves * rest * likeness, name)
