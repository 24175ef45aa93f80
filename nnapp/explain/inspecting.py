"""Questions that can be put to a network about one image."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from nnapp.explain.tracing import Neuron, Trace, row_of, theta_number
from nnapp.network.arrays import Floats, Integers
from nnapp.network.costs import CrossEntropy
from nnapp.network.dense import Dense
from nnapp.network.network import Network
from nnapp.network.pooling import Pooling
from nnapp.training.examples import one_hot


class Link(NamedTuple):
    layer: int
    target: int
    source: int
    strength: float  # from -1 to 1, relative to the strongest in its layer


class Experiments:
    """Changes to single neurons or filters, tried on a copy of a network."""

    def __init__(self, network: Network) -> None:
        self.original = self.network = network
        self.off: frozenset[Neuron] = frozenset()
        self._biases: dict[Neuron, float] = {}

    def is_off(self, neuron: Neuron) -> bool:
        return self._first_in_its_map(neuron) in self.off

    def set_bias(self, neuron: Neuron, bias: float) -> None:
        self._biases[self._first_in_its_map(neuron)] = bias
        self.network = _edited(self.original, self._biases, self.off)

    def switch(self, neuron: Neuron) -> None:
        self.off ^= {self._first_in_its_map(neuron)}
        self.network = _edited(self.original, self._biases, self.off)

    def _first_in_its_map(self, neuron: Neuron) -> Neuron:
        shape = self.original.shapes[neuron.layer + 1]
        return neuron._replace(number=row_of(self.original, neuron) * shape.rows * shape.columns)


def _edited(network: Network, biases: Mapping[Neuron, float], off: frozenset[Neuron]) -> Network:
    if not (biases or off):
        return network
    copy = network.copy()
    for neuron, bias in biases.items():
        _theta(copy, neuron.layer)[row_of(copy, neuron), 0] = bias
    for neuron in off:
        row, later = row_of(copy, neuron), copy.layers[neuron.layer + 1 :]
        if listener := next((layer for layer in later if not isinstance(layer, Pooling)), None):
            weights, maps = listener.weights, copy.shapes[neuron.layer + 1].maps
            each = weights.shape[1] // maps
            weights[:, row * each : (row + 1) * each] = 0  # nothing listens to it
        else:
            copy.weights[-1][row], copy.biases[-1][row] = 0, -100
    return copy


def _theta(network: Network, layer: int) -> Floats:
    return network.thetas[theta_number(network, layer)]


def strongest_links(trace: Trace, total: int, selected: Neuron | None = None) -> list[Link]:
    """Work back from the answer, following the connections that contribute most."""
    layers, links = len(trace.a), []
    importance = np.abs(trace.a[-1]) + 0.15
    for layer in reversed(range(layers)):
        if selected and selected.layer == layer:
            importance[selected.number] = 4 * importance.max() + 1e-9
        targets = _largest(importance, 30)
        table = trace.weights_into(layer, targets) * trace.inputs_to(layer)
        table *= np.sqrt(importance[targets, None])
        links += _links(table, layer, targets, max(total // layers, 6))
        importance = np.abs(table).sum(axis=0)
    return links


def gradient_links(trace: Trace, layer: int, count: int) -> list[Link]:
    """The weights in one layer that the cost is most sensitive to."""
    if isinstance(trace.network.layers[layer], Pooling):
        return []
    targets = _largest(np.abs(trace.delta[layer]), 30)
    table = np.outer(trace.delta[layer][targets], trace.inputs_to(layer))
    if not isinstance(trace.network.layers[layer], Dense):
        table *= trace.weights_into(layer, targets) != 0
    return _links(table, layer, targets, count)


def error_links(trace: Trace, layer: int, count: int) -> list[Link]:
    """The weights in one layer that carry most error back to the layer before."""
    targets = _largest(np.abs(trace.delta[layer]), 30)
    table = trace.weights_into(layer, targets) * trace.delta[layer][targets, None]
    return _links(table, layer, targets, count)


def _links(table: Floats, layer: int, targets: Integers, count: int) -> list[Link]:
    sizes = np.abs(table).ravel()
    top = float(sizes.max())
    return [
        Link(layer, int(targets[row]), int(source), float(table[row, source]) / top)
        for row, source in zip(*np.divmod(_largest(sizes, count), table.shape[1]), strict=True)
        if table[row, source]
    ]


def pixel_evidence(network: Network, image: Floats, output: int) -> Floats:
    """How much a little more ink on each pixel would raise one output's weighted sum."""
    flow = network.run(image.reshape(1, -1))
    # With cross-entropy the output error is a - y, so these targets send back a 1 from that output.
    flow.backward(flow.last.a - one_hot(np.array([output]), len(network.classes)), CrossEntropy())
    return flow.input_gradient().reshape(image.shape)


def _largest(values: Floats, count: int) -> Integers:
    rows = np.flatnonzero(values)  # partitioning is very slow among many equal zeros
    if len(rows) > count:
        return rows[np.argpartition(values[rows], -count)[-count:]]
    return rows if len(rows) else np.arange(1)
