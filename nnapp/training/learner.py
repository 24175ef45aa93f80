"""Stochastic gradient descent: feed a batch forward, carry its error back, move the weights."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from nnapp.network.arrays import Floats, Integers
from nnapp.network.kernels import LINE, aligned
from nnapp.network.network import Network, Pass
from nnapp.training.distortion import distort
from nnapp.training.examples import PER_LEVEL, Examples, one_hot
from nnapp.training.optimisers import SCHEDULES, Optimiser
from nnapp.training.settings import Settings

# Weights times digits in one chunk of work, which keeps each to a few hundredths of a second.
CHUNK = 800_000_000


class Learner:
    """Trains a copy of a network."""

    def __init__(
        self, network: Network, settings: Settings, train_size: int = 1, stage: int = 1
    ) -> None:
        self.settings = settings
        self._inputs = network.sizes[0]
        self._working = _padded(network)
        self._optimiser = Optimiser(self._working, settings, train_size)
        self._rng = np.random.default_rng([settings.seed, stage])
        self._passes: dict[int, Pass] = {}
        self._buffers: dict[tuple[int, int], tuple[Floats, list[Floats]]] = {}

    @property
    def network(self) -> Network:
        """The network so far. It goes on changing, so copy it to keep it."""
        first, *rest = self._working.thetas
        return replace(self._working, thetas=[first[:, : 1 + self._inputs], *rest])

    def step(self, inputs: Floats, targets: Floats) -> None:
        """Learn from one batch, which has a row of inputs and of targets for each example."""
        block, (batch,) = self._block(len(inputs), len(inputs))
        block[:, 1 : 1 + self._inputs] = inputs
        self._learn([(batch, targets.T)], len(inputs), iter([self.settings.learning_rate]))

    def epoch(self, digits: Examples, number: int) -> Iterator[int]:
        """Visit a fresh shuffle once, yielding often how many digits have been seen."""
        settings, count = self.settings, len(digits)
        order = self._rng.permutation(count)
        steps = -(-count // settings.batch_size)
        done = (number - 1 + np.arange(steps) / steps) / settings.epochs
        rates = iter((settings.learning_rate * SCHEDULES[settings.schedule](done)).tolist())
        seen = 0
        for batches, size, ends_batch in self._chunks(count):
            rows = order[seen : seen + batches * size]
            with np.errstate(all="ignore"):  # a diverging run is reported in words instead
                self._learn(self._batches(digits, rows, size), size, rates if ends_batch else None)
            seen += len(rows)
            yield seen

    def _learn(
        self, batches: Iterable[tuple[Floats, Floats]], size: int, rates: Iterator[float] | None
    ) -> None:
        if size not in self._passes:
            self._passes[size] = Pass(self._working, size)
        flow, cost, dropout = self._passes[size], self.settings.cost, self.settings.dropout
        forward, backward = flow.forward, flow.backward
        step = self._optimiser.stepper(flow) if rates else lambda: self._optimiser.hold(flow)
        for inputs, targets in batches:
            keep = self._survivors(flow) if dropout else None
            forward(inputs, keep)
            backward(targets, cost, keep)
            if rates:
                self._optimiser.rate = next(rates)
            step()

    def _survivors(self, flow: Pass) -> list[Floats]:
        draws = (self._rng.random(a.shape, np.float32) for a in flow.a[:-1])
        return [(draw >= self.settings.dropout).astype(np.float32) for draw in draws]

    def _chunks(self, count: int) -> Iterator[tuple[int, int, bool]]:
        """Cut an epoch into runs of batches: how many, how large, and whether each is complete.

        Small batches are fetched many at a time, as many as stay in the processor's cache. A
        very large one is worked through in parts, so that memory stays small and Stop is heard.
        """
        batch = min(self.settings.batch_size, count)
        weights = sum(theta.size for theta in self._working.thetas)
        most = min(max(CHUNK // weights, 32), 2048)
        if batch > most:
            for start in range(0, count, batch):
                end = min(start + batch, count)
                for part in range(start, end, most):
                    yield 1, min(most, end - part), part + most >= end
            return
        wanted = 2048 if self.settings.distortion else 200
        # Updating a weight costs about as much as 30 digits passing through it.
        together = max(1, min(wanted // batch, most // (batch + 30)))
        for start in range(0, count // batch, together):
            yield min(together, count // batch - start), batch, True
        if count % batch:
            yield 1, count % batch, True

    def _batches(
        self, digits: Examples, rows: Integers, size: int
    ) -> Iterable[tuple[Floats, Floats]]:
        block, batches = self._block(len(rows), size)
        pixels, images = digits.pixels.take(rows, axis=0), block[:, 1 : 1 + self._inputs]
        if self.settings.distortion:
            distort(pixels, self.settings.distortion, self._rng, images)
        else:
            images[:] = pixels
            block *= PER_LEVEL
            block[:, 0] = 1
        return zip(batches, one_hot(digits.labels[rows].reshape(-1, size)), strict=True)

    def _block(self, count: int, size: int) -> tuple[Floats, list[Floats]]:
        """Reusable room for `count` examples, and its batches as the columns that a Pass takes."""
        if (count, size) not in self._buffers:
            first = self._working.thetas[0]
            block = aligned(count, first.shape[1], first.dtype)
            block[:, 0] = 1
            self._buffers[count, size] = block, [b.T for b in np.split(block, count // size)]
        return self._buffers[count, size]


def _padded(network: Network) -> Network:
    """A copy with a few more inputs, always 0, so that each row of weights fills its cache lines.

    This changes no sum, and makes the largest products a fifth quicker.
    """
    copy = network.copy()
    neurons, columns = network.thetas[0].shape
    copy.thetas[0] = aligned(neurons, columns + -columns % LINE, network.thetas[0].dtype)
    copy.thetas[0][:, :columns] = network.thetas[0]
    return copy
