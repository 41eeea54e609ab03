"""Stated confidence against the share of removed edges found: `python benchmarks/confidence.py [METHOD]`."""

import argparse
from dataclasses import replace

import numpy as np

import netinfer
from harness import data_set, print_header, print_row
from netinfer.data import Kind, Novelty
from netinfer.scoring.splits import HoldOut, split

SETS = ("gpcr", "enzyme", "ecoli-sirene", "ecoli-example", "yeast-ppi", "yeast-metabolic")
HUMAN = ("huri", "string")
FEWEST_IN_BAND = 200
LISTED = 10_000


def trial(name: str, removed: HoldOut, method: str, seed: int) -> np.ndarray:
    """Three rows: each prediction's confidence, whether it is a removed edge, and whether it has a new node."""
    whole = data_set(name)
    problem = whole.without(split(whole, removed, 5, seed, only_known=True)[0].hidden)
    if problem.kind is Kind.DIRECTED:
        # As when the shortened file is read: a regulator that lost every edge is no longer known to be one.
        problem = replace(problem, candidate_rows=problem.known_rows)
    found = netinfer.predict(problem, method, top=LISTED, seed=seed)
    new = problem.novelty(found.rows, found.columns) != Novelty.NONE
    return np.array([found.confidence, whole.adjacency[found.rows, found.columns], new])[:, ~np.isnan(found.confidence)]


def bands(confidence: np.ndarray, real: np.ndarray) -> list[tuple[float, float, int]]:
    """The stated share, the real share and the count, for each tenth of confidence that has enough predictions."""
    tenths = [(confidence * 10).astype(int) == tenth for tenth in range(10)]
    return [(confidence[own].mean(), real[own].mean(), own.sum()) for own in tenths if own.sum() >= FEWEST_IN_BAND]


def worst_gap(confidence: np.ndarray, real: np.ndarray) -> str:
    if not (judged := bands(confidence, real)):
        return "no band"
    stated, share, count = max(judged, key=lambda band: abs(band[0] - band[1]))
    return f"{abs(stated - share):.2f} (said {stated:.2f}, was {share:.2f}, n = {count:,})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("method", nargs="?", default="auto")
    parser.add_argument("--seeds", type=int, default=2, help="how many seeds to pool")
    parser.add_argument("--sets", nargs="+", choices=SETS + HUMAN, default=SETS)
    options = parser.parse_args()
    print(f"Worst gap over bands of {FEWEST_IN_BAND} or more predictions: {options.method}, {options.seeds} seeds.\n")
    print_header("Set", "20% removed", "All pairs", "Two known nodes", "With a new node")
    for name in options.sets:
        for removed in (HoldOut.EDGES, HoldOut.NODES):
            confidence, real, new = np.hstack([trial(name, removed, options.method, s) for s in range(options.seeds)])
            parts = (new >= 0, new == 0, new == 1)
            print_row(name, removed, *(worst_gap(confidence[part], real[part]) for part in parts))


if __name__ == "__main__":
    main()
