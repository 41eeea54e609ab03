"""A kernel as a low-rank part, for what many nodes share, plus a sparse one, for what only a few do."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array, vstack

from netinfer.arrays import Floats, Indices, Sparse
from netinfer.compute.lazy import lazy
from netinfer.compute.linalg import matmul, orthonormal, spectrum
from netinfer.compute.sparse import single, sparse_times
from netinfer.compute.threads import in_threads
from netinfer.kernels.functions import Kernel
from netinfer.progress import Monitor

NEIGHBOURS = 100
APPROXIMATION = f"Node kernels were approximated by their main patterns and each node's {NEIGHBOURS} closest."
_ROWS_AT_ONCE = 256
_LANCZOS_STEPS = 60
_FLOOR = 0.02


@dataclass(frozen=True, eq=False)
class Split:
    """Every node against the ``known`` ones: ``features · features[known]' + sparse``, positive definite among them."""

    features: Floats
    sparse: Sparse
    known: Indices

    @lazy
    def known_features(self) -> Floats:
        return self.features if len(self.known) == len(self.features) else self.features[self.known]

    @lazy
    def known_sparse(self) -> Sparse:
        return self.sparse if len(self.known) == len(self.features) else self.sparse[self.known]

    @lazy
    def among_known(self) -> "Split":
        return Split(self.known_features, self.known_sparse, np.arange(len(self.known)))

    def times(self, weights: Floats) -> Floats:
        """For every node, the sum of the known nodes' weights by their likeness to it."""
        return matmul(self.features, matmul(self.known_features.T, weights)) + sparse_times(self.sparse, weights)

    def known_times(self, weights: Floats) -> Floats:
        return self.among_known.times(weights)


def streamed_times(kernel: Kernel, count: int, known: Indices, weights: Floats, monitor: Monitor) -> Floats:
    """The exact kernel of all nodes against the known ones, times the weights, a few rows at a time."""
    return np.vstack(in_threads(lambda rows: kernel.block(rows, known) @ weights, batches(count), monitor))


def leading_features(basis: Floats, image: Floats, known: Indices, rank: int) -> Floats:
    """Nyström's features from a kernel's ``image`` of a ``basis``, cut to the strongest."""
    values, vectors = spectrum(matmul(basis.T.astype(np.float64), image[known]), 1e-6)
    features = matmul(image, (vectors / np.sqrt(values)).astype(np.float32))
    of_known = features[known]
    return matmul(features, spectrum(matmul(of_known.T, of_known))[1][:, :rank].astype(np.float32))


def split_kernel(kernel: Kernel, features: Floats, known: Indices, monitor: Monitor) -> Split:
    """Keeps for each node the `NEIGHBOURS` entries that the features miss most."""
    of_known, count = features[known], min(NEIGHBOURS + 1, len(known))
    place = np.full(len(features), -1)
    place[known] = np.arange(len(known))

    def largest(rows: Indices) -> Sparse:
        missed = kernel.block(rows, known)
        missed -= features[rows] @ of_known.T
        sizes = np.abs(missed)
        selves = np.flatnonzero(place[rows] >= 0)
        sizes[selves, place[rows[selves]]] = np.inf
        columns = np.sort(np.argpartition(sizes, -count, axis=1)[:, -count:], axis=1).astype(np.int32)
        starts = np.arange(len(rows) + 1, dtype=np.int32) * count
        values = np.take_along_axis(missed, columns, axis=1)
        return csr_array((values.ravel(), columns.ravel(), starts), shape=missed.shape)

    kept = vstack(in_threads(largest, batches(len(features)), monitor), format="csr")
    among = kept[known]
    mirrored = among.T - among.T.multiply(among.astype(bool))
    lowest = _lowest_eigenvalue(Split(of_known, csr_array(among + mirrored), np.arange(len(known))), monitor)
    # What was dropped can leave the rest indefinite, on which solvers diverge.
    added = mirrored + diags_array(np.full(len(known), max(0.0, _FLOOR - 1.1 * lowest)))
    spread = csr_array((np.ones(len(known)), (known, np.arange(len(known)))), shape=kept.shape)
    return Split(features, single(kept + spread @ added), known)


def batches(count: int) -> list[Indices]:
    return np.split(np.arange(count), range(_ROWS_AT_ONCE, count, _ROWS_AT_ONCE))


def _lowest_eigenvalue(kernel: Split, monitor: Monitor) -> float:
    """Of a short Krylov space."""
    basis = np.empty((len(kernel.known), 0), dtype=np.float32)
    vector = np.random.default_rng(0).standard_normal((len(basis), 1), dtype=np.float32)
    for _ in range(min(_LANCZOS_STEPS, len(basis))):
        monitor.check()
        basis = np.hstack([basis, vector / max(float(np.linalg.norm(vector)), 1e-20)])
        vector = kernel.known_times(basis[:, -1:])
        for _ in range(2):
            vector -= basis @ (basis.T @ vector)
    basis = orthonormal(basis)
    return float(np.linalg.eigvalsh(basis.T @ kernel.known_times(basis))[0])
