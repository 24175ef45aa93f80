"""A layer of small filters, each of which is slid over the whole image and makes one map.

It is a dense layer that sees one patch at a time. With each patch unrolled into a column, the
equations are the dense ones, and a filter's gradient is summed over every place that it visits.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from nnapp.network.activations import ACTIVATIONS
from nnapp.network.arrays import Floats
from nnapp.network.kernels.memory import aligned
from nnapp.network.kernels.patches import Patches
from nnapp.network.passes import WeightedPass
from nnapp.network.shapes import Shape


@dataclass(frozen=True, eq=False)
class Convolution:
    theta: Floats  # a row for each filter: its bias, then its weights by row, map and column
    activation: str
    size: int
    stride: int = 1
    padding: int = 0  # blank cells added on each side
    blank: float = 0.0  # what those cells hold

    @classmethod
    def of(
        cls, weights: Floats, biases: Floats, activation: str, stride: int = 1, padding: int = 0
    ) -> "Convolution":
        theta = np.column_stack([biases, weights.swapaxes(1, 2).reshape(len(weights), -1)])
        return cls(theta, activation, weights.shape[-1], stride, padding)

    @property
    def weights(self) -> Floats:
        """Of shape (filters, maps, size, size)."""
        return self.theta[:, 1:].reshape(len(self.theta), self.size, -1, self.size).swapaxes(1, 2)

    def inputs_each(self, before: Shape) -> int:
        return before.maps * self.size**2

    def shape_after(self, before: Shape) -> Shape:
        return before.scanned(len(self.theta), self.size, self.stride, self.padding)

    def new_pass(self, before: Shape, examples: int, dtype: DTypeLike) -> "ConvolutionPass":
        return ConvolutionPass(self, before, examples)


class ConvolutionPass(WeightedPass):
    def __init__(self, layer: Convolution, before: Shape, examples: int) -> None:
        theta = self.theta = layer.theta
        super().__init__(before.size, layer.shape_after(before).size, examples, theta.dtype)
        self.f, self.z = ACTIVATIONS[layer.activation], aligned(self.a.shape, theta.dtype)
        self.b, self.W = theta[:, :1], theta[:, 1:]
        self.patches = Patches(before, layer.size, layer.stride, layer.padding, self.z)
        self.patches.pad_with(layer.blank)
        self.gradient = np.zeros_like(theta)

    def forward(self, a_prev: Floats) -> Floats:
        self.a_prev, z = a_prev, self._by_filter(self.z)
        self.patches.cut_from(a_prev[1:])
        self.patches.multiply(self.W, z)  # z = W patch + b, for every patch
        z += self.b
        self.f.apply(self.z, self.a)
        return self.one_and_a

    def backward(self, dC_da: Floats) -> None:
        super().backward(dC_da)
        delta = self._by_filter(self.delta)
        self.gradient[:, 0] = self.patches.total(delta)  # dC/db = the sum of delta
        self.gradient[:, 1:] = self.patches.weighted_total(
            delta
        )  # dC/dW = the sum of delta patch^T

    def input_error(self) -> Floats:
        """Each patch gets W^T delta. Where patches overlap, their errors add up."""
        self.patches.paste(self.W, self._by_filter(self.delta), self.dC_da_prev)
        return self.dC_da_prev

    def add_gradient(self, to: Floats, scale: float, rows: slice | None = None) -> None:
        to += scale * self.gradient[rows or slice(None)]

    def _by_filter(self, values: Floats) -> Floats:
        """A row for each filter, and a column for each place in each example."""
        return values.reshape(len(self.theta), -1)
