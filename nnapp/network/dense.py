"""A layer in which every neuron hears every input."""

from dataclasses import dataclass

from numpy.typing import DTypeLike

from nnapp.network.activations import ACTIVATIONS
from nnapp.network.arrays import Floats
from nnapp.network.kernels.memory import aligned
from nnapp.network.kernels.products import add_product, times
from nnapp.network.passes import WeightedPass
from nnapp.network.shapes import Shape


@dataclass(frozen=True, eq=False)
class Dense:
    theta: Floats  # [b W], of shape (neurons, 1 + inputs)
    activation: str = "sigmoid"

    @property
    def weights(self) -> Floats:
        return self.theta[:, 1:]

    def inputs_each(self, before: Shape) -> int:
        return before.size

    def shape_after(self, before: Shape) -> Shape:
        return Shape(len(self.theta))

    def new_pass(self, before: Shape, examples: int, dtype: DTypeLike) -> "DensePass":
        return DensePass(self, examples)


class DensePass(WeightedPass):
    def __init__(self, layer: Dense, examples: int) -> None:
        theta = self.theta = layer.theta
        super().__init__(theta.shape[1] - 1, len(theta), examples, theta.dtype)
        self.f, self.z = ACTIVATIONS[layer.activation], aligned(self.a.shape, theta.dtype)
        self.theta_times, self.transposed_times = times(theta, examples), times(theta.T, examples)

    def forward(self, a_prev: Floats) -> Floats:
        self.a_prev = a_prev
        self.theta_times(a_prev, self.z)  # z = W a_prev + b
        self.f.apply(self.z, self.a)  # a = f(z)
        return self.one_and_a

    def input_error(self) -> Floats:
        self.transposed_times(self.delta, self.back)  # dC/da_prev = W^T delta
        return self.dC_da_prev

    def add_gradient(self, to: Floats, scale: float, rows: slice | None = None) -> None:
        delta = self.delta[rows] if rows else self.delta
        add_product(to, scale, delta, self.a_prev)  # dC/dW = delta a_prev^T, and dC/db = delta
