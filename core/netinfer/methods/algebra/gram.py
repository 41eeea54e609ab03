"""One side's kernel against its known nodes, whole or split into a low-rank and a sparse part."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from netinfer.arrays import Floats, Indices
from netinfer.compute.lazy import lazy
from netinfer.compute.linalg import inverse_cholesky, matmul, orthonormal, ridge_inverse
from netinfer.compute.sparse import sparse_times
from netinfer.compute.threads import checkpoint
from netinfer.kernels import Kernel, Kernels
from netinfer.kernels.low_rank.split import Split
from netinfer.methods.algebra.blocks import Dense, Factored, Matrix
from netinfer.methods.algebra.vecchia import regressions
from netinfer.progress import Monitor

RANK = 512
_KRYLOV_STEPS = 3


class Inverse(NamedTuple):
    """``(among + penalty · I)⁻¹``, its diagonal, and ``of_new`` times it: the regression of new nodes on known ones."""

    matrix: Matrix
    diagonal: Floats
    regression: Matrix


class Gram(ABC):
    """``among`` compares the ``known`` nodes with each other, and ``of_new`` the ``new`` ones with them."""

    def __init__(self, degrees: Indices) -> None:
        self.known, self.new = np.flatnonzero(degrees), np.flatnonzero(degrees == 0)

    @property
    @abstractmethod
    def among(self) -> Matrix: ...

    @property
    @abstractmethod
    def of_new(self) -> Matrix: ...

    @abstractmethod
    def inverse(self, penalty: float, monitor: Monitor) -> Inverse: ...

    @abstractmethod
    def eigenvectors(self, wanted: Floats, monitor: Monitor) -> tuple[Floats, Floats, float | None]:
        """Eigenvalues of ``among``, and their vectors as columns. If these are not all, the mean of the other values.

        They then still give functions of the kernel along its leading directions and along the ``wanted`` ones.
        """


def grams_of(kernels: Kernels, monitor: Monitor) -> tuple[Gram, Gram]:
    """Of the rows and of the columns."""
    problem = kernels.problem
    sides = [(kernels.rows, problem.row_degrees), (kernels.columns, problem.column_degrees)][: 2 - problem.symmetric]
    grams: list[Gram] = [_Whole(*side) for side in sides]
    if kernels.low_rank:
        grams = [_Split(*side, split) for side, split in zip(sides, kernels.splits(RANK, monitor), strict=False)]
    return grams[0], grams[-1]


class _Whole(Gram):
    def __init__(self, kernel: Kernel, degrees: Indices) -> None:
        super().__init__(degrees)
        self._kernel = kernel

    @lazy
    def _blocks(self) -> list[Dense]:
        return [Dense(self._kernel.block(nodes, self.known)) for nodes in (self.known, self.new)]

    @property
    def among(self) -> Dense:
        return self._blocks[0]

    @property
    def of_new(self) -> Dense:
        return self._blocks[1]

    def inverse(self, penalty: float, monitor: Monitor) -> Inverse:
        inverse = ridge_inverse(self.among.values, penalty)
        return Inverse(Dense(inverse), inverse.diagonal(), Dense(self.of_new.applied(inverse)))

    def eigenvectors(self, wanted: Floats, monitor: Monitor) -> tuple[Floats, Floats, float | None]:
        values, vectors = np.linalg.eigh(self.among.values)
        return np.where(values > 1e-6 * values[-1], values, 0), vectors, None


class _Split(Gram):
    """The split's diagonal, raised to keep it definite, is put back to the kernel's own, which is constant."""

    def __init__(self, kernel: Kernel, degrees: Indices, split: Split) -> None:
        super().__init__(degrees)
        known, new, features = self.known, self.new, split.known_features
        self._degrees, self._diagonal = degrees[known], float(kernel.block(known[:1], known[:1])[0, 0])
        self._residual = (self._diagonal - np.einsum("ij,ij->i", split.features, split.features)).clip(0)
        self._near = (split.known_sparse - diags_array(split.known_sparse.diagonal())).tocsr()
        self._near_new = split.sparse[new]
        self._among = Factored(features, features, [[(self._near + diags_array(self._residual[known])).tocsr()]])
        self._of_new = Factored(split.features[new], features, [[self._near_new]])

    @property
    def among(self) -> Factored:
        return self._among

    @property
    def of_new(self) -> Factored:
        return self._of_new

    def inverse(self, penalty: float, monitor: Monitor) -> Inverse:
        """Regressing each node on close ones of higher degree gives the sparse part's inverse as ``R' R``, with R
        sparse too. Woodbury's identity then adds the features.
        """
        features, residual, near = self.among.left, self._residual[self.known], self._near
        turns = np.argsort(np.argsort(-self._degrees, kind="stable"))
        earlier = turns[near.indices] < np.repeat(turns, np.diff(near.indptr))
        links = csr_array((near.data * earlier, near.indices, near.indptr), near.shape, copy=True)
        links.eliminate_zeros()
        on_earlier, variances = regressions(near, residual, links, residual, penalty, monitor.part(0, 0.4))
        root = (diags_array(variances**-0.5) @ (eye_array(len(turns), dtype=np.float32) - on_earlier)).tocsr()
        back, whitened = root.T.tocsr(), sparse_times(root, features)
        monitor.step(0.5)
        exact = whitened.astype(np.float64)
        shrunk = inverse_cholesky(matmul(exact.T, exact) + np.eye(exact.shape[1])).T.astype(np.float32)
        monitor.step(0.7)
        thin = sparse_times(back, matmul(whitened, shrunk))
        diagonal = (back * back).sum(axis=1) - np.einsum("ij,ij->i", thin, thin)
        of_new = self._residual[self.new]
        on_known = regressions(near, residual, self._near_new, of_new, penalty, monitor.part(0.8, 1))[0]
        unexplained = (self.of_new.left - sparse_times(on_known, features)) @ shrunk
        return Inverse(Factored(-thin, thin, [[back, root]]), diagonal, Factored(unexplained, thin, [[on_known]]))

    def eigenvectors(self, wanted: Floats, monitor: Monitor) -> tuple[Floats, Floats, float | None]:
        """Ritz vectors in the span of the features and of the wanted directions' Krylov space."""
        vectors = orthonormal(self.among.left)
        for _ in monitor.each(range(_KRYLOV_STEPS)):
            wanted = _beside(vectors, wanted)
            vectors = np.hstack([vectors, wanted])
            wanted = self.among.applied(wanted)
        values, turn = np.linalg.eigh(matmul(vectors.T, self.among.applied(vectors)))
        checkpoint()
        rest = (self._diagonal * len(vectors) - float(values.sum())) / max(len(vectors) - len(values), 1)
        return values.clip(0), matmul(vectors, turn), max(rest, 0)


def _beside(basis: Floats, columns: Floats) -> Floats:
    """An orthonormal basis of what the columns add to another, rounding error aside."""
    for _ in range(2):
        rest = columns - matmul(basis, matmul(basis.T, columns))
        columns = orthonormal(rest[:, np.linalg.norm(rest, axis=0) > 1e-3 * np.linalg.norm(columns, axis=0)])
    return columns
