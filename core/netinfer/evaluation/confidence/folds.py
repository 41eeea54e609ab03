"""The cross-validation behind confidence: a model's own, or else folds that are fitted for the purpose."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from netinfer.arrays import Indices
from netinfer.data import Novelty, Problem
from netinfer.evaluation.confidence.spreads import spread_of
from netinfer.evaluation.trials import run_all
from netinfer.methods import Method
from netinfer.progress import Monitor
from netinfer.scoring import Model, RescaledModel, candidate_regions
from netinfer.scoring.ranking import Rehearsal
from netinfer.scoring.splits import Fold, HoldOut, first_folds, split

_FOLDS = 10
ENOUGH_HIDDEN = 1500
_SCALE_NODES = 400


def rehearse(
    problem: Problem, method: Method, model: Model, kinds: Collection[Novelty], seed: int, monitor: Monitor
) -> dict[Novelty, Sequence[Rehearsal]]:
    """Folds for each kind of pair; those of new nodes are on the scale of the model's scores."""
    own = {kind: folds for kind in kinds if (folds := model.rehearsals(kind)) is not None}
    lacking = frozenset(kinds) - own.keys()
    runs = [
        (fold, wanted)
        for hold_out, wanted in ((HoldOut.EDGES, lacking & {Novelty.NONE}), (HoldOut.NODES, lacking - {Novelty.NONE}))
        if wanted
        for fold in first_folds(
            split(problem, hold_out, _FOLDS, seed, only_known=True), ENOUGH_HIDDEN, fewest_folds(problem)
        )
    ]

    def refit(fold: Fold, wanted: frozenset[Novelty], monitor: Monitor) -> dict[Novelty, Rehearsal]:
        of_edges = Novelty.NONE in wanted
        settled = replace(method, **model.chosen_for(min(wanted)))
        train = replace(fold.train, wanted=wanted) if of_edges else fold.train
        refitted = settled.fit(train, seed, monitor.part(0, 0.8))
        scaled = refitted if of_edges else _on_scale_of(model, refitted, problem)
        return _rank(fold, scaled, wanted, seed, monitor.part(0.8, 1))

    done = run_all({0: [partial(refit, *run) for run in runs]}, method.needs(problem).peak_bytes, monitor)[0]
    return {**own, **{kind: [fold[kind] for fold in done if kind in fold] for kind in lacking}}


def fewest_folds(problem: Problem) -> int:
    """Two, unless one alone hides several times enough edges."""
    return 1 if problem.edge_count > 3 * _FOLDS * ENOUGH_HIDDEN else 2


def _rank(fold: Fold, model: Model, kinds: frozenset[Novelty], seed: int, monitor: Monitor) -> dict[Novelty, Rehearsal]:
    """The hidden edges of each kind, and the unknown pairs of that kind among the whole network's known nodes."""
    whole, regions = fold.whole, candidate_regions(fold.train)
    rows, columns = whole.edge_rows[fold.hidden], whole.edge_columns[fold.hidden]
    ranked = {}
    for kind in kinds & regions.keys():
        region = replace(
            regions[kind],
            rows=np.intersect1d(regions[kind].rows, whole.known_rows),
            columns=np.intersect1d(regions[kind].columns, whole.known_columns),
        )
        own = fold.train.novelty(rows, columns) == kind
        others = spread_of(model, whole, region, seed, monitor)
        ranked[kind] = Rehearsal(model.score_pairs(rows[own], columns[own]), others)
    return ranked


def _on_scale_of(model: Model, refitted: Model, problem: Problem) -> Model:
    """Matches the mean and spread of the two models' scores on nodes that are new to both."""

    def sample(nodes: Indices) -> Indices:
        return nodes[:: 1 + len(nodes) // _SCALE_NODES]

    new_rows, new_columns = (np.flatnonzero(degrees == 0) for degrees in (problem.row_degrees, problem.column_degrees))
    sides = [(problem.known_rows, new_columns)]
    if problem.bipartite or not len(new_columns):
        sides.append((new_rows, problem.known_columns))
    blocks = [(sample(rows), sample(columns)) for rows, columns in sides if len(rows) and len(columns)]
    given, wanted = (
        np.concatenate([some.score(*block).ravel() for block in blocks]).astype(np.float64)
        for some in (refitted, model)
    )
    slope = wanted.std() / given.std() if np.ptp(given) and np.ptp(wanted) else 1.0
    return RescaledModel(model=refitted, slope=slope, offset=wanted.mean() - slope * given.mean())
