"""Ridge regression over all pairs of known nodes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

import numpy as np
from scipy.sparse import eye_array
from scipy.sparse.linalg import LinearOperator, cg

from netinfer.arrays import Flags, Floats
from netinfer.data import Problem
from netinfer.errors import InputError
from netinfer.kernels import Kernels, is_low_rank
from netinfer.methods.base import Cost, Family
from netinfer.methods.kernel_method import SharedFitMethod
from netinfer.methods.needs import Sizes
from netinfer.methods.pairwise.deflated import deflated_ridge
from netinfer.methods.pairwise.examples import Examples
from netinfer.methods.pairwise.gradients import SplitSolver
from netinfer.methods.pairwise.kronecker import KroneckerRidge
from netinfer.methods.pairwise.pair_kernels import (
    PairKernel,
    PairKernelSetting,
    dense_model,
    pair_kernel_obstacle,
    pairwise_factors,
)
from netinfer.params import Param
from netinfer.progress import Monitor
from netinfer.scoring import Model, PatchedModel

PENALTIES = tuple(np.geomspace(1e3, 1e-3, 30).tolist())
_MOST_STEPS = 2000


@dataclass(frozen=True, kw_only=True)
class PairwiseRidge(SharedFitMethod):
    """With the product kernel and every pair labelled this is Kronecker ridge, which has a closed form; unknown pairs
    then get their leave-one-out scores. Other kernels and partly measured matrices take conjugate gradients.
    """

    key = "pairwise-ridge"
    title = "Pairwise ridge"
    family = Family.PAIRWISE
    on_splits = True
    summary = (
        "Learns one smooth rule from all pairs at once: a fast, steady choice for drug targets and measured values."
    )
    takes_values = True

    pair_kernel: PairKernelSetting = "direct-product"
    penalty: Annotated[float | None, Param("Penalty", "Higher gives smoother predictions.", 1e-6, 1e12)] = None
    tuning: Annotated[
        Literal["hold-out", "leave-one-out"],
        Param(
            "Choose the penalty by",
            "Leave-one-out is faster, but favours low penalties unless the share of the network is 0.",
        ),
    ] = "hold-out"

    def obstacle(self, problem: Problem) -> str | None:
        if self.tuning == "leave-one-out" and not self._has_closed_form(problem):
            return "Leave-one-out needs the direct product or TPPK, and a label for every pair."
        if is_low_rank(problem):
            if self.tuning == "leave-one-out":
                return "Leave-one-out needs exact kernels, and this network is too large for them. Use hold-out."
            if problem.values is None and not self._has_closed_form(problem):
                return "In a network this large it needs the direct product or TPPK. Pairwise SVM takes the others."
        return super().obstacle(problem) or pair_kernel_obstacle(self.pair_kernel, problem.symmetric)

    def candidates(self) -> Sequence[Self]:
        if self.penalty or self.tuning == "leave-one-out":
            return [self]
        return [replace(self, penalty=penalty) for penalty in (100.0, 30.0, 10.0, 3.0, 1.0, 0.3, 0.1, 0.03)]

    def needs_once(self, problem: Problem, sizes: Sizes) -> Cost:
        models = 1 if self.penalty else 5
        if sizes.low_rank:
            descent = 0 if problem.values is None else 2e-4 * problem.edge_count
            return sizes.cost(models * (descent or sizes.eigen_seconds), 4500, 3.5e4 * sizes.nodes)
        each = 2 if self._has_closed_form(problem) else 20
        return sizes.cost((1 + each * models) * sizes.eigen_seconds, sizes.known, 24 * sizes.known**2)

    def fit_path(self, kernels: Kernels, path: Sequence[Self], seed: int, monitor: Monitor) -> Iterator[Model]:
        return (self._split_path if kernels.low_rank else self._dense_path)(kernels, path, seed, monitor)

    def _split_path(self, kernels: Kernels, path: Sequence[Self], seed: int, monitor: Monitor) -> Iterator[Model]:
        problem = kernels.problem
        penalties = [method.penalty for method in path if method.penalty]
        if problem.values is None:
            sides = kernels.deflations(monitor.part(0, 0.8))
            labels = problem.known_block
            if problem.symmetric:
                labels = labels + eye_array(labels.shape[0], dtype=np.float32, format="csr")
            mean = labels.nnz / (labels.shape[0] * labels.shape[1])
            return (deflated_ridge(*sides, labels, mean, penalty, monitor) for penalty in penalties)
        mean = float(problem.values.mean())
        rows = np.searchsorted(problem.known_rows, problem.edge_rows)
        examples = Examples(rows, np.searchsorted(problem.known_columns, problem.edge_columns), problem.values - mean)
        terms = PairKernel.named(self.pair_kernel, problem.symmetric)
        solver = SplitSolver(kernels, terms, examples, monitor.part(0, 0.8))
        return (solver.ridge(penalty, mean, monitor.part(0.8, 1)) for penalty in penalties)

    def _dense_path(self, kernels: Kernels, path: Sequence[Self], seed: int, monitor: Monitor) -> Iterator[Model]:
        problem = kernels.problem
        terms = PairKernel.named(self.pair_kernel, problem.symmetric)
        labels, labelled, mean = _labels(problem)
        ridge = kernels.shared(
            KroneckerRidge,
            lambda: KroneckerRidge(kernels.known_rows, None if problem.symmetric else kernels.known_columns),
            monitor,
        )
        weights = np.zeros_like(labels)
        for method in path:
            monitor.step(0.5)
            penalty = method.penalty or PENALTIES[int(np.argmin(list(ridge.errors(labels, PENALTIES))))]
            if self._has_closed_form(problem):
                weights = ridge.weights(labels, penalty)
                yield PatchedModel(
                    model=dense_model(kernels, terms, weights, mean),
                    problem=problem,
                    known_block=ridge.left_out(labels, weights, penalty) + np.float32(mean),
                    chosen={} if method.penalty else {"penalty": penalty},
                )
            else:
                weights = _iterate(kernels, terms, ridge, labels, labelled, penalty, weights, monitor)
                yield dense_model(kernels, terms, weights, mean)

    def _has_closed_form(self, problem: Problem) -> bool:
        complete = problem.values is None or problem.known_block.nnz == np.prod(problem.known_block.shape)
        return complete and PairKernel.named(self.pair_kernel, problem.symmetric) == PairKernel(product=1.0)


def _labels(problem: Problem) -> tuple[Floats, Flags, float]:
    """The known block's centred labels, where they are given, and their mean. Undirected nodes link to themselves."""
    labels = problem.known_block.toarray()
    labelled = np.ones(labels.shape, dtype=bool)
    if problem.values is not None:
        labelled = labels > 0
        labels = problem.matrix(problem.values)[problem.known_rows][:, problem.known_columns].toarray()
    elif problem.symmetric:
        np.fill_diagonal(labels, 1)
    mean = float(labels[labelled].mean())
    return ((labels - mean) * labelled).astype(np.float32), labelled, mean


