"""Solving for the operator F in the scores ``X F Z'``, where X and Z are square roots of the two kernels.

The trace norm is the least ``½(‖U‖² + ‖V‖²)`` over ``F = U V'``, and the Hilbert-Schmidt norm is the same with V held
at the identity. In the kernels' eigenbases the curvature in U, for a given V, is diagonal when every pair is observed.
That gives a closed form for the squared loss on edges, and a preconditioner for everything else.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import diags_array
from scipy.sparse.linalg import aslinearoperator

from netinfer.arrays import Floats
from netinfer.compute.lazy import lazy
from netinfer.compute.threads import checkpoint
from netinfer.data import Problem
from netinfer.kernels import Kernels
from netinfer.methods.algebra.descent import Slope, divider, minimize, rounds
from netinfer.methods.completion.basis import Operator, bases_of
from netinfer.methods.completion.losses import Loss
from netinfer.progress import Monitor
from netinfer.scoring import FactorModel

_OFFSET_PENALTY = 4.0


@dataclass(frozen=True)
class Terms:
    """What to solve for. A ``rank`` of None means the Hilbert-Schmidt norm."""

    penalty: float
    eta: float
    zeta: float
    rank: int | None
    tolerance: float
    caution: float


class OperatorSolver:
    """Solves one problem under changing terms, for edges each time starting from the last solution.

    With a ``loss``, rows and columns also get offsets, which are smooth in the same kernels. Without one, the loss is
    the squared error on the whole known block.
    """

    def __init__(self, kernels: Kernels, loss: Loss | None, seed: int, monitor: Monitor) -> None:
        self._problem = problem = kernels.problem
        self._loss, self._seed, self._large = loss, seed, kernels.low_rank
        self._target = problem.known_block if loss is None else -loss.slope_at_zero
        self._rows, self._columns = bases_of(kernels, self._target, seed, monitor)
        self._last: tuple[Floats, Floats] | None = None

    def solve(self, terms: Terms, monitor: Monitor) -> FactorModel:
        x, z = self._rows.roots(terms.eta), self._columns.roots(terms.zeta)
        pull = _diagonal(x) @ self._pull @ _diagonal(z) if self._large else x * self._pull * z.T
        left, right = self._start(pull, x, z, terms.rank)
        penalty = terms.penalty * (1.0 if terms.rank is None else self._strongest)
        if self._loss is None:
            left, right = _alternate(pull, left, right, x, z, penalty, terms, monitor)
            self._last = left * x, right * z
            return factor_model(
                self._problem, self._rows.extend(left, terms.eta), self._columns.extend(right, terms.zeta)
            )
        left, right, *offsets = self._descend(self._loss, left, right, x, z, penalty, terms, monitor)
        # Among few measurements a warm start keeps the last solution's quirks, and settings then compare unfairly.
        self._last = (left * x, right * z) if self._problem.values is None else None
        left = self._rows.extend(np.hstack([left, offsets[0]]), terms.eta)
        right = self._columns.extend(np.hstack([right, offsets[1]]), terms.zeta)
        left, right = _with_ones(left, right)
        left[:, -2] += self._loss.level
        return factor_model(self._problem, left.astype(np.float64) * self._loss.unit, right.astype(np.float64))

    @lazy
    def _pull(self) -> Operator:
        """What the operator has to explain, in the eigenbases: the loss's slope at zero, less what offsets explain."""
        rows, columns = (side.vectors if self._loss is None else side.centred() for side in (self._rows, self._columns))
        return rows.T @ ((aslinearoperator(self._target) if self._large else self._target) @ columns)

    @lazy
    def _strongest(self) -> float:
        """The trace-norm penalty that leaves no pattern when there are no attributes.

        As the unit of penalties it does not move with eta and zeta, so these can be tuned one at a time.
        """
        return max(float(self._leading(self._pull, 1, passes=15)[1][0]), 1e-3)

    def _leading(self, matrix: Operator, rank: int, passes: int) -> tuple[Floats, Floats, Floats]:
        """A randomised singular value decomposition."""
        # Drawn at the nodes, so that nothing depends on the signs that eigenvectors happen to get.
        shape = self._columns.vectors.shape[0], min(rank + 5, *self._problem.known_block.shape)
        right = self._columns.vectors.T @ np.random.default_rng(self._seed).standard_normal(shape, np.float32)
        for _ in range(passes):
            checkpoint()
            right = np.linalg.qr(matrix.T @ (matrix @ right))[0]
        left, strengths, turn = np.linalg.svd(matrix @ right, full_matrices=False)
        return left[:, :rank], strengths[:rank], right @ turn[:rank].T

    def _start(self, pull: Operator, x: Floats, z: Floats, rank: int | None) -> tuple[Floats, Floats]:
        if rank is None:
            width = self._columns.rank
            return np.zeros((len(x), width), np.float32), np.eye(len(z), width, dtype=np.float32)
        # A pattern that is exactly zero could never grow, so all start a little off it.
        left, right = (0.03 * factor for factor in self._leading(pull, rank, passes=1)[::2])
        if self._last is not None:
            order = np.argsort(-np.square(self._last[0]).sum(axis=0))[:rank]
            for factor, last, roots in zip((left, right), self._last, (x, z), strict=True):
                factor[:, : len(order)] += last[:, order] / np.where(roots > 0, roots, np.inf)
        return left, right

    def _descend(
        self,
        loss: Loss,
        left: Floats,
        right: Floats,
        x: Floats,
        z: Floats,
        penalty: float,
        terms: Terms,
        monitor: Monitor,
    ) -> list[Floats]:
        rows, columns = self._rows.vectors, self._columns.vectors
        fixed = terms.rank is None
        row_weight, column_weight = loss.curvature * x * x, loss.curvature * z * z
        # A node's factor is known the worse the fewer measurements it has, and its partners inherit that doubt.
        measured = self._problem.known_block
        doubts = [
            (terms.caution * (side @ (1 / side.sum(axis=0))))[:, None].astype(np.float32)
            for side in (measured, measured.T)
        ]

        held = columns @ (z * right) if fixed else right

        def slope(point: Sequence[Floats]) -> Slope:
            a, b, u = point[:3]
            v = right if fixed else point[3]
            at_columns = np.hstack([held, columns @ (z * b)]) if fixed else columns @ (z * np.hstack([v, b]))
            at_rows, at_columns = _with_ones(rows @ (x * np.hstack([u, a])), at_columns)
            value, by_row, by_column = loss.at(at_rows, at_columns, monitor)
            by_row = by_row[:, :-1]
            by_column = by_column[:, -1:] if fixed else np.delete(by_column, -2, axis=1)
            if terms.caution:
                for doubt, factor, by_node in zip(doubts, (at_rows, at_columns), (by_row, by_column), strict=True):
                    value += float((doubt * np.square(factor[:, :-2])).sum(dtype=np.float64)) / 2
                    by_node[:, :-1] += doubt * factor[:, :-2]
            by_row, by_column = x * (rows.T @ by_row), z * (columns.T @ by_column)
            gradient = [by_row[:, -1:], by_column[:, -1:], by_row[:, :-1], by_column[:, :-1]][: len(point)]
            penalties = [_OFFSET_PENALTY, _OFFSET_PENALTY, penalty, penalty][: len(point)]
            divide: list[Callable[[Floats], Floats]] = [
                lambda part: part / (row_weight * len(z) + _OFFSET_PENALTY),
                lambda part: part / (column_weight * len(x) + _OFFSET_PENALTY),
            ]
            if fixed:
                divide.append(lambda part: part / (row_weight * (z * z)[: right.shape[1]].T + penalty))
            else:
                divide.append(divider(row_weight, z * v, penalty + doubts[0].mean() * x * x))
                divide.append(divider(column_weight, x * u, penalty + doubts[1].mean() * z * z))
            for part, weight, derivative in zip(point, penalties, gradient, strict=True):
                value += weight * float(np.square(part).sum(dtype=np.float64)) / 2
                derivative += weight * part
            return Slope(value, gradient, divide)

        start = [np.zeros_like(x), np.zeros_like(z), left, right]
        found = minimize(slope, start[:3] if fixed else start, terms.tolerance, monitor)
        return [found[2], right if fixed else found[3], found[0], found[1]]


