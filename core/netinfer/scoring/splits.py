"""Hiding part of the known network, to see whether a method finds it again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from netinfer.arrays import Flags, Floats, Indices
from netinfer.data import Kind, Nodes, Novelty, Problem
from netinfer.progress import Monitor
from netinfer.scoring.models import Model
from netinfer.scoring.ranking import Rehearsal, Spread
from netinfer.scoring.regions import Region, scan

EXACT_PAIRS = 50_000_000


class HoldOut(StrEnum):
    EDGES = "edges"
    PAIRS = "pairs"
    NODES = "nodes"
    SOURCES = "sources"
    TARGETS = "targets"
    BOTH = "both"

    @property
    def by_pair(self) -> bool:
        return self in (HoldOut.EDGES, HoldOut.PAIRS)


@dataclass(frozen=True, eq=False)
class Fold:
    """``train`` is ``whole`` without its ``hidden`` edges, which are to be found among the pairs of ``regions``."""

    whole: Problem
    train: Problem
    hidden: Flags
    regions: tuple[Region, ...]

    @cached_property
    def tested(self) -> Flags:
        """The hidden edges that lie in the regions. The rest are hidden only to make their nodes new."""
        return self.hidden & _edges_within(self.whole, self.regions)

    def rank(self, model: Model, monitor: Monitor) -> Rehearsal:
        """The scores of the `tested` edges, in their order, and the spread of the regions' unknown pairs."""
        numbers = self.whole.matrix(np.where(self.hidden, np.arange(1.0, len(self.hidden) + 1), 0))
        scores = np.full(len(self.hidden), -np.inf, dtype=np.float32)

        def unknown_pairs() -> Iterator[Floats]:
            for block in scan(model, self.train, self.regions, monitor):
                edges = numbers[block.rows][:, block.columns].tocoo()
                edges.eliminate_zeros()
                cells = edges.row, edges.col
                np.maximum.at(scores, edges.data.astype(np.int64) - 1, block.scores[cells])
                block.scores[cells] = -np.inf
                yield block.scores

        spread = Spread.of(unknown_pairs(), exact=sum(region.size for region in self.regions) <= EXACT_PAIRS)
        return Rehearsal(scores[scores > -np.inf], spread)


def split(problem: Problem, hold_out: HoldOut, count: int, seed: int, *, only_known: bool = False) -> list[Fold]:
    """Folds that never split a group. A fold that would hide every edge, or test none, is left out.

    The pairs ranked are those among the network's nodes or, with ``only_known``, among the nodes that have an edge.
    """
    random = np.random.default_rng(seed)
    if only_known:
        rows, columns = problem.known_rows, problem.known_columns
    else:
        rows = problem.candidate_rows[problem.rows.in_network[problem.candidate_rows]]
        columns = np.flatnonzero(problem.columns.in_network)
    if problem.kind is Kind.DIRECTED and hold_out in (HoldOut.TARGETS, HoldOut.BOTH):
        columns = problem.known_columns  # a regulator that nothing points to is not a target
    everything = Region(rows, columns, problem.symmetric)
    by_pair = hold_out.by_pair
    folds = []
    for hidden, regions in (_pair_folds if by_pair else _node_folds)(problem, everything, hold_out, count, random):
        if hidden.any() and not hidden.all():
            wanted = frozenset(Novelty) if by_pair else frozenset(Novelty) - {Novelty.NONE}
            folds.append(Fold(problem, replace(problem.without(hidden), wanted=wanted), hidden, tuple(regions)))
    return [fold for fold in folds if fold.tested.any()]


def first_folds(folds: list[Fold], edges: int, fewest: int = 2) -> list[Fold]:
    """As many as it takes to test this many edges."""
    tested = np.cumsum([np.count_nonzero(fold.tested) for fold in folds])
    return folds[: max(fewest, 1 + int(np.searchsorted(tested, edges)))]


def _edges_within(problem: Problem, regions: Sequence[Region]) -> Flags:
    ends = problem.edge_rows, problem.edge_columns
    within = np.zeros(problem.edge_count, dtype=bool)
    for region in regions:
        for rows, columns in (ends, ends[::-1]) if problem.symmetric else (ends,):
            inside = np.isin(rows, region.rows) & np.isin(columns, region.columns)
            within |= inside & region.keep(rows, columns) if region.keep else inside
    return within


def _pair_folds(
    problem: Problem, everything: Region, hold_out: HoldOut, count: int, random: np.random.Generator
) -> Iterator[tuple[Flags, list[Region]]]:
    def unit(rows: Indices, columns: Indices) -> Indices:
        first, second = problem.rows.groups[rows], problem.columns.groups[columns]
        if problem.symmetric:
            first, second = np.minimum(first, second), np.maximum(first, second)
        return first * len(problem.columns) + second

    salt = random.integers(2**63, dtype=np.uint64)
    # An edge from a source that is not a listed regulator could never be found, so it always stays in training.
    findable = _edges_within(problem, [everything])
    units = unit(problem.edge_rows[findable], problem.edge_columns[findable])
    edge_folds = np.full(problem.edge_count, -1)
    edge_folds[findable] = deal(units, count, random) if hold_out is HoldOut.EDGES else _hash(units, salt) % count
    for fold in range(count):

        def in_fold(rows: Indices, columns: Indices, fold: int = fold) -> Flags:
            flags: Flags = _hash(unit(rows, columns), salt) % count == fold
            return flags

        yield edge_folds == fold, [replace(everything, keep=in_fold if hold_out is HoldOut.PAIRS else None)]


def _node_folds(
    problem: Problem, everything: Region, hold_out: HoldOut, count: int, random: np.random.Generator
) -> Iterator[tuple[Flags, list[Region]]]:
    def node_folds(nodes: Nodes, members: Indices, held_out: bool) -> Indices:
        folds = np.full(len(nodes), -1)
        if held_out:
            folds[members] = deal(nodes.groups[members], count, random)
        return folds

    if problem.symmetric or (not problem.bipartite and hold_out is HoldOut.NODES):
        row_folds = column_folds = node_folds(problem.rows, np.union1d(everything.rows, everything.columns), True)
    else:
        row_folds = node_folds(problem.rows, everything.rows, hold_out is not HoldOut.TARGETS)
        column_folds = node_folds(problem.columns, everything.columns, hold_out is not HoldOut.SOURCES)
    for fold in range(count):
        rows, columns = row_folds == fold, column_folds == fold
        if hold_out is HoldOut.BOTH:
            regions = [Region(np.flatnonzero(rows), np.flatnonzero(columns), problem.symmetric)]
            regions = [replace(regions[0], rows=np.intersect1d(regions[0].rows, everything.rows))]
        else:
            regions = everything.touching(rows, columns)
        yield rows[problem.edge_rows] | columns[problem.edge_columns], regions


def deal(units: Indices, count: int, random: np.random.Generator) -> Indices:
    """A fold for each item, the same for items of one unit."""
    distinct, unit = np.unique(units, return_inverse=True)
    return (random.permutation(len(distinct)) % count)[unit]


def _hash(numbers: Indices, salt: np.uint64) -> Indices:
    """Scrambled numbers, which deal all pairs into folds without a table of all pairs."""
    mixed = numbers.astype(np.uint64) + salt
    for multiplier in (0x9E3779B97F4A7C15, 0xD1342543DE82EF95, 0x9E3779B97F4A7C15):
        mixed *= np.uint64(multiplier)
        mixed ^= mixed >> np.uint64(32)
    return (mixed >> np.uint64(1)).astype(np.int64)
