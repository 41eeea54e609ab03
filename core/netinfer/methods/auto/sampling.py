"""The pairs of a fold that the second level learns from.

They are every hidden edge, every unknown pair that looks like one, and ever fewer of the rest, weighted to make up.
"""

import math
from collections.abc import Iterator

import numpy as np

from netinfer.arrays import Flags, Floats, Indices
from netinfer.compute.threads import checkpoint
from netinfer.data import Novelty, Problem
from netinfer.methods.auto.members import Members
from netinfer.methods.auto.stack import Sample
from netinfer.scoring.splits import Fold

MOST_HIDDEN = 8000
_MOST_CELLS = 6_000_000, 1_500_000  # for all features of all pairs: between known nodes, and otherwise
_BLOCK_CELLS = 2_000_000
_PAIRS_AT_ONCE = 192
_HARD_PER_EDGE = 3
_RANKED_SHARE = 0.01
"""In a large fold, only the best pairs are put in order. All the others have one chance of being drawn."""


def sample_fold(fold: Fold, members: Members, seed: int) -> Sample | None:
    whole, random = fold.whole, np.random.default_rng(seed)
    rows, columns = members.rows.members(members.new_rows), members.columns.members(members.new_columns)
    if not (len(rows) and len(columns)):
        return None
    found = whole.matrix(fold.hidden.astype(np.float32))[rows][:, columns].nonzero()
    unordered = whole.symmetric and members.new_rows == members.new_columns
    edges = np.array(found)[:, found[0] < found[1]] if unordered else np.array(found)
    edge_weight = max(1.0, edges.shape[1] / MOST_HIDDEN)
    if edge_weight > 1:
        edges = edges[:, np.sort(random.permutation(edges.shape[1])[:MOST_HIDDEN])]
    hard = max(50, _HARD_PER_EDGE * min(edges.shape[1], 1500))
    standing = np.argsort(np.argsort(fold.train.row_degrees[rows], kind="stable")) if unordered else None

    if len(rows) * len(columns) <= _MOST_CELLS[members.kind is not Novelty.NONE]:
        unknown = _unknown(whole, rows, columns)
        if standing is not None:
            unknown &= standing[:, None] > standing
        features = (np.broadcast_to(feature.values, unknown.shape) for feature in members.features(rows, columns))
        lead = next(features)
        u, v, weights = _draw(_by_rank(lead, unknown, hard, random), random)
        picked = np.r_[u, edges[0]], np.r_[v, edges[1]]
        table = lead[picked][None]
        for values in features:
            checkpoint()
            table = np.vstack([table, values[picked]])
    else:
        u, v, weights = map(np.concatenate, zip(*_drawn(whole, members, unordered, hard, random), strict=True))
        table = _features_at(members, np.r_[u, rows[edges[0]]], np.r_[v, columns[edges[1]]])
    hidden = np.arange(table.shape[1]) >= len(weights)
    return Sample(table, hidden, np.r_[weights, np.full(edges.shape[1], edge_weight)])


def _unknown(whole: Problem, rows: Indices, columns: Indices) -> Flags:
    unknown = np.full((len(rows), len(columns)), True) if whole.bipartite else rows[:, None] != columns
    unknown[whole.adjacency[rows][:, columns].nonzero()] = False
    return unknown


def _by_rank(guess: Floats, among: Flags, hard: float, random: np.random.Generator) -> Floats:
    """Each cell's chance of being drawn: one for the ``hard`` best, and then falling with its rank."""
    cells, chances = random.permutation(np.flatnonzero(among)), np.zeros(guess.shape, dtype=np.float32)
    chances.flat[cells[np.argsort(-guess.flat[cells])]] = np.minimum(1, hard / np.arange(1, len(cells) + 1))
    return chances


def _draw(chances: Floats, random: np.random.Generator) -> tuple[Indices, Indices, Floats]:
    rows, columns = np.nonzero(random.random(chances.shape, dtype=np.float32) < chances)
    return rows, columns, 1 / chances[rows, columns].astype(np.float64)


def _drawn(
    whole: Problem, members: Members, unordered: bool, hard: int, random: np.random.Generator
) -> Iterator[tuple[Indices, Indices, Floats]]:
    """Rows, columns and weights, from quick guesses at all pairs.

    A sample of the rows would be cheaper, but misses the small complexes that hold many of the very best pairs.
    """
    rows, columns = members.rows.members(members.new_rows), members.columns.members(members.new_columns)
    waiting, total = random.permutation(rows), len(rows) * len(columns) / (1 + unordered)
    while len(waiting):
        checkpoint()
        others = np.sort(waiting) if unordered else columns
        some, waiting = np.split(waiting, [math.ceil(_BLOCK_CELLS / len(others))])
        unknown = _unknown(whole, some, others)
        if unordered:
            unknown[:, np.searchsorted(others, some)] &= some[:, None] < some
        share = hard * np.count_nonzero(unknown) / total
        chances = unknown * np.float32(min(1, 2 * hard / total))
        for guess in members.guesses(some, others):
            least = np.quantile(guess.flat[random.integers(guess.size, size=10_000)], 1 - _RANKED_SHARE)
            np.maximum(chances, _by_rank(guess, unknown & (guess > least), share / 2, random), out=chances)
        u, v, weights = _draw(chances, random)
        yield some[u], others[v], weights


def _features_at(members: Members, rows: Indices, columns: Indices) -> Floats:
    """Members score blocks, so pairs that share a row go together."""
    order, tables = np.argsort(rows, kind="stable"), []
    for pairs in np.split(order, range(_PAIRS_AT_ONCE, len(order), _PAIRS_AT_ONCE)):
        checkpoint()
        (some, u), (others, v) = (np.unique(ends[pairs], return_inverse=True) for ends in (rows, columns))
        shape = len(some), len(others)
        tables.append([np.broadcast_to(one.values, shape)[u, v] for one in members.features(some, others)])
    return np.hstack(tables).take(np.argsort(order), axis=1)
