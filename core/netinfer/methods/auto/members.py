"""The first level: what each fast method says about a block of pairs of one kind."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from netinfer.arrays import Floats, Indices, Sparse
from netinfer.compute.lazy import lazy
from netinfer.compute.sparse import dense_product
from netinfer.compute.threads import compiled
from netinfer.data import Novelty, Problem
from netinfer.kernels.combination import NETWORK
from netinfer.methods.auto.partners import PartnerRegression
from netinfer.methods.auto.sides import PENALTY, Side
from netinfer.methods.pairwise.kronecker import KroneckerRidge
from netinfer.methods.topology.paths import L3, ResourceAllocation
from netinfer.progress import Monitor
from netinfer.scoring import Model

PAIRWISE = "Pairwise ridge"
LOCAL = "Local ridge"
NEIGHBOURS = "Nearest neighbours"
SIMILARITY = "Direct similarity"
DEGREE = "Number of partners"

_MOST_FOR_KRONECKER = 1500
_ON_NETWORK = {NETWORK: 1.0}


class Feature(NamedTuple):
    """``values`` broadcast over the block. ``sources`` are the shares of the data behind them."""

    member: str
    sources: Mapping[str, float]
    values: Floats


class Members:
    """The features of one kind of pair, always in the same order. The first is the best single guess."""

    def __init__(self, problem: Problem, sides: tuple[Side, Side], kind: Novelty, de_novo: Mapping[str, Model]) -> None:
        self.problem, self.kind, self._de_novo = problem, kind, de_novo
        self.rows, self.columns = sides
        self.new_rows, self.new_columns = bool(kind & Novelty.ROW), bool(kind & Novelty.COLUMN)
        self._forward = _Opinions(self.rows, self.columns, self.new_columns, problem.bipartite)
        same = problem.symmetric and kind is Novelty.NONE
        self._backward = self._forward if same else _Opinions(self.columns, self.rows, self.new_rows, problem.bipartite)
        # New nodes can be compared only by their data.
        self.row_kernel = self.rows.data if self.new_rows else self.rows.mixed
        self.column_kernel = self.columns.data if self.new_columns else self.columns.mixed

    def features(self, rows: Indices, columns: Indices) -> Iterator[Feature]:
        u = np.searchsorted(self.rows.members(self.new_rows), rows)
        v = np.searchsorted(self.columns.members(self.new_columns), columns)
        yield from self._both_ends(u, v)
        forward = self._forward.features(u, v, known_owners=not self.new_rows)
        backward = self._backward.features(v, u, known_owners=not self.new_columns)
        if self.problem.symmetric and self.new_rows == self.new_columns:
            # An undirected pair has no order, so the end with more partners comes first.
            first = self._standing[u, None] >= self._standing[v]
            for one, other in zip(forward, backward, strict=True):
                yield one._replace(values=np.where(first, one.values, other.values.T))
                yield one._replace(values=np.where(first, other.values.T, one.values))
        else:
            yield from forward
            yield from (feature._replace(values=feature.values.T) for feature in backward)
        if not self.problem.bipartite:
            for name, kernel in self.rows.sources.items():
                yield Feature(SIMILARITY, {name: 1.0}, kernel.block(rows, columns))
        for title, model in self._paths.items():
            yield Feature(title, _ON_NETWORK, model.score(rows, columns))
        for title, model in self._de_novo.items():
            yield Feature(title, self.rows.mixtures[self.rows.data or NETWORK], model.score(rows, columns))

    def guesses(self, rows: Indices, columns: Indices) -> Iterator[Floats]:
        """The first feature, and what it can miss: shared partners between known nodes, and hubs beside new ones."""
        yield np.broadcast_to(next(self.features(rows, columns)).values, (len(rows), len(columns)))
        if shared := self._paths.get(ResourceAllocation.title):
            yield shared.score(rows, columns)
        else:
            yield (self.problem.row_degrees[rows, None] + self.problem.column_degrees[columns]).astype(np.float32)

    def first_features(self) -> list[Feature]:
        """Those of a single pair, which name every member and leave each of them fitted."""
        return list(self.features(self.rows.members(self.new_rows)[:1], self.columns.members(self.new_columns)[:1]))

    @lazy
    def _standing(self) -> Indices:
        degrees = self._forward.expected_degrees if self.new_rows else self.rows.degrees
        return np.argsort(np.argsort(degrees, kind="stable"))

    @lazy
    def _paths(self) -> dict[str, Model]:
        methods = (ResourceAllocation(), L3()) if self.kind is Novelty.NONE else ()
        return {method.title: method.fit(self.problem, 0, Monitor()) for method in methods}

    def _both_ends(self, u: Indices, v: Indices) -> Iterator[Feature]:
        if not (self.row_kernel and self.column_kernel):
            return
        sources = _averaged(self.rows.mixtures[self.row_kernel], self.columns.mixtures[self.column_kernel])
        if self.rows.has_ridge and self.columns.has_ridge:
            if self.kind is Novelty.NONE:
                yield Feature(PAIRWISE, sources, self._left_out[u].take(v, axis=1))
            else:
                yield Feature(PAIRWISE, sources, self._row_smoother[u] @ self._by_columns.take(v, axis=1))
        if self.kind is Novelty.NONE:
            forward, backward = self._forward.by_partners.score(u, v), self._backward.by_partners.score(v, u).T
            yield Feature(LOCAL, _ON_NETWORK, np.maximum(forward, backward))
            for values in [np.minimum(forward, backward)] if self.problem.symmetric else [forward, backward]:
                yield Feature(LOCAL, _ON_NETWORK, values)
        rows, columns = self._votes
        yield Feature(NEIGHBOURS, sources, (columns[v] @ dense_product(rows[u], self.rows.partners).T).T)

    @lazy
    def _votes(self) -> tuple[Sparse, Sparse]:
        assert self.row_kernel and self.column_kernel
        return _vote(self.rows, self.row_kernel, self.new_rows), _vote(
            self.columns, self.column_kernel, self.new_columns
        )

    @lazy
    def _row_smoother(self) -> Floats:
        assert self.row_kernel
        return _smoother(self.rows, self.row_kernel, self.new_rows)

    @lazy
    def _by_columns(self) -> Floats:
        assert self.column_kernel
        return self._forward.fitted(self.column_kernel)

    @lazy
    def _left_out(self) -> Floats:
        """Ridge over pairs, for a pair whose own label of zero is left out.

        Kronecker ridge is the more accurate, but needs eigenvectors. Large problems smooth one side after the other.
        """
        if max(self.problem.known_block.shape) <= _MOST_FOR_KRONECKER:
            kernels = [side.to_known(side.mixed, new=False) for side in (self.rows, self.columns)]
            ridge = KroneckerRidge(kernels[0], None if self.problem.symmetric else kernels[1])
            mean = float(self.rows.degrees.mean()) / len(self.columns.known)
            labels = self._forward.labels() - mean
            return ridge.left_out(labels, ridge.weights(labels, PENALTY), PENALTY) + mean
        rows, columns = self._row_smoother, _smoother(self.columns, self.columns.mixed, new=False)
        leverage = np.outer(rows.diagonal(), columns.diagonal())
        if self.problem.symmetric:
            leverage += rows**2
        left_out: Floats = rows @ self._by_columns / (1 - leverage).clip(0.1)
        return left_out


class _Opinions:
    """What the known nodes of one side, the owners, say about the known or the new nodes of the other."""

    def __init__(self, owners: Side, others: Side, new: bool, bipartite: bool) -> None:
        self._owners, self._others, self._new, self._bipartite = owners, others, new, bipartite
        by_data = [*others.sources, others.data] if len(others.sources) > 1 else [*others.sources]
        self._compared_by = [name for name in by_data if name] + [NETWORK] * (not new)
        # On a large side a second inverse costs more than it adds.
        ridges = [others.data] if new else [others.data, others.mixed][len(others.known) > _MOST_FOR_KRONECKER :]
        self._ridges = [name for name in ridges if name and others.has_ridge]
        self._fitted: dict[str, Floats] = {}

    def features(self, owners: Indices, others: Indices, *, known_owners: bool) -> Iterator[Feature]:
        side = self._others
        if known_owners:
            starts, partners = side.partners.indptr.astype(np.int64), side.partners.indices.astype(np.int64)
            slots = np.full(len(self._owners.known), -1)
            distinct, repeat = np.unique(owners, return_inverse=True)
            slots[distinct] = np.arange(len(distinct))
            for name in self._ridges:
                scores = self.fitted(name)[owners].take(others, axis=1)
                if not self._new:
                    scores /= side.penalty(name) * side.inverse(name).diagonal()[others]
                yield Feature(LOCAL, side.mixtures[name], scores)
                if self._new:
                    yield Feature(LOCAL, side.mixtures[name], scores - self._best_fits[others])
                    if side.group_means is not None:
                        yield Feature(LOCAL, side.mixtures[name], self._group_fits[owners].take(others, axis=1))
            for name in self._compared_by:
                nearest = side.nearest(name, self._new)
                summaries = np.zeros((3, len(others), len(distinct)), dtype=np.float32)
                _summarise(
                    nearest.places[others],
                    nearest.similarities[others],
                    nearest.shares[others],
                    starts,
                    partners,
                    slots,
                    summaries,
                )
                for summary in summaries:
                    yield Feature(NEIGHBOURS, side.mixtures[name], summary.T[repeat])
        for name in self._compared_by:
            yield Feature(NEIGHBOURS, side.mixtures[name], side.nearest(name, self._new).similarities[None, others, 0])
        yield Feature(DEGREE, _ON_NETWORK, np.log1p(self.expected_degrees[None, others]))

    @lazy
    def by_partners(self) -> PartnerRegression:
        return PartnerRegression(self._owners.partners)

    @lazy
    def expected_degrees(self) -> Floats:
        side = self._others
        if not self._new:
            return side.degrees
        return _vote(side, side.data, new=True) @ side.degrees if side.data else np.zeros(len(side.new), np.float32)

    def labels(self) -> Floats:
        """The owners' edges. A node that is on both sides counts as its own partner."""
        labels = self._owners.partners.toarray()
        if not self._bipartite:
            labels[*np.intersect1d(self._owners.known, self._others.known, return_indices=True)[1:]] = 1
        return labels

    def fitted(self, name: str) -> Floats:
        """Every owner's ridge regression."""
        if name not in self._fitted:
            side, labels = self._others, self.labels()
            weights = labels @ side.inverse(name)
            self._fitted[name] = (
                weights @ side.to_known(name, new=True).T if self._new else labels - side.penalty(name) * weights
            )
        return self._fitted[name]

    @lazy
    def _group_fits(self) -> Floats:
        """New nodes of one group, such as an operon, tend to share their partners."""
        assert self._others.group_means is not None
        fits: Floats = self.fitted(self._ridges[0]) @ self._others.group_means
        return fits

    @lazy
    def _best_fits(self) -> Floats:
        best: Floats = self.fitted(self._ridges[0]).max(axis=0)
        return best


