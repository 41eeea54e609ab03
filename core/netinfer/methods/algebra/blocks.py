"""Matrices of nodes by nodes that are read in blocks: held whole if small, else as thin and sparse factors."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from netinfer.arrays import Floats, Indices, Sparse
from netinfer.compute.lazy import lazy
from netinfer.compute.linalg import matmul
from netinfer.compute.sparse import sparse_times
from netinfer.compute.threads import checkpoint, compiled

_DENSE_ABOVE = 0.03
_ROWS_AT_ONCE = 256


class Blocks(ABC):
    @property
    @abstractmethod
    def width(self) -> int: ...

    @abstractmethod
    def block(self, rows: Indices, columns: Indices) -> Floats:
        """A new float32 matrix."""


class Matrix(Blocks):
    @abstractmethod
    def transposed(self) -> Self: ...

    @abstractmethod
    def after(self, left: Sparse) -> Self:
        """``left @ self``."""

    @abstractmethod
    def times(self, right: Sparse) -> Self: ...

    @abstractmethod
    def applied(self, vectors: Floats) -> Floats:
        """``self @ vectors``."""

    @abstractmethod
    def plus(self, entries: Sparse) -> Self: ...

    @abstractmethod
    def shifted(self, by_row: Floats) -> Self: ...

    @abstractmethod
    def cut(self, columns: Indices) -> Self: ...

    @abstractmethod
    def at(self, pattern: Sparse) -> Sparse:
        """Only the entries where the pattern has one."""


@dataclass(frozen=True, eq=False)
class Dense(Matrix):
    values: Floats

    @property
    def width(self) -> int:
        return int(self.values.shape[1])

    def block(self, rows: Indices, columns: Indices) -> Floats:
        if len(rows) > 4 * len(columns):
            return self.values.take(columns, axis=1)[rows]
        return self.values[rows].take(columns, axis=1)

    def transposed(self) -> Self:
        return replace(self, values=self.values.T)

    def after(self, left: Sparse) -> Self:
        return replace(self, values=_faster(left) @ self.values)

    def times(self, right: Sparse) -> Self:
        return replace(self, values=self.values @ _faster(right))

    def applied(self, vectors: Floats) -> Floats:
        return self.values @ vectors

    def plus(self, entries: Sparse) -> Self:
        return replace(self, values=self.values + entries.toarray())

    def shifted(self, by_row: Floats) -> Self:
        return replace(self, values=self.values + by_row[:, None])

    def cut(self, columns: Indices) -> Self:
        return replace(self, values=self.values.take(columns, axis=1))

    def at(self, pattern: Sparse) -> Sparse:
        return csr_array((self.values[pattern.nonzero()], pattern.indices, pattern.indptr), pattern.shape)


def _faster(matrix: Sparse) -> "Floats | Sparse":
    return matrix.toarray() if matrix.nnz > _DENSE_ABOVE * matrix.shape[0] * matrix.shape[1] else matrix


@dataclass(frozen=True, eq=False)
class Factored(Matrix):
    """``left @ right.T`` plus the product of each chain of sparse matrices, which would itself be nearly full."""

    left: Floats
    right: Floats
    chains: Sequence[Sequence[Sparse]]

    @property
    def width(self) -> int:
        return len(self.right)

    def block(self, rows: Indices, columns: Indices) -> Floats:
        left = _rows(self.left, rows)
        # NumPy halves the work when it sees one array on both sides.
        block: Floats = left @ (left if self.left is self.right and rows is columns else _rows(self.right, columns)).T
        if len(rows) <= len(columns):
            self._add_chains(block, rows, columns)
        else:
            block += self._flipped._add_chains(np.zeros(block.shape[::-1], np.float32), columns, rows).T
        return block

    def _add_chains(self, block: Floats, rows: Indices, columns: Indices) -> Floats:
        place = np.full(len(self.right), -1, dtype=np.int32)
        place[columns] = np.arange(len(columns))
        for *firsts, last in self.chains:
            if not firsts:
                _add_rows(block, rows, last.indptr, last.indices, last.data, place)
                continue
            for top in range(0, len(rows), _ROWS_AT_ONCE):
                checkpoint()
                part = slice(top, top + _ROWS_AT_ONCE)
                mix = reduce(csr_array.__matmul__, firsts[1:], firsts[0][rows[part]])
                _add_product(
                    block[part], mix.indptr, mix.indices, mix.data, last.indptr, last.indices, last.data, place
                )
        if len(repeats := np.flatnonzero(place[columns] != np.arange(len(columns)))):
            block[:, repeats] = block[:, place[columns[repeats]]]
        return block

    @lazy
    def _flipped(self) -> "Factored":
        return self.transposed()

    def transposed(self) -> Self:
        chains = [[link.T.tocsr() for link in reversed(chain)] for chain in self.chains]
        return replace(self, left=self.right, right=self.left, chains=chains)

    def after(self, left: Sparse) -> Self:
        return replace(self, left=sparse_times(left, self.left), chains=[[left, *chain] for chain in self.chains])

    def times(self, right: Sparse) -> Self:
        chains = [[*chain[:-1], chain[-1] @ right] for chain in self.chains]
        return replace(self, right=sparse_times(right.T.tocsr(), self.right), chains=chains)

    def applied(self, vectors: Floats) -> Floats:
        result: Floats = matmul(self.left, matmul(self.right.T, vectors))
        for chain in self.chains:
            result += reduce(lambda done, link: sparse_times(link, done), reversed(chain), vectors)
        return result

    def plus(self, entries: Sparse) -> Self:
        return replace(self, chains=[*self.chains, [entries]])

    def shifted(self, by_row: Floats) -> Self:
        return replace(self, left=np.c_[self.left, by_row], right=np.insert(self.right, self.right.shape[1], 1, axis=1))

    def cut(self, columns: Indices) -> Self:
        return replace(
            self, right=self.right[columns], chains=[[*chain[:-1], chain[-1][:, columns]] for chain in self.chains]
        )

    def at(self, pattern: Sparse) -> Sparse:
        values = sampled_products(self.left, self.right, pattern.indptr, pattern.indices)
        for top in range(0, len(self.left), _ROWS_AT_ONCE):
            rows = np.arange(top, min(top + _ROWS_AT_ONCE, len(self.left)))
            cells = slice(pattern.indptr[top], pattern.indptr[rows[-1] + 1])
            columns, place = np.unique(pattern.indices[cells], return_inverse=True)
            block = self._add_chains(np.zeros((len(rows), len(columns)), np.float32), rows, columns)
            values[cells] += block[pattern[rows].nonzero()[0], place]
        return csr_array((values, pattern.indices, pattern.indptr), pattern.shape)


def sparse_product(first: Sparse, second: Sparse) -> Factored:
    return Factored(
        np.empty((first.shape[0], 0), np.float32), np.empty((second.shape[1], 0), np.float32), [[first, second]]
    )


def _rows(factor: Floats, rows: Indices) -> Floats:
    """Without a copy if the rows are consecutive, as a scan's usually are."""
    return factor[rows[0] : rows[-1] + 1] if len(rows) and (np.diff(rows) == 1).all() else factor[rows]


