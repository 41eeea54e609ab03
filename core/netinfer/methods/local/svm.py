"""One support vector machine for each node."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Self

import numpy as np
from scipy.sparse import csr_array, vstack

from netinfer.arrays import Floats, Indices, Sparse
from netinfer.compute.threads import checkpoint, in_threads
from netinfer.data import Problem
from netinfer.methods.algebra.blocks import side_by_side
from netinfer.methods.algebra.gram import Gram
from netinfer.methods.base import Cost
from netinfer.methods.convergence import unconverged
from netinfer.methods.local.base import Fitted, LocalMethod, Task
from netinfer.methods.local.smo import fit_node
from netinfer.methods.needs import Sizes
from netinfer.params import Param
from netinfer.progress import Monitor
from netinfer.scoring.splits import deal

_NODES_PER_TASK = 16
_LEAST_ADDED = 60
_ADDED_IN_ALL = 400_000  # so that fewer owners, such as regulators, each get more
_ADDED_PER_PARTNER = 2
_MOST_ADDED = 1000
_MOST_PARTNERS = 2000
_ROUNDS = 2
_GUIDE_PENALTY = _GUIDE_COST = 1.0
_SAMPLED = "Each SVM learned from its partners and the other nodes hardest to tell from them."


@dataclass(frozen=True, kw_only=True)
class LocalSvm(LocalMethod):
    """Local models (Bleakley, Biau and Vert 2007); on a directed network, SIRENE (Mordelet and Vert 2008).

    A model has been trained to reject its own counter-examples, so these are scored out of fold, groups together.

    In a large network a model starts from the counter-examples that ridge regression weighs most, and a few at random.
    Each round keeps its support vectors and adds the nodes that it gets most wrong.
    """

    key = "local-svm"
    title = "Local SVMs"
    summary = "Learns each node's own kind of partner: good for regulators and other nodes with several known edges."
    on_splits = True

    cost: Annotated[float | None, Param("Cost", "Higher fits the known edges more closely.", 1e-6, 1e6)] = None
    folds: Annotated[
        int,
        Param(
            "Folds of unknown pairs",
            "Each unknown pair is scored by a model that left it out; 1 turns this off.",
            1,
            20,
        ),
    ] = 3
    tolerance: Annotated[float, Param("Tolerance", "Lower solves more exactly, and more slowly.", 1e-5, 0.5)] = 0.01

    def candidates(self) -> Sequence[Self]:
        return [self] if self.cost else [replace(self, cost=cost) for cost in (0.3, 1.0, 3.0, 10.0)]

    def needs_once(self, problem: Problem, sizes: Sizes) -> Cost:
        models, (rows, columns) = len(self.candidates()), problem.known_block.shape
        owners, examples = rows + columns * problem.bipartite, rows * columns * (1 + problem.bipartite)
        if sizes.low_rank:  # picking the examples, once, takes as long as two fits
            seconds = 5e-4 * owners + 5e-5 * problem.edge_count + 5e-8 * examples
            return sizes.cost((2 + models) * seconds, 2000, 1e4 * (1 + self.folds) * sizes.nodes)
        return sizes.cost(models * 2e-7 * self.folds * examples, 100, 8 * sizes.cells + 6 * self.folds * examples)

    def fit_owners(self, task: Task, seed: int, monitor: Monitor) -> Fitted:
        assert self.cost
        gram = task.gram(monitor.part(0, 0.2))
        folds = deal(task.groups, self.folds, np.random.default_rng(seed))
        weights, biases = self._train(task, gram, folds, seed, monitor.part(0.2, 0.9))
        if np.isnan(biases).any():
            raise unconverged(self.cost)
        parts = []
        for fold, _ in monitor.part(0.9, 1).each(range(len(weights))):
            left_out = np.flatnonzero(folds == fold)
            parts.append((gram.known[left_out], gram.among.cut(left_out).after(weights[fold]).shifted(biases[fold])))
        mean = sum(weights[1:], weights[0]) / np.float32(len(weights))
        if len(gram.new):
            parts.append((gram.new, gram.of_new.transposed().after(mean).shifted(biases.mean(axis=0))))
        return Fitted(side_by_side(parts), (mean * task.partners).tocsr().copy, _SAMPLED * task.large)

    def _train(
        self, task: Task, gram: Gram, folds: Indices, seed: int, monitor: Monitor
    ) -> tuple[list[Sparse], Floats]:
        """For each fold, every owner's weights on the examples and its bias."""
        size, everyone = task.partners.shape[0], np.arange(len(folds))
        if task.large:
            step, among = 4 * _NODES_PER_TASK, partial(_among, gram)
            if not task.examples:
                ridge = gram.inverse(_GUIDE_PENALTY, monitor.part(0, 0.05)).matrix.after(task.partners)
        else:
            step, whole = _NODES_PER_TASK, gram.among.block(everyone, everyone)

        def hardest(owners: Indices) -> list[Indices]:
            partners, random = task.partners[owners], np.random.default_rng([seed, owners[0]])
            least = max(_LEAST_ADDED, _ADDED_IN_ALL // size)
            rooms = np.minimum(least + _ADDED_PER_PARTNER * np.diff(partners.indptr), _MOST_ADDED)
            own = [random.permutation(some)[:_MOST_PARTNERS] for some in _by_row(partners)]
            drawn = [random.integers(len(folds), size=room // 4) for room in rooms]
            chosen = _widened(own, drawn, -ridge.block(owners, everyone), partners, rooms * 3 // 4)
            for _ in range(_ROUNDS):
                (weights,), _ = replace(self, cost=_GUIDE_COST)._solve(task, owners, chosen, among, 0 * folds)
                outputs = gram.among.after(weights).block(owners - owners[0], everyone)
                chosen = _widened(own, _by_row(weights), outputs, partners, rooms)
            return chosen

        def fit(first: int) -> tuple[list[Sparse], Floats]:
            owners = np.arange(first, min(first + step, size))
            if not task.large:
                return self._solve(task, owners, [everyone] * len(owners), lambda _: whole, folds)
            if first not in task.examples:
                task.examples[first] = hardest(owners)
            return self._solve(task, owners, task.examples[first], among, folds)

        weights, biases = zip(*in_threads(fit, range(0, size, step), monitor.part(0.05, 1)), strict=True)
        return [vstack(of_fold, format="csr") for of_fold in zip(*weights, strict=True)], np.vstack(biases).T

    def _solve(
        self, task: Task, owners: Indices, chosen: Sequence[Indices], among: Callable[[Indices], Floats], folds: Indices
    ) -> tuple[list[Sparse], Floats]:
        """Each owner's SVMs on its ``chosen`` examples."""
        assert self.cost
        weights = np.zeros((folds.max() + 1, len(owners), len(folds)), dtype=np.float32)
        biases = np.empty((len(owners), len(weights)), dtype=np.float32)
        labels = 2 * task.partners[owners].toarray() - 1
        selves = np.flatnonzero(task.selves[owners] >= 0)
        labels[selves, task.selves[owners[selves]]] = 0
        for row, examples in enumerate(chosen):
            checkpoint()
            found = np.zeros((len(weights), len(examples)), dtype=np.float32)
            own = labels[row, examples]
            fit_node(among(examples), own, folds[examples], float(self.cost), self.tolerance, found, biases[row])
            weights[:, row, examples] = found
        return [_sparse(of_fold) for of_fold in weights], biases


def _among(gram: Gram, examples: Indices) -> Floats:
    return gram.among.block(examples, examples)


def _by_row(matrix: Sparse) -> list[Indices]:
    return np.split(matrix.indices, matrix.indptr[1:-1])


def _widened(
    own: Sequence[Indices], kept: Sequence[Indices], needs: Floats, partners: Sparse, rooms: Indices
) -> list[Indices]:
    """For each owner, its ``own`` and ``kept`` examples and as many of the most needed others as there is room for."""
    needs[partners.nonzero()] = -np.inf
    chosen = []
    for some, others, need, room in zip(own, kept, needs, rooms.clip(max=needs.shape[1]), strict=True):
        need[others] = -np.inf
        chosen.append(np.unique(np.concatenate([some, others, np.argpartition(need, -room)[-room:]])))
    return chosen


def _sparse(weights: Floats) -> Sparse:
    cells = np.flatnonzero(weights != 0)
    starts = np.searchsorted(cells, np.arange(len(weights) + 1) * weights.shape[1]).astype(np.int32)
    return csr_array((weights.take(cells), (cells % weights.shape[1]).astype(np.int32), starts), shape=weights.shape)
