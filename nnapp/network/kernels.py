"""Making matrix work suit the processor: its two cores and its cache.

BLAS has threads of its own, but they spin while they wait, so one busy neighbour (the window, say)
can make them many times slower than a single thread. Here BLAS keeps to one thread, and large jobs
are cut into the same two halves every time, so the numbers never depend on the machine's load.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import numpy as np
from numpy.typing import DTypeLike
from threadpoolctl import threadpool_limits

from nnapp.network.arrays import Floats

# Multiplications in a matrix product from which waking a second core pays.
WORTH_SHARING = 20_000_000
SMALL = 1_000_000  # up to here, OpenBLAS multiplies without first repacking the matrices
LINE = 16  # float32 numbers in one of the processor's cache lines

_second_core = ThreadPoolExecutor(1, thread_name_prefix="second-core")


def use_one_blas_thread() -> None:
    """Applies to the whole process, and to the BLAS libraries loaded so far."""
    threadpool_limits(1, user_api="blas")


def in_halves(work: Callable[[slice], object], count: int) -> None:
    """Call `work` on each half of range(count), at the same time if the second core is free."""
    first, second = slice(0, count // 2), slice(count // 2, count)
    offered = _second_core.submit(copy_context().run, work, second)  # carries np.errstate along
    work(first)
    if offered.cancel():
        work(second)
    else:
        offered.result()


def product_with(left: Floats, columns: int) -> Callable[[Floats, Floats], object]:
    """The quickest function (right, out) that sets out = left @ right, for this shape."""
    size = left.size * columns
    if size >= WORTH_SHARING:
        return lambda right, out: in_halves(
            lambda rows: np.matmul(left[rows], right, out[rows]), len(left)
        )
    if size > SMALL >= size // len(left) * 32 and len(left) % 32 == 0 and left.flags.c_contiguous:
        strips = left.reshape(-1, 32, left.shape[1])
        return lambda right, out: np.matmul(strips, right, out.reshape(-1, 32, columns))
    return left.dot


def aligned(rows: int, columns: int, dtype: DTypeLike) -> Floats:
    """Zeros that begin on a cache line, as every row does if `columns` is a multiple of LINE."""
    spare: Floats = np.zeros(rows * columns + LINE, dtype)
    start = -spare.ctypes.data % 64 // spare.itemsize
    return spare[start : start + rows * columns].reshape(rows, columns)
