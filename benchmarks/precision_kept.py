"""The share of the exact average precision that each kernel method keeps on approximate kernels.

A data set such as ``huri:3500`` is the network among so many nodes, drawn in proportion to their degrees.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context

import numpy as np

import netinfer
from harness import KERNEL_METHODS, data_set, print_header, print_row, simulated
from netinfer import Monitor
from netinfer.compute.threads import one_blas_thread, thread_count
from netinfer.data import Novelty
from netinfer.kernels import mixing
from netinfer.kernels.low_rank import deflation, split
from netinfer.methods import create
from netinfer.methods.algebra import gram
from netinfer.methods.completion import basis, kernel
from netinfer.methods.pairwise import gradients
from netinfer.scoring import splits
from netinfer.scoring.metrics import average_precision
from netinfer.scoring.regions import Region

SETTINGS = {
    "pairwise-ridge": {"penalty": 1.0},
    "pairwise-svm": {"cost": 0.3},
    "kernel-cca": {"dimensions": 70},
    "kernel-metric": {"dimensions": 70},
    "local-svm": {"cost": 1.0},
    "local-ridge": {"penalty": 1.0},
    "nearest-neighbour": {"neighbours": 15},
    "spectral-completion": {"penalty": 0.12, "eta": 0.85, "zeta": 0.85},
}
"""Given, so that both paths solve the same problem."""
METHODS = [key for key in KERNEL_METHODS if key != "logistic-factorization"]  # it has only an exact path
SETS = "huri:3500", "string:3500", "yeast-ppi", "yeast-metabolic", "enzyme", "ecoli-sirene"
RANKS = (
    (mixing, "SPLIT_RANK"), (gradients, "RANK"), (deflation, "EIGENVECTORS"), (gram, "RANK"), (basis, "PATTERNS"),
    (kernel, "_SAMPLE"),
)  # fmt: skip


def problem_named(name: str) -> netinfer.Problem:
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


@one_blas_thread
def precision(problem: netinfer.Problem, key: str, options: argparse.Namespace, *, exact: bool) -> float:
    """Hidden edges are ranked among the pairs of known nodes, and hidden nodes' edges among all their pairs."""
    mixing.EXACT_NODES = mixing.EXACT_CELLS = np.inf if exact else 0
    method, monitor, found = create(key, SETTINGS.get(key, {})), Monitor(), []
    for fold in splits.split(problem, splits.HoldOut(options.hold_out), 5, options.seed)[: options.folds]:
        train, ranked = fold.train, fold
        if options.hold_out == "edges":
            train = replace(train, wanted=frozenset({Novelty.NONE}))
            ranked = replace(fold, regions=(Region(train.known_rows, train.known_columns, problem.symmetric),))
        found.append(average_precision(*ranked.rank(method.fit(train, 0, monitor), monitor)))
    return float(np.mean(found))


def shares_kept(name: str, options: argparse.Namespace) -> list[str]:
    """It changes the ranks, so it needs a process of its own."""
    problem = problem_named(name)
    nodes = max(problem.known_block.shape)
    for module, rank in RANKS:
        setattr(module, rank, int(getattr(module, rank) * min(1, nodes / options.as_in)))
    split.NEIGHBOURS = min(split.NEIGHBOURS, nodes // 20)

    def share(key: str) -> str:
        if create(key, {}).obstacle(problem):
            return ""
        exact, approximate = (precision(problem, key, options, exact=way) for way in (True, False))
        return f"{approximate / exact:.1%}"

    return list(map(share, options.methods))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--methods", nargs="+", default=METHODS)
    parser.add_argument("--data", nargs="+", default=SETS)
    parser.add_argument("--hold-out", choices=["edges", "nodes"], default="edges")
    parser.add_argument("--folds", type=int, default=1, help="how many of the five folds to run")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--as-in", type=int, default=3500, help="smaller networks get the ranks' share of so many nodes"
    )
    options = parser.parse_args()
    with ProcessPoolExecutor(thread_count(), get_context("spawn"), max_tasks_per_child=1) as pool:
        columns = list(pool.map(partial(shares_kept, options=options), options.data))
    print_header("Method", *options.data)
    for key, *shares in zip(options.methods, *columns, strict=True):
        print_row(f"`{key}`", *shares)


if __name__ == "__main__":
    main()
