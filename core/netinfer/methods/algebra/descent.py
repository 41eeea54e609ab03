"""Preconditioned L-BFGS, in the precision of its start.

SciPy's takes no preconditioner and works in double precision, which makes these problems many times slower.
It also holds the GIL.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from netinfer.arrays import Floats
from netinfer.progress import Monitor

_MOST_ROUNDS = 1000
_MEMORY = 5
_HALVINGS = 20
_NEARLY_PERFECT = 0.01  # A value that falls to zero, as for equal measurements, always gains a large share.


class Slope(NamedTuple):
    """A function at a point made of several arrays. ``dividers`` divide each by a guess of its curvature."""

    value: float
    gradient: Sequence[Floats]
    dividers: Sequence[Callable[[Floats], Floats]]


def rounds(monitor: Monitor) -> Iterator[int]:
    """Count the rounds of a loop that ends when it converges, reporting ever slower progress."""
    for done in range(_MOST_ROUNDS):
        monitor.step(done / (done + 20))
        yield done


def minimize(
    function: Callable[[Sequence[Floats]], Slope],
    start: Sequence[Floats],
    tolerance: float,
    monitor: Monitor,
    patience: int = _MEMORY,
) -> list[Floats]:
    """Stops once ``patience`` steps together gain less than ``tolerance`` of the value. No step raises the value."""
    cuts = np.cumsum([part.size for part in start])[:-1]

    def parts(vector: Floats) -> list[Floats]:
        return [piece.reshape(part.shape) for piece, part in zip(np.split(vector, cuts), start, strict=True)]

    def flat(pieces: Sequence[Floats]) -> Floats:
        return np.concatenate([piece.ravel() for piece in pieces], dtype=start[0].dtype)

    def newton(vector: Floats) -> Floats:
        return flat([divide(part) for divide, part in zip(here.dividers, parts(vector), strict=True)])

    point = flat(start)
    here = function(parts(point))
    gradient = flat(here.gradient)
    history: deque[tuple[Floats, Floats, float]] = deque(maxlen=_MEMORY)
    values = deque([here.value], maxlen=patience)
    for _ in rounds(monitor):
        step, shares = -gradient, []
        for moved, turned, product in reversed(history):
            shares.append(float(np.vdot(moved, step)) / product)
            step -= shares[-1] * turned
        step = newton(step)
        if history:
            _, turned, product = history[-1]
            step *= product / float(np.vdot(turned, newton(turned)))
        for moved, turned, product in history:
            step += (shares.pop() - float(np.vdot(turned, step)) / product) * moved
        for _ in range(_HALVINGS):
            there = function(parts(point + step))
            if there.value < here.value + 1e-4 * min(float(np.vdot(gradient, step)), 0):
                break
            step /= 2
        else:
            break
        turned = flat(there.gradient) - gradient
        if (product := float(np.vdot(step, turned))) > 1e-20:
            history.append((step, turned, product))
        point, here, gradient = point + step, there, gradient + turned
        values.append(here.value)
        if len(values) == patience and values[0] - here.value <= tolerance * max(here.value, _NEARLY_PERFECT):
            break
    return parts(point)


def divider(weights: Floats | float, other: Floats, penalty: Floats | float) -> Callable[[Floats], Floats]:
    """Division of a factor's row i by ``weights[i] · other'other + penalty[i] · I``, its curvature in a product."""
    strengths, axes = np.linalg.eigh(other.T @ other)
    curvatures = weights * strengths.clip(0) + penalty
    return lambda part: (part @ axes / curvatures) @ axes.T
