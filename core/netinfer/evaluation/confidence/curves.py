"""Smooth curves of chance against rank, fitted to where hidden edges fell among the unknown pairs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy
from scipy.special import expit, gammaincc, log_expit, logit

from netinfer.arrays import Floats
from netinfer.scoring.ranking import Rehearsal, Spread

_BAND_GROWTH = 1.5
_LUCK = 0.001
# Edges that share nodes are not independent tests, so even a random network can be ranked a little above chance.
_MARGIN = 1.2
# Priors, as standard deviations: of the change in slope from band to band, and of the best pair's log-odds.
_BEND = 0.3
_TOP = 2.0
# The prior on the log of the number missing is narrow, with heavy tails so that strong evidence overrules it.
_DOUBT = 0.03
_TAIL = 3.0
_FAR_FEWER = 1e-4
# A screen finds nearly all of the easiest edges, so this share may crowd the top without lowering the number missing.
_EASIEST = 0.01


@dataclass(frozen=True, eq=False)
class Curve:
    """The chance is ``chances[i]`` at ``ranks[i]`` among the pairs of ``spread``."""

    spread: Spread
    ranks: Floats
    chances: Floats

    def __call__(self, scores: Floats) -> Floats:
        """Pairs with equal scores get the mean chance over the ranks that they share."""
        start, stop = self.spread.rank_range(scores)
        start = np.minimum(start, self.spread.total - 1)
        stop = np.maximum(stop, start + 1)
        real = np.r_[0, np.cumsum(self.chances * np.diff(self.ranks))]
        chances: Floats = (np.interp(stop, self.ranks, real) - np.interp(start, self.ranks, real)) / (stop - start)
        return chances

    @property
    def real(self) -> float:
        """How many of all the pairs are expected to be real."""
        return float(self.chances @ np.diff(self.ranks))


def places(folds: Sequence[Rehearsal]) -> Floats:
    """Two rows: the shares of its fold's unknown pairs at which each hidden edge's place starts and stops."""
    shares = [np.empty((2, 0))]
    for hidden, others in folds:
        # A place reaches down to the next level, which in a weighted sample can stand for many pairs.
        ends = np.r_[others.total + 1, others.above][np.searchsorted(others.levels, hidden)]
        start = others.rank_range(hidden)[0]
        shares.append(np.array([start, np.maximum(ends, start + 1)]) / (others.total + 1))
    return np.hstack(shares)


def beats_chance(hidden: Floats) -> bool:
    """Fisher's test of whether these `places` are clearly better than a random order would give."""
    return bool(gammaincc(hidden.shape[1], -np.log(hidden.mean(axis=0)).sum() / _MARGIN) < _LUCK)


def fit_curve(hidden: Floats, spread: Spread, missing: float | None, weight: float = 1.0) -> Curve:
    """The chance of a real edge among the pairs of ``spread``, given the `places` of the hidden edges.

    About ``missing`` of the pairs are real, unless the places rule out so many. With None, the chance is that of being
    one of the hidden edges. Each observation counts as ``weight`` independent ones. Places that are no better than
    chance give every pair the same.
    """
    total, count = spread.total, hidden.shape[1]
    base = min(count / (total + count) if missing is None else missing / total, 0.5)
    if not beats_chance(hidden):
        return Curve(spread, np.array([0.0, total]), np.array([base]))
    bands = 2 + int(np.log(total) / np.log(_BAND_GROWTH))
    ranks = np.geomspace(2, total + 2, bands + 1) - 2
    start, stop = hidden * total
    reached = np.array([((rank - start) / (stop - start)).clip(0, 1).sum() for rank in ranks])
    if missing is not None:
        densest = max(count / missing, ((reached[1:] - _EASIEST * count) / ranks[1:]).max())
        reached = np.minimum(reached, densest * ranks)
    found, pairs = np.diff(reached), np.diff(ranks)

    def cost(steps: Floats) -> tuple[float, Floats]:
        """Minus the log posterior and its gradient. ``steps`` are the top band's log-odds and each later fall."""
        log_odds = np.cumsum(steps)
        chances = expit(log_odds)
        real = pairs @ chances
        # The odds that a pair of the band is a hidden edge rather than an unknown pair.
        seen = log_odds if missing is None else log_expit(log_odds) + np.log(count / real)
        value = -weight * (found @ log_expit(seen) + pairs @ log_expit(-seen))
        gradient = weight * ((found + pairs) * expit(seen) - found)
        if missing is not None:
            off = np.log(real / missing) / _DOUBT
            value += _TAIL * np.log1p(off**2 / (2 * _TAIL))
            pull = off / (1 + off**2 / (2 * _TAIL)) / _DOUBT - gradient.sum()
            gradient = (gradient + pull * pairs * chances / real) * (1 - chances)
        # Of the log of the chance, so that a cliff is no smoother for having all chances lowered.
        bends = np.diff(log_expit(log_odds), 2) / _BEND
        gradient += np.diff(np.pad(bends, 2), 2) / _BEND * (1 - chances)
        gradient = np.cumsum(gradient[::-1])[::-1]
        # Doubt is cast only on a high chance: a low one needs no more evidence than the lack of hits.
        top = max(steps[0], 0) / _TOP
        gradient[0] += top / _TOP
        return float(value + (bends @ bends + top**2) / 2), gradient

    # The assumed number and a far smaller one can each be a local optimum.
    shares = [base] if missing is None else [base, base * _FAR_FEWER]
    starts = [np.r_[0, np.full(bands - 1, min(logit(share), -1) / bands)] for share in shares]
    limits = [(-30, 30)] + [(-5, 0)] * (bands - 1)
    fits = [
        scipy.optimize.minimize(
            cost, first, jac=True, method="L-BFGS-B", bounds=limits, options={"maxcor": 40, "ftol": 1e-11}
        )
        for first in starts
    ]
    best = min(fits, key=lambda fit: fit.fun)
    fine = np.geomspace(2, total + 2, 16 * bands + 1) - 2
    middles = [np.log(edges[1:] + edges[:-1] + 4) for edges in (fine, ranks)]
    log_odds = np.interp(middles[0], middles[1], np.cumsum(best.x))
    return Curve(spread, fine, expit(log_odds))
