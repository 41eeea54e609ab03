"""What the two embeddings share: directions in falling order of merit, of which the first few are used."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Self

from netinfer.arrays import Floats
from netinfer.data import Problem
from netinfer.kernels import Kernels
from netinfer.methods.base import Cost, Family, undirected_only
from netinfer.methods.embedding.subspace import SPARE, subspace
from netinfer.methods.kernel_method import SharedFitMethod
from netinfer.methods.needs import Sizes
from netinfer.params import Param
from netinfer.progress import Monitor
from netinfer.scoring import Model


@dataclass(frozen=True, kw_only=True)
class Embedding(SharedFitMethod):
    family = Family.EMBEDDING
    on_splits = True

    dimensions: Annotated[int | None, Param("Dimensions", "How many coordinates each node gets.", 1, 5000)] = None

    @property
    @abstractmethod
    def stiffness(self) -> float:
        """How much smoothness in the kernel counts beside smoothness along edges, among the best directions."""

    @abstractmethod
    def directions(self, values: Floats, laplacian: Floats) -> Floats:
        """The known nodes' coordinates in the basis of the centred kernel's eigenvectors, a column each, best first."""

    @abstractmethod
    def model(self, places: Floats) -> Model:
        """Scores from every node's coordinates."""

    def obstacle(self, problem: Problem) -> str | None:
        return super().obstacle(problem) or undirected_only(problem)

    def candidates(self) -> Sequence[Self]:
        return [self] if self.dimensions else [replace(self, dimensions=count) for count in (5, 12, 30, 70, 160, 400)]

    def needs_once(self, problem: Problem, sizes: Sizes) -> Cost:
        dimensions = self.dimensions or 400
        if not sizes.low_rank:
            return sizes.cost(3 * sizes.eigen_seconds, dimensions, 24 * sizes.known**2)
        width = dimensions + SPARE
        seconds = width * (sizes.known * (3e-6 + 1e-8 * width) + 2e-7 * width**2)
        return sizes.cost(seconds, dimensions, 90 * sizes.known * width)

    def fit_path(self, kernels: Kernels, path: Sequence[Self], seed: int, monitor: Monitor) -> Iterator[Model]:
        dimensions = path[-1].dimensions
        assert dimensions
        space = subspace(kernels, dimensions, self.stiffness, monitor.part(0, 0.8))
        monitor.step(0.8)
        places = space.places(self.directions(space.values, space.laplacian)[:, :dimensions])
        return (self.model(places[:, : method.dimensions]) for method in path)
