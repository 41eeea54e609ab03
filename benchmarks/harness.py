"""What the benchmarks share: timing, tables and the public data sets."""

import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np

import netinfer
from netinfer import Monitor, formats
from netinfer.compute.threads import in_threads
from netinfer.data import Kind, Table
from netinfer.kernels import Kernels
from netinfer.kernels.functions import Gaussian, Precomputed
from netinfer.methods import create
from netinfer.scoring.splits import HoldOut, split

Result = TypeVar("Result")

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
KERNEL_METHODS = (
    "pairwise-ridge", "pairwise-svm", "metric-learning", "kernel-cca", "kernel-metric", "local-svm", "local-ridge",
    "nearest-neighbour", "spectral-completion", "logistic-factorization", "kernel-completion",
)  # fmt: skip


def peak_bytes() -> float:
    """The most memory that this process has held. It is NaN except on Linux."""
    status = Path("/proc/self/status")
    return float(status.read_text().split("VmHWM:")[1].split()[0]) * 1024 if status.exists() else float("nan")


def timed(work: Callable[[], Result], repeats: int = 1) -> tuple[float, Result]:
    """The shortest of some runs, in seconds, and the last result."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def print_header(*titles: str) -> None:
    print_row(*titles)
    print("|" + "---|" * len(titles))


def print_row(*cells: object) -> None:
    print(
        "| " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )


@cache
def data_set(name: str) -> netinfer.Problem:
    """One of: yeast-ppi, yeast-metabolic, ecoli-sirene, ecoli-example, nr, gpcr, enzyme, huri, string."""
    if name == "huri":
        folder = DATA / "human-huri"
        return netinfer.load(folder / "Supplementary_Table_9.txt", data=[folder / "RNAtableTissue.tsv.gz"])
    if name == "string":
        ends = np.loadtxt(DATA / "human-string" / "STRING_PPI.edgelist", dtype=np.int64)
        return netinfer.load(netinfer.Network.from_pairs((f"{u:05}", f"{v:05}") for u, v in ends.tolist()))
    if name.startswith("yeast"):
        folder = DATA / "yeast"
        edges = "ppi_984.tsv" if name == "yeast-ppi" else "metabolic_edges.tsv"
        return netinfer.load(folder / edges, data=[folder / "expression_eisen.tsv", folder / "localization_huh.tsv"])
    if name == "ecoli-sirene":
        folder = DATA / name
        genes = [line.split("\t") for line in (folder / "genes.tsv").read_text(encoding="utf-8").splitlines()[1:]]
        operons = {gene[0]: gene[-1] for gene in genes}
        expression = [formats.read_node_data(folder / f"expression_{side}.tsv") for side in ("targets", "tfs")]
        return netinfer.load(folder / "regulations.tsv", kind="directed", data=expression, groups=operons)
    if name == "ecoli-example":
        return netinfer.load_example()
    stem = DATA / "yamanishi2008" / {"enzyme": "e"}.get(name, name)
    return netinfer.load(
        f"{stem}_admat_dgc.txt",
        kind="bipartite",
        source_data=f"{stem}_simmat_dg.txt",
        target_data=f"{stem}_simmat_dc.txt",
    )


def simulated(nodes: int, features: int, edges: int) -> netinfer.Problem:
    """An undirected network with heavy-tailed degrees, and a table of noisy features that reflect its modules.

    Modules have about 50 nodes. Of the edges, half lie within a module, 30% join it to its partner module, and the
    rest follow the degrees alone.
    """
    random = np.random.default_rng(0)
    count = max(2, nodes // 50)
    modules = np.sort(random.integers(count, size=nodes))
    reach = np.r_[0, np.cumsum(random.lognormal(0, 1, nodes))]
    bounds = reach[np.searchsorted(modules, np.arange(count + 1))]
    draws = 3 * edges
    first = np.searchsorted(reach, random.uniform(0, reach[-1], draws), side="right") - 1
    kind = random.random(draws)
    target = np.where(kind < 0.5, modules[first], random.permutation(count)[modules[first]])
    low, high = np.where(kind < 0.8, bounds[target], 0), np.where(kind < 0.8, bounds[target + 1], reach[-1])
    second = (np.searchsorted(reach, random.uniform(low, high), side="right") - 1).clip(max=nodes - 1)
    cells = (np.minimum(first, second) * nodes + np.maximum(first, second))[first != second]
    cells = cells[np.sort(np.unique(cells, return_index=True)[1])[:edges]]
    ids = tuple(f"N{number:06}" for number in random.permutation(nodes))
    network = netinfer.Network.from_indices(ids, ids, cells // nodes, cells % nodes, Kind.UNDIRECTED, name="simulated")
    if not features:
        return netinfer.load(network)
    traits = random.standard_normal((count, 20))[modules] + 0.7 * random.standard_normal((nodes, 20))
    values = traits @ random.standard_normal((20, features)) + 5 * random.standard_normal((nodes, features))
    columns = tuple(f"F{number}" for number in range(features))
    return netinfer.load(network, data=[Table(ids=ids, name="features", columns=columns, values=values)])


def simulated_kernels(nodes: int, edges: int) -> Kernels:
    """An undirected network in which near points tend to be linked, with a Gaussian kernel on the points."""
    random = np.random.default_rng(0)
    points = random.standard_normal((nodes, 30))
    everyone = np.arange(nodes)
    matrix = Gaussian(points, 2.0).block(everyone, everyone)
    affinity = np.triu(np.corrcoef(points[:, :15]) + 0.1 * random.gumbel(size=matrix.shape), 1)
    pairs = np.argwhere(affinity >= np.partition(affinity, -edges, axis=None)[-edges])
    problem = netinfer.load(netinfer.Network.from_pairs((f"{u:06}", f"{v:06}") for u, v in pairs))
    linked = np.unique(pairs)
    kernel = Precomputed(matrix[np.ix_(linked, linked)])
    return Kernels(problem, kernel, kernel)


def cross_validate(problem: netinfer.Problem, key: str, hold_out: str, count: int, seeds: range, **settings) -> list:
    """For every fold of every seed, the hidden edges' scores and the spread of the unknown pairs'."""
    method = create(key, settings)
    folds = [fold for seed in seeds for fold in split(problem, HoldOut(hold_out), count, seed)]
    return in_threads(lambda fold: fold.rank(method.fit(fold.train, 0, Monitor()), Monitor()), folds, Monitor())
