"""How well a network does on a set of examples."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from nnapp.network.activations import ACTIVATIONS, activate
from nnapp.network.arrays import Floats, Integers, Mask
from nnapp.network.backpropagation import Backpropagation
from nnapp.network.costs import COSTS
from nnapp.network.kernels.cores import Tasks
from nnapp.network.kernels.memory import aligned
from nnapp.network.network import REFUSED, Network
from nnapp.progress import Report, silent
from nnapp.training.examples import PER_LEVEL, Examples, one_hot

NEAR_CHANCE = 0.4  # of ten classes, a share right that says that something is amiss
PART_WORK = 600_000_000  # multiplications for one task, which then takes a few milliseconds
PART_NUMBERS = 250_000  # a convolution's activations, up to which they stay near the core


@dataclass(frozen=True, eq=False)
class Score:
    outputs: Floats  # shape (count, classes)
    labels: Integers
    cost: float  # the mean, without any L1 or L2 term
    answers: Integers  # by the largest output; only what is labelled "none" can be refused
    classes: tuple[str, ...]

    @property
    def right(self) -> Mask:
        right: Mask = self.answers == self.labels
        return right

    @property
    def correct(self) -> int:
        return int(self.right.sum())

    @property
    def accuracy(self) -> float:
        return self.correct / len(self.labels)

    def confusion(self) -> Integers:
        """Counts, with a row for each true class and a column for each answer."""
        count = len(self.classes)
        cells = (self.labels.astype(int) * count + self.answers)[self.labels != REFUSED]
        return np.bincount(cells, minlength=count * count).reshape(count, count)

    def by_confidence(self, cell: tuple[int, int] | None = None) -> Integers:
        """The rows in one cell of the confusion matrix, or all mistakes, surest first."""
        if cell is None:
            chosen = (self.answers != self.labels) & (self.labels != REFUSED)
        else:
            chosen = (self.labels == cell[0]) & (self.answers == cell[1])
        rows = np.flatnonzero(chosen)
        return rows[np.argsort(-self.outputs[rows].max(axis=1), kind="stable")]


class Scoring:
    """Scores of several sets, which any spare cores begin at once."""

    def __init__(self, network: Network, sets: Sequence[Examples], cost: str) -> None:
        self._network, self._cost = network, COSTS[cost]
        self._sets = [examples.in_classes(network.classes) for examples in sets]
        dtype, size = network.thetas[0].dtype, min(max(PART_WORK // network.work, 16), 1000)
        if not network.is_dense:
            size = min(max(PART_NUMBERS // sum(network.sizes) // 16, 1) * 16, size)
        self._sums = [np.empty((len(network.classes), len(some)), dtype) for some in sets]
        self._idle: dict[int, list[tuple[Floats, Backpropagation]]] = {}
        self.tasks = Tasks(
            partial(self._forward, some, sums, slice(start, start + size))
            for some, sums in zip(self._sets, self._sums, strict=True)
            for start in range(0, len(some), size)
        )

    def finishing(self) -> Iterator[float]:
        """Join in until the work is done, yielding often so that the caller can pause or stop."""
        return self.tasks.finishing()

    def scores(self) -> list[Score]:
        with np.errstate(all="ignore"):
            return [self._score(*pair) for pair in zip(self._sets, self._sums, strict=True)]

    def _forward(self, examples: Examples, sums: Floats, rows: slice) -> None:
        pixels = examples[rows].at_side(self._network.side).pixels
        idle = self._idle.setdefault(len(pixels), [])
        try:
            block, flow = idle.pop()
        except IndexError:
            block = aligned((len(pixels), 1 + pixels.shape[1]), sums.dtype)
            block[:, 0], flow = 1, self._network.new_flow(len(pixels))
        np.multiply(pixels, PER_LEVEL, block[:, 1:])
        with np.errstate(all="ignore"):
            flow.forward(block.T)
        sums[:, rows] = flow.last.z
        idle.append((block, flow))

    def _score(self, examples: Examples, z: Floats) -> Score:
        network, labels = self._network, examples.labels
        a, y = activate(network.output, z), one_hot(labels, len(z))
        cost = float(self._cost.of(ACTIVATIONS[network.output], z, a, y).mean(dtype=float))
        answers, others = network.answers(a.T, may_refuse=False), labels == REFUSED
        answers[others] = network.answers(a.T[others])
        return Score(a.T, labels, cost, answers, network.classes)


def score(
    network: Network, examples: Examples, cost: str = "quadratic", report: Report = silent
) -> Score:
    scoring = Scoring(network, [examples], cost)
    for done in scoring.finishing():
        report(done)
    return scoring.scores()[0]


def gradient_sizes(network: Network, examples: Examples, cost: str) -> tuple[float, ...]:
    """For each layer with weights, the mean length of an example's delta: how fast it can learn."""
    with np.errstate(all="ignore"):
        flow = network.run(examples.pixels * PER_LEVEL)
        flow.backward(one_hot(examples.labels, len(network.classes)), COSTS[cost])
        return tuple(float(np.linalg.norm(layer.delta, axis=0).mean()) for layer in flow.weighted)
