"""Kernel matrix completion (Tsuda, Akaho and Asai), with weights learned for the data (Kato, Tsuda and Asai)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

import numpy as np

from netinfer.arrays import Floats, Indices
from netinfer.data import Nodes, Problem
from netinfer.kernels import Kernels, NodeKernel, data_kernels, is_low_rank, mix_kernels
from netinfer.kernels.combination import data_approximation
from netinfer.kernels.functions import WeightedSum
from netinfer.kernels.low_rank.split import APPROXIMATION
from netinfer.methods.algebra.descent import rounds
from netinfer.methods.algebra.gram import Gram, grams_of
from netinfer.methods.base import Cost, Family, Method
from netinfer.methods.completion.heat import Heat
from netinfer.methods.needs import Sizes
from netinfer.params import Param
from netinfer.progress import Monitor
from netinfer.scoring import Model
from netinfer.scoring.analogy import Analogy
from netinfer.scoring.support import Support

_LEAST_NOISE = 1e-3
_SAMPLE = 2000
_SAMPLED = f"The weights of the data were fitted to at most {_SAMPLE:,} nodes."


@dataclass(frozen=True, kw_only=True)
class KernelCompletion(Method):
    """Finds the completion Q of the known nodes' diffusion kernel, and the mixture ``P = Σ b_k K_k + σ² I`` of the
    data's kernels, that are closest as covariances of Gaussians. A pair's score is its entry in Q.

    Unless the network is undirected, sources and targets are the two halves of one graph, independent under P.
    """

    key = "kernel-completion"
    title = "Kernel completion"
    family = Family.COMPLETION
    summary = "Extends closeness in the known network to new nodes, and learns how much each data file matters."

    diffusion: Annotated[
        float, Param("Diffusion time", "Higher makes nodes close that are more steps apart.", 0.01, 20)
    ] = 3.0
    tolerance: Annotated[float, Param("Tolerance", "Lower solves more exactly, and more slowly.", 1e-9, 0.5)] = 1e-3

    def obstacle(self, problem: Problem) -> str | None:
        lacking = None if any(side.features for side in problem.sides) else "It needs node data."
        return super().obstacle(problem) or lacking

    def needs(self, problem: Problem) -> Cost:
        sizes, known = Sizes.of(problem), problem.known_block.shape
        samples = [min(count, _SAMPLE) if sizes.low_rank else count for count in known[: 2 - problem.symmetric]]
        per_node = (7 + self.diffusion) * (4e-10 * problem.edge_count + 3e-9 * sizes.known)
        seconds = sum(1.5e-9 * count**3 + per_node * count for count in samples)
        whole = sizes.cost(seconds + sizes.eigen_seconds / 2, 0, 50 * max(samples) ** 2 + 1e4 * sizes.nodes)
        pair_seconds = per_node / len(problem.columns) + (1e-8 if known == problem.shape else 3e-8)
        return Cost(seconds if known == problem.shape else whole.fit_seconds, pair_seconds, whole.peak_bytes)

    def fit(self, problem: Problem, seed: int, monitor: Monitor) -> Model:
        monitor.step(0)
        closeness, large = Heat(problem, self.diffusion), is_low_rank(problem)
        sides = [_Side(problem.rows, problem.row_degrees, 0)]
        if not problem.symmetric:
            sides.append(_Side(problem.columns, problem.column_degrees, len(problem.known_rows)))
        samples = [closeness.patches(side.span, _SAMPLE, seed) if large else side.examples for side in sides]
        blocks = [
            closeness.among(side.span.start + sample, part)
            for (side, part), sample in zip(monitor.part(0, 0.1).each(sides), samples, strict=True)
        ]
        sizes = [len(side.known) for side in sides]
        scale = 1 / float(np.average([block.diagonal().mean() for block in blocks], weights=sizes))
        for (side, part), sample, block in zip(monitor.part(0.1, 0.5).each(sides), samples, blocks, strict=True):
            side.weigh(sample, scale * block, self.tolerance, part)
        rows, columns, notes = sides[0], sides[-1], [_SAMPLED] if large else []
        if any(side.is_new.any() for side in sides):
            grams = grams_of(Kernels(problem, rows.data, columns.data), monitor.part(0.5, 0.9))
            for (side, part), gram in zip(monitor.part(0.9, 1).each(sides), grams, strict=False):
                side.regress(gram, part)
            notes.append(APPROXIMATION * large)
        shares = [side.shares for side in sides if side.shares]
        names = rows.shares | columns.shares
        return _Completed(
            closeness=closeness,
            scale=scale,
            rows=rows,
            columns=columns,
            weights={name: sum(side.get(name, 0) for side in shares) / len(shares) for name in names},
            grounds=partial(_analogy, problem, rows.shares, columns.shares),
            approximation=" ".join(filter(None, (*notes, data_approximation(problem)))),
        )


def _analogy(
    problem: Problem, of_rows: Mapping[str, float], of_columns: Mapping[str, float], rows: Indices, columns: Indices
) -> Support:
    """Known nodes are close by the network alone, and a new node is placed by its data alone."""
    by_network = mix_kernels(problem, 1.0)
    kernels = Kernels(
        problem,
        by_network.rows if problem.row_degrees[rows].all() else NodeKernel(data_kernels(problem.rows), of_rows),
        by_network.columns
        if problem.column_degrees[columns].all()
        else NodeKernel(data_kernels(problem.columns), of_columns),
    )
    return Analogy.of(kernels)(rows, columns)


class _Side:
    """One side's nodes, of which the known ones stand in the diffusion's graph from ``start`` on."""

    def __init__(self, nodes: Nodes, degrees: Indices, start: int) -> None:
        self._sources, self.known, self.is_new = data_kernels(nodes), np.flatnonzero(degrees), degrees == 0
        self.span, self.examples = slice(start, start + len(self.known)), np.arange(len(self.known))
        self.place = np.where(self.is_new, np.cumsum(self.is_new), np.cumsum(~self.is_new)) - 1

    def weigh(self, sample: Indices, closeness: Floats, tolerance: float, monitor: Monitor) -> None:
        """Fit the mixture to a sample of the known nodes."""
        sources, nodes = self._sources, self.known[sample]
        blocks = [source.block(nodes, nodes) for source in sources.values()]
        weights, self._noise = _fit_mixture(blocks, closeness, tolerance, monitor)
        self.shares = {name: float(weight / weights.sum()) for name, weight in zip(sources, weights, strict=True)}
        self.data = WeightedSum(list(sources.values()), weights.tolist())

    def regress(self, gram: Gram, monitor: Monitor) -> None:
        if len(gram.new):
            self.of_new, self.regression = gram.of_new, gram.inverse(self._noise, monitor).regression


@dataclass(frozen=True, eq=False, kw_only=True)
class _Completed(Model):
    """``Q = P + A (K - P_known) A'``, where A regresses every node on the known ones.

    The terms in P cancel unless both nodes are new and of one side.
    """

    closeness: Heat
    scale: float
    rows: _Side
    columns: _Side

    def score(self, rows: Indices, columns: Indices) -> Floats:
        if len(rows) > len(columns):
            return np.ascontiguousarray(replace(self, rows=self.columns, columns=self.rows).score(columns, rows).T)
        first, second = self.rows, self.columns
        new_rows, new_columns = first.is_new[rows], second.is_new[columns]
        heat = np.zeros((self.closeness.size, len(rows)), dtype=np.float32)
        heat[first.span][first.place[rows[~new_rows]], ~new_rows] = 1
        if new_rows.any():
            heat[first.span, new_rows] = first.regression.block(first.place[rows[new_rows]], first.examples).T
        spread = self.closeness.spread(heat)[second.span] * np.float32(self.scale)
        scores = np.zeros((len(columns), len(rows)), dtype=np.float32)
        scores[~new_columns] = spread[second.place[columns[~new_columns]]]
        if new_columns.any():
            places = second.place[columns[new_columns]]
            if first is second and new_rows.any():
                # A P_known A' is half from each end, which keeps it symmetric where A is approximate.
                spread[:, new_rows] -= first.of_new.block(first.place[rows[new_rows]], first.examples).T / 2
                own = first.data.block(columns[new_columns], rows[new_rows])
                own -= first.of_new.applied(heat[:, new_rows])[places] / 2
                scores[np.ix_(new_columns, new_rows)] = own
            scores[new_columns] += second.regression.applied(spread)[places]
        return np.ascontiguousarray(scores.T)


def _fit_mixture(
    blocks: Sequence[Floats], closeness: Floats, tolerance: float, monitor: Monitor
) -> tuple[Floats, float]:
    """The weights and the noise of the mixture P that minimises ``tr(P⁻¹ K) + log det P``, which is where EM ends.

    The E step has a closed form that leaves only the known nodes in this divergence. Each weight is then multiplied by
    the ratio of the two parts of its derivative. The ratio's square root never raises the divergence, and takes over
    if the whole ratio does.
    """
    weights = np.full(len(blocks) + 1, 1 / (len(blocks) + 1))
    power, previous, target = 1.0, np.inf, closeness.astype(np.float32)
    for _ in rounds(monitor):
        mixture = weights[-1] * np.eye(len(closeness))
        for weight, block in zip(weights, blocks, strict=False):
            mixture += weight * block
        inverse = np.linalg.inv(mixture).astype(np.float32)
        whitened = inverse @ target
        divergence = (np.trace(whitened, dtype=np.float64) + np.linalg.slogdet(mixture)[1]) / len(mixture)
        if abs(previous - divergence) < tolerance or (divergence > previous and power < 1):
            break
        power, previous = power if divergence < previous else 0.5, divergence
        seen, expected = (
            np.array([*((matrix * block).sum(dtype=np.float64) for block in blocks), np.trace(matrix)]).clip(1e-12)
            for matrix in (whitened @ inverse, inverse)
        )
        weights = (weights * (seen / expected) ** power).clip(1e-9)
        weights[-1] = max(weights[-1], _LEAST_NOISE)
    return weights[:-1], float(weights[-1])
