"""Fetching examples as the columns that a network takes, several batches at a time."""

from collections.abc import Iterator

import numpy as np

from nnapp.network.arrays import Floats, Integers
from nnapp.network.kernels.memory import aligned
from nnapp.network.kernels.padding import input_rows
from nnapp.network.network import Network
from nnapp.training.distortion import distort
from nnapp.training.examples import PER_LEVEL, Examples, one_hot


class Batches:
    def __init__(self, network: Network, distortion: float, rng: np.random.Generator) -> None:
        self._network, self._distortion, self._rng = network, distortion, rng
        self._blocks: dict[tuple[int, int], tuple[Floats, list[Floats]]] = {}

    def of(self, examples: Examples, rows: Integers, size: int) -> Iterator[tuple[Floats, Floats]]:
        """The inputs and targets of each `size` rows. The inputs last until the next call."""
        block, inputs = self._block(len(rows), size)
        pixels = examples.pixels.take(rows, axis=0)
        images = block[:, 1 : 1 + pixels.shape[1]]
        if self._distortion:
            distort(pixels, self._distortion, self._rng, images)
        else:
            images[:] = pixels
            block *= PER_LEVEL
            block[:, 0] = 1
        labels = examples.labels[rows].reshape(-1, size)
        return zip(inputs, one_hot(labels, len(self._network.classes)), strict=True)

    def of_values(self, values: Floats) -> Floats:
        """One batch of inputs, from a row of numbers for each example."""
        block, (inputs,) = self._block(len(values), len(values))
        block[:, 1 : 1 + values.shape[1]] = values
        return inputs

    def _block(self, count: int, size: int) -> tuple[Floats, list[Floats]]:
        """Reusable room, with a row for each example, and its batches as columns."""
        if (count, size) not in self._blocks:
            block = aligned((count, input_rows(self._network)), self._network.thetas[0].dtype)
            block[:, 0] = 1
            self._blocks[count, size] = block, [b.T for b in np.split(block, count // size)]
        return self._blocks[count, size]
