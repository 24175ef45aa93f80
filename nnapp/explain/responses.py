"""How a network's neurons respond to many examples."""

from collections.abc import Iterator

import numpy as np

from nnapp.explain.tracing import INPUT
from nnapp.network.arrays import Floats, Integers
from nnapp.network.backpropagation import Backpropagation
from nnapp.network.network import RUN_NUMBERS, Network
from nnapp.progress import Report, reported, silent
from nnapp.training.examples import PER_LEVEL, Examples

FAVOURITES = 6
MOST_NEURONS = 8000  # of a wider layer, a fixed sample stands for the whole


def inputs_of(examples: Examples, network: Network) -> Floats:
    return np.asarray(examples.at_side(network.side).pixels * PER_LEVEL)


def favourites(network: Network, examples: Examples, report: Report = silent) -> list[Integers]:
    """For each layer, a row for each neuron or map: the examples that give it the largest sums."""
    peaks: list[list[Floats]] = [[] for _ in network.layers]
    for flow in _flows(network, inputs_of(examples, network), report):
        for found, layer, shape in zip(peaks, flow.layers, network.shapes[1:], strict=True):
            found.append(layer.z.reshape(shape.maps, -1, layer.z.shape[1]).max(axis=1))
    return [np.argsort(-np.hstack(found), axis=1)[:, :FAVOURITES].copy() for found in peaks]


def activations(network: Network, inputs: Floats, layer: int, report: Report = silent) -> Floats:
    """A row for each example: how that layer describes it."""
    if layer == INPUT:
        return inputs.astype(np.float32)
    size = network.sizes[layer + 1]
    some = np.linspace(0, size - 1, min(size, MOST_NEURONS)).astype(int)
    parts = [flow.layers[layer].a[some].T for flow in _flows(network, inputs, report)]
    return np.asarray(np.nan_to_num(np.vstack(parts)).clip(-1e9, 1e9), np.float32)


def _flows(network: Network, inputs: Floats, report: Report) -> Iterator[Backpropagation]:
    some = min(max(RUN_NUMBERS // sum(network.sizes) // 4, 1), 250)
    for start in reported(range(0, len(inputs), some), report):
        yield network.run(inputs[start : start + some])
