"""How wrong the outputs are. Arrays have one column for each example."""

import numpy as np

from nnapp.network.arrays import Floats


def example_costs(cost: str, output: str, z: Floats, a: Floats, y: Floats) -> Floats:
    """The cost of each example, given the last layer's sums z, its outputs a and the targets y."""
    terms: Floats
    if cost == "quadratic":
        terms = (y - a) ** 2 / 2
    # Cross-entropy is worked from z, because a can round to exactly 0 or 1, where ln fails.
    elif output == "softmax":  # -y ln a
        shifted = z - z.max(axis=0)
        terms = y * (np.log(np.exp(shifted).sum(axis=0)) - shifted)
    else:  # -y ln a - (1 - y) ln(1 - a)
        terms = np.maximum(z, 0) - y * z + np.log1p(np.exp(-np.abs(z)))
    totals: Floats = terms.sum(axis=0)
    return totals
