"""Matrix products, each by the quickest route for its shape."""

from collections.abc import Callable
from functools import cache

import numpy as np

from nnapp.network.arrays import Floats
from nnapp.network.kernels.cores import use_one_blas_thread

SMALL = 1_000_000  # multiplications up to which OpenBLAS does not first repack the matrices
STRIP = 32


def times(left: Floats, columns: int) -> Callable[[Floats, Floats], object]:
    """A function (right, out) that sets out = left @ right, where `right` has so many columns."""
    size = left.size * columns
    if (
        size > SMALL >= size // len(left) * STRIP
        and len(left) % STRIP == 0
        and left.flags.c_contiguous
    ):
        strips = left.reshape(-1, STRIP, left.shape[1])
        return lambda right, out: np.matmul(strips, right, out.reshape(-1, STRIP, columns))
    return left.dot


def add_product(to: Floats, scale: float, left: Floats, right: Floats) -> None:
    """to += scale * left @ right.T"""
    if to.size * right.shape[1] > 8 * SMALL:
        to += (scale * left) @ right.T  # this lets other threads run meanwhile
    # One BLAS call, which stores no product. BLAS counts down the columns, so it sees each transposed.
    elif right.flags.f_contiguous:
        gemm_for(to.dtype)(scale, right, left.T, 1.0, to.T, 0, 0, 1)
    else:
        gemm_for(to.dtype)(scale, right.T, left.T, 1.0, to.T, 1, 0, 1)


@cache
def gemm_for(dtype: np.dtype) -> Callable[..., object]:
    from scipy.linalg import blas  # slow to import, and reading a digit does not need it

    use_one_blas_thread()  # SciPy brings its own copy of BLAS
    gemm: Callable[..., object] = blas.sgemm if dtype == np.float32 else blas.dgemm
    return gemm
