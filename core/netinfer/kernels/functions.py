"""Kernel functions over the records of one data set, evaluated block by block."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from netinfer.arrays import Floats, Indices, Sparse
from netinfer.compute.lazy import lazy
from netinfer.compute.sparse import dense_product

_DENSE_ABOVE = 0.12


class Kernel(ABC):
    """Positive semidefinite, with a diagonal of at most one."""

    @abstractmethod
    def block(self, first: Indices, second: Indices) -> Floats:
        """A new float32 matrix of similarities."""


class _OnFeatures(Kernel):
    def __init__(self, features: "Floats | Sparse") -> None:
        features = features.astype(np.float32)
        self._squares: Floats = np.asarray((features * features).sum(axis=1))
        if isinstance(features, csr_array) and features.nnz > _DENSE_ABOVE * np.prod(features.shape):
            features = features.toarray()
        self._features = features

    @lazy
    def _transposed(self) -> "Floats | Sparse":
        return self._features.T.tocsr() if isinstance(self._features, csr_array) else self._features.T

    def _products(self, first: Indices, second: Indices) -> Floats:
        # Against most of the records, picking from the product is cheaper than copying their features.
        most = 2 * len(second) > len(self._squares)
        left, right = self._features[first], self._transposed if most else self._features[second].T
        products: Floats = dense_product(left, csr_array(right)) if isinstance(left, csr_array) else left @ right
        in_order = not most or np.array_equal(second, np.arange(len(self._squares)))
        return products if in_order else products.take(second, axis=1)


class Cosine(_OnFeatures):
    def block(self, first: Indices, second: Indices) -> Floats:
        lengths = np.sqrt(np.where(self._squares > 0, self._squares, 1))
        products = self._products(first, second)
        products /= lengths[first, None]
        products /= lengths[second]
        return products


class Tanimoto(_OnFeatures):
    """Shared items as a share of all items of the two records."""

    def block(self, first: Indices, second: Indices) -> Floats:
        shared = self._products(first, second)
        shared /= np.maximum(self._squares[first, None] + self._squares[second] - shared, 1e-12)
        return shared


class Gaussian(_OnFeatures):
    """``exp(-sharpness · d² / mean d²)``, so that the width follows the spread of the data."""

    def __init__(self, features: "Floats | Sparse", sharpness: float) -> None:
        super().__init__(features)
        centre = np.asarray(self._features.mean(axis=0))
        spread = 2 * float(self._squares.mean() - centre @ centre)
        self._rate = sharpness / spread if spread > 1e-6 * self._squares.mean() else 0.0

    def block(self, first: Indices, second: Indices) -> Floats:
        exponents = self._products(first, second)
        exponents *= 2 * self._rate
        exponents -= self._rate * self._squares[first, None]
        exponents -= self._rate * self._squares[second]
        np.clip(exponents, -40, 0, out=exponents)  # anything smaller turns subnormal in products, which is slow
        return np.exp(exponents, out=exponents)


@dataclass(frozen=True, eq=False)
class Precomputed(Kernel):
    matrix: Floats

    def block(self, first: Indices, second: Indices) -> Floats:
        return self.matrix[first].take(second, axis=1).astype(np.float32, copy=False)


@dataclass(frozen=True, eq=False)
class WeightedSum(Kernel):
    parts: Sequence[Kernel]
    weights: Sequence[float]

    def block(self, first: Indices, second: Indices) -> Floats:
        total = np.zeros((len(first), len(second)), dtype=np.float32)
        for part, weight in zip(self.parts, self.weights, strict=True):
            if weight:
                block = part.block(first, second)
                block *= np.float32(weight)
                total += block
        return total
