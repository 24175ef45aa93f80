"""A fully connected network, and backpropagation.

Each layer is one matrix, Theta = [b W], with a row for each neuron. Its input has a constant 1 on
top, so one product gives W a + b. A batch is a matrix with one column for each example.

    z     = W a_prev + b                       Pass.forward
    a     = f(z)
    delta = dC/da * f'(z)                      Pass.backward, last layer
    delta = (W_next^T delta_next) * f'(z)      Pass.backward, the layers before it
    dC/db = delta,  dC/dW = delta a_prev^T     Pass.gradient
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import isqrt

import numpy as np
from numpy.typing import DTypeLike

from nnapp.network.activations import ACTIVATIONS
from nnapp.network.arrays import Floats, Integers
from nnapp.network.costs import example_costs
from nnapp.network.kernels import product_with

REFUSED = -1  # the answer "none of these"


@dataclass(eq=False)
class Network:
    thetas: list[Floats]  # for each layer, shape (neurons, 1 + inputs)
    activation: str = "sigmoid"  # of the hidden layers
    output: str = "sigmoid"  # of the last layer
    threshold: float | None = None  # a largest output below this means "not a digit"

    @property
    def weights(self) -> list[Floats]:
        return [theta[:, 1:] for theta in self.thetas]

    @property
    def biases(self) -> list[Floats]:
        return [theta[:, 0] for theta in self.thetas]

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of inputs, then the neurons in each layer."""
        return (self.thetas[0].shape[1] - 1, *(len(theta) for theta in self.thetas))

    @property
    def shape(self) -> str:
        return "-".join(map(str, self.sizes))

    @property
    def side(self) -> int:
        """The width in pixels of the square image that it reads."""
        return isqrt(self.sizes[0])

    @property
    def functions(self) -> list[str]:
        """The name of each layer's activation function."""
        return [self.activation] * (len(self.thetas) - 1) + [self.output]

    def copy(self, dtype: DTypeLike | None = None) -> "Network":
        return replace(self, thetas=[np.array(theta, dtype, order="C") for theta in self.thetas])

    def is_finite(self) -> bool:
        return all(np.isfinite(theta).all() for theta in self.thetas)

    def run(self, inputs: Floats) -> "Pass":
        """Feed forward `inputs`, which has one row for each example."""
        flow = Pass(self, len(inputs))
        flow.forward(with_ones(inputs, self.thetas[0].dtype))
        return flow

    def outputs(self, inputs: Floats) -> Floats:
        """Shape (examples, inputs) in, shape (examples, outputs) out."""
        return self.run(inputs).a[-1].T

    def answers(self, outputs: Floats, may_refuse: bool = True) -> Integers:
        """For each row of outputs, the largest, or REFUSED if that is below the threshold."""
        largest: Integers = outputs.argmax(axis=1)
        if may_refuse and self.threshold is not None:
            largest[outputs.max(axis=1) < self.threshold] = REFUSED
        return largest


def random_network(
    sizes: Sequence[int], rng: np.random.Generator, start: str = "scaled"
) -> Network:
    """Biases are N(0, 1). "scaled" divides the weights by sqrt(inputs), which keeps z near 0."""
    thetas: list[Floats] = []
    for inputs, neurons in pairwise(sizes):
        theta = rng.standard_normal((neurons, 1 + inputs), np.float32)
        if start == "scaled":
            theta[:, 1:] /= inputs**0.5
        elif start == "zero":
            theta.fill(0)
        thetas.append(theta)
    return Network(thetas)


def with_ones(inputs: Floats, dtype: DTypeLike) -> Floats:
    """Turn rows of examples into the columns that a Pass takes, with the constant 1 on top."""
    rows: Floats = np.ones((len(inputs), 1 + inputs.shape[1]), dtype)
    rows[:, 1:] = inputs
    return rows.T


class Pass:
    """One batch's journey through a network and back. It never changes the network.

    `z`, `a` and `delta` hold a (neurons, examples) array for each layer. They are made once and
    filled again for every batch.
    """

    def __init__(self, network: Network, examples: int) -> None:
        self.network = network
        thetas = network.thetas

        def arrays(extra_rows: int) -> list[Floats]:
            return [np.ones((extra_rows + len(t), examples), t.dtype) for t in thetas]

        self.z, spare = arrays(0), arrays(0)
        passed_on, passed_back = arrays(1), arrays(1)  # row 0 belongs to the constant 1
        self.a = [rows[1:] for rows in passed_on]
        self.delta = [rows[1:] for rows in passed_back]
        self.a_prev = [passed_on[0], *passed_on[:-1]]  # forward() puts the inputs first

        # Looking things up costs as much as a small batch's arithmetic, so it is done here, once.
        functions = [ACTIVATIONS[name] for name in network.functions]
        self._forward = [
            (product_with(thetas[i], examples), self.z[i], functions[i].apply,
             self.a[i], passed_on[i])
            for i in range(len(thetas))
        ]  # fmt: skip
        self._last = (functions[-1].chain, self.a[-1], self.delta[-1], spare[-1])
        self._backward = [
            (product_with(thetas[i + 1].T, examples), passed_back[i], functions[i].chain,
             self.a[i], self.delta[i], spare[i])
            for i in reversed(range(len(thetas) - 1))
        ]  # fmt: skip

    def forward(self, inputs: Floats, keep: list[Floats] | None = None) -> None:
        """`inputs` has shape (1 + inputs, examples). `keep` holds dropout's 0s and 1s, if any."""
        a_prev = self.a_prev[0] = inputs
        masks = iter(keep) if keep else None
        for theta_times, z, f, a, a_with_one in self._forward:
            theta_times(a_prev, z)  # z = W a_prev + b
            f(z, a)  # a = f(z)
            if masks:
                a *= next(masks, 1)
            a_prev = a_with_one

    def backward(self, targets: Floats, cost: str, keep: list[Floats] | None = None) -> None:
        """Find every neuron's error, delta = dC/dz, for the batch that has just gone forward."""
        times_slope, a, delta_next, spare = self._last
        np.subtract(a, targets, delta_next)
        if cost == "quadratic":  # with cross-entropy, f'(z) cancels and a - y is all that is left
            times_slope(a, delta_next, spare)
        masks = reversed(keep) if keep else None
        for next_transposed_times, passed_back, times_slope, a, delta, spare in self._backward:
            next_transposed_times(delta_next, passed_back)  # delta = W_next^T delta_next
            times_slope(a, delta, spare)  # delta *= f'(z)
            if masks:
                delta *= next(masks)
            delta_next = delta

    def gradient(
        self, layer: int, share: float, rows: slice = slice(None), out: Floats | None = None
    ) -> Floats:
        """dC/dTheta = delta a_prev^T, each example counting for `share`. Column 0 is dC/db."""
        delta, a_prev = share * self.delta[layer][rows], self.a_prev[layer]
        total: Floats = delta @ a_prev.T if out is None else np.matmul(delta, a_prev.T, out)
        return total

    def costs(self, targets: Floats, cost: str) -> Floats:
        return example_costs(cost, self.network.output, self.z[-1], self.a[-1], targets)
