"""The functions on the nodes among which an embedding looks for its coordinates."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from netinfer.arrays import Floats, Sparse
from netinfer.compute.linalg import matmul, spectrum
from netinfer.compute.sparse import sparse_times
from netinfer.kernels import Kernels
from netinfer.kernels.low_rank.deflation import Deflation
from netinfer.progress import Monitor

STEPS = 12
SPARE = 32


class Subspace(NamedTuple):
    """The centred kernel's eigenvalues within the subspace, and the network's Laplacian in the same basis.

    ``places`` gives every node's coordinates for some directions in that basis.
    """

    values: Floats
    laplacian: Floats
    places: Callable[[Floats], Floats]


def subspace(kernels: Kernels, dimensions: int, stiffness: float, monitor: Monitor) -> Subspace:
    """Everything, if the kernel is dense. Otherwise the functions that are smallest under ``L + stiffness · K⁻¹``."""
    links = kernels.problem.known_block
    laplacian = csr_array(diags_array(links.sum(axis=1)) - links)
    if not kernels.low_rank:
        values, vectors = kernels.centred_spectrum(monitor)

        def places(directions: Floats) -> Floats:
            weights = (vectors / values @ directions).astype(np.float32)
            found: Floats = (kernels.to_known_rows - kernels.known_rows.mean(axis=0)) @ weights
            return found

        return Subspace(values, matmul(vectors.T, np.asarray(laplacian @ vectors)), places)

    kernel = kernels.deflations(monitor.part(0, 0.4))[0]
    functions, weights = _smoothest(kernel, laplacian, dimensions + SPARE, stiffness, monitor.part(0.4, 1))
    inverses, rotation = spectrum(matmul(functions.T, weights))
    everywhere = kernel.kernel.times(weights)
    everywhere -= everywhere[kernel.kernel.known].mean(axis=0)
    within = rotation.T @ matmul(functions.T, sparse_times(laplacian, functions)) @ rotation
    return Subspace(1 / inverses, within, lambda directions: everywhere @ (rotation @ directions).astype(np.float32))


def _smoothest(
    kernel: Deflation, laplacian: Sparse, count: int, stiffness: float, monitor: Monitor
) -> tuple[Floats, Floats]:
    """Orthonormal functions ``K α`` and their weights α, by LOBPCG. Carrying both avoids ever inverting K."""

    def near(targets: Floats) -> tuple[Floats, Floats]:
        """Centred functions that are roughly these."""
        along = matmul(kernel.vectors.T, targets - targets.mean(axis=0))
        weights = (targets - targets.mean(axis=0)) / kernel.centre
        weights += matmul(kernel.vectors, along * (1 / kernel.values - 1 / kernel.centre)[:, None])
        weights -= balance * weights.sum(axis=0)
        monitor.check()
        functions = kernel.kernel.known_times(weights)
        return functions - functions.mean(axis=0), weights

    # Weights must sum to zero. Taking the excess along K⁻¹ 1 only shifts the function, which is centred anyway.
    ones = np.ones((len(kernel.vectors), 1), dtype=np.float32)
    balance = kernel.vectors @ (kernel.vectors.T @ ones / kernel.values[:, None]) + kernel.in_bulk(ones) / kernel.centre
    balance /= balance.sum()
    pace = (1 / (laplacian.diagonal() + stiffness / kernel.centre)).astype(np.float32)[:, None]
    noise = np.random.default_rng(0).standard_normal((len(pace), count), dtype=np.float32)
    functions, weights = near(np.hstack([kernel.vectors, noise * (pace / pace.max()) ** 4]))
    kept = 0
    for step, part in monitor.each(range(STEPS + 1)):
        rough = sparse_times(laplacian, functions) + np.float32(stiffness) * weights
        part.step(0.2)
        gram = matmul(functions.T, functions)
        scale = np.maximum(gram.diagonal(), 1e-30) ** -0.5
        part.step(0.3)
        sizes, axes = spectrum(gram * scale * scale[:, None], 1e-4)
        whiten = scale[:, None] * axes / np.sqrt(sizes)
        part.step(0.4)
        energy = matmul(functions.T, rough)
        part.step(0.6)
        levels, best = np.linalg.eigh(whiten.T @ (energy + energy.T) @ whiten / 2)
        mix = (whiten @ best[:, :count]).astype(np.float32)
        part.step(0.7)
        found = matmul(functions, mix), matmul(weights, mix)
        if step == STEPS:
            break
        momentum = [matmul(whole[:, kept:], mix[kept:]) if kept else whole[:, :0] for whole in (functions, weights)]
        part.step(0.8)
        residuals = matmul(rough, mix) - found[0] * levels[:count].astype(np.float32)
        del rough
        functions, weights = (np.hstack(parts) for parts in zip(found, near(pace * residuals), momentum, strict=True))
        kept = mix.shape[1]
    return found
