"""The known nodes as points whose inner products are their kernel, for a method that learns a map of those points."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from netinfer.arrays import Floats
from netinfer.compute.linalg import matmul
from netinfer.compute.sparse import sparse_times
from netinfer.kernels import Kernels
from netinfer.progress import Monitor


class Features(NamedTuple):
    """For the points F: the ``values`` on the diagonal of F' F, products with F and F', and F for all nodes."""

    values: Floats
    times: Callable[[Floats], Floats]
    transposed_times: Callable[[Floats], Floats]
    everyone_times: Callable[[Floats], Floats]


def features_of(kernels: Kernels, monitor: Monitor) -> Features:
    if not kernels.low_rank:
        values, vectors = kernels.centred_spectrum(monitor)
        points = vectors * np.sqrt(values)
        return Features(
            values,
            lambda factor: matmul(points, factor),
            lambda places: matmul(points.T, places),
            lambda factor: kernels.to_known_rows @ (vectors / np.sqrt(values) @ factor).astype(np.float32),
        )

    # A coordinate for each leading eigenvector, and one for each node, which the square root of the bulk spreads.
    kernel = kernels.deflations(monitor)[0]
    count, roots = len(kernel.values), np.sqrt(kernel.values)[:, None]
    low, high = np.sqrt(kernel.bulk).tolist()

    def bulk_root(columns: Floats) -> Floats:
        root: Floats = (high + low) / 2 * columns + (high - low) / 2 * sparse_times(kernel.slope, columns)
        return root

    def times(factor: Floats) -> Floats:
        factor = factor.astype(np.float32)
        bulk = bulk_root(factor[count:])
        return bulk + matmul(kernel.vectors, roots * factor[:count] - matmul(kernel.vectors.T, bulk))

    def transposed_times(places: Floats) -> Floats:
        places = places.astype(np.float32)
        along = matmul(kernel.vectors.T, places)
        return np.vstack([roots * along, bulk_root(places - matmul(kernel.vectors, along))])

    values = np.r_[kernel.values, np.full(len(kernel.vectors), kernel.centre, np.float32)]
    return Features(values, times, transposed_times, lambda factor: kernel.extended(times(factor)))
