import numpy as np
import pytest
from scipy.sparse import random_array

from netinfer.compute import linalg, sparse
from netinfer.compute.threads import in_threads, one_blas_thread
from netinfer.progress import Monitor


@pytest.mark.parametrize("form", ["tall", "wide", "sparse"])
@one_blas_thread
def test_a_product_in_threads_is_right_and_rounds_as_on_one_thread(form):
    random = np.random.default_rng(0)
    tall = random.standard_normal((3001, 200), dtype=np.float32)
    times, first, second = {
        "tall": (linalg.matmul, tall, tall[:200]),
        "wide": (linalg.matmul, tall.T, tall),
        "sparse": (sparse.sparse_times, random_array((2000, 3001), density=0.02, format="csr", rng=0), tall),
    }[form]
    product = times(first, second)
    np.testing.assert_allclose(product, first @ second.astype(np.float64), rtol=1e-4, atol=1e-3)
    np.testing.assert_array_equal(product, in_threads(lambda _: times(first, second), [0, 1], Monitor())[0])
