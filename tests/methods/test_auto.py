from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression

import netinfer
from netinfer.compute.linalg import ridge_inverse
from netinfer.data import Inputs, Kind, Novelty, Table, align
from netinfer.kernels import data_kernels, mixing
from netinfer.kernels.sources import similarities
from netinfer.kernels.weights import uniform_weights
from netinfer.methods import create
from netinfer.methods.auto import sampling, sides, training
from netinfer.methods.auto.logistic import fit_logistic
from netinfer.methods.auto.members import Members
from netinfer.progress import Monitor
from netinfer.scoring.metrics import average_precision
from netinfer.scoring.splits import HoldOut, split
from planted import planted, planted_inputs


def precision(key, problem, hold_out):
    folds = split(problem, hold_out, 5, 0)[:3]
    return np.mean(
        [average_precision(*fold.rank(create(key).fit(fold.train, 0, Monitor()), Monitor())) for fold in folds]
    )


@pytest.mark.parametrize("penalty", [1.0, 0.05, 1e-3])
def test_the_inverse_by_halves_matches_numpy(penalty):
    points = np.random.default_rng(0).standard_normal((300, 4))
    kernel = np.exp(-((points[:, None] - points) ** 2).sum(axis=2) / 8)
    expected = np.linalg.inv(kernel + penalty * np.eye(300))
    np.testing.assert_allclose(ridge_inverse(kernel, penalty), expected, atol=1e-3 / penalty)


def test_the_second_level_is_logistic_regression_when_every_real_edge_is_labelled():
    random = np.random.default_rng(0)
    design, weights = np.vstack([random.standard_normal((3, 500)), np.ones(500)]), random.uniform(1, 3, 500)
    labels = design[0] - design[1] + random.logistic(size=500) > 2
    found = fit_logistic(design, labels, weights, 1 - 1e-9, np.array([5, 5, 5, 1e-9]), *np.zeros((2, 4)))
    reference = LogisticRegression(C=1 / 5, tol=1e-8).fit(design[:3].T, labels, weights)
    np.testing.assert_allclose(found, np.r_[reference.coef_[0], reference.intercept_], atol=0.02)


def test_the_second_level_finds_the_true_odds_when_most_real_edges_are_unlabelled():
    random = np.random.default_rng(0)
    design = np.vstack([random.standard_normal(40_000), np.ones(40_000)])
    labels = (3 * design[0] - 2 + random.logistic(size=40_000) > 0) & (random.random(40_000) < 0.35)
    np.testing.assert_allclose(
        fit_logistic(design, labels, np.ones(40_000), 0.35, np.full(2, 1e-3), *np.zeros((2, 2))), [3, -2], atol=0.2
    )


def test_features_for_a_new_node_match_their_definitions():
    problem = planted("bipartite")
    members = create("auto").fit(problem, 0, Monitor()).models[Novelty.COLUMN].members
    rows, known, new = problem.known_rows, problem.known_columns, np.flatnonzero(problem.column_degrees == 0)
    features = [feature.values for feature in members.features(rows, new)]
    (kernel,) = data_kernels(problem.columns).values()
    labels, similarities = problem.known_block.toarray(), kernel.block(new, known)
    ridge = (
        KernelRidge(alpha=0.4, kernel="precomputed").fit(kernel.block(known, known), labels.T).predict(similarities).T
    )
    near = np.where(similarities >= np.sort(similarities, axis=1)[:, -30, None], similarities, 0)
    for expected in (ridge, labels @ (near**2).T, (labels[:, None] * near).max(axis=2)):
        assert any(np.allclose(values, expected, atol=1e-4) for values in features)


@pytest.mark.parametrize("hold_out", [HoldOut.EDGES, HoldOut.TARGETS])
@pytest.mark.parametrize("kind", Kind)
def test_it_keeps_up_with_single_methods(kind, hold_out):
    problem = planted(kind, size=120, modules=8)
    best = max(precision(key, problem, hold_out) for key in ("local-ridge", "nearest-neighbour", "l3"))
    assert precision("auto", problem, hold_out) > best - 0.05


