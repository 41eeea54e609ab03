"""Auto's fitted models."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from netinfer.arrays import Floats, Indices
from netinfer.compute.lazy import lazy
from netinfer.compute.threads import checkpoint
from netinfer.data import Novelty
from netinfer.methods.auto.members import Members
from netinfer.methods.auto.stack import Sample, Stack
from netinfer.methods.auto.support import stacked_support
from netinfer.methods.auto.training import rehearse
from netinfer.scoring import Model, SwitchModel
from netinfer.scoring.ranking import Rehearsal, Spread
from netinfer.scoring.support import Support, joined, scaled

_CELLS_AT_ONCE = 500_000


@dataclass(frozen=True, eq=False, kw_only=True)
class StackedModel(Model):
    """Log-odds for one kind of pair. ``offset`` allows for new nodes that do not belong in the network."""

    members: Members
    stack: Stack
    samples: Sequence[Sample]
    offset: float

    def score(self, rows: Indices, columns: Indices) -> Floats:
        if (
            self.members.problem.symmetric
            and self.members.problem.row_degrees[rows[0]] == 0
            and not self.members.new_rows
        ):
            return np.ascontiguousarray(self.score(columns, rows).T)
        scores = np.empty((len(rows), len(columns)), dtype=np.float32)
        height = max(64, _CELLS_AT_ONCE // len(columns))
        for start in range(0, len(rows), height):
            checkpoint()
            some = rows[start : start + height]
            values = (feature.values for feature in self.members.features(some, columns))
            scores[start : start + height] = self.stack.score(values, (len(some), len(columns)))
        scores += np.float32(self.offset)
        return scores

    def support(self, rows: Indices, columns: Indices) -> Support:
        return stacked_support(self.members, self.stack, self._usual_terms, rows, columns)

    @lazy
    def _usual_terms(self) -> Floats:
        totals, count = np.zeros(len(self.stack.scales)), 0.0
        for features, hidden, weights in self.samples:
            totals += [term @ (weights * ~hidden) for term in self.stack.terms(features)]
            count += float(weights @ ~hidden)
        return totals / (count or 1)

    @lazy
    def rehearsed(self) -> list[Rehearsal]:
        return rehearse(self.samples, self.members.kind, self.offset)

    def reliance(self) -> tuple[dict[str, float], dict[str, float]]:
        """How far each member, and each source, lifts hidden edges above other pairs, as shares."""
        lifts = [1.0]
        if self.samples:
            table, hidden, _ = (np.concatenate(part, axis=-1) for part in zip(*self.samples, strict=True))
            if hidden.any() and not hidden.all():
                lifts = [float(term[hidden].mean() - term[~hidden].mean()) for term in self.stack.terms(table)]
        by_member: dict[str, float] = {}
        by_source: dict[str, float] = {}
        for feature, lift in zip(self.members.first_features(), lifts, strict=False):
            by_member[feature.member] = by_member.get(feature.member, 0) + lift
            for source, share in feature.sources.items():
                by_source[source] = by_source.get(source, 0) + share * lift
        return _shares(by_member), _shares(by_source)


@dataclass(frozen=True, eq=False, kw_only=True)
class AutoModel(SwitchModel):
    def support(self, rows: Indices, columns: Indices) -> Support:
        if isinstance(model := self.models[Novelty.NONE], RankAverage):
            return model.support_by_member(self.leaned_on, rows, columns)
        return super().support(rows, columns)

    def rehearsals(self, kind: Novelty) -> Sequence[Rehearsal] | None:
        model = self.models[kind]
        return model.rehearsed if isinstance(model, StackedModel) else None


@dataclass(frozen=True, eq=False, kw_only=True)
class RankAverage(Model):
    """With no edges to learn weights from: the mean over models of minus the logarithm of a pair's rank share."""

    models: Sequence[Model]
    spreads: Sequence[Spread]

    def score(self, rows: Indices, columns: Indices) -> Floats:
        total = np.zeros((len(rows), len(columns)), dtype=np.float32)
        for model, spread in zip(self.models, self.spreads, strict=True):
            total += _rarity(model.score(rows, columns), spread) / len(self.models)
        return total

    def support_by_member(self, titles: Iterable[str], rows: Indices, columns: Indices) -> Support:
        parts = []
        for title, model, spread in zip(titles, self.models, self.spreads, strict=True):
            part = scaled(model.support(rows, columns), _rarity(model.score_pairs(rows, columns), spread))
            parts.append(part.with_columns(method=pl.lit(title)))
        return joined(parts)


def _rarity(scores: Floats, spread: Spread) -> Floats:
    greater, at_least = spread.rank_range(scores)
    rarity: Floats = -np.log((greater + at_least + 1) / (2 * spread.total + 1))
    return rarity


def _shares(amounts: Mapping[str, float]) -> dict[str, float]:
    total = sum(max(amount, 0) for amount in amounts.values()) or 1.0
    return {name: max(amounts[name], 0) / total for name in sorted(amounts, key=lambda name: -amounts[name])}
