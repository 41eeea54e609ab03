"""The chance that a predicted edge is real, from how hidden edges rank.

Edges that are truly missing are taken to rank as hidden ones do. If ``M`` are missing and a share ``f`` of the hidden
edges falls at some rank among the unknown pairs, the pair at that rank is real with chance ``M f``.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit

from netinfer.arrays import Floats, Indices
from netinfer.data import Kind, Novelty, Problem
from netinfer.evaluation.confidence.curves import Curve, beats_chance, fit_curve, places
from netinfer.scoring.ranking import Rehearsal, Spread

FEWEST_HIDDEN = 30
# The edges of one held-out node rise and fall together, so each is less than one observation.
_NODE_WEIGHT = 0.5
# Whole nodes are taken to be missing at least to this degree, even where missing edges account for the assumption.
_LEAST_WHOLE_NODES = 0.2
# Folds learn from fewer edges than the final model, which is surer of its better pairs: log-odds, and what they gain.
_LIFT = (-1.5, 0.0, 1.5, 3.0), (0.0, 0.35, 0.35, 0.0)

Chance = Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class Calibration:
    """``chances`` turn scores into confidence, for each kind of pair of which enough edges could be hidden.

    ``learned`` are the kinds in which hidden edges ranked better than chance. ``room`` is the share of the edges
    assumed to be missing between known nodes that the folds leave room for.
    """

    chances: Mapping[Novelty, Chance]
    learned: frozenset[Novelty]
    room: float

    def only(self, kinds: Collection[Novelty]) -> "Calibration":
        chances = {kind: chance for kind, chance in self.chances.items() if kind in kinds}
        return Calibration(chances, self.learned.intersection(kinds), self.room)

    def confidence(self, kind: Novelty, scores: Floats) -> Floats:
        """NaN for a kind that could not be measured."""
        # Rounded, so that equal chances compare equal and the score decides their order.
        return self.chances[kind](scores).round(9) if kind in self.chances else np.full(len(scores), np.nan)


def calibrate(
    problem: Problem,
    folds: Mapping[Novelty, Sequence[Rehearsal]],
    spreads: Mapping[Novelty, Spread],
    completeness: float,
) -> Calibration:
    """From each kind's folds, and the spread of the final model's scores over all candidates of that kind."""
    lacking = (1 - completeness) / completeness
    scattered = lacking * _edges_by_novelty_when_hidden(problem)
    chances: dict[Novelty, Chance] = {}
    learned, room = set(), 1.0
    for kind in sorted(folds):
        hidden, spread = places(folds[kind]), spreads[kind]
        if hidden.shape[1] < FEWEST_HIDDEN or not spread.total:
            continue
        if beats_chance(hidden):
            learned.add(kind)
        if kind is Novelty.NONE:
            curve = fit_curve(hidden, spread, scattered[kind])
            chances[kind], room = _lifted(curve), min(1.0, curve.real / scattered[kind])
        elif problem.kind is Kind.DIRECTED and kind & Novelty.ROW:
            chances[kind] = _of_new_regulators(problem, kind, folds[kind], lacking)
        else:
            # What is not missing between known nodes must be missing at new ones.
            whole = 1 - (1 - _LEAST_WHOLE_NODES) * room**2
            missing = (1 - whole) * scattered[kind] + _edges_of_missing_nodes(problem, kind, lacking, whole)
            chances[kind] = _of_new_nodes(folds[kind], spread, missing)
    return Calibration(chances, frozenset(learned), room)


def chance_of_hidden(folds: Sequence[Rehearsal], weight: float = 1.0) -> Curve:
    """For any score, the chance that a pair of these folds with that score is a hidden edge. It assumes nothing."""
    others = Spread.of_sample(
        np.concatenate([fold.others.levels for fold in folds]),
        np.concatenate([-np.diff(fold.others.above) for fold in folds]),
    )
    return fit_curve(places([Rehearsal(fold.hidden, others) for fold in folds]), others, None, weight)


def _lifted(curve: Curve) -> Curve:
    log_odds = logit(curve.chances)
    return replace(curve, chances=expit(log_odds + np.interp(log_odds, *_LIFT)))


def _of_new_nodes(folds: Sequence[Rehearsal], spread: Spread, missing: float) -> Chance:
    """As for held-out nodes if all new nodes can belong in the network, and otherwise as their own scores allow."""
    held_out = chance_of_hidden(folds, _NODE_WEIGHT)
    hidden = sum(len(fold.hidden) for fold in folds)
    belonging = min(1.0, missing / spread.total * (1 + held_out.spread.total / hidden))
    own = fit_curve(places([Rehearsal(fold.hidden, spread) for fold in folds]), spread, missing, _NODE_WEIGHT)
    return lambda scores: np.clip(own(scores), belonging * (most := held_out(scores)), most)


def _of_new_regulators(problem: Problem, kind: Novelty, folds: Sequence[Rehearsal], lacking: float) -> Chance:
    """Only the user can name a regulator that has no edge, and naming one more must not change the others' chances."""
    held_out, known = chance_of_hidden(folds, _NODE_WEIGHT), len(problem.known_columns)
    belonging = min(1.0, lacking * known / (len(problem.columns) - known)) if kind & Novelty.COLUMN else 1.0
    return lambda scores: belonging * held_out(scores)


def _edges_by_novelty_when_hidden(problem: Problem) -> Floats:
    """Good and Turing's estimate: a missing edge is as likely to bring a new node as a known one is to be its last."""
    kinds = 2 * (problem.row_degrees[problem.edge_rows] == 1) + (problem.column_degrees[problem.edge_columns] == 1)
    if problem.symmetric:
        kinds[kinds == Novelty.ROW] = Novelty.COLUMN
    return np.bincount(kinds, minlength=len(Novelty)) + 1.0


def _edges_of_missing_nodes(problem: Problem, kind: Novelty, lacking: float, whole: float) -> float:
    """The edges of this kind at missing nodes as connected as the network's own; ``whole`` is how far that holds."""

    def new_per_known(degrees: Indices) -> float:
        new, single = (np.count_nonzero(degrees == degree) / np.count_nonzero(degrees) for degree in (0, 1))
        # Data on a few more nodes than scattered missing edges explain were chosen for them; a genome says nothing.
        chosen = (new - lacking * single) * (lacking / max(new, lacking)) ** 3
        return float(min(lacking, max(whole * min(new, lacking), chosen)))

    rows, columns = new_per_known(problem.row_degrees), new_per_known(problem.column_degrees)
    one_new = 2 * columns if problem.symmetric else columns
    return problem.edge_count * {Novelty.ROW: rows, Novelty.COLUMN: one_new, Novelty.BOTH: rows * columns}[kind]
