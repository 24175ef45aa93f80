"""An array that is still on disk."""

from collections.abc import Callable
from math import prod
from typing import Any, NamedTuple

import numpy as np


class Stored(NamedTuple):
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    read: Callable[[], Any]

    @property
    def size(self) -> int:
        return prod(self.shape)
