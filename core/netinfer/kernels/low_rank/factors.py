"""A kernel over many nodes as thin factors, so that no matrix of nodes by nodes is ever held."""

from dataclasses import dataclass

import numpy as np

from netinfer.arrays import Floats, Indices
from netinfer.compute.linalg import matmul, spectrum
from netinfer.kernels.functions import Kernel
from netinfer.progress import Monitor

_LANDMARKS_AT_ONCE = 128
_EXPLAINED = 1e-4


@dataclass(frozen=True, eq=False)
class Factor:
    """``K ≈ features · features' + diag(residual)``, which is exact on the diagonal and for the ``landmarks``."""

    features: Floats
    residual: Floats
    landmarks: Indices


def factorize(kernel: Kernel, importance: Floats | Indices, rank: int, monitor: Monitor) -> Factor:
    """Pivoted Cholesky. The next landmarks are the nodes whose importance times unexplained share is largest."""
    nodes = np.arange(len(importance))
    features = np.empty((rank, len(nodes)), dtype=np.float32)
    residual = np.concatenate(
        [kernel.block(part, part).diagonal() for part in np.array_split(nodes, len(nodes) // 128 + 1)]
    )
    landmarks, filled = np.empty(0, dtype=np.int64), 0
    while len(landmarks) < rank:
        monitor.step(len(landmarks) / rank)
        need = importance * residual * (residual > _EXPLAINED)
        count = min(_LANDMARKS_AT_ONCE, 1 + rank // 8, rank - len(landmarks), int(np.count_nonzero(need)))
        if not count:
            break
        chosen = np.argsort(-need, kind="stable")[:count]
        unexplained = kernel.block(chosen, nodes) - matmul(features[:filled].T, features[:filled, chosen]).T
        values, vectors = spectrum(unexplained[:, chosen], _EXPLAINED)
        found = (vectors / np.sqrt(values)).T.astype(np.float32) @ unexplained
        features[filled : filled + len(found)] = found
        residual = (residual - np.einsum("ij,ij->j", found, found)).clip(0)
        residual[chosen] = 0
        landmarks, filled = np.r_[landmarks, chosen], filled + len(found)
    return Factor(np.ascontiguousarray(features[:filled].T), residual, landmarks)
