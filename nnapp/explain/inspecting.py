"""Questions that can be put to a network about one image."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from nnapp.network.arrays import Floats, Integers
from nnapp.network.network import Network, Pass

INPUT = -1  # the input image's layer number


class Neuron(NamedTuple):
    layer: int  # 0 is the first layer after the input
    number: int


class Link(NamedTuple):
    layer: int
    target: int
    source: int
    strength: float  # from -1 to 1, relative to the strongest in its layer


class Experiments:
    """Changes to single neurons, tried on a copy of a network."""

    def __init__(self, network: Network) -> None:
        self.original = self.network = network
        self.off: frozenset[Neuron] = frozenset()
        self._biases: dict[Neuron, float] = {}

    def set_bias(self, neuron: Neuron, bias: float) -> None:
        self._biases[neuron] = bias
        self.network = _edited(self.original, self._biases, self.off)

    def switch(self, neuron: Neuron) -> None:
        self.off ^= {neuron}
        self.network = _edited(self.original, self._biases, self.off)


def _edited(network: Network, biases: Mapping[Neuron, float], off: frozenset[Neuron]) -> Network:
    if not (biases or off):
        return network
    copy = network.copy()
    for (layer, number), bias in biases.items():
        copy.biases[layer][number] = bias
    for layer, number in off:
        if layer + 1 < len(copy.thetas):
            copy.weights[layer + 1][:, number] = 0  # nothing listens to it
        else:
            copy.weights[layer][number], copy.biases[layer][number] = 0, -100
    return copy


def inputs_to(flow: Pass, layer: int) -> Floats:
    return flow.a_prev[layer][1:, 0]


def contributions(flow: Pass, neuron: Neuron) -> Floats:
    """Each weight times its input."""
    products: Floats = flow.network.weights[neuron.layer][neuron.number]
    return products * inputs_to(flow, neuron.layer)


def strongest_links(flow: Pass, total: int, selected: Neuron | None = None) -> list[Link]:
    """Work back from the answer, following the connections that contribute most."""
    layers, links = len(flow.a), []
    importance = np.abs(flow.a[-1][:, 0]) + 0.15
    for layer in reversed(range(layers)):
        if selected and selected.layer == layer:
            importance[selected.number] = 4 * importance.max() + 1e-9
        targets = _largest(importance, 30)
        table = flow.network.weights[layer][targets] * inputs_to(flow, layer)
        table *= np.sqrt(importance[targets, None])
        links += _links(table, layer, targets, max(total // layers, 6))
        importance = np.abs(table).sum(axis=0)
    return links


def gradient_links(flow: Pass, layer: int, count: int) -> list[Link]:
    """The weights in one layer that the cost is most sensitive to."""
    delta = flow.delta[layer][:, 0]
    targets = _largest(np.abs(delta), 30)
    return _links(np.outer(delta[targets], inputs_to(flow, layer)), layer, targets, count)


def error_links(flow: Pass, layer: int, count: int) -> list[Link]:
    """The weights in one layer that carry most error back to the layer before."""
    delta = flow.delta[layer][:, 0]
    targets = _largest(np.abs(delta), 30)
    return _links(
        flow.network.weights[layer][targets] * delta[targets, None], layer, targets, count
    )


def _links(table: Floats, layer: int, targets: Integers, count: int) -> list[Link]:
    sizes = np.abs(table).ravel()
    top = float(sizes.max())
    return [
        Link(layer, int(targets[row]), int(source), float(table[row, source]) / top)
        for row, source in zip(*np.divmod(_largest(sizes, count), table.shape[1]), strict=True)
        if table[row, source]
    ]


def pixel_evidence(network: Network, image: Floats, digit: int) -> Floats:
    """How much a little more ink on each pixel would raise the weighted sum for `digit`."""
    flow = network.run(image.reshape(1, -1))
    # With cross-entropy the output error is a - y, so these targets send back a 1 from that digit.
    flow.backward(flow.a[-1] - (np.arange(10) == digit)[:, None], "cross-entropy")
    return np.reshape(flow.delta[0][:, 0] @ network.weights[0], image.shape)


def _largest(values: Floats, count: int) -> Integers:
    rows = np.flatnonzero(values)  # partitioning is very slow among many equal zeros
    if len(rows) > count:
        return rows[np.argpartition(values[rows], -count)[-count:]]
    return rows if len(rows) else np.arange(1)
