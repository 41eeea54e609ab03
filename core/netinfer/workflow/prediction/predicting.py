"""Fit a method, rank the unknown pairs and say how far to trust each."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import asdict, replace
from functools import partial

import numpy as np

from netinfer.compute.threads import heeding, one_blas_thread
from netinfer.data import Novelty, Prediction, Problem
from netinfer.evaluation.confidence.calibration import FEWEST_HIDDEN, Calibration, calibrate
from netinfer.evaluation.confidence.folds import rehearse
from netinfer.evaluation.confidence.spreads import MOST_PAIRS, is_sampled, spread_of
from netinfer.kernels.combination import build_slow_kernels
from netinfer.methods import DEFAULT_METHOD, Family, Method
from netinfer.params import Value
from netinfer.progress import Monitor
from netinfer.scoring import Model, Region, scan
from netinfer.scoring.ranking import Best, Pairs, Spread
from netinfer.scoring.regions import Block
from netinfer.workflow.admission import admit
from netinfer.workflow.machine import Estimate
from netinfer.workflow.prediction.estimates import of_prediction, stages_of, ways_to_predict
from netinfer.workflow.prediction.explaining import with_reasons
from netinfer.workflow.prediction.fits import Fit, fit_for, keep
from netinfer.workflow.prediction.ordering import AT_ONCE, in_order
from netinfer.workflow.prediction.plans import Plan, plan_for
from netinfer.workflow.prediction.ranking import Scored, ranked
from netinfer.workflow.records import versions

NOTHING_LEARNED = "Nothing was learned."
_SAMPLED_RANKS = "For confidence, a pair's rank among all pairs was estimated from a sample."
_LITTLE_ROOM = 0.7
_BEST_KEPT = 50_000


@one_blas_thread  # sums split over threads round differently, and other jobs change their number
def predict(
    problem: Problem,
    method: str | Method = DEFAULT_METHOD,
    *,
    settings: Mapping[str, Value] | None = None,
    query: Iterable[str] | None = None,
    pairs: Iterable[tuple[str, str]] | None = None,
    top: int | None = 1000,
    min_confidence: float | None = None,
    completeness: float = 0.8,
    confidence: bool = True,
    seed: int = 0,
    monitor: Monitor | None = None,
) -> Prediction:
    """The ``top`` likeliest missing edges (all with None), by falling confidence and then by falling score.

    ``query``, which may be a `Query`, keeps the pairs that touch these nodes and ranks the other nodes against them;
    ``pairs`` scores only these pairs. ``completeness`` is the share of the real network that is assumed to be known.
    ``confidence=False`` skips the cross-validation. A later call on the same problem reuses the fitted model.
    """
    plan = plan_for(problem, method, settings, query, pairs, top, min_confidence, completeness, confidence, seed)
    fit = fit_for(plan)
    monitor = admit(of_prediction(plan, fit), partial(ways_to_predict, plan), monitor or Monitor())
    try:
        with heeding(monitor):
            return answer(plan, fit, monitor)
    finally:  # a cancelled run leaves the stages that it finished
        if fit.model:
            keep(plan, fit)


def estimate(
    problem: Problem,
    method: str | Method = DEFAULT_METHOD,
    *,
    settings: Mapping[str, Value] | None = None,
    query: Iterable[str] | None = None,
    pairs: Iterable[tuple[str, str]] | None = None,
    top: int | None = 1000,
    confidence: bool = True,
    seed: int = 0,
) -> Estimate:
    """The time and memory that `predict` would take with these arguments, given what earlier calls have left."""
    plan = plan_for(problem, method, settings, query, pairs, top, confidence=confidence, seed=seed)
    return of_prediction(plan, fit_for(plan))


def answer(plan: Plan, fit: Fit, monitor: Monitor, *, explained: bool = True) -> Prediction:
    """Carry out a plan, adding to the ``fit`` whatever it lacks."""
    if plan.method.family is not Family.TOPOLOGY:
        monitor = build_slow_kernels(plan.problem, monitor)
    learning, folds, spreads, scoring, reasons, ranking = monitor.shares(*stages_of(plan, fit))
    model = fit.model = fit.model or plan.method.fit(fit.problem, plan.seed, learning("Learning"))
    calibration = Calibration({}, frozenset(), 1.0)
    if plan.confidence:
        _rehearse(plan, fit, model, folds("Measuring confidence"))
        calibration = _calibration(plan, fit, model, spreads("Measuring confidence"))
    scores = _Scores(plan, fit, model)
    found = {kind: scores.best(kind, part) for kind, part in scoring("Scoring pairs").each(plan.asked)}
    prediction = _listed(plan, model, found, calibration, monitor)
    if explained:
        prediction = with_reasons(prediction, model, reasons("Finding reasons"))
    if plan.about:
        scored = partial(scores.with_chances, calibration)
        prediction = replace(
            prediction, ranking=ranked(prediction, model, plan.about, scored, ranking("Ranking nodes"))
        )
    monitor.step(1)
    return prediction


def _rehearse(plan: Plan, fit: Fit, model: Model, monitor: Monitor) -> None:
    """The same folds of nodes serve every kind of pair that has a new node, so those kinds are rehearsed together."""
    of_new = {kind is not Novelty.NONE for kind in plan.calibrated if kind not in fit.folds}
    if kinds := [kind for kind in plan.candidates if (kind is not Novelty.NONE) in of_new]:
        fit.folds |= rehearse(fit.problem, plan.method, model, kinds, plan.seed, monitor)


def _calibration(plan: Plan, fit: Fit, model: Model, monitor: Monitor) -> Calibration:
    """Confidence follows from a pair's rank among all candidates, whatever was asked."""
    for kind, part in monitor.each([kind for kind in plan.calibrated if kind not in fit.spreads]):
        if is_sampled(region := plan.candidates[kind]):
            fit.spreads[kind] = spread_of(model, fit.problem, region, plan.seed, part)
        else:
            fit.blocks[kind] = list(scan(model, fit.problem, [region], part))
            fit.spreads[kind] = Spread.of(block.scores for block in fit.blocks[kind])
    key = plan.completeness, *fit.spreads
    if (calibration := fit.calibration.get(key)) is None:
        folds = {kind: fit.folds[kind] for kind in fit.spreads}
        calibration = calibrate(fit.problem, folds, fit.spreads, plan.completeness)
        fit.calibration = {key: calibration}
    return calibration.only(plan.calibrated)


