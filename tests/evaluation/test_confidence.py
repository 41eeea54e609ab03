from dataclasses import dataclass, replace

import numpy as np
import pytest
from scipy.special import expit

import netinfer
from netinfer.data import Novelty, align
from netinfer.evaluation.confidence.calibration import chance_of_hidden
from netinfer.evaluation.confidence.curves import fit_curve, places
from netinfer.methods import create
from netinfer.methods.base import Method
from netinfer.scoring import RescaledModel
from netinfer.scoring.ranking import Rehearsal, Spread
from planted import planted, planted_inputs

RIDGE = {"method": "local-ridge", "settings": {"penalty": 1}}


def simulated(hidden_count, seed=0, pairs=200_000):
    """Scores that are the true log-odds of an edge, and the scores of some edges drawn from the same law."""
    random = np.random.default_rng(seed)
    scores, pool = random.normal(-11, 3.3, pairs), random.normal(-11, 3.3, 10 * pairs)
    hidden = random.choice(pool, hidden_count, p=expit(pool) / expit(pool).sum())
    return scores, Rehearsal(hidden, Spread.of([scores]))


def numbers(prediction):
    return {edge[:2]: edge[2:] for edge in prediction}


def test_the_curve_recovers_known_chances_smoothly():
    scores, fold = simulated(2000)
    curve = fit_curve(places([fold]), fold.others, expit(scores).sum())
    best = np.sort(scores)[::-1][:300]
    stated = curve(best)
    assert np.abs(stated - expit(best)).mean() < 0.06
    assert np.diff(stated).min() > -0.03 and np.diff(stated).max() < 1e-9


def test_no_more_edges_are_promised_than_the_folds_leave_room_for():
    scores, fold = simulated(2000)
    truly = expit(scores).sum()
    curve = fit_curve(places([fold]), fold.others, 10 * truly)
    assert truly < curve.real < 2 * truly
    assert curve(scores).max() < 0.99


def test_a_few_edges_above_all_unknown_pairs_do_not_lower_the_number_missing():
    scores, fold = simulated(20_000)
    truly = expit(scores).sum()
    crowded = Rehearsal(np.r_[fold.hidden, np.full(150, 99.0)], Spread.of([np.tile(scores, 20)]))
    assert fit_curve(places([crowded]), crowded.others, 20 * truly).real == pytest.approx(20 * truly, rel=0.1)


def test_a_wide_band_of_real_edges_is_not_lowered_to_soften_the_cliff_below_it():
    spread, random = Spread.of([-np.arange(1e6)]), np.random.default_rng(0)
    hidden = -np.r_[random.uniform(0, 10_000, 12_000), np.geomspace(1e4, 1e6, 4000)]
    curve = fit_curve(places([Rehearsal(hidden, spread)]), spread, 60_000)
    assert curve(np.array([-3000.0]))[0] > 0.8


def test_a_few_lucky_edges_give_no_certainty():
    spread = Spread.of([np.arange(1000.0)])
    few, many = (
        chance_of_hidden([Rehearsal(np.full(count, 2000.0), spread)])(np.array([2000.0]))[0] for count in (4, 400)
    )
    assert few < 0.8 < 0.95 < many


def test_chance_of_hidden_is_the_share_of_hidden_edges_at_a_score():
    random = np.random.default_rng(0)
    folds = []
    for _ in range(3):
        scores = random.normal(-7, 2.5, 100_000)
        hidden = random.random(len(scores)) < expit(scores)
        folds.append(Rehearsal(scores[hidden], Spread.of([scores[~hidden]])))
    levels = np.linspace(-6, 1, 15)
    assert chance_of_hidden(folds)(levels) == pytest.approx(expit(levels), abs=0.08)


@pytest.mark.parametrize("key", ["auto", "degree", "pairwise-ridge"])
def test_nothing_is_learned_from_noise(key):
    random = np.random.default_rng(1)
    ids = tuple(f"g{node}" for node in range(130))
    network = netinfer.Network.from_pairs((ids[u], ids[v]) for u, v in random.integers(110, size=(350, 2)) if u != v)
    noise = netinfer.Table(name="noise", ids=ids, columns=tuple("abcdefgh"), values=random.standard_normal((130, 8)))
    prediction = netinfer.predict(netinfer.load(network, data=noise), key)
    assert prediction.confidence.max() < 0.15
    assert prediction.notes[0].startswith("Nothing was learned.")