def _smoother(side: Side, name: str, new: bool) -> Floats:
    """The weight of each known node's labels in ridge regression's fit for each node."""
    if new:
        return side.to_known(name, new=True) @ side.inverse(name)
    return np.eye(len(side.known), dtype=np.float32) - side.penalty(name) * side.inverse(name)


def _vote(side: Side, name: str, new: bool) -> Sparse:
    nearest = side.nearest(name, new)
    count, width = nearest.places.shape
    cells = np.repeat(np.arange(count), width), nearest.places.ravel()
    return csr_array((nearest.shares.ravel(), cells), shape=(count, len(side.known)))


def _averaged(first: Mapping[str, float], second: Mapping[str, float]) -> dict[str, float]:
    return {name: (first.get(name, 0) + second.get(name, 0)) / 2 for name in {**first, **second}}


@compiled
def _summarise(
    places: Indices,
    similarities: Floats,
    shares: Floats,
    starts: Indices,
    partners: Indices,
    slots: Indices,
    out: Floats,
) -> None:
    """Of a node's neighbours that an owner is linked to: their squared similarities, their vote, and the nearest."""
    for node in range(len(places)):
        for rank in range(places.shape[1]):
            neighbour, similarity = places[node, rank], similarities[node, rank]
            for entry in range(starts[neighbour], starts[neighbour + 1]):
                slot = slots[partners[entry]]
                if slot >= 0:
                    out[0, node, slot] += similarity * similarity
                    out[1, node, slot] += shares[node, rank]
                    out[2, node, slot] = max(out[2, node, slot], similarity)
