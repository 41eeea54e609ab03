"""Neighbourhood-regularised logistic matrix factorisation (NRLMF; Liu, Wu, Miao, Zhao and Li)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from scipy.sparse import csr_array, diags_array

from netinfer.arrays import Floats, Indices, Sparse
from netinfer.data import Problem
from netinfer.kernels import Kernel, Kernels
from netinfer.methods.algebra.blocks import sparse_rows
from netinfer.methods.algebra.descent import Slope, divider, minimize
from netinfer.methods.algebra.nearest import nearest_known
from netinfer.methods.base import Cost, Family
from netinfer.methods.completion.losses import LogisticOnEdges
from netinfer.methods.completion.operators import factor_model
from netinfer.methods.completion.search import ClimbingMethod, Fitter, Ladder
from netinfer.methods.needs import Sizes
from netinfer.params import Param
from netinfer.progress import Monitor
from netinfer.scoring import Model

_PENALTIES = (16.0, 8.0, 4.0, 2.0, 1.0, 0.5, 0.25)


@dataclass(frozen=True, kw_only=True)
class LogisticFactorization(ClimbingMethod):
    """Minimises the logistic loss of ``U V'`` plus ``½ tr U'(λ I + α L) U`` and the same for V.

    L is the Laplacian of the graph that joins each node to its nearest neighbours. A new node takes the weighted mean
    of its nearest known nodes' factors.
    """

    key = "logistic-factorization"
    title = "Logistic factorisation"
    family = Family.COMPLETION
    summary = "Gives each node a few traits, close to those of the nodes most like it: a standard for drug targets."

    penalty: Annotated[float | None, Param("Penalty", "Higher keeps the traits smaller.", 1e-3, 1e3)] = None
    smoothness: Annotated[
        float, Param("Pull of neighbours", "Higher draws a node's traits closer to its neighbours'.", 0, 1e3)
    ] = 1.0
    neighbours: Annotated[int, Param("Neighbours", "How many of the most similar nodes count.", 1, 1000)] = 5
    importance: Annotated[
        float, Param("Weight of an edge", "How many unknown pairs a known edge counts for.", 1, 1000)
    ] = 5.0
    rank: Annotated[int, Param("Traits", "How many numbers describe a node.", 1, 2000)] = 50
    tolerance: Annotated[float, Param("Tolerance", "Lower solves more exactly, and more slowly.", 1e-9, 0.5)] = 5e-3

    def needs_once(self, problem: Problem, sizes: Sizes) -> Cost:
        pairs = len(problem.known_rows) * len(problem.known_columns)
        seconds = 40 * (pairs * (2e-9 + 8e-11 * self.rank) + 4e-7 * self.rank * sizes.known)
        return sizes.cost(seconds, 2 * self.rank, 80 * self.rank * sizes.nodes)

    def ladders(self, problem: Problem) -> dict[str, Ladder]:
        return {"penalty": Ladder(_PENALTIES, 1.0)}

    def fitter(self, kernels: Kernels, seed: int, monitor: Monitor) -> Fitter:
        problem, random = kernels.problem, np.random.default_rng(seed)
        rows = columns = _Neighbours(kernels.rows, problem.row_degrees, self.neighbours, monitor.part(0, 0.1))
        if not problem.symmetric:
            columns = _Neighbours(kernels.columns, problem.column_degrees, self.neighbours, monitor.part(0.1, 0.2))
        monitor = monitor.part(0.2, 1)
        loss = LogisticOnEdges(problem, self.importance, centred=False)
        factors: list[Floats] = [np.zeros((size, self.rank), np.float32) for size in problem.known_block.shape]

        def fit(penalty: float | None = self.penalty) -> Model:
            # A trait that has shrunk to zero could never grow again.
            start = [old + 0.3 / self.rank**0.5 * random.standard_normal(old.shape, np.float32) for old in factors]
            factors[:] = replace(self, penalty=penalty)._descend(
                loss, (rows.laplacian, columns.laplacian), start, monitor
            )
            return factor_model(problem, rows.extend(factors[0]), columns.extend(factors[1]))

        return fit

    def _descend(
        self, loss: LogisticOnEdges, laplacians: Sequence[Sparse], start: Sequence[Floats], monitor: Monitor
    ) -> list[Floats]:
        assert self.penalty
        priors = [
            (self.smoothness * laplacian + self.penalty * diags_array(np.ones(laplacian.shape[0]))).astype(np.float32)
            for laplacian in laplacians
        ]
        stiffness = [prior.diagonal()[:, None] for prior in priors]

        def slope(factors: Sequence[Floats]) -> Slope:
            value, by_left, by_right = loss.at(factors[0], factors[1], monitor)
            pulls = [prior @ factor for prior, factor in zip(priors, factors, strict=True)]
            value += sum(float((a * b).sum(dtype=np.float64)) for a, b in zip(pulls, factors, strict=True)) / 2
            gradient = [by_left + pulls[0], by_right + pulls[1]]
            divide = [divider(loss.curvature, other, own) for own, other in zip(stiffness, factors[::-1], strict=True)]
            return Slope(value, gradient, divide)

        return minimize(slope, start, self.tolerance, monitor)


class _Neighbours:
    """Each node's similarity to its nearest known nodes, itself aside."""

    def __init__(self, kernel: Kernel, degrees: Indices, count: int, monitor: Monitor) -> None:
        self._known = known = np.flatnonzero(degrees)
        self._graph = sparse_rows(*nearest_known(kernel, np.arange(len(degrees)), known, count, monitor), len(known))
        both_ways = self._graph[known] + self._graph[known].T
        self.laplacian: Sparse = csr_array((diags_array(both_ways.sum(axis=1)) - both_ways) / 2)

    def extend(self, factor: Floats) -> Floats:
        totals = self._graph.sum(axis=1)[:, None]
        # A node like no other is an average one: zero traits would mean an even chance of every edge.
        extended: Floats = (self._graph @ factor + 1e-6 * factor.mean(axis=0)) / (totals + 1e-6)
        extended[self._known] = factor
        return extended
