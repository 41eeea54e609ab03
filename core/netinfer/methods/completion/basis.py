"""The eigenbasis of one side's kernel, which its mixtures with the identity share."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse.linalg import LinearOperator

from netinfer.arrays import Floats, Sparse
from netinfer.compute.linalg import matmul, orthonormal
from netinfer.kernels import Kernels
from netinfer.methods.algebra.gram import Gram, grams_of
from netinfer.progress import Monitor

PATTERNS = 160
_PASSES = 4
_TRUST = 0.85

Operator: TypeAlias = Any
"""An array or, in a large network, a `LinearOperator` in its place."""


class Basis:
    """In a large network only ``rank`` eigenvectors are found, and all other directions share one eigenvalue.

    Those directions then have a coordinate for each node, after the eigenvectors' own. That is more than they need,
    but ``vectors @ vectors.T`` is still the identity, and the solvers rely on nothing else.
    """

    def __init__(self, gram: Gram, wanted: Floats, monitor: Monitor) -> None:
        self._known, self._new, self._of_new = gram.known, gram.new, gram.of_new
        self._values, leading, rest = gram.eigenvectors(wanted, monitor)
        self.rank = len(self._values)
        self.vectors: Operator = leading
        if rest is not None:
            self._values = np.r_[self._values, np.full(len(leading), rest, np.float32)]
            self.vectors = _completed(leading)

    def centred(self) -> Operator:
        """The vectors less their means."""
        if isinstance(self.vectors, np.ndarray):
            return _less_mean(self.vectors)
        return _operator((len(self._known),) * 2, _less_mean, _less_mean) @ self.vectors

    def roots(self, trust: float) -> Floats:
        """The square roots of the mixture's eigenvalues, as a column."""
        roots: Floats = np.sqrt(trust * self._values + (1 - trust))[:, None]
        return roots

    def extend(self, factor: Floats, trust: float) -> Floats:
        """A factor's value at every node, new ones included."""
        roots = self.roots(trust)
        extended = np.empty((len(self._known) + len(self._new), factor.shape[1]), dtype=np.float32)
        if len(self._new):
            duals = self.vectors @ (trust * factor / np.where(roots > 0, roots, np.inf))
            extended[self._new] = self._of_new.applied(duals)
        extended[self._known] = self.vectors @ (roots * factor)
        return extended


def bases_of(kernels: Kernels, target: Sparse, seed: int, monitor: Monitor) -> tuple[Basis, Basis]:
    """For the rows and the columns. Where they are not complete, they serve best the target's strongest patterns."""
    rows, columns = grams_of(kernels, monitor.part(0, 0.7))
    of_rows, of_columns = (np.empty((size, 0), np.float32) for size in target.shape)
    if kernels.low_rank:
        of_columns = np.random.default_rng(seed).standard_normal((target.shape[1], PATTERNS), np.float32)
        for _ in monitor.part(0.7, 0.8).each(range(_PASSES)):
            of_rows = orthonormal(target @ _trusted(columns, of_columns))
            of_columns = orthonormal(target.T @ _trusted(rows, of_rows))
    last = Basis(columns, of_columns, monitor.part(0.8, 0.9))
    return last if rows is columns else Basis(rows, of_rows, monitor.part(0.9, 1)), last


def _trusted(gram: Gram, vectors: Floats) -> Floats:
    """Only the span matters, and making it orthonormal keeps weak patterns from drowning in rounding error."""
    return orthonormal(_TRUST * gram.among.applied(vectors) + (1 - _TRUST) * vectors)


def _less_mean(vectors: Floats) -> Floats:
    centred: Floats = vectors - vectors.mean(axis=0)
    return centred


def _completed(leading: Floats) -> Operator:
    """``[V, I - V V']``."""
    size, rank = leading.shape

    def at_nodes(coordinates: Floats) -> Floats:
        rest = coordinates[rank:]
        values: Floats = matmul(leading, coordinates[:rank] - matmul(leading.T, rest)) + rest
        return values

    def in_basis(values: Floats) -> Floats:
        along = matmul(leading.T, values)
        return np.concatenate([along, values - matmul(leading, along)])

    return _operator((size, rank + size), at_nodes, in_basis)


def _operator(
    shape: tuple[int, int], forward: Callable[[Floats], Floats], backward: Callable[[Floats], Floats]
) -> Operator:
    return LinearOperator(shape, matvec=forward, rmatvec=backward, matmat=forward, rmatmat=backward, dtype=np.float32)
