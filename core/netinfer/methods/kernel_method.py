"""What the methods that learn from node kernels have in common."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Annotated, ClassVar, Literal, Self

import numpy as np

from netinfer.data import Novelty, Problem
from netinfer.kernels import Kernels, data_kernels, mix_kernels
from netinfer.kernels.combination import data_approximation
from netinfer.kernels.low_rank.split import APPROXIMATION
from netinfer.methods.base import Cost, Method
from netinfer.methods.needs import Sizes
from netinfer.methods.tuning import best_on_path, tuning_seconds
from netinfer.params import Param
from netinfer.progress import Monitor
from netinfer.scoring import Model, RescaledModel, SwitchModel, candidate_regions
from netinfer.scoring.analogy import Analogy

_SAMPLE = 700


@dataclass(frozen=True, kw_only=True)
class KernelMethod(Method):
    """Fits twice where needed: a new node has no partners to compare, so its pairs get a model of the data alone."""

    on_splits: ClassVar[bool] = False
    """Whether it works on `Kernels.splits` or `Kernels.deflations` where kernels are low-rank."""

    source_weights: Annotated[
        Literal["uniform", "learned"],
        Param("Weights of the data", "Count all sources alike, or by how well each agrees with the known edges."),
    ] = "uniform"
    network_share: Annotated[
        float,
        Param("Share of the network", "How much shared partners make two nodes alike, beside their data.", 0, 1),
    ] = 0.5
    network_kernel: Annotated[
        Literal["tanimoto", "gaussian"], Param("Kernel on partners", "How two nodes' known partners are compared.")
    ] = "tanimoto"

    @abstractmethod
    def fit_kernels(self, kernels: Kernels, seed: int, monitor: Monitor) -> Model:
        """Learn from ``kernels.problem`` with these kernels and no setting left for `candidates` to fill."""

    def candidates(self) -> Sequence[Self]:
        """This method with its automatic settings filled in, in each way worth trying, the smoothest first."""
        return [self]

    def fit_path(self, kernels: Kernels, path: Sequence[Self], seed: int, monitor: Monitor) -> Iterator[Model]:
        """A model for each candidate in turn. See `SharedFitMethod`."""
        return (method.fit_kernels(kernels, seed, monitor) for method in path)

    def needs_once(self, problem: Problem, sizes: Sizes) -> Cost:
        """Of one `fit_kernels` or, with automatic settings, one `fit_path`. By default a decomposition a model."""
        return sizes.cost(len(self.candidates()) * sizes.eigen_seconds, min(sizes.known, 2000), 0)

    def needs_settled(self, problem: Problem) -> Cost:
        """Of one model, once the automatic settings are chosen."""
        path = self.candidates()
        return path[len(path) // 2].needs_once(problem, Sizes.of(problem))

    def needs(self, problem: Problem) -> Cost:
        path, final = self.candidates(), self.needs_settled(problem)
        seconds, peak = final.fit_seconds, final.peak_bytes
        if len(path) > 1:
            walk = self.needs_once(problem, Sizes.of(problem))
            seconds += tuning_seconds(problem, walk, len(path))
            peak = max(peak, walk.peak_bytes)
        kinds = problem.wanted & candidate_regions(problem).keys()
        twice = Novelty.NONE in kinds and len(kinds) > 1 and any(side.features for side in problem.sides)
        return Cost(seconds * (1 + twice), final.pair_seconds, peak * (1 + 0.5 * twice))

    def fit(self, problem: Problem, seed: int, monitor: Monitor) -> Model:
        needed = problem.wanted & candidate_regions(problem).keys()
        of_new = frozenset(Novelty) - {Novelty.NONE}
        if not (needed & of_new and any(data_kernels(side) for side in problem.sides)):
            return self._fit_tuned(replace(problem, wanted=frozenset(Novelty)), seed, monitor)
        both = Novelty.NONE in needed
        by_data = replace(self, network_share=0.0)._fit_tuned(
            replace(problem, wanted=of_new), seed, monitor.part(0, 0.5 if both else 1)
        )
        if not both:
            return by_data
        known = self._fit_tuned(replace(problem, wanted=frozenset(Novelty)), seed, monitor.part(0.5, 1))
        if problem.values is None:
            by_data = _on_scale_of(known, by_data, problem)
        models = dict.fromkeys(of_new, by_data) | {Novelty.NONE: known}
        return SwitchModel(
            problem=problem,
            models=models,
            weights=known.weights,
            chosen=known.chosen,
            approximation=known.approximation,
        )

    def _fit_tuned(self, problem: Problem, seed: int, monitor: Monitor) -> Model:
        def kernels_of(some: Problem) -> Kernels:
            return mix_kernels(some, self.network_share, self.network_kernel, learned=self.source_weights == "learned")

        path = self.candidates()
        best = path[0]
        if len(path) > 1:
            quiet = monitor.quiet()
            best = path[
                best_on_path(
                    problem,
                    lambda fold: self.fit_path(kernels_of(fold), path, seed, quiet),
                    len(path),
                    seed,
                    monitor.part(0, 0.7),
                )
            ]
            monitor = monitor.part(0.7, 1)
        kernels = kernels_of(problem)
        model = best.fit_kernels(kernels, seed, monitor)
        chosen = {name: value for name, value in asdict(best).items() if value != getattr(self, name)}
        approximations = model.approximation, APPROXIMATION * (self.on_splits and kernels.low_rank)
        return replace(
            model,
            approximation=" ".join(filter(None, (*approximations, data_approximation(problem)))),
            weights=model.weights or kernels.shares,
            chosen={**chosen, **model.chosen},
            grounds=model.grounds or Analogy.of(kernels),
        )


@dataclass(frozen=True, kw_only=True)
class SharedFitMethod(KernelMethod):
    """A kernel method whose candidates share a decomposition or start warm. A single fit is a path of one."""

    @abstractmethod
    def fit_path(self, kernels: Kernels, path: Sequence[Self], seed: int, monitor: Monitor) -> Iterator[Model]: ...

    def fit_kernels(self, kernels: Kernels, seed: int, monitor: Monitor) -> Model:
        return next(self.fit_path(kernels, [self], seed, monitor))


def _on_scale_of(known: Model, by_data: Model, problem: Problem) -> Model:
    """The scores by data alone on the scale of the full model, so that the two share one ranking."""
    rows, columns = (nodes[:: 1 + len(nodes) // _SAMPLE] for nodes in (problem.known_rows, problem.known_columns))
    unknown = (problem.adjacency[rows][:, columns].toarray() == 0) & (problem.bipartite | (rows[:, None] != columns))
    given, wanted = (model.score(rows, columns)[unknown].astype(np.float64) for model in (by_data, known))
    if len(given) < 2 or not (given.std() and wanted.std()):
        return by_data
    # Halfway between regression, which buries new nodes, and equal spread, which floods the top with them.
    slope = max(np.corrcoef(given, wanted)[0, 1], 0.05) ** 0.5 * wanted.std() / given.std()
    return RescaledModel(model=by_data, slope=slope, offset=wanted.mean() - slope * given.mean(), chosen=by_data.chosen)
