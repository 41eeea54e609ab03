import gc
import weakref
from dataclasses import dataclass, field, replace
from threading import Event
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

import netinfer
from netinfer import Cancelled, InputError, Monitor, project
from netinfer.cli import main
from netinfer.compute import memory
from netinfer.compute.linalg import matmul
from netinfer.data import Kind, Novelty
from netinfer.evaluation.confidence import spreads
from netinfer.methods import METHODS, create
from netinfer.methods.base import Cost
from netinfer.scoring import FactorModel, candidate_regions
from netinfer.wording import amount_of_memory, amount_of_time
from netinfer.workflow import admission, evaluating, machine
from netinfer.workflow.prediction import fits, ordering, predicting
from planted import all_scores, planted


@dataclass(frozen=True, kw_only=True)
class Counted(METHODS["degree"]):
    calls: list = field(default_factory=list, compare=False)
    peak: float = 1e6

    def fit(self, problem, seed, monitor):
        self.calls.append(problem.edge_count)
        return replace(create("degree").fit(problem, seed, monitor), approximation="Roughly.")

    def needs(self, problem):
        return Cost(100.0, 1e-9, self.peak)


@pytest.fixture(params=["counted", "sampled"])
def spread_either_way(request, monkeypatch):
    if request.param == "sampled":
        monkeypatch.setattr(spreads, "MOST_PAIRS", 600)


def leave(monkeypatch, gigabytes):
    monkeypatch.setenv(memory.CEILING, str(psutil.Process().memory_info().rss / 1e9 + gigabytes))


def by_pair(prediction):
    return {(edge.source, edge.target): edge.confidence for edge in prediction}


def test_later_questions_fit_nothing_again():
    problem, method = planted("undirected"), Counted()
    before = netinfer.estimate(problem, method).seconds
    netinfer.predict(problem, method, query=["a001"])
    method.calls.clear()
    for question in ({"query": ["a050"]}, {"top": 5}, {"completeness": 0.5}, {"pairs": [("a001", "a002")]}):
        netinfer.predict(problem, method, **question)
    assert not method.calls
    assert netinfer.estimate(problem, method).seconds < before / 20
    netinfer.predict(problem, method, seed=1, confidence=False)
    netinfer.predict(problem, replace(method, peak=2e6), confidence=False)
    assert len(method.calls) == 2


@pytest.mark.parametrize("kind", Kind)
def test_an_answer_does_not_depend_on_earlier_questions(kind, spread_either_way):
    problem = planted(kind)
    questions = [{"query": ["a001"]}, {"top": 7, "confidence": False}, {"top": 30, "completeness": 0.6}, {"top": 9}]
    in_turn = [netinfer.predict(problem, "l3", **question) for question in questions]
    for question, later in list(zip(questions, in_turn, strict=True))[1:]:
        assert list(later) == list(netinfer.predict(planted(kind), "l3", **question))
    everything = by_pair(netinfer.predict(problem, "l3", top=None))
    assert by_pair(in_turn[0]) == pytest.approx({pair: everything[pair] for pair in by_pair(in_turn[0])})


def test_a_model_goes_with_its_problem_without_waiting_for_the_collector():
    problem = planted("undirected")
    gc.disable()
    try:
        model = weakref.ref(netinfer.predict(problem, "l3", query=["a001"]).model)
        assert model()
        del problem
        assert not model()
    finally:
        gc.enable()


def test_the_oldest_model_gives_way_and_all_do_when_memory_is_short(monkeypatch):
    problem, method = planted("undirected"), Counted()
    netinfer.predict(problem, method, confidence=False)
    (first,) = fits._fits._entries[problem].values()
    monkeypatch.setattr(fits._fits, "_most_bytes", 2.5 * first.size)
    for seed in (1, 0, 2, 0, 1):
        netinfer.predict(problem, method, seed=seed, confidence=False)
    assert len(method.calls) == 4
    assert not memory.make_room(1e18)
    assert problem not in fits._fits


