"""Matrix completion with attributes (Abernethy, Bach, Evgeniou and Vert)."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np

from netinfer.arrays import Floats, Indices
from netinfer.data import Nodes, Novelty, Problem
from netinfer.kernels import Kernels, NodeKernel, data_kernels
from netinfer.kernels.combination import NETWORK, GappedKernel
from netinfer.kernels.functions import Cosine
from netinfer.methods.base import Cost, Family
from netinfer.methods.completion.losses import LogisticOnEdges, Loss, SquaredOnValues
from netinfer.methods.completion.operators import OperatorSolver, Terms
from netinfer.methods.completion.search import ClimbingMethod, Fitter, Ladder
from netinfer.methods.needs import Sizes
from netinfer.params import Param
from netinfer.progress import Monitor
from netinfer.scoring import FactorModel, Model
from netinfer.scoring.analogy import Analogy
from netinfer.scoring.support import Support

_EDGE_PENALTIES = (30.0, 10.0, 4.0, 2.0, 1.0, 0.5, 0.25, 0.12, 0.06, 0.03, 0.01)
# Edges need only be put in order, whereas a value shrunk too much or too little is wrong: its steps are finer.
_VALUE_PENALTIES = (30.0, 10.0, 4.0, 2.0, 1.4, 1.0, 0.7, 0.5, 0.35, 0.25, 0.18, 0.12, 0.08, 0.05, 0.03, 0.01, 0.003)
# Never zero, since a new node is known by its data alone.
_TRUSTS = (0.1, 0.25, 0.5, 0.7, 0.85, 0.95, 0.99)
_RANKS = (1, 2, 3, 4, 6, 8, 16, 32, 64, 128, 256)
_CAUTIONS = (0.0, 0.3, 1.0, 3.0)
_TIE_BREAK = 1e-4
_VALUES = "their measured values"


@dataclass(frozen=True, kw_only=True)
class SpectralCompletion(ClimbingMethod):
    """Minimises ``loss(X F Z') + λ Ω(F)``, where ``X X' = η K + (1 - η) I`` and ``Z Z'`` likewise with ζ.

    With values, the edges say only what was measured, so they make no two nodes alike: K comes from the data alone,
    and nodes with like values meet through the low rank of F. ``caution`` adds a weighted trace norm, in which a node
    weighs the sum over its partners of one over their number of measurements.
    """

    key = "spectral-completion"
    title = "Spectral completion"
    family = Family.COMPLETION
    summary = "Explains the whole network by a few patterns: good for drug targets, affinities and ratings."
    takes_values = True
    on_splits = True

    regularizer: Annotated[
        Literal["trace", "rank", "hilbert-schmidt"],
        Param("Kind of simplicity", "Few and weak patterns (trace), few patterns (rank), or weak ones in any number."),
    ] = "trace"
    loss: Annotated[
        Literal["squared", "logistic"], Param("Loss", "How errors count. Logistic is slower, and only for edges.")
    ] = "squared"
    penalty: Annotated[float | None, Param("Penalty", "Higher keeps fewer and weaker patterns.", 1e-6, 1e4)] = None
    eta: Annotated[
        float | None,
        Param("Trust in source data (eta)", "0 treats every source node as unique; 1 knows it only by its data.", 0, 1),
    ] = None
    zeta: Annotated[
        float | None,
        Param("Trust in target data (zeta)", "The same for targets. An undirected network uses eta.", 0, 1),
    ] = None
    rank: Annotated[
        int | None, Param("Most patterns", "The largest rank of the result. Hilbert-Schmidt has no limit.", 1, 2000)
    ] = None
    caution: Annotated[
        float | None,
        Param(
            "Caution", "For values: distrust patterns that rest on little-measured partners. 0 turns it off.", 0, 100
        ),
    ] = None
    tolerance: Annotated[float, Param("Tolerance", "Lower solves more exactly, and more slowly.", 1e-9, 0.5)] = 1e-3

    def obstacle(self, problem: Problem) -> str | None:
        if problem.values is not None and self.loss == "logistic":
            return "The logistic loss is for edges. Measured values need the squared loss."
        return super().obstacle(problem)

    def fit(self, problem: Problem, seed: int, monitor: Monitor) -> Model:
        if problem.values is None:
            return super().fit(problem, seed, monitor)
        # One model serves known and new nodes alike.
        method = replace(self, network_share=0.0)
        wanted = frozenset({Novelty.NONE}) if Novelty.NONE in problem.wanted else problem.wanted
        model = ClimbingMethod.fit(method, replace(problem, wanted=wanted), seed, monitor)
        used = {name: weight for name, weight in model.weights.items() if name != NETWORK}
        return replace(model, weights={name: weight / sum(used.values()) for name, weight in used.items()})

    def needs_once(self, problem: Problem, sizes: Sizes) -> Cost:
        rank, pairs = self.rank or (100 if problem.values is None else 16), problem.known_block.shape
        turns = 1500 * sizes.known if sizes.low_rank else sizes.cells
        step = 5e-11 * (rank + 16) * turns + rank * (1e-6 * sizes.known + 1e-9 * problem.edge_count)
        step += 1e-8 * pairs[0] * pairs[1] * (self.loss == "logistic")
        steps = 12 if problem.values is None and self.loss == "squared" else 40
        held = (1.6e5 if self.regularizer == "hilbert-schmidt" else 2e4) * sizes.nodes
        return sizes.cost(2 * sizes.eigen_seconds + steps * step, 2 * rank, held if sizes.low_rank else 8 * sizes.cells)

    def ladders(self, problem: Problem) -> dict[str, Ladder]:
        valued, ladders = problem.values is not None, {}
        if self.regularizer != "rank":
            ladders["penalty"] = Ladder(_VALUE_PENALTIES if valued else _EDGE_PENALTIES, 0.08 if valued else 0.12)
        for name, side in zip(("eta", "zeta"), (problem.rows, problem.columns)[: 2 - problem.symmetric], strict=False):
            if not valued or data_kernels(side):
                ladders[name] = Ladder(_TRUSTS, 0.5 if valued else 0.85)
        if self.regularizer == "rank" or (valued and self.regularizer == "trace"):
            fullest = min(len(problem.known_rows), len(problem.known_columns))
            ranks = [rank for rank in _RANKS if rank < 2 * fullest]
            ladders["rank"] = Ladder(ranks, min(ranks[-1], 8 if valued else 16))
        if valued and self.regularizer != "hilbert-schmidt":
            ladders["caution"] = Ladder(_CAUTIONS, 1.0)
        return ladders

    def fitter(self, kernels: Kernels, seed: int, monitor: Monitor) -> Fitter:
        problem = kernels.problem
        loss: Loss | None = None
        if problem.values is not None:
            loss = SquaredOnValues(problem)
        elif self.loss == "logistic":
            loss = LogisticOnEdges(problem, centred=True)
        solver = OperatorSolver(kernels, loss, seed, monitor.part(0, 0.5))
        monitor = monitor.part(0.5, 1)

        def fit(**settings: Any) -> Model:
            terms = replace(self, **settings)._terms(problem)
            model = solver.solve(terms, monitor)
            return model if problem.values is None else replace(model, grounds=partial(_analogy, problem, model, terms))

        return fit

    def _terms(self, problem: Problem) -> Terms:
        eta, zeta = (
            0.0 if problem.values is not None and not data_kernels(side) else trust or 0.0
            for side, trust in ((problem.rows, self.eta), (problem.columns, self.zeta))
        )
        rank = None if self.regularizer == "hilbert-schmidt" else self.rank or 100
        caution = (self.caution or 0.0) if rank and problem.values is not None else 0.0
        return Terms(self.penalty or _TIE_BREAK, eta, eta if problem.symmetric else zeta, rank, self.tolerance, caution)


def _analogy(problem: Problem, model: FactorModel, terms: Terms, rows: Indices, columns: Indices) -> Support:
    """Nodes are alike by their data, as far as those are trusted, and otherwise by the patterns in their values."""

    def likeness(nodes: Nodes, factor: Floats, degrees: Indices, trust: float) -> NodeKernel:
        sources, measured = data_kernels(nodes), degrees > 0
        patterns = Cosine(factor - factor[measured].mean(axis=0))
        shares = {name: trust / len(sources) for name in sources} | {_VALUES: 1 - trust}
        return NodeKernel(
            sources | {_VALUES: GappedKernel(patterns, np.where(measured, np.arange(len(nodes)), -1))}, shares
        )

    of_rows = likeness(problem.rows, model.left, problem.row_degrees, terms.eta)
    of_columns = likeness(problem.columns, model.right, problem.column_degrees, terms.zeta)
    return Analogy.of(Kernels(problem, of_rows, of_columns))(rows, columns)
