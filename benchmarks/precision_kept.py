"""The share of the exact average precision that each kernel method keeps on approximate kernels."""

import argparse
from dataclasses import replace

import numpy as np

import netinfer
from harness import data_set, print_header, print_row, simulated
from netinfer import Monitor
from netinfer.data import Novelty
from netinfer.kernels import mixing
from netinfer.kernels.low_rank import deflation, split
from netinfer.methods import create
from netinfer.methods.algebra import gram
from netinfer.methods.pairwise import gradients
from netinfer.scoring import splits
from netinfer.scoring.metrics import average_precision
from netinfer.scoring.regions import Region

FIXED = {
    "pairwise-ridge": {"penalty": 1.0},
    "pairwise-svm": {"cost": 0.3},
    "metric-learning": {},
    "kernel-cca": {"dimensions": 70},
    "kernel-metric": {"dimensions": 70},
}
"""With these settings both paths solve the same problem. Other methods choose their own."""
OTHERS = (
    "local-svm",
    "local-ridge",
    "nearest-neighbour",
    "spectral-completion",
    "logistic-factorization",
    "kernel-completion",
)
SETS = "yeast-ppi", "yeast-metabolic", "enzyme", "huri:2500", "string:2500", "simulated:2500"
_RANKS = {
    (module, name): getattr(module, name)
    for module, name in [(mixing, "SPLIT_RANK"), (gradients, "RANK"), (deflation, "EIGENVECTORS"), (gram, "RANK")]
}
_NEIGHBOURS = split.NEIGHBOURS
_HURI_NODES = 8000


def problem_named(name: str) -> netinfer.Problem:
    """``huri:2500`` is the network among so many nodes, drawn in proportion to their degrees."""
    name, _, count = name.partition(":")
    if name == "simulated":
        return simulated(int(count), 500, 15 * int(count))
    whole = data_set(name)
    if not count:
        return whole
    chances, ids = whole.row_degrees / whole.row_degrees.sum(), whole.rows.ids
    drawn = np.random.default_rng(0).choice(len(ids), int(count), replace=False, p=chances)
    inside = np.isin(whole.edge_rows, drawn) & np.isin(whole.edge_columns, drawn)
    pairs = ((ids[u], ids[v]) for u, v in zip(whole.edge_rows[inside], whole.edge_columns[inside], strict=True))
    return netinfer.load(netinfer.Network.from_pairs(pairs), data=list(whole.inputs.data))


def precision(problem: netinfer.Problem, key: str, hold_out: str, folds: int, *, exact: bool) -> float:
    """The ranks shrink with the network, to the share of its nodes that they have in HuRI.

    Hidden edges are ranked among the pairs of known nodes, and hidden nodes' edges among all their pairs.
    """
    nodes = max(problem.known_block.shape)
    mixing.EXACT_NODES = mixing.EXACT_CELLS = np.inf if exact else 0
    for (module, name), rank in _RANKS.items():
        setattr(module, name, min(rank, rank * nodes // _HURI_NODES))
    split.NEIGHBOURS = min(_NEIGHBOURS, nodes // 20)
    method, monitor, found = create(key, FIXED.get(key, {})), Monitor(), []
    for fold in splits.split(problem, splits.HoldOut(hold_out), 5, 0)[:folds]:
        train = replace(fold.train, wanted=frozenset({Novelty.NONE})) if hold_out == "edges" else fold.train
        known = Region(train.known_rows, train.known_columns, problem.symmetric)
        ranked = replace(fold, regions=(known,)) if hold_out == "edges" else fold
        found.append(average_precision(*ranked.rank(method.fit(train, 0, monitor), monitor)))
    return float(np.mean(found))


def kept(keys: list[str], names: list[str], hold_out: str, folds: int) -> None:
    print_header("Data", "Method", "Exact average precision", "Share kept")
    for name in names:
        problem = problem_named(name)
        for key in keys:
            if not create(key, {}).obstacle(problem):
                exact, approximate = (precision(problem, key, hold_out, folds, exact=way) for way in (True, False))
                print_row(name, key, exact, f"{approximate / exact:.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--methods", nargs="+", default=[*FIXED, *OTHERS])
    parser.add_argument("--data", nargs="+", default=SETS)
    parser.add_argument("--hold-out", choices=["edges", "nodes"], default="edges")
    parser.add_argument("--folds", type=int, default=5, help="how many of the five folds to run")
    options = parser.parse_args()
    kept(options.methods, options.data, options.hold_out, options.folds)


if __name__ == "__main__":
    main()
