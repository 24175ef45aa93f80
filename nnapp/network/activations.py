"""What a neuron does with its weighted sum, each function beside its derivative.

Arrays have a row for each neuron and a column for each example. `apply` writes a = f(z) into an
array that the caller owns (NumPy's last argument), and `times_slope` multiplies an error by f'(z)
in place. On a small batch, making a new array would take longer than the arithmetic.
"""

import numpy as np

from nnapp.network.arrays import HALF, ONE, Floats


class Activation:
    """By itself this is the identity, a = z."""

    def apply(self, z: Floats, a: Floats) -> None:
        a[...] = z

    def times_slope(self, a: Floats, error: Floats) -> Floats:
        return error


class Sigmoid(Activation):
    def apply(self, z: Floats, a: Floats) -> None:
        """1 / (1 + exp(-z)), in the equal form (1 + tanh(z / 2)) / 2, which cannot overflow."""
        np.tanh(np.multiply(z, HALF, a), a)
        a *= HALF
        a += HALF

    def times_slope(self, a: Floats, error: Floats) -> Floats:
        error *= a  # f'(z) = a (1 - a)
        error *= ONE - a
        return error


class Tanh(Activation):
    def apply(self, z: Floats, a: Floats) -> None:
        np.tanh(z, a)

    def times_slope(self, a: Floats, error: Floats) -> Floats:
        error *= ONE - a * a
        return error


class ReLU(Activation):
    def apply(self, z: Floats, a: Floats) -> None:
        z.clip(0, np.inf, a)

    def times_slope(self, a: Floats, error: Floats) -> Floats:
        error *= a > 0  # the slope is 1 where the neuron fires, and 0 elsewhere
        return error


class LeakyReLU(Activation):
    LEAK = 0.01  # the slope below 0, which keeps a silent neuron learning

    def apply(self, z: Floats, a: Floats) -> None:
        np.maximum(z, np.multiply(z, self.LEAK, a), out=a)

    def times_slope(self, a: Floats, error: Floats) -> Floats:
        error *= (a > 0).astype(a.dtype).clip(self.LEAK, 1)
        return error


class Softmax(Activation):
    def apply(self, z: Floats, a: Floats) -> None:
        """exp(z) as shares of 1. Taking the largest z away first keeps exp from overflowing."""
        np.exp(z - z.max(axis=0), a)
        a /= a.sum(axis=0)

    def times_slope(self, a: Floats, error: Floats) -> Floats:
        """Every output depends on every z: da_j / dz_k = a_j ([j = k] - a_k)."""
        error -= (error * a).sum(axis=0)
        error *= a
        return error


class Threshold(Activation):
    """The perceptron: all or nothing."""

    def apply(self, z: Floats, a: Floats) -> None:
        a[...] = z > 0

    def times_slope(self, a: Floats, error: Floats) -> Floats:
        error.fill(0)  # flat on both sides of the jump, so no error gets through
        return error


ACTIVATIONS = {
    "sigmoid": Sigmoid(),
    "tanh": Tanh(),
    "relu": ReLU(),
    "leaky-relu": LeakyReLU(),
    "identity": Activation(),
    "softmax": Softmax(),
    "threshold": Threshold(),
}


def activate(name: str, z: Floats) -> Floats:
    """f(z) as a new array, for callers in no hurry."""
    a = np.empty_like(z)
    ACTIVATIONS[name].apply(z, a)
    return a


def slope(name: str, z: Floats) -> Floats:
    """f'(z) as a new array."""
    return ACTIVATIONS[name].times_slope(activate(name, z), np.ones_like(z))
