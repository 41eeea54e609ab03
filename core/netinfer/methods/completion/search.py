"""Choosing several automatic settings at once, without trying every combination."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from netinfer.compute.threads import one_blas_thread
from netinfer.data import Novelty, Problem
from netinfer.kernels import Kernels, mix_kernels
from netinfer.methods.base import Cost
from netinfer.methods.kernel_method import KernelMethod
from netinfer.methods.tuning import best_on_path, tuning_seconds
from netinfer.progress import Monitor
from netinfer.scoring import Model

Fitter = Callable[..., Model]


@dataclass(frozen=True)
class Ladder:
    """The values worth trying for a setting, in order, and the one to begin with."""

    rungs: Sequence[float]
    start: float


@dataclass(frozen=True, kw_only=True)
class ClimbingMethod(KernelMethod):
    """Chooses its automatic settings once for all kinds of pair, so that giving them back gives the same model."""

    @abstractmethod
    def ladders(self, problem: Problem) -> dict[str, Ladder]:
        """The settings that can be automatic and make a difference on this problem."""

    @abstractmethod
    def fitter(self, kernels: Kernels, seed: int, monitor: Monitor) -> Fitter:
        """Fits with some settings replaced by its keywords, sharing work between calls."""

    def needs(self, problem: Problem) -> Cost:
        once = super().needs(problem)
        tries = len(self._automatic(problem)) * (2 if problem.values is None else 4)
        if not tries:
            return once
        # The tries share their kernels, which are about half of a fit, and start warm.
        walk = replace(once, fit_seconds=self.needs_settled(problem).fit_seconds * (1 + tries / 2))
        return replace(once, fit_seconds=once.fit_seconds + tuning_seconds(problem, walk, 2 * tries))

    def fit_kernels(self, kernels: Kernels, seed: int, monitor: Monitor) -> Model:
        starts = {name: ladder.start for name, ladder in self._automatic(kernels.problem).items()}
        with one_blas_thread:
            return self.fitter(kernels, seed, monitor)(**starts)

    def fit(self, problem: Problem, seed: int, monitor: Monitor) -> Model:
        if not (ladders := self._automatic(problem)):
            return super().fit(problem, seed, monitor)
        share = self.network_share if Novelty.NONE in problem.wanted else 0.0

        def fitter_for(fold: Problem) -> Fitter:
            kernels = mix_kernels(fold, share, self.network_kernel, learned=self.source_weights == "learned")
            return self.fitter(kernels, seed, monitor.quiet())

        with one_blas_thread:
            chosen: dict[str, Any] = _climb(problem, ladders, fitter_for, seed, monitor.part(0, 0.7))
        return replace(KernelMethod.fit(replace(self, **chosen), problem, seed, monitor.part(0.7, 1)), chosen=chosen)

    def _automatic(self, problem: Problem) -> dict[str, Ladder]:
        return {name: ladder for name, ladder in self.ladders(problem).items() if getattr(self, name) is None}


def _climb(
    problem: Problem,
    ladders: Mapping[str, Ladder],
    fitter_for: Callable[[Problem], Fitter],
    seed: int,
    monitor: Monitor,
) -> dict[str, float]:
    """Move each setting in turn along its ladder while that helps on held-out edges.

    ``fitter_for`` is called once for a fold, and what it returns is called with the settings as keywords.
    """
    fitters: dict[bytes, Fitter] = {}
    best = {name: ladder.start for name, ladder in ladders.items()}
    tried = [best]

    def fitter(fold: Problem) -> Fitter:
        if (edges := fold.edge_rows.tobytes() + fold.edge_columns.tobytes()) not in fitters:
            fitters[edges] = lru_cache(2)(fitter_for(fold))
        return fitters[edges]

    def beats_best(trial: Mapping[str, float]) -> bool:
        pair = best, trial
        winner = best_on_path(problem, lambda fold: (fitter(fold)(**some) for some in pair), 2, seed, monitor.quiet())
        return winner == 1 and bool(fitters)

    # Squared error is steady enough to repay further sweeps; average precision would only follow its noise.
    sweeps = 1 if problem.values is None else 3
    for name, _ in monitor.each(list(ladders) * sweeps):
        rungs = ladders[name].rungs
        for direction in (1, -1):
            while 0 <= (position := rungs.index(best[name]) + direction) < len(rungs):
                if (trial := best | {name: rungs[position]}) in tried:
                    break
                tried.append(trial)
                if not beats_best(trial):
                    break
                best = trial
    return best
