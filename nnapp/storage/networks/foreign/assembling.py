"""Turning steps into our own layers, which compute exactly the same.

We have no layer that only scales. A scaling is multiplied into the weights before or after it.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from nnapp.errors import UserError
from nnapp.network.arrays import Floats
from nnapp.network.convolution import Convolution
from nnapp.network.dense import Dense
from nnapp.network.network import DIGITS, Layer, Network
from nnapp.network.pooling import Pooling
from nnapp.network.shapes import Shape
from nnapp.storage.networks.checking import check_size
from nnapp.storage.networks.foreign.found import (
    ALL,
    Activate,
    Flatten,
    Pad,
    Pads,
    Pool,
    Scale,
    Step,
    Unflatten,
    Weigh,
    lacking,
    same_both_ways,
)

WIDEST = 64  # filter, or padding
_IMPOSSIBLE = "has a layer with an impossible size, stride or padding"


def assembled(steps: Iterable[Step], side: int) -> Network:
    """The outputs are left as raw sums if no step says otherwise."""
    stack = _Stack(side)
    for step in steps:
        stack.take(step)
    stack.settle()
    if stack.layers and not isinstance(stack.layers[-1], Dense) and stack.shape.rows == 1:
        stack.add_passing_layer()
    if not stack.layers:
        raise UserError("holds no weight matrices")
    classes = tuple(map(str, range(stack.shape.size)))
    return Network(tuple(stack.layers), Shape(1, side, side), classes, None, classes == DIGITS)


def transposed(network: Network) -> Network:
    """The same network, for images whose rows and columns are swapped."""
    layers: list[Layer] = []
    for layer, before in zip(network.layers, network.shapes, strict=False):
        if isinstance(layer, Convolution):
            turned = Convolution.of(layer.weights.swapaxes(2, 3), layer.theta[:, 0], "identity")
            layer = replace(layer, theta=turned.theta)
        elif isinstance(layer, Dense) and before.rows > 1:
            weights = layer.weights.reshape(-1, *before).swapaxes(2, 3).reshape(-1, before.size)
            layer = replace(layer, theta=np.column_stack([layer.theta[:, 0], weights]))
        layers.append(layer)
    return replace(network, layers=tuple(layers))


def renumbered(network: Network, shift: int) -> Network:
    """With its outputs moved round, as from 1, 2, ..., 0 to 0, 1, ..., 9."""
    *rest, last = network.layers
    assert isinstance(last, Dense)
    return replace(network, layers=(*rest, replace(last, theta=np.roll(last.theta, shift, 0))))


class _Stack:
    def __init__(self, side: int) -> None:
        self.layers: list[Layer] = []
        self.shape = Shape(1, side, side)
        self._owed: Scale | None = None  # to the next weights
        self._rim = (0, 0)  # of padding, for the next convolution
        self._flat: Flatten | None = None

    def take(self, step: Step) -> None:
        if any(self._rim) and not (isinstance(step, Weigh) and step.weights.ndim == 4):
            raise lacking("padding before anything but a convolution")
        match step:
            case Weigh() if step.weights.ndim == 2:
                self._dense(step)
            case Weigh():
                self._convolution(step)
            case Scale():
                self._scale(self._in_our_order(step.times), self._in_our_order(step.plus))
            case Activate(name) if name != "identity":
                self._activate(name)
            case Pool():
                self._pool(step)
            case Pad(before, after):
                self._rim = before, after
            case Flatten():
                self._flat = self._flat or step
            case Unflatten() if self.layers:
                raise lacking("a reshaping of a layer into maps")
            case Unflatten():
                self._flat = None

    def settle(self) -> None:
        if self._owed:
            self.add_passing_layer()

    def add_passing_layer(self) -> None:
        """It does nothing but hold a scaling or an activation that no other layer can take."""
        is_dense = self._flat or self.shape.rows == 1
        count = self.shape.size if is_dense else self.shape.maps
        check_size(weights=count**2)
        same = np.eye(count, dtype=np.float32)
        self.take(Weigh(same if is_dense else same[:, :, None, None]))

    def _dense(self, step: Weigh) -> None:
        if self.shape.rows > 1 and self.layers and not self._flat:
            raise lacking("a dense layer on maps that have not been flattened")
        if (inputs := step.weights.shape[1]) != self.shape.size:
            raise UserError(f"has a layer that takes {inputs:,} inputs and is given {self.shape}")
        self._add(
            Dense(
                np.column_stack(self._paid(step, self._in_our_order(step.weights, 1))), "identity"
            )
        )

    def _convolution(self, step: Weigh) -> None:
        if step.weights.ndim != 4:
            raise lacking("a convolution that is not two-dimensional")
        if step.weights.shape[1] != self.shape.maps:
            raise lacking("a convolution on groups of maps" if self.layers else "colour images")
        size = (same_both_ways(step.weights.shape[2:], "filter size") - 1) * step.dilation + 1
        before, after = map(
            sum, zip(self._pads(step.pads, size, step.stride), self._rim, strict=True)
        )
        self._rim, padding, blank = (0, 0), max(before, after), 0.0
        if min(before, after) < 0 or max(size, padding) > WIDEST or step.stride < 1:
            raise UserError(_IMPOSSIBLE)
        if padding and self._owed and self._owed.plus.any():
            if self.shape.maps == 1 and self._owed.times.all():
                blank = -float(self._owed.plus.item() / self._owed.times.item())  # scales to 0
            else:
                self.settle()
        # Gaps in a filter, or less padding on one side, are the same as a wider one with zeros.
        start, wide = padding - before, size + abs(after - before)
        check_size(weights=len(step.weights) * self.shape.maps * wide**2)
        weights: Floats = np.zeros((*step.weights.shape[:2], wide, wide), np.float32)
        taps = slice(start, start + size, step.dilation)
        weights[:, :, taps, taps] = step.weights
        biases, weights = self._paid(step, weights)
        if wide == self.shape.rows and not padding:
            self._add(
                Dense(np.column_stack([biases, weights.reshape(len(weights), -1)]), "identity")
            )
        else:
            layer = Convolution.of(weights, biases, "identity", step.stride, padding)
            self._add(replace(layer, blank=blank))

    def _pads(self, pads: Pads, size: int, stride: int) -> tuple[int, int]:
        total = max(size - (self.shape.rows - 1) % max(stride, 1) - 1, 0)
        return pads or (total // 2, total - total // 2)

    def _paid(self, step: Weigh, weights: Floats) -> tuple[Floats, Floats]:
        """W (times a + plus) + b = (W times) a + (W plus + b)"""
        biases = np.zeros(len(weights), np.float32) if step.biases is None else step.biases.ravel()
        if len(biases) != len(weights):
            raise UserError(f"has a layer with {len(weights)} neurons and {len(biases)} biases")
        owed, self._owed = self._owed, None
        if not owed:
            return biases, weights
        flat = weights.reshape(len(weights), -1)
        times, plus = (_spread(numbers, flat.shape[1]) for numbers in owed)
        return biases + flat @ plus, (flat * times).reshape(weights.shape)

    def _scale(self, times: Floats, plus: Floats) -> None:
        count, last = max(len(times), len(plus)), self.layers[-1] if self.layers else None
        if count not in (1, self.shape.maps) and not (count == self.shape.size and self._flat):
            raise lacking("a scaling of each place in a map")
        is_open = last and last.activation == "identity" and not self._owed
        if isinstance(last, Dense | Convolution) and is_open and count <= self.shape.maps:
            theta = last.theta * times[:, None]
            theta[:, 0] += plus
            self.layers[-1] = replace(last, theta=theta)
        else:
            earlier = self._owed or Scale(np.ones(1, np.float32), np.zeros(1, np.float32))
            count = max(count, len(earlier.times))
            a, b, c, d = (_spread(numbers, count) for numbers in (*earlier, times, plus))
            self._owed = Scale(a * c, b * c + d)

    def _activate(self, name: str) -> None:
        if name == "softmax" and self.shape.rows > 1:
            raise lacking("softmax on maps")
        # Every other activation rises, so it comes to the same before max pooling as after.
        pools = [isinstance(n, Pooling) and n.kind == "max" for n in reversed(self.layers)]
        place = -1 - (0 if name == "softmax" else [*pools, False].index(False))
        layer = self.layers[place] if -place <= len(self.layers) else None
        if layer and layer.activation == name == "relu" and not self._owed:
            return
        if (
            isinstance(layer, Dense | Convolution)
            and layer.activation == "identity"
            and not self._owed
        ):
            self.layers[place] = replace(layer, activation=name)
        else:
            self.add_passing_layer()
            self._activate(name)

    def _pool(self, step: Pool) -> None:
        size, stride = (self.shape.rows,) * 2 if step.size == ALL else (step.size, step.stride)
        if stride < 1 or size < 1:
            raise UserError(_IMPOSSIBLE)
        rows = self.shape.rows
        if step.keeps_edge and -(-rows // stride) != (rows - size) // stride + 1:
            raise lacking("pooling that reaches over the edge of a map")
        if self._owed and step.kind == "max" and (self._owed.times < 0).any():
            self.settle()  # the largest would have become the smallest
        if (size, stride) != (1, 1):
            self._add(Pooling(step.kind, size, stride))

    def _add(self, layer: Layer) -> None:
        self.layers.append(layer)
        self.shape, self._flat = layer.shape_after(self.shape), None
        if not self.shape.size:
            raise UserError(f"leaves nothing of the image after layer {len(self.layers)}")
        check_size(len(self.layers) // 3, 0, self.shape.size)

    def _in_our_order(self, numbers: Floats, kept_axes: int = 0) -> Floats:
        """Whatever has a number for each neuron of the flattened maps, a map at a time."""
        numbers = np.asarray(numbers, np.float32)
        rows = numbers.reshape(*numbers.shape[:kept_axes], -1)
        if self._flat and self._flat.maps_last and rows.shape[-1] == self.shape.size:
            by_place = rows.reshape(*rows.shape[:-1], -1, self.shape.maps)
            return by_place.swapaxes(-1, -2).reshape(rows.shape)
        return rows


def _spread(numbers: Floats, count: int) -> Floats:
    return np.repeat(numbers, count // len(numbers))