class _Scores:
    """The scores of the pairs that were asked for. Those of a query are held, unless there are too many."""

    def __init__(self, plan: Plan, fit: Fit, model: Model) -> None:
        self._plan, self._fit, self._model = plan, fit, model
        self._held: dict[Novelty, list[Block]] = {}

    def best(self, kind: Novelty, monitor: Monitor) -> Pairs:
        plan, top = self._plan, self._plan.request.top
        if not (plan.anywhere and top):
            return self._collect(kind, top, monitor)
        limit, pairs = self._fit.best.get((kind, plan.confidence), (0, Pairs.join([])))
        if limit < top:
            limit = max(top, _BEST_KEPT)
            pairs = self._collect(kind, limit, monitor)
            self._fit.best[kind, plan.confidence] = limit, pairs
        return pairs.take(np.argsort(-pairs.scores, kind="stable")[:top])

    def with_chances(self, calibration: Calibration, monitor: Monitor) -> Scored:
        for kind, part in monitor.each(self._plan.asked):
            for block in self._blocks(kind, part):
                for region in self._plan.question.narrow(Region(block.rows, block.columns)):
                    cells = np.ix_(block.rows.searchsorted(region.rows), block.columns.searchsorted(region.columns))
                    yield Block(region.rows, region.columns, block.scores[cells]), partial(calibration.confidence, kind)

    def _collect(self, kind: Novelty, limit: int | None, monitor: Monitor) -> Pairs:
        best = Best(limit)
        for block in self._blocks(kind, monitor):
            best.add(block)
        return best.pairs()

    def _blocks(self, kind: Novelty, monitor: Monitor) -> Iterable[Block]:
        plan, regions = self._plan, self._plan.asked[kind]
        if kind in self._held:
            return self._held[kind]
        # The very scores of the spread: those from blocks of another shape can differ in their last digit.
        counted = self._fit.blocks.get(kind) if plan.confidence else None
        blocks = map(plan.question.filter, counted or scan(self._model, self._fit.problem, regions, monitor))
        if plan.about and sum(region.size for region in regions) <= MOST_PAIRS:
            return self._held.setdefault(kind, list(blocks))
        return blocks


def _listed(
    plan: Plan, model: Model, found: Mapping[Novelty, Pairs], calibration: Calibration, monitor: Monitor
) -> Prediction:
    problem, request, notes = plan.problem, plan.request, list(plan.notes)
    chances = [
        calibration.confidence(kind, some.scores[start : start + AT_ONCE])
        for kind, some in found.items()
        for start, _ in monitor.quiet().each(range(0, len(some.scores), AT_ONCE))
    ]
    (rows, columns, scores), chance = Pairs.join(list(found.values())), np.concatenate([np.empty(0), *chances])
    if problem.symmetric:
        rows, columns = np.minimum(rows, columns), np.maximum(rows, columns)
    order = in_order((columns, rows, -scores, np.nan_to_num(-chance, nan=1)), monitor)
    if request.min_confidence is not None:
        order = order[chance[order] >= request.min_confidence]
    order = order[: request.top]
    if plan.confidence:
        shown = problem.novelty(rows[order], columns[order]) if len(order) else list(plan.asked)
        notes[:0] = _confidence_notes(calibration, {Novelty(kind) for kind in np.unique(shown)}, plan.completeness)
    sampled = any(is_sampled(plan.candidates[kind]) for kind in plan.calibrated)
    return Prediction(
        problem, rows[order], columns[order], scores[order], chance[order],
        plan.method.key, asdict(plan.method), plan.seed, plan.completeness,
        weights=model.weights, chosen=model.chosen, notes=tuple(notes), model=model,
        request=request, versions=versions(problem.inputs),
        approximation=" ".join(filter(None, (model.approximation, _SAMPLED_RANKS * sampled))),
    )  # fmt: skip


def _confidence_notes(calibration: Calibration, shown: Collection[Novelty], completeness: float) -> Iterator[str]:
    measured = calibration.chances.keys()

    def pairs(kinds: Collection[Novelty]) -> str:
        if len(kinds) == len(shown):
            return "these predictions"
        return "some predictions" if Novelty.NONE in kinds else "some predictions for nodes that have no known edge"

    if measured and not calibration.learned:
        yield (
            f"{NOTHING_LEARNED} When known edges were hidden, this method found them hardly better than by guessing. "
            "Do not follow up these predictions; try other data or another method."
        )
    elif guessed := (measured & shown) - calibration.learned:
        yield f"The order of {pairs(guessed)} means little: hidden edges like them were hardly found above chance."
    if unmeasured := set(shown) - measured:
        yield (
            f"There are too few known edges to measure the confidence of {pairs(unmeasured)}, so they are only ranked. "
            f"It takes {FEWEST_HIDDEN} similar edges that can be hidden and looked for."
        )
    if calibration.room < _LITTLE_ROOM and Novelty.NONE in shown:
        yield (
            "Few unknown pairs score as well as known edges do, so confidence has been lowered. Between its known "
            f"nodes, the network is either over {completeness:.0%} complete, or lacks edges unlike those that it has."
        )
