"""From one model for each node to a score for each pair."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Annotated, Literal, NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from netinfer.arrays import Floats, Indices, Sparse
from netinfer.compute.lazy import lazy
from netinfer.compute.sparse import sparse_times
from netinfer.data import Kind, Nodes, Problem
from netinfer.kernels import Kernel, Kernels
from netinfer.methods.algebra.blocks import Blocks
from netinfer.methods.algebra.gram import Gram, grams_of
from netinfer.methods.algebra.nearest import Neighbours
from netinfer.methods.base import Family
from netinfer.methods.kernel_method import SharedFitMethod
from netinfer.params import Param
from netinfer.progress import Monitor
from netinfer.scoring import Model
from netinfer.scoring.analogy import Analogy

_NEIGHBOURS = 5
_OWNERS_IN_MEAN = 1000
_BLOCK_CELLS = 8_000_000


class Fitted(NamedTuple):
    """Each owner's score for every node of the other side and, if any, its weights on its partners and itself."""

    scores: Blocks
    weights: Callable[[], Sparse] | None = None
    approximation: str = ""


@dataclass(frozen=True, eq=False)
class Task:
    """One side's models to fit: row ``i`` of ``partners`` flags the examples that the owner ``i`` is linked to.

    The examples are the other side's known nodes, which ``gram`` and ``neighbours`` compare all its nodes with.
    ``selves`` is each owner's own place among the examples, or -1. Fits with different settings share a task's work.
    """

    partners: Sparse
    gram: Callable[[Monitor], Gram]
    neighbours: Neighbours
    selves: Indices
    groups: Indices
    large: bool
    examples: dict[int, list[Indices]] = field(default_factory=dict)
    """Those that a method has picked for each of a run of owners, by the first."""

    @lazy
    def with_selves(self) -> Sparse:
        owners = np.flatnonzero(self.selves >= 0)
        selves = csr_array((np.ones(len(owners), np.float32), (owners, self.selves[owners])), self.partners.shape)
        return self.partners + selves


@dataclass(frozen=True, kw_only=True)
class LocalMethod(SharedFitMethod):
    family = Family.LOCAL

    combine: Annotated[
        Literal["mean", "max"],
        Param("Combine the two ends", "How the opinions of a pair's two nodes become one score."),
    ] = "mean"

    @abstractmethod
    def fit_owners(self, task: Task, seed: int, monitor: Monitor) -> Fitted:
        """Fit a model for each owner."""

    def fit_path(self, kernels: Kernels, path: Sequence[Self], seed: int, monitor: Monitor) -> Iterator[Model]:
        tasks = _tasks(kernels)
        return (method._fit_tasks(kernels, tasks, seed, monitor) for method in path)

    def _fit_tasks(self, kernels: Kernels, tasks: Sequence[Task], seed: int, monitor: Monitor) -> Model:
        problem, large = kernels.problem, kernels.low_rank
        sides = [self.fit_owners(task, seed, part) for task, part in monitor.each(tasks)]
        of_rows = of_columns = Opinions(sides[0].scores, kernels.rows, problem.row_degrees, large)
        if problem.bipartite:
            of_columns = Opinions(sides[1].scores, kernels.columns, problem.column_degrees, large)
        grounds = cache(partial(_grounds, replace(kernels), [side.weights for side in sides]))
        return LocalModel(
            of_rows=of_rows,
            of_columns=None if problem.kind is Kind.DIRECTED else of_columns,
            largest=self.combine == "max",
            grounds=lambda rows, columns: grounds()(rows, columns),
            approximation=sides[0].approximation,
        )


def _tasks(kernels: Kernels) -> list[Task]:
    problem, large = kernels.problem, kernels.low_rank
    grams: list[Gram] = []

    def task(partners: Sparse, owners: Indices, side: int, nodes: Nodes, examples: Indices) -> Task:
        def gram(monitor: Monitor) -> Gram:
            grams[:] = grams or grams_of(kernels, monitor)
            return grams[side]

        neighbours = Neighbours((kernels.rows, kernels.columns)[side], np.arange(len(nodes)), examples, large)
        return Task(partners, gram, neighbours, _selves(problem, owners, examples), nodes.groups[examples], large)

    tasks = [task(problem.known_block, problem.known_rows, 1, problem.columns, problem.known_columns)]
    if problem.bipartite:
        tasks.append(task(problem.known_block.T.tocsr(), problem.known_columns, 0, problem.rows, problem.known_rows))
    return tasks


