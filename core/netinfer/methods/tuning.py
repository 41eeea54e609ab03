"""Choosing automatic settings on edges held out of the training data."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from netinfer.data import Novelty, Problem
from netinfer.methods.base import Cost
from netinfer.progress import Monitor
from netinfer.scoring import Model
from netinfer.scoring.metrics import average_precision
from netinfer.scoring.regions import Region
from netinfer.scoring.splits import Fold, HoldOut, split

_FOLDS = 5
_ENOUGH_HIDDEN = 300
_CLEARLY_WORSE = 0.97
_HIDDEN_IN_SAMPLE = 3000
_SAMPLED_PAIRS = 3_000_000, 15_000_000
_RANKING_SECONDS = 1.5e-8


def best_on_path(
    problem: Problem, path: Callable[[Problem], Iterator[Model]], length: int, seed: int, monitor: Monitor
) -> int:
    """The best position among the models that ``path`` fits to a fold, for the pairs that the problem wants.

    The walk stops once it is clearly past its peak. With nothing to hold out, the answer is the middle.
    """
    hold_out = HoldOut.EDGES if Novelty.NONE in problem.wanted else HoldOut.NODES
    folds = split(problem, hold_out, _FOLDS, seed + 1, only_known=True)
    folds = folds[: _fold_count(problem)]
    folds = [
        replace(fold, regions=tuple(_sampled(one, _most_pairs(problem)) for one in fold.regions)) for fold in folds
    ]
    if not folds:
        return length // 2
    paths = [path(replace(fold.train, wanted=problem.wanted)) for fold in folds]
    merits: list[float] = []
    for _, part in monitor.each(range(length)):
        merits.append(sum(_merit(fold, next(models), part.quiet()) for fold, models in zip(folds, paths, strict=True)))
        if max(merits) - merits[-1] > (1 - _CLEARLY_WORSE) * abs(max(merits)):
            break
    return int(np.argmax(merits))


def tuning_seconds(problem: Problem, walk: Cost, length: int) -> float:
    """For `best_on_path`, given what fitting the whole path needs. It usually stops two thirds of the way."""
    pairs = min(_pair_count(problem), _most_pairs(problem))
    return _fold_count(problem) * (walk.fit_seconds + 0.7 * length * pairs * (walk.pair_seconds + _RANKING_SECONDS))


def _fold_count(problem: Problem) -> int:
    return min(_FOLDS, math.ceil(_FOLDS * _ENOUGH_HIDDEN / max(problem.edge_count, 1)))


def _pair_count(problem: Problem) -> float:
    return len(problem.known_rows) * len(problem.known_columns) / (1 + problem.symmetric)


def _most_pairs(problem: Problem) -> float:
    """As many as hold enough of a fold's hidden edges."""
    enough = _HIDDEN_IN_SAMPLE * _FOLDS * _pair_count(problem) / max(problem.edge_count, 1)
    return float(np.clip(enough, *_SAMPLED_PAIRS))


def _sampled(region: Region, most: float) -> Region:
    """In a large region, the pairs of some evenly spaced rows tell the candidates apart as well as all would."""
    if region.size <= most:
        return region
    rows = region.rows[:: math.ceil(len(region.rows) * len(region.columns) / most)]
    return Region(rows, np.setdiff1d(region.columns, rows) if region.triangle else region.columns, keep=region.keep)


def _merit(fold: Fold, model: Model, monitor: Monitor) -> float:
    whole = fold.whole
    if whole.values is None:
        return average_precision(*fold.rank(model, monitor))
    predicted = model.score_pairs(whole.edge_rows[fold.hidden], whole.edge_columns[fold.hidden])
    return -float(np.mean((predicted - whole.values[fold.hidden]) ** 2))
