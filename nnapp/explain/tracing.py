"""One image's way through a network, neuron by neuron, whatever kinds of layer it has."""

from typing import NamedTuple

import numpy as np

from nnapp.network.arrays import Floats, Integers
from nnapp.network.convolution import Convolution
from nnapp.network.costs import COSTS
from nnapp.network.dense import Dense
from nnapp.network.network import Network
from nnapp.network.pooling import Pooling

INPUT = -1  # the input image's layer number


class Neuron(NamedTuple):
    layer: int  # 0 is the first layer after the input
    number: int


class Wires(NamedTuple):
    """The connections into one neuron. Pooling's weights say how much each input counted."""

    sources: Integers
    weights: Floats
    columns: Integers  # of each weight in its row of Theta


class Trace:
    def __init__(self, network: Network, image: Floats) -> None:
        self.network, self.image = network, image
        self.flow = network.run(image.reshape(1, -1))
        self.z = [layer.z[:, 0].copy() for layer in self.flow.layers]
        self.a = [layer.a[:, 0].copy() for layer in self.flow.layers]
        self.delta: list[Floats] = []
        self.last = len(self.a) - 1

    def carry_back(self, targets: Floats, cost: str) -> None:
        self.flow.backward(targets, COSTS[cost])
        self.delta = [layer.delta[:, 0].copy() for layer in self.flow.layers]

    def inputs_to(self, layer: int) -> Floats:
        return self.a[layer - 1] if layer else self.image.ravel()

    def bias(self, neuron: Neuron) -> float:
        """With whatever a filter picks up from the padding, which is as constant."""
        layer = self.network.layers[neuron.layer]
        if isinstance(layer, Pooling):
            return 0.0
        bias, *weights = layer.theta[row_of(self.network, neuron)].tolist()
        if isinstance(layer, Convolution) and layer.blank:
            bias += layer.blank * (sum(weights) - self.wires(neuron).weights.sum())
        return float(bias)

    def wires(self, neuron: Neuron) -> Wires:
        layer, (before, after) = (
            self.network.layers[neuron.layer],
            self.network.shapes[neuron.layer :][:2],
        )
        if isinstance(layer, Dense):
            sources = np.arange(before.size)
            return Wires(sources, layer.weights[neuron.number], sources + 1)
        own_map, row, column = np.unravel_index(neuron.number, after)
        padding = layer.padding if isinstance(layer, Convolution) else 0
        maps = np.arange(before.maps) if isinstance(layer, Convolution) else np.array([own_map])
        y, x = (start * layer.stride - padding + np.arange(layer.size) for start in (row, column))
        y, maps = y[:, None, None], maps[:, None]  # in the order of a filter's weights
        window = (maps * before.rows + y) * before.columns + x
        inside = (y >= 0) & (y < before.rows) & (x >= 0) & (x < before.columns) & (maps >= 0)
        sources, columns = window[inside], 1 + np.flatnonzero(inside)
        if isinstance(layer, Convolution):
            return Wires(sources, layer.theta[own_map, columns], columns)
        if layer.kind == "average":
            return Wires(sources, np.full(len(sources), 1 / len(sources)), columns)
        # Of equals, pooling takes the first down the first column.
        inputs = self.inputs_to(neuron.layer)[sources].reshape(layer.size, -1)
        return Wires(
            sources,
            np.eye(len(sources))[inputs.T.argmax()].reshape(inputs.shape).T.ravel(),
            columns,
        )

    def weights_into(self, layer: int, targets: Integers) -> Floats:
        """A row for each of the `targets`, with 0 for any input that it does not hear."""
        if isinstance(dense := self.network.layers[layer], Dense):
            return dense.weights[targets]
        table = np.zeros((len(targets), self.network.sizes[layer]), np.float32)
        for row, target in zip(table, targets.tolist(), strict=True):
            wires = self.wires(Neuron(layer, target))
            row[wires.sources] = wires.weights
        return table

    def weights_from(self, neuron: Neuron) -> Floats:
        """How strongly each neuron of the next layer hears this one."""
        number, (before, after) = neuron.layer + 1, self.network.shapes[neuron.layer + 1 :][:2]
        layer = self.network.layers[number]
        if isinstance(layer, Dense):
            return layer.weights[:, neuron.number]
        own_map, *place = np.unravel_index(neuron.number, before)
        padding = layer.padding if isinstance(layer, Convolution) else 0
        weights = np.zeros(after)
        for row, column in np.ndindex(after[1:]):
            y, x = (
                at + padding - n * layer.stride for at, n in zip(place, (row, column), strict=True)
            )
            if 0 <= y < layer.size and 0 <= x < layer.size:
                if isinstance(layer, Pooling):
                    wires = self.wires(
                        Neuron(number, int(np.ravel_multi_index((own_map, row, column), after)))
                    )
                    weights[own_map, row, column] = wires.weights[y * layer.size + x]
                else:
                    weights[:, row, column] = layer.weights[:, own_map, y, x]
        return weights.ravel()


def row_of(network: Network, neuron: Neuron) -> int:
    """Its row of Theta. The neurons of one map share a filter."""
    shape = network.shapes[neuron.layer + 1]
    return neuron.number // (shape.rows * shape.columns)


def theta_number(network: Network, layer: int) -> int:
    """Its place among the layers that have weights."""
    return sum(not isinstance(other, Pooling) for other in network.layers[:layer])


def layer_name(network: Network, layer: int) -> str:
    """Each kind of layer is counted by itself."""
    own = network.layers[layer]
    if layer == len(network.layers) - 1:
        return "Output layer"
    kind = {Dense: "Hidden layer", Convolution: "Convolution", Pooling: "Pooling"}[type(own)]
    return f"{kind} {sum(type(other) is type(own) for other in network.layers[: layer + 1])}"


def neuron_name(network: Network, neuron: Neuron) -> str:
    layer, shape = layer_name(network, neuron.layer).lower(), network.shapes[neuron.layer + 1]
    if neuron.layer == len(network.layers) - 1:
        return f"The output neuron for {network.classes[neuron.number]}"
    if isinstance(network.layers[neuron.layer], Dense):
        return f"Neuron {neuron.number} of {layer}"
    own_map, row, column = np.unravel_index(neuron.number, shape)
    return f"Map {own_map} of {layer}, row {row}, column {column}"


def pixels_seen(network: Network, neuron: Neuron) -> tuple[int, int, int]:
    """The top, left and side of the square of the input that one cell of a map depends on."""
    _, top, left = map(int, np.unravel_index(neuron.number, network.shapes[neuron.layer + 1]))
    side = 1
    for layer in reversed(network.layers[: neuron.layer + 1]):
        assert not isinstance(layer, Dense)
        padding = layer.padding if isinstance(layer, Convolution) else 0
        top, left = top * layer.stride - padding, left * layer.stride - padding
        side = (side - 1) * layer.stride + layer.size
    return top, left, side


def short_name(network: Network, layer: int) -> str:
    if layer == INPUT:
        return "Pixels"
    name = layer_name(network, layer).replace("Output layer", "Outputs").replace(" layer", "")
    return name.replace("Convolution", "Filters").replace("Pooling", "Pool")