def factor_model(problem: Problem, left: Floats, right: Floats) -> FactorModel:
    """The product of two factors, averaged with its transpose if the network is undirected."""
    if problem.symmetric:
        left, right = np.hstack([left, right]) / 2, np.hstack([right, left])
    return FactorModel(left=left, right=right)


def _alternate(
    target: Operator, left: Floats, right: Floats, x: Floats, z: Floats, penalty: float, terms: Terms, monitor: Monitor
) -> tuple[Floats, Floats]:
    if terms.rank is None:
        return target @ right / (np.square(x * z[: right.shape[1]].T) + penalty), right
    previous, step = np.zeros(1), 1 + len(x) // 128
    for _ in rounds(monitor):
        left = divider(x * x, z * right, penalty)(target @ right)
        right = divider(z * z, x * left, penalty)(target.T @ left)
        left, right = _balanced(left, right)
        current = (x * left)[::step] @ (z * right).T
        if np.linalg.norm(current - previous) <= np.sqrt(terms.tolerance) * 0.3 * np.linalg.norm(current) + 1e-9:
            break
        previous = current
    return left, right


def _diagonal(column: Floats) -> Operator:
    return aslinearoperator(diags_array(column[:, 0]))


def _balanced(left: Floats, right: Floats) -> tuple[Floats, Floats]:
    """The factors of least norm with the same product. Alternating alone nears them very slowly at a low penalty."""
    (first, first_root), (second, second_root) = _orthonormal(left), _orthonormal(right)
    turn, strengths, other_turn = np.linalg.svd(first_root @ second_root.T)
    roots = np.sqrt(np.where(strengths > 1e-12, strengths, 0))
    return left @ (first @ turn * roots).astype(np.float32), right @ (second @ other_turn.T * roots).astype(np.float32)


def _orthonormal(factor: Floats) -> tuple[Floats, Floats]:
    """A matrix that makes the factor's columns orthonormal, and its inverse."""
    exact = factor.astype(np.float64)
    squares, axes = np.linalg.eigh(exact.T @ exact)
    lengths = np.sqrt(squares.clip(1e-12 * squares[-1] + 1e-30))
    return axes / lengths, (axes * lengths).T


def _with_ones(left: Floats, right: Floats) -> tuple[Floats, Floats]:
    """Factors whose last columns are offsets, widened so that their product adds those offsets."""
    return np.insert(left, left.shape[1], 1, axis=1), np.insert(right, -1, 1, axis=1)
