"""How wrong the outputs a are, given the targets y, each cost beside its derivative."""

import numpy as np

from nnapp.network.activations import Activation, Softmax
from nnapp.network.arrays import Floats


class Quadratic:
    def of(self, f: Activation, z: Floats, a: Floats, y: Floats) -> Floats:
        """The cost of each example, which is a column."""
        costs: Floats = ((y - a) ** 2).sum(axis=0) / 2
        return costs

    def output_error(self, f: Activation, a: Floats, y: Floats) -> Floats:
        return f.times_slope(a, a - y)  # delta = dC/da * f'(z), and dC/da = a - y


class CrossEntropy:
    """For sigmoid or softmax outputs."""

    def of(self, f: Activation, z: Floats, a: Floats, y: Floats) -> Floats:
        """Worked from z, because a can round to exactly 0 or 1, where ln fails."""
        if isinstance(f, Softmax):  # -y ln a
            shifted = z - z.max(axis=0)
            terms = y * (np.log(np.exp(shifted).sum(axis=0)) - shifted)
        else:  # -y ln a - (1 - y) ln(1 - a)
            terms = np.maximum(z, 0) - y * z + np.log1p(np.exp(-np.abs(z)))
        costs: Floats = terms.sum(axis=0)
        return costs

    def output_error(self, f: Activation, a: Floats, y: Floats) -> Floats:
        return a - y  # f'(z) cancels, so a saturated output still learns


class Mistakes:
    """For a perceptron, whose output is 0 or 1 and has no slope to follow."""

    def of(self, f: Activation, z: Floats, a: Floats, y: Floats) -> Floats:
        costs: Floats = np.abs(a - y).sum(axis=0)
        return costs

    def output_error(self, f: Activation, a: Floats, y: Floats) -> Floats:
        return a - y  # so a step is the perceptron rule: w += rate (y - a) x


Cost = Quadratic | CrossEntropy | Mistakes
COSTS: dict[str, Cost] = {"quadratic": Quadratic(), "cross-entropy": CrossEntropy()}
