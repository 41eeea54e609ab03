"""The local and completion methods' paths for large networks, forced on small ones."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from scipy.linalg import expm
from scipy.sparse import csr_array, random_array
from scipy.special import expit

from netinfer.data import align
from netinfer.kernels import mix_kernels, mixing
from netinfer.kernels.functions import Precomputed
from netinfer.methods import create
from netinfer.methods.algebra import gram
from netinfer.methods.algebra.blocks import Factored
from netinfer.methods.algebra.nearest import Neighbours
from netinfer.methods.completion import basis, losses
from netinfer.methods.completion.heat import Heat
from netinfer.methods.local import svm
from netinfer.progress import Monitor
from netinfer.scoring import analogy
from planted import all_scores, planted, planted_inputs

KINDS = ["undirected", "directed", "bipartite"]
SPECTRAL = {"penalty": 0.2, "eta": 0.6, "zeta": 0.6, "caution": 0, "rank": 30, "tolerance": 1e-8}
METHODS = [
    ("local-ridge", {"penalty": 0.5}),
    ("local-svm", {"cost": 1.0, "tolerance": 1e-5}),
    ("nearest-neighbour", {"neighbours": 4}),
    ("kernel-completion", {}),
    ("spectral-completion", SPECTRAL),
    ("spectral-completion", SPECTRAL | {"loss": "logistic"}),
    ("spectral-completion", SPECTRAL | {"regularizer": "hilbert-schmidt"}),
]


def go_large(monkeypatch, rank):
    monkeypatch.setattr(mixing, "EXACT_NODES", 0)
    monkeypatch.setattr(gram, "RANK", rank)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("key", "settings"), METHODS)
def test_with_nothing_dropped_the_scores_and_reasons_are_the_exact_ones(key, settings, kind, monkeypatch):
    groups = {f"{side}{node:03}": f"{side}{node // 3}" for node in range(9) for side in "ab"}
    problem = align(replace(planted_inputs(kind, size=32, extra=5), groups=groups))
    method = create(key, settings)
    exact = method.fit(problem, 0, Monitor())
    go_large(monkeypatch, 6)
    large = method.fit(problem, 0, Monitor())

    expected = all_scores(exact, problem)
    np.testing.assert_allclose(all_scores(large, problem), expected, atol=0.02 * expected.std())
    rows, columns = np.arange(len(problem.rows))[::-1], np.array([3, 34, 3])
    np.testing.assert_allclose(large.score(rows, columns), expected[rows][:, columns], atol=0.02 * expected.std())
    pairs = problem.known_rows[:4], problem.known_columns[-4:]
    amounts = [model.support(*pairs)["amount"].sum() for model in (large, exact)]
    assert amounts[0] == pytest.approx(amounts[1], rel=0.02)
    assert not exact.approximation and bool(large.approximation) == (key != "nearest-neighbour")


@pytest.mark.parametrize("key", ["local-ridge", "local-svm", "kernel-completion", "spectral-completion"])
def test_dropping_most_of_the_kernel_changes_the_scores_little(key, monkeypatch):
    problem = planted("undirected", size=200, extra=10)
    method = create(key, next(settings for name, settings in METHODS if name == key))
    exact = all_scores(method.fit(problem, 0, Monitor()), problem)
    go_large(monkeypatch, 20)
    monkeypatch.setattr(basis, "PATTERNS", 12)
    monkeypatch.setattr(svm, "_LEAST_ADDED", 10)
    monkeypatch.setattr(svm, "_ADDED_IN_ALL", 0)
    monkeypatch.setattr(svm, "_ADDED_PER_PARTNER", 1)
    scores = all_scores(method.fit(problem, 0, Monitor()), problem)
    unknown = problem.adjacency.toarray() + np.eye(len(exact)) == 0
    assert np.corrcoef(scores[unknown], exact[unknown])[0, 1] > 0.97
    np.testing.assert_allclose(scores, scores.T, atol=1e-3)


@pytest.mark.parametrize("key", ["local-ridge", "local-svm", "kernel-completion", "spectral-completion"])
def test_a_side_without_data_is_no_obstacle(key, monkeypatch):
    problem = align(replace(planted_inputs("bipartite", size=32, extra=5), target_data=()))
    method = create(key, next(settings for name, settings in METHODS if name == key))
    expected = all_scores(method.fit(problem, 0, Monitor()), problem)
    go_large(monkeypatch, 6)
    scores = all_scores(method.fit(problem, 0, Monitor()), problem)
    np.testing.assert_allclose(scores, expected, atol=0.02 * expected.std())


def test_measured_values_are_completed_alike(monkeypatch):
    problem = planted("bipartite", size=32, extra=5)
    values = problem.edge_rows % 4 + np.random.default_rng(0).standard_normal(problem.edge_count)
    problem, method = replace(problem, values=values), create("spectral-completion", SPECTRAL | {"caution": 1})
    expected = all_scores(method.fit(problem, 0, Monitor()), problem)
    go_large(monkeypatch, 6)
    np.testing.assert_allclose(all_scores(method.fit(problem, 0, Monitor()), problem), expected, atol=0.02)


def test_factored_matrices_match_plain_algebra():
    random = np.random.default_rng(0)

    def sparse(*shape):
        return random_array(shape, density=0.2, format="csr", dtype=np.float32, rng=random)

    left, right, shifts = (random.standard_normal(shape, np.float32) for shape in ((9, 3), (8, 3), 300))
    first, second, before, after, added = sparse(9, 7), sparse(7, 8), sparse(300, 9), sparse(8, 6), sparse(300, 6)
    matrix = Factored(left, right, [[first, second]]).after(before).times(after).plus(added).shifted(shifts)
    expected = before @ (left @ right.T + first @ second) @ after + added + shifts[:, None]
    rows, columns = np.arange(300), np.array([5, 0, 5, 2])
    np.testing.assert_allclose(matrix.block(rows, columns), expected[:, columns], atol=1e-5)
    np.testing.assert_allclose(matrix.cut(columns).block(rows[:2], np.arange(4)), expected[:2, columns], atol=1e-5)
    np.testing.assert_allclose(matrix.transposed().applied(before.toarray()), expected.T @ before, atol=1e-3)
    np.testing.assert_allclose(matrix.at(added).toarray(), expected * (added.toarray() != 0), atol=1e-5)


def test_neighbours_found_in_blocks_share_ties_as_in_a_table():
    similarities = np.random.default_rng(0).integers(-2, 30, (300, 300)).astype(np.float32)
    sides = Precomputed(similarities), np.arange(300), np.arange(5, 300)
    in_blocks, whole = (Neighbours(*sides, large=large).nearest(12, Monitor()).toarray() for large in (True, False))
    np.testing.assert_array_equal(in_blocks, whole)


@pytest.mark.parametrize("time", [0.01, 3, 20])
def test_heat_matches_the_matrix_exponential(time):
    problem = planted("undirected", size=80)
    laplacian = nx.normalized_laplacian_matrix(nx.from_scipy_sparse_array(csr_array(problem.known_block))).toarray()
    found = Heat(problem, time).among(np.arange(len(laplacian)), Monitor())
    np.testing.assert_allclose(found, expm(-time * laplacian), atol=2e-6)


def test_the_logistic_loss_in_tiles_is_the_sum_over_all_pairs(monkeypatch):
    for name, size in (("_TILE_CELLS", 60), ("_TILE_WIDTH", 12), ("_STRIP", 17)):
        monkeypatch.setattr(losses, name, size)
    problem = planted("undirected", size=40)
    edges = problem.known_block.toarray()
    left, right = 3 * np.random.default_rng(0).standard_normal((2, len(edges), 4), np.float32)
    scores, counts = (left @ right.T).astype(float), (1 + 4 * edges) * (1 - np.eye(len(edges)))
    errors = counts * (expit(scores) - edges)
    misfit = losses.LogisticOnEdges(problem, 5, centred=False).at(left, right, Monitor())
    assert misfit.value == pytest.approx((counts * (np.logaddexp(0, scores) - edges * scores)).sum(), rel=1e-5)
    np.testing.assert_allclose(
        np.r_[misfit.by_left, misfit.by_right], np.r_[errors @ right, errors.T @ left], atol=1e-3
    )


def test_reasons_are_the_same_a_few_pairs_at_a_time(monkeypatch):
    problem = planted("undirected")
    grounds = analogy.Analogy.of(mix_kernels(problem, 0.5))
    pairs, order = (problem.known_rows[:7], problem.known_rows[-7:]), ["pair", "first", "second", "source", "amount"]
    together = grounds(*pairs).sort(order)
    monkeypatch.setattr(analogy, "_LIKENESS_CELLS", 3 * len(problem.known_rows))
    apart = grounds(*pairs).sort(order)
    assert apart.drop("amount").equals(together.drop("amount"))
    np.testing.assert_allclose(apart["amount"], together["amount"], atol=1e-6)
