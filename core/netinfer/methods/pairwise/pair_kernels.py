"""Kernels between pairs, and the model that weights on training pairs make with them."""

from dataclasses import replace
from typing import Annotated, Literal, NamedTuple, TypeAlias

import numpy as np
from scipy.sparse import csr_array, diags_array

from netinfer.arrays import Floats, Indices, Sparse
from netinfer.compute.linalg import matmul
from netinfer.compute.sparse import single, sparse_times
from netinfer.data import Problem
from netinfer.kernels import Kernels
from netinfer.kernels.low_rank.split import Split
from netinfer.methods.pairwise.chain import ChainModel
from netinfer.params import Param
from netinfer.scoring import FactorModel
from netinfer.scoring.analogy import Analogy

PairKernelName: TypeAlias = Literal["tppk+mlpk", "tppk", "mlpk", "direct-product", "direct-sum"]
PairKernelSetting: TypeAlias = Annotated[
    PairKernelName | None,
    Param(
        "Pair kernel",
        "When two pairs count as alike. TPPK and the direct product: their ends are alike. MLPK: their ends differ in "
        "the same way. Direct sum: either end is alike. Automatic is TPPK + MLPK if undirected, "
        "else the direct product.",
    ),
]


class PairKernel(NamedTuple):
    """The weights of three terms in the kernel between pairs (u, v) and (a, b).

    Ordered pairs have ``product`` K_ua G_vb and ``sum`` K_ua + G_vb. Unordered pairs add the same with a and b swapped,
    which makes the product TPPK, and have ``metric`` (K_ua - K_ub - K_va + K_vb)², which is MLPK.
    """

    product: float = 0.0
    metric: float = 0.0
    sum: float = 0.0

    @staticmethod
    def named(name: PairKernelName | None, symmetric: bool) -> "PairKernel":
        return _BY_NAME[name or ("tppk+mlpk" if symmetric else "direct-product")]


_BY_NAME = {
    "tppk+mlpk": PairKernel(product=1.0, metric=1.0),
    "tppk": PairKernel(product=1.0),
    "mlpk": PairKernel(metric=1.0),
    "direct-product": PairKernel(product=1.0),
    "direct-sum": PairKernel(sum=1.0),
}


def pair_kernel_obstacle(name: PairKernelName | None, symmetric: bool) -> str | None:
    if name and "pk" in name and not symmetric:
        return "TPPK and MLPK ignore the order of a pair, so they need an undirected network. Use the direct product."
    return None


def weight_matrix(rows: Indices, columns: Indices, weights: Floats, problem: Problem) -> Sparse:
    """Weights on distinct pairs of known nodes as a matrix, symmetric if the pairs are unordered."""
    matrix = csr_array((weights.astype(np.float32), (rows, columns)), shape=problem.known_block.shape)
    matrix.eliminate_zeros()
    return csr_array(matrix + matrix.T) if problem.symmetric else matrix


def pairwise_factors(
    rows: Floats, columns: Floats, terms: PairKernel, weights: Floats
) -> tuple[Floats, Floats, Floats]:
    """``left``, and offsets for rows and columns, such that ``left @ columns.T`` plus the offsets scores every pair.

    With weights A and their Laplacian L, the product term is K A G and the metric term M_uu + M_vv - 2 M_uv for
    M = K L K, so no kernel between pairs is needed.
    """
    row_totals = weights.sum(axis=1)
    row_offsets, column_offsets = terms.sum * (rows @ row_totals), terms.sum * (columns @ weights.sum(axis=0))
    left = matmul(rows, weights)
    if not terms.metric:
        left *= terms.product
        return left, row_offsets, column_offsets
    laplacian_part = rows * row_totals - left
    offsets = row_offsets + terms.metric * np.einsum("ij,ij->i", laplacian_part, rows)
    return terms.product * left - 2 * terms.metric * laplacian_part, offsets, offsets


def split_model(rows: Split, columns: Split, terms: PairKernel, weights: Sparse, bias: float) -> ChainModel:
    """The scores of `pairwise_factors`, on split kernels."""
    totals, column_totals = (weights.sum(axis=axis).astype(np.float32) for axis in (1, 0))
    row_offsets = terms.sum * rows.times(totals[:, None])[:, 0]
    column_offsets = terms.sum * columns.times(column_totals[:, None])[:, 0]
    middle = terms.product * weights
    if terms.metric:
        laplacian, nodes = csr_array(diags_array(totals) - weights), np.arange(len(row_offsets))
        middle = csr_array(middle - 2 * terms.metric * laplacian)
        distances = _between(rows, laplacian, rows).score_pairs(nodes, nodes)
        row_offsets = column_offsets = row_offsets + terms.metric * distances
    return replace(_between(rows, middle, columns), row_offsets=row_offsets + bias, column_offsets=column_offsets)


def _between(rows: Split, middle: Sparse, columns: Split) -> ChainModel:
    """``K middle G``. Where the two kernels are one, the middle is symmetric."""
    image = sparse_times(middle, columns.known_features)
    near = sparse_times(rows.sparse, image)
    across = (
        near if rows is columns else sparse_times(columns.sparse, sparse_times(single(middle.T), rows.known_features))
    )
    near = near + matmul(rows.features, matmul(rows.known_features.T, image))
    return ChainModel(
        left=np.hstack([near, rows.features]),
        right=np.hstack([columns.features, across]),
        head=(rows.sparse, middle),
        tail=(columns.sparse,),
    )


def dense_model(kernels: Kernels, terms: PairKernel, weights: Floats, bias: float) -> FactorModel:
    rows, columns = kernels.to_known_rows, kernels.to_known_columns
    left, row_offsets, column_offsets = pairwise_factors(rows, columns, terms, weights.astype(np.float32, copy=False))
    return FactorModel(
        left=left,
        right=columns,
        row_offsets=row_offsets + bias,
        column_offsets=column_offsets,
        grounds=Analogy.of(kernels, weights),
    )
