"""How well a network does on a set of digits."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from nnapp.network.arrays import Floats, Integers, Mask
from nnapp.network.network import Network, Pass
from nnapp.progress import Report, silent
from nnapp.training.examples import NOT_A_DIGIT, PER_LEVEL, Examples, one_hot

T = TypeVar("T")
Tick = TypeVar("Tick")


@dataclass(frozen=True, eq=False)
class Score:
    outputs: Floats  # shape (count, 10)
    labels: Integers
    cost: float  # the mean, without any L1 or L2 term
    answers: Integers  # digits go by the largest output, and only a non-digit can be refused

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
        """Counts, with a row for each true digit and a column for each answer."""
        cells = (self.labels.astype(int) * 10 + self.answers)[self.labels != NOT_A_DIGIT]
        return np.bincount(cells, minlength=100).reshape(10, 10)

    def by_confidence(self, cell: tuple[int, int] | None = None) -> Integers:
        """The rows in one cell of the confusion matrix, or all mistakes, surest first."""
        if cell is None:
            chosen = (self.answers != self.labels) & (self.labels != NOT_A_DIGIT)
        else:
            chosen = (self.labels == cell[0]) & (self.answers == cell[1])
        rows = np.flatnonzero(chosen)
        return rows[np.argsort(-self.outputs[rows].max(axis=1), kind="stable")]


def scoring(network: Network, digits: Examples, cost: str, tick: T) -> Generator[T, None, Score]:
    """Score in small parts, yielding `tick` between them so that the caller can pause or stop."""
    part = min(max(2_000_000_000 // sum(t.size for t in network.thetas), 20), 500, len(digits))
    flow = Pass(network, part)
    block = np.ones((part, 1 + network.sizes[0]), network.thetas[0].dtype)
    outputs = np.empty((len(digits), 10), block.dtype)
    costs = np.empty(len(digits))
    for start in range(0, len(digits), part):
        start = min(start, len(digits) - part)  # the last part overlaps, to fill the same arrays
        rows = slice(start, start + part)
        some = digits[rows].at_side(network.side)
        np.multiply(some.pixels, PER_LEVEL, block[:, 1:])
        with np.errstate(all="ignore"):
            flow.forward(block.T)
            outputs[rows], costs[rows] = flow.a[-1].T, flow.costs(one_hot(some.labels), cost)
        yield tick
    answers, others = network.answers(outputs, may_refuse=False), digits.labels == NOT_A_DIGIT
    answers[others] = network.answers(outputs[others])
    return Score(outputs, digits.labels, float(costs.mean()), answers)


def score(
    network: Network, digits: Examples, cost: str = "quadratic", report: Report = silent
) -> Score:
    return finish(scoring(network, digits, cost, 1.0), report)


def finish(work: Generator[Tick, None, T], watch: Callable[[Tick], object] | None = None) -> T:
    """Run a pausable job straight through, showing `watch` each tick, and return its result."""
    while True:
        try:
            tick = next(work)
        except StopIteration as stop:
            result: T = stop.value
            return result
        if watch:
            watch(tick)


def gradient_sizes(network: Network, digits: Examples, cost: str) -> tuple[float, ...]:
    """For each layer, the mean length of an example's delta: how fast that layer can learn."""
    with np.errstate(all="ignore"):
        flow = network.run(digits.pixels * PER_LEVEL)
        flow.backward(one_hot(digits.labels), cost)
        return tuple(float(np.linalg.norm(delta, axis=0).mean()) for delta in flow.delta)
