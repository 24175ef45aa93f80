"""A network: its layers, the image that it reads, and the classes that it answers with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import isqrt

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from nnapp.network.arrays import Floats, Integers
from nnapp.network.backpropagation import Backpropagation
from nnapp.network.convolution import Convolution
from nnapp.network.dense import Dense
from nnapp.network.pooling import Pooling
from nnapp.network.shapes import Shape

Layer = Dense | Convolution | Pooling

DIGITS = tuple("0123456789")
REFUSED = -1  # the answer "none of these"
RUN_NUMBERS = 4_000_000  # activations held at once by `outputs`


@dataclass(frozen=True, eq=False)
class Network:
    layers: tuple[Layer, ...]
    input_shape: Shape
    classes: tuple[str, ...] = DIGITS  # a name for each output
    threshold: float | None = None  # a largest output below this means "none of these"
    for_digits: bool = True  # classes can be named 0 to 9 and yet be shoes and shirts

    @classmethod
    def dense(
        cls, thetas: Sequence[Floats], activation: str = "sigmoid", output: str = "sigmoid"
    ) -> "Network":
        """Ten outputs are taken for digits, and any other number are simply counted."""
        inputs, outputs = thetas[0].shape[1] - 1, len(thetas[-1])
        side = isqrt(inputs)
        layers = (*(Dense(theta, activation) for theta in thetas[:-1]), Dense(thetas[-1], output))
        shape = Shape(1, side, side) if side * side == inputs else Shape(inputs)
        return cls(
            layers, shape, tuple(map(str, range(outputs))), for_digits=outputs == len(DIGITS)
        )

    @cached_property
    def shapes(self) -> tuple[Shape, ...]:
        """Of the input, and then of each layer."""
        shapes = [self.input_shape]
        for layer in self.layers:
            shapes.append(layer.shape_after(shapes[-1]))
        return tuple(shapes)

    @property
    def sizes(self) -> tuple[int, ...]:
        return tuple(shape.size for shape in self.shapes)

    @property
    def shape(self) -> str:
        """Such as 784-30-10, or 784-20×24×24-20×12×12-10."""
        return "-".join(map(str, (self.sizes[0], *self.shapes[1:])))

    @property
    def side(self) -> int:
        """The width in pixels of the square image that it reads."""
        return self.input_shape.columns

    @property
    def weighted(self) -> list[Dense | Convolution]:
        return [layer for layer in self.layers if not isinstance(layer, Pooling)]

    @property
    def thetas(self) -> list[Floats]:
        return [layer.theta for layer in self.weighted]

    @property
    def weights(self) -> list[Floats]:
        return [layer.weights for layer in self.weighted]

    @property
    def biases(self) -> list[Floats]:
        return [theta[:, 0] for theta in self.thetas]

    @property
    def is_dense(self) -> bool:
        return all(isinstance(layer, Dense) for layer in self.layers)

    @property
    def output(self) -> str:
        return self.layers[-1].activation

    @cached_property
    def work(self) -> int:
        """The multiplications that take one example forward."""
        pairs = zip(self.layers, self.shapes[1:], strict=True)
        return sum(s.size * (1 if isinstance(n, Pooling) else n.theta.shape[1]) for n, s in pairs)

    def with_thetas(self, change: Callable[[Floats], Floats]) -> "Network":
        layers = (
            n if isinstance(n, Pooling) else replace(n, theta=change(n.theta)) for n in self.layers
        )
        return replace(self, layers=tuple(layers))

    def with_output(self, activation: str) -> "Network":
        last = replace(self.weighted[-1], activation=activation)
        return replace(self, layers=(*self.layers[:-1], last))

    def copy(self, dtype: DTypeLike | None = None) -> "Network":
        return self.with_thetas(lambda theta: np.array(theta, dtype, order="C"))

    def is_finite(self) -> bool:
        return all(np.isfinite(theta).all() for theta in self.thetas)

    def new_flow(self, examples: int) -> Backpropagation:
        dtype, pairs = self.thetas[0].dtype, zip(self.layers, self.shapes, strict=False)
        return Backpropagation([layer.new_pass(before, examples, dtype) for layer, before in pairs])

    def run(self, inputs: Floats) -> Backpropagation:
        """Feed forward `inputs`, a row for each example. Every layer's z and a can then be read."""
        flow = self.new_flow(len(inputs))
        flow.forward(with_ones(inputs, self.thetas[0].dtype))
        return flow

    def outputs(self, inputs: ArrayLike) -> Floats:
        """Shape (examples, inputs) in, shape (examples, outputs) out."""
        rows, some = np.asarray(inputs), max(RUN_NUMBERS // sum(self.sizes), 1)
        parts = (rows[start : start + some] for start in range(0, len(rows) or 1, some))
        return np.concatenate([self.run(part).last.a.T for part in parts])

    def answers(self, outputs: Floats, may_refuse: bool = True) -> Integers:
        """For each row of outputs, the largest, or REFUSED if that is below the threshold."""
        largest: Integers = outputs.argmax(axis=1)
        if may_refuse and self.threshold is not None:
            largest[outputs.max(axis=1) < self.threshold] = REFUSED
        return largest


def with_ones(inputs: Floats, dtype: DTypeLike) -> Floats:
    """Turn rows of examples into the columns that the layers take, with the constant 1 on top."""
    rows: Floats = np.ones((len(inputs), 1 + inputs.shape[1]), dtype)
    rows[:, 1:] = inputs
    return rows.T