def _grounds(kernels: Kernels, sides: Sequence[Callable[[], Sparse] | None]) -> Analogy:
    weights = [side() if side else None for side in sides]
    grounds = replace(Analogy.of(kernels, weights[0]), local=True)
    if kernels.problem.kind is Kind.DIRECTED:
        return grounds
    backward = None if weights[-1] is None else weights[-1].T.tocsr()
    return replace(grounds, column_weights=Analogy.of(kernels, backward).weights)


def _selves(problem: Problem, owners: Indices, examples: Indices) -> Indices:
    if problem.bipartite:
        return np.full(len(owners), -1)
    return np.where(np.isin(owners, examples), np.searchsorted(examples, owners), -1)


class Opinions:
    """The scores that one side's nodes give. A new node has no model, and borrows those of its nearest known nodes."""

    def __init__(self, table: Blocks, kernel: Kernel, degrees: Indices, large: bool) -> None:
        self._table, self._kernel, self._large = table, kernel, large
        self._known, self._new = np.flatnonzero(degrees), np.flatnonzero(degrees == 0)
        self._place = np.where(degrees > 0, np.cumsum(degrees > 0) - 1, -1)

    def has_model(self, owners: Indices) -> Floats:
        return (self._place[owners] >= 0).astype(np.float32)

    def of(self, owners: Indices, others: Indices, borrow: bool) -> Floats:
        places = self._place[owners]
        if not (new := places < 0).any():
            return self._table.block(places, others)
        block = np.zeros((len(owners), len(others)), dtype=np.float32)
        block[~new] = self._table.block(places[~new], others)
        if borrow:
            shares = self._shares[np.searchsorted(self._new, owners[new])]
            # What the neighbours' similarity leaves open goes to the average node.
            borrowed = np.outer(1 - shares.sum(axis=1), self._mean[others])
            lenders, step = np.unique(shares.indices), max(1, _BLOCK_CELLS // max(len(others), 1))
            for start in range(0, len(lenders), step):
                some = lenders[start : start + step]
                borrowed += sparse_times(shares[:, some], self._table.block(some, others))
            block[new] = borrowed
        return block

    @lazy
    def _shares(self) -> Sparse:
        nearest = Neighbours(self._kernel, self._new, self._known, self._large).nearest(_NEIGHBOURS, Monitor())
        return nearest / np.float32(_NEIGHBOURS)

    @lazy
    def _mean(self) -> Floats:
        owners = np.arange(0, len(self._known), 1 + self._large * len(self._known) // _OWNERS_IN_MEAN)
        mean: Floats = self._table.block(owners, np.arange(self._table.width)).mean(axis=0)
        return mean


@dataclass(frozen=True, eq=False, kw_only=True)
class LocalModel(Model):
    """A pair's score comes from the ends that have a model of their own, or from both if neither has."""

    of_rows: Opinions
    of_columns: Opinions | None
    largest: bool

    def score(self, rows: Indices, columns: Indices) -> Floats:
        if self.of_columns is None:
            return self.of_rows.of(rows, columns, borrow=True)
        row_has, column_has = self.of_rows.has_model(rows), self.of_columns.has_model(columns)
        borrow = not (row_has.all() or column_has.all())
        forward, backward = self.of_rows.of(rows, columns, borrow), self.of_columns.of(columns, rows, borrow).T
        scores = np.maximum(forward, backward) if self.largest else (forward + backward) / 2
        if not (row_has.all() and column_has.all()):
            lead = row_has[:, None] - column_has
            np.copyto(scores, forward, where=lead > 0)
            np.copyto(scores, backward, where=lead < 0)
        return np.ascontiguousarray(scores)
