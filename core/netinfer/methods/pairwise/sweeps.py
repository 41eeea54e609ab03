"""One pass of coordinate descent over weighted pairs."""

from typing import NamedTuple

import numpy as np

from netinfer.arrays import Floats, Indices
from netinfer.compute.threads import compiled
from netinfer.methods.pairwise.pair_kernels import PairKernel


class Duals(NamedTuple):
    """Weights that minimise ``½ w' K w - labels' w`` between bounds, with ``pull`` towards a sum of zero.

    ``slack`` is how firmly an example rests at a bound. ``totals`` holds the bias, the weights' sum and the largest
    violation seen.
    """

    labels: Floats
    weights: Floats
    lower: Floats
    upper: Floats
    slack: Floats
    totals: Floats
    pull: float


@compiled
def _step(duals: Duals, example: int, score: float, terms: PairKernel, uu: float, vv: float, uv: float) -> float:
    """Move one weight to its best value, and give the change."""
    totals, weight = duals.totals, duals.weights[example]
    gradient = score + totals[0] + duals.pull * totals[1] - duals.labels[example]
    lower, upper = duals.lower[example], duals.upper[example]
    if (weight <= lower and gradient >= 0) or (weight >= upper and gradient <= 0):
        duals.slack[example] = abs(gradient)
        return 0.0
    duals.slack[example] = 0.0
    totals[2] = max(totals[2], abs(gradient))
    curvature = (
        terms.product * (uu * vv + uv**2) + terms.sum * (uu + vv + 2 * uv) + terms.metric * (uu + vv - 2 * uv) ** 2
    )
    duals.weights[example] = min(max(weight - gradient / (curvature + duals.pull), lower), upper)
    change: float = duals.weights[example] - weight
    totals[1] += change
    return change


class DenseScores:
    """Scores as ``K[u] · P[:, v]`` plus an offset for each end, so a step costs a few passes over one kernel row."""

    def __init__(self, rows: Floats, columns: Floats, symmetric: bool, terms: PairKernel) -> None:
        self.symmetric, self.width = symmetric, len(columns)
        row_offsets = np.zeros(len(rows), dtype=np.float32)
        column_offsets = row_offsets if symmetric else np.zeros(len(columns), dtype=np.float32)
        products = np.zeros((len(rows), len(columns)), dtype=np.float32)
        self._state = rows, columns, products, row_offsets, column_offsets, symmetric, terms

    def sweep(self, order: Indices, first: Indices, second: Indices, duals: Duals) -> None:
        _dense_sweep(*self._state, order, first, second, duals)


@compiled
def _dense_sweep(
    row_kernel: Floats,
    column_kernel: Floats,
    products: Floats,
    row_offsets: Floats,
    column_offsets: Floats,
    symmetric: bool,
    terms: PairKernel,
    order: Indices,
    first: Indices,
    second: Indices,
    duals: Duals,
) -> None:
    column = np.empty(len(products), dtype=np.float32)
    current = -1
    for step, example in enumerate(order):
        u, v = first[step], second[step]
        if v != current:
            current = v
            for a in range(len(column)):
                column[a] = products[a, v]
        of_u, of_v = row_kernel[u], column_kernel[v]
        score = _dot(of_u, column) + row_offsets[u] + column_offsets[v]
        change = _step(duals, example, score, terms, of_u[u], of_v[v], of_u[v] if symmetric else 0.0)
        if not change:
            continue
        across, own = np.float32(change * (terms.product + 2 * terms.metric)), np.float32(-2 * change * terms.metric)
        linear, square = np.float32(change * terms.sum), np.float32(change * terms.metric)
        if symmetric:
            _add_mix(products[u], across, of_v, own, of_u)
            _add_mix(products[v], across, of_u, own, of_v)
            column[v] = products[v, v]
            for a in range(len(row_offsets)):
                row_offsets[a] += square * (of_u[a] - of_v[a]) ** 2 + linear * (of_u[a] + of_v[a])
        else:
            _add_mix(products[u], across, of_v, own, of_v)
            if terms.sum:
                _add_mix(row_offsets, linear, of_u, own, of_u)
                _add_mix(column_offsets, linear, of_v, own, of_v)
        column[u] = products[u, v]


@compiled
def _dot(first: Floats, second: Floats) -> np.float32:
    total = np.float32(0)
    for i in range(len(first)):
        total += first[i] * second[i]
    return total


@compiled
def _add_mix(target: Floats, weight: np.float32, vector: Floats, other_weight: np.float32, other: Floats) -> None:
    for i in range(len(target)):
        target[i] += weight * vector[i] + other_weight * other[i]
