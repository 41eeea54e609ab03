"""Weights on example pairs by dual coordinate descent, with no kernel matrix between pairs.

An SVM's bias is the multiplier of an augmented Lagrangian, which gives the optimum of libsvm's equality constraint.
"""

import numpy as np

from netinfer.arrays import Floats
from netinfer.kernels import Kernels
from netinfer.methods.convergence import FAR_FROM_OPTIMAL, unconverged
from netinfer.methods.pairwise.examples import Examples
from netinfer.methods.pairwise.pair_kernels import PairKernel, dense_model, weight_matrix
from netinfer.methods.pairwise.sweeps import DenseScores, Duals
from netinfer.progress import Monitor
from netinfer.scoring import Model

_MOST_SWEEPS = 1000
_LONGEST_REST = 15
_BIAS_PULL = 0.05
_STEPS_AT_ONCE = 20_000


class PairSolver:
    """Solves for one setting after another, the smoothest first, each starting from the last solution."""

    def __init__(self, kernels: Kernels, terms: PairKernel, examples: Examples, seed: int) -> None:
        self._kernels, self._terms, self._examples = kernels, terms, examples
        self._scores = DenseScores(kernels.known_rows, kernels.known_columns, kernels.problem.symmetric, terms)
        self._random = np.random.default_rng(seed)
        self._weights, self._totals = np.zeros(len(examples.labels)), np.zeros(3)

    def svm(self, cost: float, tolerance: float, monitor: Monitor) -> Model:
        bounds = cost * self._examples.labels
        worst = self._descend(bounds.clip(max=0), bounds.clip(0), tolerance, monitor)
        if worst > FAR_FROM_OPTIMAL:
            raise unconverged(cost)
        weights = weight_matrix(self._examples.rows, self._examples.columns, self._weights, self._kernels.problem)
        return dense_model(self._kernels, self._terms, weights.toarray(), float(self._totals[0]))

    def _descend(self, lower: Floats, upper: Floats, tolerance: float, monitor: Monitor) -> float:
        """Until no example breaks the optimality conditions by more than ``tolerance``. Gives the worst breach."""
        rows, columns, labels = self._examples
        everyone = np.arange(len(labels))
        active, slack, totals = everyone, np.zeros(len(labels)), self._totals
        duals = Duals(labels, self._weights, lower, upper, slack, totals, _BIAS_PULL)
        worst, goal = 1.0, 1.0
        for sweep in range(_MOST_SWEEPS):
            order = self._random.permutation(active)
            first, second = rows[order], columns[order]
            if self._scores.symmetric:
                swap = self._random.random(len(order)) < 0.5
                first, second = np.where(swap, second, first), np.where(swap, first, second)
            # Pairs that share their second node share the work on it.
            grouping = np.argsort(self._random.permutation(self._scores.width)[second], kind="stable")
            totals[2] = 0
            for start in range(0, len(order), _STEPS_AT_ONCE):
                monitor.step(max((sweep + start / len(order)) / _MOST_SWEEPS, np.log(goal) / np.log(tolerance)))
                some = grouping[start : start + _STEPS_AT_ONCE]
                self._scores.sweep(order[some], first[some], second[some], duals)
            totals[0] += _BIAS_PULL * totals[1]
            worst = max(totals[2], _BIAS_PULL * abs(totals[1]))
            if len(active) == len(everyone):
                if worst < tolerance:
                    break
                goal = min(goal, max(tolerance, worst / 5))
            # Examples safely at a bound rest until the others have settled, or the bias has had time to drift.
            active = everyone if worst < goal or sweep % _LONGEST_REST == 0 else active[slack[active] < worst / 4]
        return worst
