"""The time and memory of predicting, once or for each fold of an evaluation, from the sizes of the inputs."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace
from typing import NamedTuple

from netinfer.compute.memory import fits_at_once
from netinfer.compute.threads import thread_count
from netinfer.data import Novelty, Problem
from netinfer.evaluation.confidence.folds import ENOUGH_HIDDEN, fewest_folds
from netinfer.evaluation.confidence.spreads import MOST_PAIRS, is_sampled
from netinfer.methods import Family, Method, runnable
from netinfer.methods.kernel_method import KernelMethod
from netinfer.scoring.regions import BLOCK_CELLS
from netinfer.scoring.splits import EXACT_PAIRS
from netinfer.workflow.machine import Estimate, on_this_machine
from netinfer.workflow.prediction.explaining import MOST_REASONS
from netinfer.workflow.prediction.fits import Fit, fit_for
from netinfer.workflow.prediction.plans import Plan, plan_for
from netinfer.workflow.prediction.ranking import MOST_PAIRS_EXPLAINED

# All measured on the machine of the benchmarks, by benchmarks/estimates.py.
_SCAN_SECONDS, _SORT_SECONDS = 3e-9, 6e-9
_LISTED_SECONDS, _LISTED_BYTES = 8e-7, 150
_REASON_SECONDS = 2e-4
_CURVE_SECONDS = 0.1
_BLOCK_PAIR_BYTES, _EXACT_PAIR_BYTES = 16, 12
_OVERHEAD_BYTES = 30e6
_MODEL_SHARE = 0.4  # of a fit's peak, held while the folds are fitted


class Stages(NamedTuple):
    """The seconds of each stage of a prediction."""

    learning: float
    folds: float
    spreads: float
    scoring: float
    reasons: float
    ranking: float


def stages_of(plan: Plan, fit: Fit) -> Stages:
    """What the ``fit`` already holds takes no time."""
    cost, top = plan.method.needs(plan.whole), plan.request.top
    sizes = {kind: min(region.size, MOST_PAIRS) for kind, region in plan.candidates.items()}
    spread = sum(sizes[kind] for kind in plan.calibrated if kind not in fit.spreads)
    scored = sum(
        region.size
        for kind, regions in plan.asked.items()
        if is_sampled(plan.candidates[kind]) or not plan.confidence
        if not (plan.anywhere and top and fit.best.get((kind, plan.confidence), (0,))[0] >= top)
        for region in regions
    )
    folds, listed = _folds_to_fit(plan, fit), _listed(plan)
    in_fold = min(plan.whole.known_block.shape[0] * plan.whole.known_block.shape[1] / 2, MOST_PAIRS) if folds else 0
    seconds = (
        cost.fit_seconds * (fit.model is None),
        folds * (_refit_seconds(plan.method, plan.whole) + in_fold * (cost.pair_seconds + _SORT_SECONDS)),
        spread * (cost.pair_seconds + _SORT_SECONDS) + _CURVE_SECONDS * len(plan.calibrated),
        scored * (cost.pair_seconds + _SCAN_SECONDS) + listed * _LISTED_SECONDS,
        0.05 + min(listed, MOST_REASONS) * _REASON_SECONDS,
        MOST_PAIRS_EXPLAINED * _REASON_SECONDS + _asked(plan) * _LISTED_SECONDS / 4 if plan.about else 0,
    )
    return Stages(*map(on_this_machine, seconds))


def of_prediction(plan: Plan, fit: Fit) -> Estimate:
    peak, folds = plan.method.needs(plan.whole).peak_bytes, _folds_to_fit(plan, fit)
    pairs = sum(region.size for region in plan.candidates.values()) if plan.confidence else _asked(plan)
    learning = peak * (fit.model is None)
    listing = _listed(plan) * _LISTED_BYTES + _scan_bytes(pairs)
    refits = min(folds, thread_count(), fits_at_once(peak)) * (plan.method.family is not Family.DE_NOVO)

    def needed(at_once: int) -> float:
        refitting = _MODEL_SHARE * learning + at_once * peak + _scan_bytes(pairs)
        return _OVERHEAD_BYTES + max(learning + listing, refitting)

    return Estimate(sum(stages_of(plan, fit)), needed(refits), needed(min(refits, 1)))


def ways_to_predict(plan: Plan, room: float) -> Iterator[str]:
    """The changes to a plan with which it would need no more than ``room`` bytes."""

    def spare(changed: Plan) -> float:
        return room - of_prediction(changed, fit_for(changed)).least_bytes

    short = replace(plan, request=replace(plan.request, top=1))
    if (most := int(spare(short) / _LISTED_BYTES)) > 0:
        yield f"It would fit with only the best {round(most // 2 + 1, 1 - len(str(most // 2 + 1))):,} predictions."
        return
    usual = replace(plan, request=replace(plan.request, top=min(plan.request.top or MOST_REASONS, MOST_REASONS)))
    shorter = f" for the best {MOST_REASONS:,} predictions" * (_listed(plan) > MOST_REASONS)
    if plan.confidence and spare(replace(usual, confidence=False)) >= 0:
        yield f"It would fit without confidence{shorter}."
    if able := [method.key for method in runnable(plan.whole) if spare(replace(usual, method=method)) >= 0]:
        yield f"These methods would fit{shorter}: {', '.join(able)}."


def of_evaluation(
    problem: Problem, compared: Sequence[Method], folds: int, pairs: float, sources: bool, reliability: bool
) -> Estimate:
    """The baseline is the last of those ``compared``."""
    rounds = 1 + sources * len({source.data for side in problem.sides for source in side.features})
    fits = [(method, folds * (1 if method.family is Family.TOPOLOGY else rounds)) for method in compared]
    parts = [_of_trials(problem.with_usual_rows(), fits, pairs if problem.values is None else 0)]
    for method in compared[:-1] if reliability else ():
        plan = plan_for(problem, method, top=1)
        parts += [of_prediction(plan, Fit(plan.whole))] * folds
    seconds, peaks, least = zip(*map(astuple, parts), strict=True)
    return Estimate(sum(seconds), max(peaks), max(least))


def ways_to_evaluate(problem: Problem, pairs: float, room: float) -> Iterator[str]:
    if able := [one.key for one in runnable(problem) if _of_trials(problem, [(one, 1)], pairs).least_bytes <= room]:
        yield f"These methods would fit, without the check of confidence: {', '.join(able)}."


def _of_trials(problem: Problem, fits: Sequence[tuple[Method, int]], pairs: float) -> Estimate:
    """Of fitting each method so many times, and ranking as many ``pairs`` after each fit."""
    seconds = sum(
        (cost := method.needs(problem)).fit_seconds * (1 if method.family is Family.DE_NOVO else count)
        + count * (0.02 + pairs * (cost.pair_seconds + _SCAN_SECONDS + _SORT_SECONDS * (1 + (pairs <= EXACT_PAIRS))))
        for method, count in fits
    )
    least = _OVERHEAD_BYTES + max(method.needs(problem).peak_bytes for method, _ in fits) + _scan_bytes(pairs)
    least += pairs * _EXACT_PAIR_BYTES * (pairs <= EXACT_PAIRS)
    return Estimate(on_this_machine(seconds), least * min(thread_count(), fits_at_once(least)), least)


def _scan_bytes(pairs: float) -> float:
    return min(pairs, BLOCK_CELLS * (1 + thread_count())) * _BLOCK_PAIR_BYTES


def _asked(plan: Plan) -> int:
    spanned = sum(region.size for regions in plan.asked.values() for region in regions)
    return min(spanned, len(plan.request.pairs)) if plan.request.pairs else spanned


def _listed(plan: Plan) -> int:
    return min(_asked(plan), plan.request.top or _asked(plan))


def _folds_to_fit(plan: Plan, fit: Fit) -> int:
    """Auto's folds are part of its fit. A fold of edges hides a tenth of them, and one of nodes twice that."""
    if plan.method.family is Family.AUTO:
        return 0
    shares = {0.1 if kind is Novelty.NONE else 0.2 for kind in plan.calibrated if kind not in fit.folds}
    needed = (math.ceil(ENOUGH_HIDDEN / share / plan.whole.edge_count) for share in shares)
    return sum(min(max(count, fewest_folds(plan.whole)), 10) for count in needed)


def _refit_seconds(method: Method, problem: Problem) -> float:
    """A fold takes over the settings that the fit chose, and the scores of a method that ignores edges."""
    if method.family is Family.DE_NOVO:
        return 0.0
    if isinstance(method, KernelMethod):
        return method.needs_settled(problem).fit_seconds
    return method.needs(problem).fit_seconds
