"""Names for the kinds of array that pass between modules."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Pixels = NDArray[np.uint8]  # 0 is paper and 255 is full ink
Mask = NDArray[np.bool_]
Fingerprints = NDArray[np.uint32]  # a checksum of each example, by which it is known again

# As arrays, so that NumPy need not convert them on every call.
HALF, ONE = np.array(0.5, np.float32), np.array(1, np.float32)
