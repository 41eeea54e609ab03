"""Out-of-fold examples for the second level, from the hold-out that matches each kind of pair."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from netinfer.data import Novelty, Problem
from netinfer.methods.auto.members import Members
from netinfer.methods.auto.sampling import MOST_HIDDEN, sample_fold
from netinfer.methods.auto.sides import sides_of
from netinfer.methods.auto.stack import Sample, fit_stack
from netinfer.scoring import Model
from netinfer.scoring.ranking import Rehearsal, Spread
from netinfer.scoring.splits import Fold, HoldOut, split

_FOLDS = 10
_ENOUGH_HIDDEN = 2500
_FEWEST_FOLDS = 3
_CROSS_FITS = 3


class Trial(NamedTuple):
    fold: Fold
    kinds: tuple[Novelty, ...]


def fold_count(problem: Problem) -> int:
    if problem.edge_count > _FOLDS * MOST_HIDDEN:
        return 2
    return int(np.clip(np.ceil(_FOLDS * _ENOUGH_HIDDEN / problem.edge_count), _FEWEST_FOLDS, _FOLDS))


def plan_trials(problem: Problem, kinds: Collection[Novelty], seed: int) -> list[Trial]:
    plans: dict[HoldOut, tuple[Novelty, ...]]
    if problem.symmetric:
        plans = {HoldOut.NODES: (Novelty.COLUMN, Novelty.BOTH)}
    else:
        plans = {HoldOut.TARGETS: (Novelty.COLUMN,), HoldOut.SOURCES: (Novelty.ROW,), HoldOut.BOTH: (Novelty.BOTH,)}
    count = fold_count(problem)
    trials = []
    for hold_out, served in ({HoldOut.EDGES: (Novelty.NONE,)} | plans).items():
        if wanted := tuple(kind for kind in served if kind in kinds):
            trials += [
                Trial(fold, wanted) for fold in split(problem, hold_out, _FOLDS, seed + 1, only_known=True)[:count]
            ]
    return trials


def run_trial(
    trial: Trial, weights: tuple[Mapping[str, float], Mapping[str, float]], de_novo: Mapping[str, Model], seed: int
) -> dict[Novelty, Sample]:
    whole, train = trial.fold.whole, trial.fold.train
    new_rows = np.setdiff1d(whole.known_rows, train.known_rows)
    sides = sides_of(train, new_rows, np.setdiff1d(whole.known_columns, train.known_columns), weights)
    samples = {kind: sample_fold(trial.fold, Members(train, sides, kind, de_novo), seed) for kind in trial.kinds}
    return {kind: sample for kind, sample in samples.items() if sample}


def rehearse(samples: Sequence[Sample], kind: Novelty, offset: float) -> list[Rehearsal]:
    """Each fold as scored by a second level that was not trained on it."""
    rehearsals = []
    for group in range(min(_CROSS_FITS, len(samples))):
        stack = fit_stack([sample for number, sample in enumerate(samples) if number % _CROSS_FITS != group], kind)
        for features, hidden, weights in samples[group::_CROSS_FITS]:
            scores = stack.score(features, hidden.shape) + np.float32(offset)
            # Where the hidden edges are a sample, the unknown pairs of new nodes are thinned to match.
            thinning = weights[hidden].max(initial=1)
            others = Spread.of_sample(scores[~hidden], weights[~hidden] / (1 if kind is Novelty.NONE else thinning))
            rehearsals.append(Rehearsal(scores[hidden], others))
    return rehearsals