def test_a_footprint_counts_each_array_once():
    own, shared = np.zeros(1000), [np.zeros(50)]
    holder = SimpleNamespace(view=own[:10], again={"a": own}, shared=shared, hidden=(lambda x: lambda: x)(np.zeros(5)))
    assert memory.footprint(holder, shared) == 8040


@pytest.mark.parametrize("kind", Kind)
def test_sampled_ranks_are_right_on_average(kind, monkeypatch):
    problem = planted(kind, size=240)
    model, region = create("degree").fit(problem, 0, Monitor()), candidate_regions(problem)[Novelty.NONE]
    unknown = (problem.adjacency.toarray() == 0) & (problem.bipartite | ~np.eye(*problem.shape, dtype=bool))
    unknown = np.triu(unknown) if problem.symmetric else unknown
    cells = np.ix_(region.rows, region.columns)
    scores = all_scores(model, problem)[cells][unknown[cells]]
    cuts = np.quantile(scores, [0.1, 0.5, 0.9, 0.99]) + 1e-4
    monkeypatch.setattr(spreads, "MOST_PAIRS", region.size // 4)
    samples = [spreads.spread_of(model, problem, region, seed, Monitor()) for seed in range(20)]
    found = np.mean([sample.rank_range(cuts)[0] for sample in samples], axis=0)
    assert found == pytest.approx([(scores > cut).sum() for cut in cuts], rel=0.08)
    assert samples[0].total == pytest.approx(len(scores), rel=0.05)


def test_a_first_query_scores_few_pairs_and_each_once(monkeypatch):
    problem, scored, score = planted("undirected", size=400, extra=0), [], FactorModel.score
    monkeypatch.setattr(spreads, "MOST_PAIRS", 4000)
    monkeypatch.setattr(predicting, "rehearse", lambda *_: {Novelty.NONE: []})
    monkeypatch.setattr(FactorModel, "score", lambda *given: scored.append(score(*given)) or scored[-1])
    netinfer.predict(problem, "degree", query=["a001"])
    assert 400 < sum(block.size for block in scored) <= 4000 + 400


def test_the_record_and_a_project_name_the_approximations(monkeypatch, tmp_path):
    assert not netinfer.record(netinfer.predict(planted("undirected"), "degree")).approximation
    monkeypatch.setattr(spreads, "MOST_PAIRS", 600)
    run = replace(netinfer.predict(planted("undirected"), Counted()), settings={})
    assert netinfer.record(run).approximation.startswith("Roughly. For confidence")
    project.save(project.Project(run.problem.inputs, (project.Run(run),)), tmp_path / "a.netinfer")
    assert project.load(tmp_path / "a.netinfer").runs[0].prediction.approximation == run.approximation


def test_a_run_that_cannot_fit_is_refused_before_it_starts_with_what_would(monkeypatch):
    problem, method = planted("undirected"), Counted(peak=1e9)
    leave(monkeypatch, 0.6)
    assert not netinfer.estimate(problem, method).fits
    for job in (netinfer.predict, netinfer.evaluate):
        with pytest.raises(InputError, match=r"needs about 1\.\d GB .* These methods would fit.*degree"):
            job(problem, method)
    leave(monkeypatch, 1.3)
    with pytest.raises(InputError, match="would fit without confidence"):
        netinfer.predict(problem, method)
    assert not method.calls
    assert len(netinfer.predict(problem, method, confidence=False))


def test_a_list_of_all_pairs_counts_towards_memory(monkeypatch):
    ring = netinfer.load([(str(node), str(node + 1)) for node in range(6000)])
    leave(monkeypatch, 0.8)
    with pytest.raises(InputError, match=r"only the best [\d,]+ predictions"):
        netinfer.predict(ring, "degree", top=None, confidence=False)
    assert len(netinfer.predict(ring, "degree", confidence=False)) == 1000


def test_cancel_reaches_the_algebra_inside_a_fit(monkeypatch):
    monitor = Monitor()

    def cancelled_fit(*_):
        monitor.cancel.set()
        matmul(np.ones((2, 2)), np.ones((2, 2)))
        pytest.fail("The product went ahead.")

    monkeypatch.setattr(type(create("degree", {})), "fit", cancelled_fit)
    with pytest.raises(Cancelled):
        netinfer.predict(planted("undirected"), "degree", monitor=monitor)
    assert matmul(np.ones((2, 2)), np.ones((2, 2))).sum() == 8


def test_a_run_that_outgrows_its_estimate_is_stopped(monkeypatch):
    monkeypatch.setattr(admission, "_PULSE_SECONDS", -1)
    monitor = Monitor(lambda *_: monkeypatch.setenv(memory.CEILING, "0.001"))
    with pytest.raises(InputError, match="memory was running out"):
        netinfer.predict(planted("undirected"), "l3", monitor=monitor)


@pytest.mark.parametrize("text", ["lots", "0", "nan"])
def test_a_ceiling_must_be_a_size(monkeypatch, text):
    monkeypatch.setenv(memory.CEILING, text)
    with pytest.raises(InputError, match="number of gigabytes"):
        memory.available_bytes()


def test_progress_moves_on_between_reports_and_never_back(monkeypatch):
    shown, clock = [], iter(range(1000))
    monkeypatch.setattr(admission, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    outer = Monitor(lambda fraction, _: shown.append(fraction), Event())
    monitor = admission.admit(machine.Estimate(20, 0, 0), iter, outer)
    for _ in range(30):
        monitor.quiet().check()
    assert (np.diff(shown) > 0).all()
    assert 0.3 < shown[-1] < 0.5
    monitor.step(0.1)
    monitor.step(1)
    assert shown == sorted(shown)
    assert shown[-1] == 1


def test_the_command_announces_only_a_long_run(monkeypatch, tmp_path, capsys):
    (tmp_path / "ring.tsv").write_text("".join(f"g{node}\tg{node + 1}\n" for node in range(30)))
    for slowness, announced in ((1e-3, False), (1e4, True)):
        monkeypatch.setattr(machine, "_slowness", lambda slowness=slowness: slowness)
        assert main(["predict", str(tmp_path / "ring.tsv"), "--method", "degree"]) == 0
        assert ("Expected: about" in capsys.readouterr().err) == announced


def test_checking_an_answer_on_a_large_network_runs_few_folds(monkeypatch):
    run = netinfer.predict(planted("undirected"), "degree", query=["a001"])
    assert len(netinfer.check_answer(run).best.accuracy.folds) == 5
    monkeypatch.setattr(evaluating, "MOST_PAIRS", 100)
    monkeypatch.setattr(evaluating, "_ENOUGH_HIDDEN", 10)
    assert "2 of the 5 folds" in netinfer.check_answer(run).notes[0]


def test_checking_confidence_changes_no_accuracy():
    problem = planted("directed")
    plain, checked = (netinfer.evaluate(problem, "l3", folds=2, reliability=on) for on in (False, True))
    assert plain.best.accuracy.folds == checked.best.accuracy.folds


def test_sorting_in_steps_gives_numpy_s_order(monkeypatch):
    monkeypatch.setattr(ordering, "AT_ONCE", 50)
    random = np.random.default_rng(0)
    keys = random.permutation(3000), random.integers(5, size=3000), random.integers(2, size=3000) / 2
    assert np.array_equal(ordering.in_order(keys, Monitor()), np.lexsort(keys))


def test_estimates_in_words():
    times = [amount_of_time(seconds).removeprefix("about ") for seconds in (0.1, 7, 23, 55, 1000, 9000)]
    assert times == ["a second", "7 seconds", "25 seconds", "1 minute", "15 minutes", "2 hours"]
    assert [amount_of_memory(size) for size in (2.34e8, 9.99e8, 3.2e10)] == ["230 MB", "1.0 GB", "32 GB"]
