"""Matrix products, each by the quickest route for its shape."""

import ctypes
from collections.abc import Callable
from functools import cache

import numpy as np

from nnapp.network.arrays import Floats
from nnapp.network.kernels.cores import use_one_blas_thread
from nnapp.network.kernels.memory import aligned

SMALL = 1_000_000  # multiplications up to which OpenBLAS does not first repack the matrices


def times(left: Floats, columns: int) -> Callable[[Floats, Floats], object]:
    """A function (right, out) that sets out = left @ right, where `right` has so many columns."""
    fitting = (rows for rows in (32, 16, 8, 4) if rows * left.shape[1] * columns <= SMALL)
    strip = next((rows for rows in fitting if len(left) % rows == 0), 0)
    if left.size * columns <= SMALL or not strip or not left.flags.c_contiguous:
        return left.dot
    strips, packed = (
        left.reshape(-1, strip, left.shape[1]),
        aligned((left.shape[1], columns), left.dtype),
    )

    def by_strips(right: Floats, out: Floats) -> None:
        if not right.flags.c_contiguous:
            packed[...] = right
            right = packed
        np.matmul(strips, right, out.reshape(-1, strip, columns))

    return by_strips


def add_product(to: Floats, scale: float, left: Floats, right: Floats) -> None:
    """to += scale * left @ right.T, in one BLAS call that stores no product.

    BLAS counts down the columns, so it sees each matrix transposed.
    """
    by_rows = not right.flags.f_contiguous
    if to.size * right.shape[1] > 2 * SMALL and to.dtype == np.float32:
        _add_product_unlocked(to, scale, left, right)
    else:
        gemm_for(to.dtype)(scale, right.T if by_rows else right, left.T, 1.0, to.T, by_rows, 0, 1)


@cache
def gemm_for(dtype: np.dtype) -> Callable[..., object]:
    from scipy.linalg import blas  # slow to import, and reading a digit does not need it

    use_one_blas_thread()  # SciPy brings its own copy of BLAS
    gemm: Callable[..., object] = blas.sgemm if dtype == np.float32 else blas.dgemm
    return gemm


def _add_product_unlocked(to: Floats, scale: float, left: Floats, right: Floats) -> None:
    """The same call, made through ctypes, which lets other threads run meanwhile."""
    by_rows = not right.flags.f_contiguous
    left, right = (np.ascontiguousarray(a, to.dtype) for a in (left, right if by_rows else right.T))
    if not to.flags.c_contiguous or to.shape != (len(left), right.shape[int(not by_rows)]):
        raise ValueError("BLAS would write outside the array")
    (rows, columns), examples = to.shape, left.shape[1]
    m, n, k = (ctypes.byref(ctypes.c_int(size)) for size in (columns, rows, examples))
    alpha, beta = (ctypes.byref(ctypes.c_float(factor)) for factor in (scale, 1))
    a, b, c = right.ctypes.data, left.ctypes.data, to.ctypes.data
    _sgemm()(
        b"T" if by_rows else b"N", b"N", m, n, k, alpha, a, k if by_rows else m, b, k, beta, c, m
    )


@cache
def _sgemm() -> Callable[..., None]:
    from scipy.linalg import cython_blas

    use_one_blas_thread()
    capsule, python = cython_blas.__pyx_capi__["sgemm"], ctypes.pythonapi
    name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", python))
    address = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
        ("PyCapsule_GetPointer", python)
    )
    return ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 13)(address(capsule, name(capsule)))