def test_signal_is_not_called_noise_and_lower_completeness_raises_confidence():
    problem = planted("undirected", size=80)
    low, high = (netinfer.predict(problem, **RIDGE, completeness=share, top=200) for share in (0.9, 0.8))
    assert not any("learned" in note for note in high.notes)
    assert low.confidence.sum() < high.confidence.sum() and 0.3 < high.confidence.max() < 0.99


@pytest.mark.parametrize("kind", ["directed", "bipartite"])
def test_listing_regulators_changes_no_number(kind):
    inputs = planted_inputs(kind, size=64)
    full, one, two = (
        numbers(netinfer.predict(align(replace(inputs, regulators=listed)), **RIDGE, top=None))
        for listed in (None, ("a002", "a070"), ("a002", "a070", "a071"))
    )
    assert {source for source, _ in one} == {"a002", "a070"}
    assert one.items() <= two.items()
    of_known = {pair: found for pair, found in one.items() if pair[0] == "a002"}
    assert of_known.items() <= full.items() and all(chance is not None for _, chance in of_known.values())


def test_one_regulator_keeps_its_numbers_with_the_default_method():
    inputs = planted_inputs("directed")
    full, one = (numbers(netinfer.predict(align(replace(inputs, regulators=r)), top=None)) for r in (None, ("a002",)))
    assert one == {pair: found for pair, found in full.items() if pair[0] == "a002"}


def test_a_few_new_nodes_count_in_full_and_a_crowd_does_not():
    expected = {}
    for extra in (3, 400):
        problem = planted("undirected", size=80, extra=extra)
        found = netinfer.predict(problem, **RIDGE, top=None)
        chances = found.confidence[problem.novelty(found.rows, found.columns) == Novelty.COLUMN]
        expected[extra] = chances.sum() / (2 * problem.edge_count / 80)
        # Six in ten pairs of a module are linked, so no held-out node does much better.
        assert chances.max() < 0.8
    assert expected[3] == pytest.approx(3, rel=0.3)
    assert expected[400] < 0.3 * 80


def test_a_models_own_rehearsals_spare_the_refits():
    fits = []

    @dataclass(frozen=True, eq=False, kw_only=True)
    class Rehearsed(RescaledModel):
        def rehearsals(self, kind):
            return [Rehearsal(np.linspace(0, 1, 100), Spread.of([np.linspace(0, 1, 1000)]))]

    @dataclass(frozen=True, kw_only=True)
    class Counted(Method):
        key, title, family = "counted", "Counted", create("degree").family

        def fit(self, problem, seed, monitor):
            fits.append(problem)
            return Rehearsed(model=create("degree").fit(problem, seed, monitor), slope=1, offset=0)

    prediction = netinfer.predict(planted("undirected"), Counted())
    assert len(fits) == 1 and prediction.notes[0].startswith("Nothing was learned.")


def test_stated_and_real_shares_agree_on_drug_targets(shared):
    stem = shared / "data" / "yamanishi2008" / "gpcr"
    sides = {"source_data": f"{stem}_simmat_dg.txt", "target_data": f"{stem}_simmat_dc.txt"}
    whole = netinfer.load(f"{stem}_admat_dgc.txt", kind="bipartite", **sides)
    stated, real = [], []
    for seed in range(5):
        problem = whole.without(np.random.default_rng(seed).random(whole.edge_count) < 0.2)
        found = netinfer.predict(problem, **RIDGE)
        known = problem.novelty(found.rows, found.columns) == Novelty.NONE
        stated.extend(found.confidence[known])
        real.extend(whole.adjacency[found.rows[known], found.columns[known]])
    stated, real = np.array(stated), np.array(real)
    for low, high in ((0, 0.1), (0.1, 0.2), (0.2, 0.5), (0.5, 1)):
        band = (low <= stated) & (stated < high)
        assert band.sum() >= 200 and stated[band].mean() == pytest.approx(real[band].mean(), abs=0.1)