def _iterate(
    kernels: Kernels,
    terms: PairKernel,
    ridge: KroneckerRidge,
    labels: Floats,
    labelled: Flags,
    penalty: float,
    start: Floats,
    monitor: Monitor,
) -> Floats:
    """Conjugate gradients, preconditioned by the closed form of the nearest product kernel."""
    rows, columns = kernels.known_rows.astype(np.float64), kernels.known_columns.astype(np.float64)
    product = terms.product + 2 * terms.metric

    def square(vector: Floats) -> Floats:
        matrix = vector.reshape(labels.shape)
        return (matrix + matrix.T) / 2 if kernels.problem.symmetric else matrix

    def apply(vector: Floats) -> Floats:
        monitor.check()
        weights = square(vector)
        left, row_offsets, column_offsets = pairwise_factors(rows, columns, terms, weights)
        scores = left @ columns.T + row_offsets[:, None] + column_offsets
        return (scores * labelled + penalty * weights).ravel()

    def precondition(vector: Floats) -> Floats:
        if not product or labelled.mean() < 0.5:
            return vector
        return (square(ridge.weights(square(vector).astype(np.float32), penalty / product)) * labelled).ravel()

    operator, inverse = (LinearOperator((labels.size,) * 2, work, dtype=np.float64) for work in (apply, precondition))
    solution, unfinished = cg(operator, labels.ravel(), start.ravel(), rtol=1e-3, maxiter=_MOST_STEPS, M=inverse)
    if unfinished:
        raise InputError(f"Pairwise ridge did not converge with a penalty of {penalty:g}. Choose a higher one.")
    return square(solution)
