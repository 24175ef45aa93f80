"""Arrays that suit the processor."""

from math import prod

import numpy as np
from numpy.typing import DTypeLike

from nnapp.network.arrays import Floats

LINE = 16  # float32 numbers in one of the processor's cache lines


def aligned(shape: tuple[int, ...], dtype: DTypeLike) -> Floats:
    """Zeros that begin on a cache line, as every row does if its length is a multiple of LINE."""
    size = prod(shape)
    spare: Floats = np.zeros(size + LINE, dtype)
    start = -spare.ctypes.data % 64 // spare.itemsize
    return spare[start : start + size].reshape(shape)


def flush_tiny(step: int, *sums: Floats) -> None:
    """Now and then, clear what has faded to almost nothing, since such numbers are very slow."""
    if step % 200 == 0:
        for values in sums:
            values *= np.abs(values) > 1e-25
