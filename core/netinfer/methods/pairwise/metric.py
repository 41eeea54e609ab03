"""Learning a distance under which linked nodes are close."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from netinfer.arrays import Floats, Indices
from netinfer.compute.linalg import matmul
from netinfer.compute.threads import compiled, one_blas_thread
from netinfer.data import Problem
from netinfer.kernels import Kernels
from netinfer.methods.algebra.descent import Slope, minimize
from netinfer.methods.base import Cost, Family, undirected_only
from netinfer.methods.kernel_method import KernelMethod
from netinfer.methods.needs import Sizes
from netinfer.methods.pairwise.examples import NegativesSetting, example_count, sample_examples
from netinfer.methods.pairwise.features import features_of
from netinfer.params import Param
from netinfer.progress import Monitor
from netinfer.scoring import Model, distance_model

_PATIENCE = 20  # one slow step proves nothing: the search creeps while it leaves the saddle at M = 0


@dataclass(frozen=True, kw_only=True)
class MetricLearning(KernelMethod):
    """The MLPK problem with its matrix held positive semidefinite, by writing it as ``M = L L'``.

    Minimises ``½‖M‖² + cost · Σ hinge(y (b - d_M(u, v)))``. The hinge's corner is rounded over one unit of margin.
    """

    key = "metric-learning"
    title = "Metric learning"
    family = Family.PAIRWISE
    on_splits = True
    summary = "Learns a distance under which linked nodes are close: good when linked nodes are alike, as in complexes."

    cost: Annotated[float, Param("Cost", "Higher fits the known edges more closely.", 1e-6, 1e6)] = 1.0
    negatives: NegativesSetting = None
    rank: Annotated[int, Param("Most dimensions", "The largest rank of the learned metric.", 1, 2000)] = 100
    tolerance: Annotated[float, Param("Tolerance", "Lower solves more exactly, and more slowly.", 1e-12, 0.5)] = 1e-2

    def obstacle(self, problem: Problem) -> str | None:
        return super().obstacle(problem) or undirected_only(problem)

    def needs_once(self, problem: Problem, sizes: Sizes) -> Cost:
        examples, rank = min(example_count(problem, self.negatives), sizes.known**2), min(self.rank, sizes.known)
        step = rank * (1e-9 * examples + sizes.known * (1e-7 if sizes.low_rank else 1e-7 + 1e-10 * sizes.known))
        return sizes.cost(sizes.eigen_seconds + 100 * step, rank, 100 * examples + 150 * rank * sizes.known)

    def fit_kernels(self, kernels: Kernels, seed: int, monitor: Monitor) -> Model:
        first, second, labels = sample_examples(kernels.problem, self.negatives, np.random.default_rng(seed))
        features = features_of(kernels, monitor.part(0, 0.2))
        monitor, values = monitor.part(0.2, 1), features.values
        shape = len(values), min(self.rank, len(values))
        # A guess at the curvature, so that strong and weak directions of the kernel move at a like pace.
        curvatures = (1 + self.cost * values * len(labels) / len(kernels.problem.known_rows))[:, None].astype(
            values.dtype
        )
        dividers = [lambda part: part / curvatures, lambda part: part / (1 + self.cost * kernels.problem.edge_count)]

        def slope(point: Sequence[Floats]) -> Slope:
            monitor.check()
            factor, bias = point
            places, gram = np.ascontiguousarray(features.times(factor)), matmul(factor.T, factor)
            hinge, pull, forces = _hinge(places, first, second, labels, float(bias[0]))
            gradient = matmul(factor, 2 * gram) + 2 * self.cost * features.transposed_times(forces)
            loss = float(np.square(gram).sum(dtype=np.float64)) / 2 + self.cost * hinge
            return Slope(loss, [gradient, np.array([-self.cost * pull])], dividers)

        start = [0.5 * np.eye(*shape, dtype=values.dtype), np.zeros(1)]
        with one_blas_thread:
            factor, bias = minimize(slope, start, self.tolerance, monitor, _PATIENCE)
        return distance_model(features.everyone_times(factor), float(bias[0]))


@compiled
def _hinge(places: Floats, first: Indices, second: Indices, labels: Floats, bias: float) -> tuple[float, float, Floats]:
    """The examples' rounded hinge loss, minus its slope in the bias, and half its gradient in the places."""
    forces, gap = np.zeros_like(places), np.empty_like(places[0])
    loss, total = 0.0, 0.0
    for example, label in enumerate(labels):
        u, v, distance = first[example], second[example], 0.0
        for i in range(len(gap)):
            gap[i] = places[u, i] - places[v, i]
            distance += gap[i] * gap[i]
        shortfall = 1 - label * (bias - distance)
        if shortfall > 0:
            slope = min(shortfall, 1.0)
            loss += slope * (shortfall - slope / 2)
            total += slope * label
            for i in range(len(gap)):
                forces[u, i] += slope * label * gap[i]
            for i in range(len(gap)):
                forces[v, i] -= slope * label * gap[i]
    return loss, total, forces