def test_it_leans_on_the_source_that_matters():
    inputs = planted_inputs("undirected", size=120, modules=8)
    real = inputs.data[0]
    noise = Table(name="noise", ids=real.ids, columns=tuple("abcdef"), values=np.random.default_rng(1).random((128, 6)))
    model = create("auto").fit(align(replace(inputs, data=(real, noise))), 0, Monitor())
    assert model.weights.get("noise", 0) < 0.05 < model.weights["expression"]
    assert sum(model.leaned_on.values()) == pytest.approx(1)


def test_large_problems_take_the_sparse_route_and_still_learn(monkeypatch):
    problem = planted("undirected", size=120, modules=8)
    dense = precision("auto", problem, HoldOut.EDGES)
    monkeypatch.setattr(sides, "MOST_FOR_RIDGE", 10)
    monkeypatch.setattr(sampling, "_MOST_CELLS", (4000, 4000))
    assert precision("auto", problem, HoldOut.EDGES) > dense - 0.1


def test_a_large_folds_sample_has_the_best_pairs_of_every_row_and_stands_for_all_pairs(monkeypatch):
    monkeypatch.setattr(sampling, "_MOST_CELLS", (0, 0))
    monkeypatch.setattr(sampling, "_BLOCK_CELLS", 20_000)
    problem = planted("undirected", size=400, modules=40)
    trial = training.plan_trials(problem, [Novelty.NONE], 0)[0]
    train, none = trial.fold.train, np.empty(0, np.int64)
    members = Members(train, sides.sides_of(train, none, none, uniform_weights(train)), Novelty.NONE, {})
    features, hidden, weights = sampling.sample_fold(trial.fold, members, 0)
    nodes = train.known_rows
    unknown = np.triu(problem.adjacency[nodes][:, nodes].toarray() == 0, 1)
    assert weights[~hidden].sum() == pytest.approx(unknown.sum(), rel=0.1)
    best = np.sort(next(members.features(nodes, nodes)).values[unknown])[-20:]
    assert np.sort(features[0, ~hidden])[-20:] == pytest.approx(best, rel=1e-3)


def test_a_large_folds_sample_has_the_pairs_of_hubs_with_new_nodes(monkeypatch):
    monkeypatch.setattr(sampling, "_MOST_CELLS", (0, 0))
    graph = nx.relabel_nodes(nx.barabasi_albert_graph(1500, 2, seed=0), str)
    problem = netinfer.load(netinfer.Network.from_pairs(graph.edges))
    trial = training.plan_trials(problem, [Novelty.COLUMN], 0)[0]
    features, hidden, weights = training.run_trial(trial, uniform_weights(problem), {}, 0)[Novelty.COLUMN]
    of_hub = np.isclose(features, np.log1p(trial.fold.train.row_degrees.max())).any(axis=0) & ~hidden
    assert of_hub.sum() > 100 and weights[of_hub].max() == 1


@pytest.mark.parametrize("inputs", ["network", "data", "values"])
def test_it_runs_on_whatever_there_is(inputs):
    given = planted_inputs("undirected")
    problem = align({"network": Inputs(given.network), "data": Inputs(None, given.data), "values": given}[inputs])
    if inputs == "values":
        problem = replace(problem, values=np.random.default_rng(0).normal(7, 0.1, problem.edge_count))
    prediction = netinfer.predict(problem, top=20)
    assert prediction.method == "auto" and len(prediction) == 20
    if inputs == "network":
        assert np.mean(prediction.rows % 4 == prediction.columns % 4) > 0.9
    if inputs == "values":
        np.testing.assert_allclose(prediction.scores, 7, atol=0.4)


def test_it_owns_up_to_the_approximations_of_the_method_that_it_hands_over_to(monkeypatch):
    monkeypatch.setattr(mixing, "EXACT_NODES", 0)
    monkeypatch.setattr(similarities, "WHOLE_RECORDS", 0)
    inputs = planted_inputs("bipartite", size=16)
    measured = replace(inputs.network, values=np.random.default_rng(0).random(inputs.network.edge_count))
    assert "approximated" in netinfer.predict(align(replace(inputs, network=measured))).approximation
    points = np.random.default_rng(0).random((20, 30))
    alone = netinfer.load(data=points @ points.T)
    assert "main patterns" in netinfer.predict(alone).approximation
