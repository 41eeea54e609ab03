"""What Auto's score rests on: each member's lift in the log-odds, spread over the known edges behind it."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import polars as pl

from netinfer.arrays import Floats, Indices
from netinfer.kernels import Kernels, NodeKernel
from netinfer.kernels.combination import NETWORK
from netinfer.methods.auto.members import DEGREE, LOCAL, NEIGHBOURS, PAIRWISE, SIMILARITY, Members
from netinfer.methods.auto.stack import Stack
from netinfer.methods.topology.degree import Degree
from netinfer.methods.topology.paths import L3, ResourceAllocation
from netinfer.progress import Monitor
from netinfer.scoring.analogy import Analogy
from netinfer.scoring.support import Support, joined, scaled, support_of

_PAIRS_AT_ONCE = 200
_ON_NETWORK = {DEGREE: Degree(), ResourceAllocation.title: ResourceAllocation(), L3.title: L3()}


def stacked_support(members: Members, stack: Stack, usual: Floats, rows: Indices, columns: Indices) -> Support:
    """``usual`` is each feature's term for the average unknown pair."""
    problem, pairs = members.problem, np.arange(len(rows))
    turned = problem.symmetric and not members.new_rows and not problem.row_degrees[rows].all()
    lifts = _lifts(members, stack, usual, *((columns, rows) if turned else (rows, columns)))
    alike = _look_alikes(members, rows, columns)
    parts = []
    for member, by_source in lifts.items():
        if member in (PAIRWISE, LOCAL, NEIGHBOURS):
            part = joined(scaled(alike.filter(source=source), lift) for source, lift in by_source.items())
        elif member in _ON_NETWORK:
            part = _ON_NETWORK[member].fit(problem, 0, Monitor()).support(rows, columns)
        else:
            remarks = None if member == SIMILARITY else [f"Scored from their own profiles, by {member}"] * len(rows)
            part = joined(support_of(pairs, rows, columns, lift, source, remarks) for source, lift in by_source.items())
        part = _as_shares(part.filter(pl.col("amount") > 0), "pair")
        parts.append(scaled(part, np.sum([*by_source.values()], axis=0)).with_columns(method=pl.lit(member)))
    return joined(parts)


def _lifts(
    members: Members, stack: Stack, usual: Floats, rows: Indices, columns: Indices
) -> dict[str, dict[str, Floats]]:
    """By member and source. A member's features offset each other, so only their net lift is shared out."""
    net: dict[str, dict[str, Floats]] = defaultdict(lambda: defaultdict(lambda: np.zeros(len(rows))))
    for start in range(0, len(rows), _PAIRS_AT_ONCE):
        part = slice(start, start + _PAIRS_AT_ONCE)
        features = list(members.features(rows[part], columns[part]))
        values = (np.broadcast_to(feature.values, (len(rows[part]),) * 2).diagonal() for feature in features)
        for feature, term, level in zip(features, stack.terms(values), usual, strict=False):
            for source, share in feature.sources.items():
                net[feature.member][source][part] += share * (term - level)
    lifts = {}
    for member, by_source in net.items():
        table = np.array(list(by_source.values()))
        kept = table.sum(axis=0).clip(0) / table.clip(0).sum(axis=0).clip(1e-9)
        lifts[member] = dict(zip(by_source, table.clip(0) * kept, strict=True))
    return lifts


def _look_alikes(members: Members, rows: Indices, columns: Indices) -> Support:
    """Each edge's share of what a source says. Squaring favours the nearest nodes, as the members do."""
    of_rows, of_columns = (
        NodeKernel({**side.sources, NETWORK: side.kernels[NETWORK]}, side.mixtures[side.mixed])
        for side in (members.rows, members.columns)
    )
    analogy = Analogy.of(Kernels(members.problem, of_rows, of_rows if members.problem.symmetric else of_columns))
    analogy = replace(analogy, own=None, local=True, column_weights=analogy.weights)
    return _as_shares(analogy(rows, columns).with_columns(pl.col("amount") ** 2), "pair", "source")


def _as_shares(support: Support, *within: str) -> Support:
    return support.with_columns(pl.col("amount") / pl.sum("amount").over(*within))
