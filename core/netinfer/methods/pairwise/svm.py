"""The support vector machine over pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Self

import numpy as np

from netinfer.data import Problem
from netinfer.kernels import Kernels
from netinfer.methods.base import Cost, Family
from netinfer.methods.kernel_method import SharedFitMethod
from netinfer.methods.needs import Sizes
from netinfer.methods.pairwise.descent import PairSolver
from netinfer.methods.pairwise.examples import NegativesSetting, example_count, sample_examples
from netinfer.methods.pairwise.gradients import SplitSolver
from netinfer.methods.pairwise.pair_kernels import (
    PairKernel,
    PairKernelSetting,
    pair_kernel_obstacle,
)
from netinfer.params import Param
from netinfer.progress import Monitor
from netinfer.scoring import Model


@dataclass(frozen=True, kw_only=True)
class PairwiseSvm(SharedFitMethod):
    """Separates known edges from a sample of other pairs (Ben-Hur and Noble 2005; Vert, Qiu and Noble 2007)."""

    key = "pairwise-svm"
    title = "Pairwise SVM"
    family = Family.PAIRWISE
    on_splits = True
    summary = "Learns one rule for what linked pairs look like: good when most nodes have few or no known edges."

    pair_kernel: PairKernelSetting = None
    cost: Annotated[float | None, Param("Cost", "Higher fits the known edges more closely.", 1e-6, 1e6)] = None
    negatives: NegativesSetting = None
    tolerance: Annotated[float, Param("Tolerance", "Lower solves more exactly, and more slowly.", 1e-5, 0.5)] = 0.02

    def obstacle(self, problem: Problem) -> str | None:
        return super().obstacle(problem) or pair_kernel_obstacle(self.pair_kernel, problem.symmetric)

    def candidates(self) -> Sequence[Self]:
        return [self] if self.cost else [replace(self, cost=cost) for cost in (0.1, 0.3, 1.0, 3.0)]

    def needs_once(self, problem: Problem, sizes: Sizes) -> Cost:
        examples = min(example_count(problem, self.negatives), sizes.known**2)
        seconds = examples * (4e-5 if sizes.low_rank else 3e-8 * sizes.known) * (1 if self.cost else 2.2)
        return sizes.cost(seconds, 1500 if sizes.low_rank else sizes.known, 250 * examples)

    def fit_path(self, kernels: Kernels, path: Sequence[Self], seed: int, monitor: Monitor) -> Iterator[Model]:
        problem = kernels.problem
        terms = PairKernel.named(self.pair_kernel, problem.symmetric)
        examples = sample_examples(problem, self.negatives, np.random.default_rng(seed))
        share = 0.3 if kernels.low_rank else 0.0
        solver = (
            SplitSolver(kernels, terms, examples, monitor.part(0, share))
            if kernels.low_rank
            else PairSolver(kernels, terms, examples, seed)
        )
        for method in path:
            assert method.cost
            yield solver.svm(method.cost, self.tolerance, monitor.part(share, 1))
