"""Functions of a split kernel: exact along its leading eigenvectors, and a straight line over all the others.

The other eigenvalues, the bulk, are small and close together, and there the kernel is its sparse part alone.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from netinfer.arrays import Floats, Sparse
from netinfer.compute.lazy import lazy
from netinfer.compute.linalg import matmul, orthonormal, spectrum
from netinfer.compute.sparse import single, sparse_times
from netinfer.kernels.low_rank.split import Split
from netinfer.progress import Monitor

EIGENVECTORS = 512
_PASSES = 3
_PROBES = 16
_UPWARDS = 2.3
"""The bulk has a long upper tail, which holds the small modules that predictions come from."""
_LEAST_CENTRE = 0.02


@dataclass(frozen=True, eq=False)
class Deflation:
    """Leading eigenpairs among the known nodes, and the ``centre`` and ``width`` of the bulk."""

    kernel: Split
    values: Floats
    vectors: Floats
    centre: float
    width: float

    @property
    def bulk(self) -> Floats:
        """The two eigenvalues through which a function's line is drawn."""
        return np.array([self.centre - self.width, self.centre + _UPWARDS * self.width])

    @lazy
    def slope(self) -> Sparse:
        """The sparse part, moved and scaled so that the two `bulk` values become -1 and 1."""
        sparse, (low, high) = self.kernel.known_sparse, self.bulk.tolist()
        return single((2 * sparse - (low + high) * eye_array(sparse.shape[0])) / (high - low))

    def in_bulk(self, columns: Floats) -> Floats:
        return columns - matmul(self.vectors, matmul(self.vectors.T, columns))

    @lazy
    def extension(self) -> tuple[Sparse, Floats]:
        """``J`` and ``D`` such that ``J + D · vectors'`` carries values from the known nodes to all nodes."""
        kernel = self.kernel
        new = np.ones(len(kernel.features), dtype=np.float32)
        new[kernel.known] = 0
        count = len(kernel.known)
        own = csr_array((np.ones(count), (kernel.known, np.arange(count))), shape=kernel.sparse.shape)
        near = single(own + diags_array(new / (self.centre + self.width)) @ kernel.sparse)
        far = kernel.times(self.vectors) / self.values - sparse_times(near, self.vectors)
        return near, far * new[:, None]

    def extended(self, columns: Floats) -> Floats:
        near, far = self.extension
        extended, new = sparse_times(near, columns), np.flatnonzero(far.any(axis=1))
        if len(new):
            extended[new] += matmul(far[new], matmul(self.vectors.T, columns))
        return extended


def deflate(kernel: Split, links: Sparse, monitor: Monitor) -> Deflation:
    """By subspace iteration. The bulk is measured as the ``links`` of the known nodes meet it."""
    random = np.random.default_rng(0)
    features = kernel.known_features
    more = max(0, min(EIGENVECTORS, len(features)) - features.shape[1])
    rest = sparse_times(links, random.standard_normal((links.shape[1], more), dtype=np.float32))
    rest += random.standard_normal(rest.shape, dtype=np.float32)
    basis = orthonormal(np.hstack([features, rest]))
    for _, part in monitor.each(range(_PASSES)):
        image = kernel.known_times(basis)
        values, rotation = spectrum(matmul(basis.T, image))
        part.step(0.4)
        basis = orthonormal(matmul(image, (rotation / values).astype(np.float32)))
    monitor.check()
    values, rotation = spectrum(matmul(basis.T, kernel.known_times(basis)))
    vectors = matmul(basis, rotation.astype(np.float32))

    probes = sparse_times(links, random.standard_normal((links.shape[1], _PROBES), dtype=np.float32))
    probes -= vectors @ (vectors.T @ probes)
    image = sparse_times(kernel.known_sparse, probes)
    image -= vectors @ (vectors.T @ image)
    size = max(float(np.square(probes).sum()), 1e-20)
    centre = max(float((probes * image).sum()) / size, _LEAST_CENTRE) if len(values) < len(vectors) else 1.0
    width = float(np.clip(np.sqrt(np.square(image - centre * probes).sum() / size), 0.1 * centre, 0.8 * centre))
    return Deflation(kernel, values.astype(np.float32), vectors, centre, width)