def side_by_side(parts: Sequence[tuple[Indices, Matrix]]) -> Blocks:
    """One matrix from parts that each hold the listed columns. Together they hold every column once."""
    pieces = _Pieces(parts)
    first = parts[0][1]
    if isinstance(first, Dense):
        return Dense(pieces.block(np.arange(len(first.values)), np.arange(pieces.width)))
    return pieces


class _Pieces(Blocks):
    def __init__(self, parts: Sequence[tuple[Indices, Matrix]]) -> None:
        self._matrices = [matrix for _, matrix in parts]
        self._part, self._place = np.empty((2, sum(len(columns) for columns, _ in parts)), dtype=np.int64)
        for number, (columns, _) in enumerate(parts):
            self._part[columns], self._place[columns] = number, np.arange(len(columns))

    @property
    def width(self) -> int:
        return len(self._part)

    def block(self, rows: Indices, columns: Indices) -> Floats:
        groups = [np.flatnonzero(self._part[columns] == number) for number in range(len(self._matrices))]
        blocks = [
            matrix.block(rows, self._place[columns[group]]) if len(group) else np.empty((len(rows), 0), np.float32)
            for matrix, group in zip(self._matrices, groups, strict=True)
        ]
        return np.hstack(blocks).take(np.argsort(np.concatenate(groups)), axis=1)


def sparse_rows(places: Indices, values: Floats, width: int) -> Sparse:
    """From the same number of entries in each row, padded with zeros."""
    starts = np.arange(len(places) + 1, dtype=np.int32) * places.shape[1]
    matrix = csr_array((values.flatten(), places.flatten(), starts), shape=(len(places), width))
    matrix.eliminate_zeros()
    return matrix


@compiled
def sampled_products(left: Floats, right: Floats, starts: Indices, columns: Indices) -> Floats:
    """``left @ right.T`` at the entries of a sparse matrix."""
    products = np.empty(len(columns), dtype=np.float32)
    for row in range(len(left)):
        for cell in range(starts[row], starts[row + 1]):
            column, total = columns[cell], np.float32(0)
            for k in range(left.shape[1]):
                total += left[row, k] * right[column, k]
            products[cell] = total
    return products


@compiled
def _add_rows(block: Floats, rows: Indices, starts: Indices, columns: Indices, values: Floats, place: Indices) -> None:
    for i, row in enumerate(rows):
        for cell in range(starts[row], starts[row + 1]):
            if place[columns[cell]] >= 0:
                block[i, place[columns[cell]]] += values[cell]


@compiled
def _add_product(
    block: Floats,
    mix_starts: Indices,
    mix_rows: Indices,
    mix_values: Floats,
    starts: Indices,
    columns: Indices,
    values: Floats,
    place: Indices,
) -> None:
    total = np.empty(len(place), dtype=np.float32)
    for i in range(len(block)):
        total[:] = 0
        for entry in range(mix_starts[i], mix_starts[i + 1]):
            row, weight = mix_rows[entry], mix_values[entry]
            for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                total[np.uint64(columns[cell])] += weight * values[cell]
        for column in range(len(place)):
            if place[column] >= 0:
                block[i, place[column]] += total[column]
