"""The methods on split kernels, against the same methods on the dense matrices that the splits stand for."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.sparse import csr_array

from netinfer.errors import Cancelled
from netinfer.kernels import Kernels, mix_kernels, mixing
from netinfer.kernels.functions import Precomputed
from netinfer.kernels.low_rank import compression, deflation, split
from netinfer.kernels.sources import diffusion, similarities
from netinfer.methods import create, tuning
from netinfer.methods.embedding import subspace
from netinfer.methods.pairwise import gradients
from netinfer.methods.pairwise.examples import sample_examples
from netinfer.progress import Monitor
from netinfer.scoring.regions import Region
from planted import all_scores, planted

KEYS = ["pairwise-svm", "pairwise-ridge", "metric-learning", "kernel-cca", "kernel-metric"]


@pytest.fixture
def low_rank(monkeypatch):
    for module, name, value in [
        (mixing, "EXACT_NODES", 0),
        (mixing, "SPLIT_RANK", 8),
        (gradients, "RANK", 8),
        (deflation, "EIGENVECTORS", 24),
        (split, "NEIGHBOURS", 12),
    ]:
        monkeypatch.setattr(module, name, value)


def added_up(kernels):
    matrices = []
    for side in kernels.splits(8, Monitor()):
        matrix = np.zeros((len(side.features),) * 2, dtype=np.float32)
        matrix[:, side.known] = side.features @ side.features[side.known].T + side.sparse.toarray()
        assert np.linalg.eigvalsh(matrix[np.ix_(side.known, side.known)])[0] > 0
        matrices.append(matrix)
    return matrices


def both_ways(monkeypatch, problem, key, settings):
    """Scores on the splits, and by the dense path on the matrices that they add up to."""
    kernels, method = mix_kernels(problem, 0.5), create(key, settings)
    approximate = all_scores(method.fit_kernels(kernels, 0, Monitor()), problem)
    matrices = map(Precomputed, added_up(kernels))
    monkeypatch.setattr(mixing, "EXACT_NODES", 10_000)
    return approximate, all_scores(method.fit_kernels(Kernels(problem, *matrices), 0, Monitor()), problem)


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        *(("undirected", name) for name in ("tppk", "tppk+mlpk", "direct-sum")),
        *((kind, name) for kind in ("directed", "bipartite") for name in ("direct-product", "direct-sum")),
    ],
)
def test_the_svm_reaches_the_optimum_of_its_rounded_hinge(low_rank, monkeypatch, kind, name):
    monkeypatch.setattr(gradients, "SVM_STEPS", 500)
    problem = planted(kind)
    kernels = mix_kernels(problem, 0.5)
    method = create("pairwise-svm", {"pair_kernel": name, "cost": 1.0, "negatives": 1, "tolerance": 1e-5})
    model = method.fit_kernels(kernels, 0, Monitor())
    a, b, labels = sample_examples(problem, 1, np.random.default_rng(0))
    (a, b), (rows, columns) = (problem.known_rows[a], problem.known_columns[b]), added_up(kernels)

    def to_examples(u, v):
        ua, vb = rows[u][:, a], columns[v][:, b]
        ub, va = (rows[u][:, b], rows[v][:, a]) if problem.symmetric else (0, 0)
        if name == "direct-sum":
            return ua + vb + ub + va
        return ua * vb + ub * va + ("mlpk" in name) * (ua - ub - va + vb) ** 2

    gram = to_examples(a, b).astype(np.float64) + gradients.ROUNDING * np.eye(len(a))
    targets = labels * (1 + gradients.ROUNDING / 2)
    weights, bias, bounds = np.zeros(len(a)), 0.0, np.sort(np.c_[labels, 0 * labels])

    def dual(w):
        pull = (gram + 1) @ w
        return w @ (pull / 2 - targets + bias), pull - targets + bias

    for _ in range(12):  # the bias is the multiplier that brings the weights' sum to zero
        weights = minimize(dual, weights, jac=True, bounds=bounds, tol=1e-12).x
        bias += weights.sum()
    u, v = np.indices(problem.shape).reshape(2, -1)
    expected = to_examples(u, v) @ weights + bias
    np.testing.assert_allclose(all_scores(model, problem).ravel(), expected, atol=0.02)
    np.testing.assert_allclose(model.score_pairs(u[::-1], v[::-1]), expected[::-1], atol=0.02)


@pytest.mark.parametrize("kind", ["undirected", "bipartite"])
def test_ridge_on_values_reaches_the_dense_optimum(low_rank, monkeypatch, kind):
    problem = planted(kind)
    problem = replace(problem, values=5 + np.random.default_rng(0).standard_normal(problem.edge_count))
    np.testing.assert_allclose(*both_ways(monkeypatch, problem, "pairwise-ridge", {"penalty": 1.0}), atol=0.03)


@pytest.mark.parametrize(
    ("kind", "key", "settings"),
    [
        *((kind, "pairwise-ridge", {"penalty": 3.0}) for kind in ("undirected", "directed", "bipartite")),
        ("undirected", "metric-learning", {"tolerance": 1e-6}),
        ("undirected", "kernel-metric", {"dimensions": 5}),
        ("undirected", "kernel-cca", {"dimensions": 5}),
    ],
)
def test_scores_follow_the_dense_ones_for_known_and_new_nodes(low_rank, monkeypatch, kind, key, settings):
    problem = planted(kind, size=70)
    approximate, exact = both_ways(monkeypatch, problem, key, settings)
    novelty = problem.novelty(*np.indices(problem.shape))
    unknown = (problem.adjacency.toarray() == 0) & (problem.bipartite | ~np.eye(*problem.shape, dtype=bool))
    assert novelty.any()
    for which in np.unique(novelty):
        cells = unknown & (novelty == which)
        error = np.linalg.norm((approximate - exact)[cells]) / np.linalg.norm(exact[cells])
        assert error < 0.1
        assert np.corrcoef(approximate[cells], exact[cells])[0, 1] > (0.9 if which else 0.99)


@pytest.mark.parametrize("key", KEYS)
def test_a_fit_says_that_it_is_approximate_repeats_and_can_be_cancelled(request, monkeypatch, key):
    assert not create(key, {}).fit(planted("undirected"), 0, Monitor()).approximation
    request.getfixturevalue("low_rank")
    monkeypatch.setattr(subspace, "STEPS", 3)
    problem = planted("undirected")
    model = create(key, {}).fit(problem, 0, Monitor())
    assert "approximated" in model.approximation
    scores = all_scores(model, problem)
    np.testing.assert_allclose(scores, scores.T, atol=1e-3)
    np.testing.assert_array_equal(scores, all_scores(create(key, {}).fit(planted("undirected"), 0, Monitor()), problem))
    monitor = Monitor(lambda fraction, _: fraction > 0.3 and monitor.cancel.set())
    with pytest.raises(Cancelled):
        create(key, {}).fit(planted("undirected"), 0, monitor)


def test_ridge_refuses_what_needs_a_weight_on_every_pair(low_rank):
    assert "Pairwise SVM" in create("pairwise-ridge", {"pair_kernel": "mlpk"}).obstacle(planted("undirected"))
    assert "hold-out" in create("pairwise-ridge", {"tuning": "leave-one-out"}).obstacle(planted("undirected"))


def test_decompositions_are_shared_only_between_equal_kernels(low_rank):
    problem = planted("undirected")
    first = mix_kernels(problem, 0.5).deflations(Monitor())
    assert mix_kernels(replace(problem), 0.5).deflations(Monitor()) is first
    fold = problem.without(np.arange(problem.edge_count) == 0)
    for other in mix_kernels(fold, 0.5), mix_kernels(problem, 0.4), mix_kernels(problem, 0.5, "gaussian"):
        assert other.deflations(Monitor()) is not first


@pytest.mark.parametrize("source", ["network", "similarity"])
def test_a_compressed_data_kernel_is_close_to_the_whole_one(monkeypatch, source):
    random = np.random.default_rng(0)
    modules, records, nodes = random.integers(20, size=400), random.permutation(400)[:350], np.arange(350)
    linked = np.triu(random.random((400, 400)) < np.where(modules[:, None] == modules, 0.3, 0.003), 1)
    points = random.standard_normal((20, 10))[modules] + 0.5 * random.standard_normal((400, 10))
    scores = 50 * np.exp(-np.square(points[:, None] - points).sum(axis=2) / 15)
    scores[linked] = np.nan

    def matrix():
        if source == "network":
            return diffusion.diffusion(csr_array(1.0 * (linked | linked.T)), records, Monitor()).block(nodes, nodes)
        return similarities.similarity_kernel(scores, records, None, Monitor())[0].block(nodes, nodes)

    whole = matrix()
    for module in diffusion, similarities:
        monkeypatch.setattr(module, "WHOLE_RECORDS", 0)
    monkeypatch.setattr(compression, "RANK", 48)
    monkeypatch.setattr(split, "NEIGHBOURS", 50)
    compressed = matrix()
    assert 0 < np.linalg.norm(compressed - whole) < 0.2 * np.linalg.norm(whole)
    np.testing.assert_allclose(compressed.diagonal(), 1, atol=1e-5)
    assert np.linalg.eigvalsh(compressed)[0] > 0


def test_tuning_ranks_a_sample_of_a_large_region_with_no_pair_twice():
    sample = tuning._sampled(Region(np.arange(100), np.arange(100), triangle=True), 1000)
    assert 500 < sample.size <= 1000
    assert not np.isin(sample.rows, sample.columns).any()
