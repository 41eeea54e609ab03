"""Weights on example pairs for split kernels, on which scoring all examples at once is far cheaper than one by one.

Each step adds the gradient in the kernel's own norm to the last few steps, and takes the best mixture of them.
"""

from collections import deque
from dataclasses import replace

import numpy as np

from netinfer.arrays import Floats
from netinfer.kernels import Kernels
from netinfer.methods.pairwise.examples import Examples
from netinfer.methods.pairwise.pair_kernels import PairKernel, split_model, weight_matrix
from netinfer.progress import Monitor
from netinfer.scoring import Model
from netinfer.scoring.analogy import Analogy

RANK = 256
ROUNDING = 0.3
"""The corner of the SVM's hinge is rounded over this much of the margin."""
SVM_STEPS = 20
"""Its ranking settles long before its weights do. A warm start takes half as many."""
_RIDGE_STEPS = 100
_MEMORY = 4
_NEWTON_STEPS = 3
_HALVINGS = 20


class SplitSolver:
    """Solves for one setting after another, the smoothest first, each starting from the last solution."""

    def __init__(self, kernels: Kernels, terms: PairKernel, examples: Examples, monitor: Monitor) -> None:
        order = np.lexsort((examples.columns, examples.rows))
        self._kernels, self._terms = kernels, terms
        self._examples = Examples(examples.rows[order], examples.columns[order], examples.labels[order])
        self._splits = kernels.splits(RANK, monitor)
        # A solution, or a step: the weights, and the scores that they give the examples.
        self._solution, self._bias = np.zeros((2, len(order))), 0.0

    def svm(self, cost: float, tolerance: float, monitor: Monitor) -> Model:
        labels = self._examples.labels
        bounds = (cost * labels).clip(max=0), (cost * labels).clip(0)
        self._descend(labels * (1 + ROUNDING / 2), bounds, ROUNDING / cost, tolerance, monitor, biased=True)
        return self._model(self._bias)

    def ridge(self, penalty: float, mean: float, monitor: Monitor) -> Model:
        """For labels from which their ``mean`` was taken."""
        self._descend(self._examples.labels, (-np.inf, np.inf), penalty, 1e-5, monitor, biased=False)
        return self._model(mean)

    def _model(self, bias: float) -> Model:
        weights = weight_matrix(*self._examples[:2], self._solution[0], self._kernels.problem)
        model = split_model(*self._splits, self._terms, weights, bias)
        return replace(model, grounds=Analogy.of(self._kernels, weights))

    def _with_scores(self, weights: Floats) -> Floats:
        rows, columns, _ = self._examples
        matrix = weight_matrix(rows, columns, weights, self._kernels.problem)
        model = split_model(self._splits[0].among_known, self._splits[1].among_known, self._terms, matrix, 0.0)
        return np.array([weights, model.score_pairs(rows, columns)])

    def _descend(
        self,
        targets: Floats,
        bounds: tuple[Floats | float, Floats | float],
        ridge: float,
        tolerance: float,
        monitor: Monitor,
        *,
        biased: bool,
    ) -> None:
        """At the optimum, each weight is its example's error over the ``ridge``, kept within the bounds."""

        def loss_and_pull(scores: Floats) -> tuple[float, Floats]:
            errors = targets - scores
            pull = np.clip(errors / ridge, *bounds)
            return float(pull @ errors - ridge / 2 * (pull @ pull)), pull

        steps: deque[Floats] = deque(maxlen=_MEMORY)
        constant = np.array([np.zeros(len(targets)), np.full(len(targets), float(biased))])
        most = SVM_STEPS // (2 if self._solution.any() else 1) if biased else _RIDGE_STEPS
        for _ in monitor.each(range(most)):
            weights, scores = self._solution
            value, pull = loss_and_pull(scores + self._bias)
            gradient = self._with_scores(pull - weights)
            # Half the gradient's squared norm bounds what is left to gain.
            if gradient[0] @ gradient[1] < tolerance * (2 * value + weights @ scores) and (steps or not biased):
                break
            basis, images = np.stack([constant, self._solution, gradient, *steps], axis=1)
            norms, offset = basis @ images.T, images @ weights
            norms[:, 0] = offset[0] = 0
            start, mix = scores + self._bias, np.zeros(len(basis))
            for _ in range(_NEWTON_STEPS):
                bending = images[:, (bounds[0] < pull) & (pull < bounds[1])]
                curvature = norms + bending @ bending.T / ridge
                curvature[0, 0] += 1 / ridge
                scale = curvature.diagonal().clip(1e-30) ** -0.5
                slope = offset + norms @ mix - images @ pull
                move = -scale * np.linalg.lstsq(curvature * scale * scale[:, None], scale * slope, rcond=1e-8)[0]
                for _ in range(_HALVINGS):
                    trial = mix + move
                    loss, its_pull = loss_and_pull(start + trial @ images)
                    if (total := loss + trial @ (offset + norms @ trial / 2)) <= value:
                        mix, value, pull = trial, total, its_pull
                        break
                    move /= 2
            steps.append(np.array([mix[1:] @ basis[1:], mix[1:] @ images[1:]]))
            self._solution, self._bias = self._solution + steps[-1], self._bias + float(mix[0]) * biased
