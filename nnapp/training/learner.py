"""Epochs: a fresh shuffle, cut into batches, with one step of descent for each."""

import sys
from collections.abc import Callable, Generator, Iterator
from functools import partial
from itertools import islice

import numpy as np

from nnapp.network.arrays import Floats, Integers
from nnapp.network.backpropagation import Backpropagation
from nnapp.network.costs import COSTS
from nnapp.network.dense import DensePass
from nnapp.network.descent import Descent, Recipe
from nnapp.network.dropout import DropoutPass
from nnapp.network.kernels.padding import padded, unpadded
from nnapp.network.kernels.products import gemm_for
from nnapp.network.kernels.sharing import SharedDescent, parts_for
from nnapp.network.network import Network
from nnapp.network.optimisers import OPTIMISERS, Penalty
from nnapp.training.batches import Batches
from nnapp.training.examples import Examples
from nnapp.training.schedules import SCHEDULES
from nnapp.training.settings import Settings

# A chunk of work is over in a few hundredths of a second, so that Stop is soon heard.
CHUNK_WORK = 1_500_000_000  # multiplications forward
CHUNK_NUMBERS = 8_000_000  # activations held at once


# Given the steps taken so far, how many more may follow before someone wants to look.
Allowance = Callable[[int], int]


def unwatched(steps: int) -> int:
    return sys.maxsize


class Learner:
    """Trains a copy of a network."""

    def __init__(self, network: Network, settings: Settings, train_size: int = 1, stage: int = 1):
        self.settings, self._working, self.steps = settings, padded(network), 0
        gemm_for(network.thetas[0].dtype)  # loading BLAS is no part of the first epoch
        self._rng = np.random.default_rng([settings.seed, stage])
        self._batches = Batches(self._working, settings.distortion, self._rng)
        self._most = min(max(CHUNK_WORK // network.work, 32), 2048)
        self._piece = min(self._most, max(CHUNK_NUMBERS // sum(network.sizes), 16))

        strengths = (settings.l2 / train_size, settings.l1 / train_size, settings.weight_decay)
        penalty = Penalty(*strengths) if any(strengths) else None
        new_optimiser = partial(OPTIMISERS[settings.optimiser], penalty=penalty)
        recipe = Recipe(COSTS[settings.cost], new_optimiser, self._new_flow)
        self.parts = parts_for(network, min(settings.batch_size, self._piece))
        is_small = self.parts == 1 and settings.batch_size <= self._piece
        self._descent = (
            Descent(self._working, recipe)
            if is_small
            else SharedDescent(self._working, recipe, self.parts)
        )

    @property
    def network(self) -> Network:
        """A copy of the network so far."""
        return unpadded(self._working)

    def step(self, inputs: Floats, targets: Floats) -> None:
        """Learn from one batch, which has a row of inputs and of targets for each example."""
        batch = self._batches.of_values(inputs)
        self._descent.step(batch, targets.T.astype(batch.dtype), self.settings.learning_rate)

    def epoch(
        self, examples: Examples, number: int, allowed: Allowance = unwatched
    ) -> Iterator[int]:
        """Visit a fresh shuffle once, yielding often how many examples have been seen."""
        order = self._rng.permutation(len(examples))
        rates, step = iter(self._rates(len(examples), number)), self._descent.step
        for start, stop, size in self._chunks(len(examples)):
            if size > self._piece:
                start = yield from self._hold_all_but_a_piece(examples, order, start, stop)
                size = stop - start
            batches = self._batches.of(examples, order[start:stop], size)
            while start < stop:
                count = min(max(allowed(self.steps), 1), (stop - start) // size)
                with np.errstate(all="ignore"):  # a diverging run is reported in words instead
                    for inputs, targets in islice(batches, count):
                        step(inputs, targets, next(rates))
                self.steps, start = self.steps + count, start + count * size
                yield start

    def _rates(self, count: int, epoch: int) -> list[float]:
        """One for each batch."""
        settings, steps = self.settings, -(-count // self.settings.batch_size)
        done = (epoch - 1 + np.arange(steps) / steps) / settings.epochs
        rates: list[float] = (settings.learning_rate * SCHEDULES[settings.schedule](done)).tolist()
        return rates

    def _chunks(self, count: int) -> Iterator[tuple[int, int, int]]:
        """The start, stop and batch size of each run of batches. The short batch comes last."""
        size = min(self.settings.batch_size, count)
        # Small batches are fetched together, as many as stay in the processor's cache. Updating a
        # weight costs about as much as 30 examples passing through it.
        wanted = 2048 if self.settings.distortion else 200
        each = size * max(1, min(wanted // size, self._most // (size + 30)))
        whole = count - count % size
        for start in range(0, whole, each):
            yield start, min(start + each, whole), size
        if whole < count:
            yield whole, count, count - whole

    def _hold_all_but_a_piece(
        self, examples: Examples, order: Integers, start: int, stop: int
    ) -> Generator[int, None, int]:
        """A very large batch is worked through in pieces, so that memory stays small."""
        while stop - start > self._piece and isinstance(self._descent, SharedDescent):
            rows = order[start : start + self._piece]
            with np.errstate(all="ignore"):
                self._descent.hold(*next(self._batches.of(examples, rows, len(rows))))
            start += len(rows)
            yield start
        return start

    def _new_flow(self, network: Network, examples: int) -> Backpropagation:
        *hidden, last = network.new_flow(examples).layers
        layers = []
        for layer in hidden:
            layers.append(layer)
            if self.settings.dropout and isinstance(layer, DensePass):
                layers.append(DropoutPass(layer, self.settings.dropout, *self._rng.spawn(1)))
        return Backpropagation([*layers, last])
