"""What a neuron does with its weighted sum, each function beside its derivative.

Arrays have one row for each neuron and one column for each example. Results are written into
arrays that the caller owns (NumPy's last argument), because on a small batch making a new array
takes longer than the arithmetic.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy import add, multiply, subtract, tanh

from nnapp.network.arrays import Floats

# As an array, so that NumPy need not convert it on every call.
HALF = np.array(0.5, np.float32)


class Activation(NamedTuple):
    apply: Callable[[Floats, Floats], None]  # (z, a): sets a = f(z)
    chain: Callable[[Floats, Floats, Floats], None]  # (a, error, spare): error *= f'(z)


def sigmoid(z: Floats, a: Floats) -> None:
    """1 / (1 + exp(-z)), in the equal form (1 + tanh(z / 2)) / 2, which cannot overflow."""
    multiply(z, HALF, a)
    tanh(a, a)
    multiply(a, HALF, a)
    add(a, HALF, a)


def sigmoid_chain(a: Floats, error: Floats, spare: Floats) -> None:
    """sigmoid'(z) = a (1 - a), so the error becomes error a - error a a."""
    multiply(error, a, error)
    multiply(error, a, spare)
    subtract(error, spare, error)


def hyperbolic_tangent(z: Floats, a: Floats) -> None:
    tanh(z, a)


def hyperbolic_tangent_chain(a: Floats, error: Floats, spare: Floats) -> None:
    """tanh'(z) = 1 - a a."""
    multiply(a, a, spare)
    subtract(1, spare, spare)
    multiply(error, spare, error)


def relu(z: Floats, a: Floats) -> None:
    np.maximum(z, 0, out=a)


def relu_chain(a: Floats, error: Floats, spare: Floats) -> None:
    """The slope is 1 where the neuron fires and 0 elsewhere."""
    multiply(error, np.sign(a, spare), error)


def softmax(z: Floats, a: Floats) -> None:
    """exp(z) as shares of 1. Taking the largest z away first keeps exp from overflowing."""
    np.exp(z - z.max(axis=0), a)
    a /= a.sum(axis=0)


def softmax_chain(a: Floats, error: Floats, spare: Floats) -> None:
    """Every output depends on every z: da_j / dz_k = a_j ([j = k] - a_k)."""
    error -= multiply(error, a, spare).sum(axis=0)
    error *= a


def threshold(z: Floats, a: Floats) -> None:
    """The perceptron: all or nothing."""
    a[...] = z > 0


def threshold_chain(a: Floats, error: Floats, spare: Floats) -> None:
    """Flat on both sides of the jump, so no error gets through."""
    error.fill(0)


ACTIVATIONS = {
    "sigmoid": Activation(sigmoid, sigmoid_chain),
    "tanh": Activation(hyperbolic_tangent, hyperbolic_tangent_chain),
    "relu": Activation(relu, relu_chain),
    "softmax": Activation(softmax, softmax_chain),
    "threshold": Activation(threshold, threshold_chain),
}


def activate(name: str, z: Floats) -> Floats:
    """f(z) as a new array, for callers in no hurry."""
    a = np.empty_like(z)
    ACTIVATIONS[name].apply(z, a)
    return a


def slope(name: str, z: Floats) -> Floats:
    """f'(z) as a new array."""
    result = np.ones_like(z)
    ACTIVATIONS[name].chain(activate(name, z), result, np.empty_like(z))
    return result
