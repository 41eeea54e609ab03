"""Guilt by association."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Self

import numpy as np

from netinfer.data import Problem
from netinfer.methods.algebra.blocks import Dense, sparse_product
from netinfer.methods.base import Cost
from netinfer.methods.local.base import Fitted, LocalMethod, Task
from netinfer.methods.needs import Sizes
from netinfer.params import Param
from netinfer.progress import Monitor


@dataclass(frozen=True, kw_only=True)
class NearestNeighbour(LocalMethod):
    """Node u scores v by the mean, over v's nearest other known nodes, of their similarity if they are u's partners."""

    key = "nearest-neighbour"
    title = "Nearest neighbours"
    summary = "Gives a node the partners of the nodes most like it: simple, fast and easy to check by hand."

    neighbours: Annotated[int | None, Param("Neighbours", "How many similar nodes have a say.", 1, 1000)] = None

    def candidates(self) -> Sequence[Self]:
        return [self] if self.neighbours else [replace(self, neighbours=count) for count in (30, 15, 8, 4, 2, 1)]

    def needs_once(self, problem: Problem, sizes: Sizes) -> Cost:
        if sizes.low_rank:  # one pass over the kernels, without a split
            return Cost(0.35 * sizes.kernel_seconds, 8e-9, 1e8 + 5e3 * sizes.nodes)
        return sizes.cost(1e-8 * sizes.cells * len(self.candidates()), 100, 8 * sizes.cells)

    def fit_owners(self, task: Task, seed: int, monitor: Monitor) -> Fitted:
        assert self.neighbours
        votes = (task.neighbours.nearest(self.neighbours, monitor).T / np.float32(self.neighbours)).tocsr()
        return Fitted(sparse_product(task.partners, votes) if task.large else Dense((task.partners @ votes).toarray()))
