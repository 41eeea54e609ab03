"""Regression of each node's edges on those of the other nodes of its side (after Steck 2019).

Unlike a count of paths, it discounts partners that say the same thing.
"""

import numpy as np
from scipy.sparse import diags_array

from netinfer.arrays import Floats, Indices, Sparse
from netinfer.compute.linalg import ridge_inverse
from netinfer.compute.sparse import dense_product, sparse_times
from netinfer.compute.threads import checkpoint

MOST_PREDICTORS = 3000
_PENALTY = 3.0
_OWNER_DAMPING, _PARTNER_DAMPING = 0.125, 0.25


class PartnerRegression:
    """``edges`` has a row for each owner. In a large network only the best-connected partners are predictors."""

    def __init__(self, edges: Sparse) -> None:
        degrees = edges.sum(axis=0).clip(1)
        damping = (degrees**-_PARTNER_DAMPING).astype(np.float32)
        damped = (edges @ diags_array(damping)).tocsr()
        examples = (diags_array((edges.sum(axis=1).clip(1) ** -_OWNER_DAMPING).astype(np.float32)) @ damped).tocsr()
        hubs = np.sort(np.argsort(-degrees, kind="stable")[:MOST_PREDICTORS])
        predictors = examples[:, hubs]
        inverse = _inverse_of_products(predictors)
        weights = np.empty((len(hubs), len(degrees)), dtype=np.float32)
        checkpoint()
        rest = np.setdiff1d(np.arange(len(degrees)), hubs)
        if len(rest):
            weights[:, rest] = (examples[:, rest].T.tocsr() @ (predictors @ inverse)).T
        # A predictor must not explain itself, and the same inverse gives its fit by all the others.
        inverse /= -inverse.diagonal()
        np.fill_diagonal(inverse, 0)
        weights[:, hubs] = inverse
        weights /= damping
        self._predictors: Sparse = damped[:, hubs]
        self._weights: Floats = weights

    def score(self, owners: Indices, others: Indices) -> Floats:
        predictors, weights = self._predictors[owners], self._weights
        if len(others) * (len(weights) + predictors.nnz) < predictors.nnz * weights.shape[1]:
            return sparse_times(predictors, weights.take(others, axis=1))
        return (predictors @ weights).take(others, axis=1)


def _inverse_of_products(predictors: Sparse) -> Floats:
    """``(X'X + penalty · I)⁻¹``, from the smaller inverse where there are far fewer examples than predictors."""
    turned = predictors.T.tocsr()
    if 2 * predictors.shape[0] > predictors.shape[1]:
        return ridge_inverse(dense_product(turned, predictors), _PENALTY)
    inverse: Floats = turned @ (turned @ ridge_inverse(dense_product(predictors, turned), _PENALTY)).T
    inverse[np.diag_indices_from(inverse)] -= 1
    return inverse / -_PENALTY
