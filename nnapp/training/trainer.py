"""A whole run, as a generator that knows nothing of threads, windows or printing."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from math import isfinite
from time import perf_counter
from typing import Any
from zlib import crc32

from nnapp.errors import UserError
from nnapp.network.kernels.cores import cores, use_one_blas_thread
from nnapp.network.network import DIGITS, REFUSED, Network
from nnapp.training.building import new_network
from nnapp.training.examples import DOUBT, Examples
from nnapp.training.holdout import DataSet
from nnapp.training.learner import Allowance, Learner, unwatched
from nnapp.training.scoring import Score, Scoring, gradient_sizes
from nnapp.training.settings import SettingError, Settings

TRAIN_SAMPLE = 5000  # training digits scored after each epoch; scoring all would slow the run


class DivergedError(UserError):
    def __init__(self, epoch: int) -> None:
        super().__init__(
            f"The weights grew without limit in epoch {epoch}, so training has ended. "
            "Lower the learning rate, and the L2 or weight decay if you set one."
        )


@dataclass(frozen=True)
class EpochMetrics:
    """The measurements after one epoch. Epoch 0 is the network before any training."""

    epoch: int
    elapsed: float  # wall seconds since training began
    train_seconds: float  # this epoch's shuffling, distortion and updates
    train_cost: float
    validation_cost: float
    test_cost: float
    train_accuracy: float
    validation_accuracy: float
    test_accuracy: float
    gradient_sizes: tuple[float, ...]


@dataclass(frozen=True)
class Epoch:
    metrics: EpochMetrics
    network: Network  # a copy, which the receiver may keep
    validation: Score
    train_size: int


@dataclass(frozen=True)
class Progress:
    epochs_done: float
    digits_seen: int
    learner: Learner | None = None  # between two steps, it can be looked at until the next event


def train(
    settings: Settings, data: DataSet, start: Network | None = None, allowed: Allowance = unwatched
) -> Generator[Progress | Epoch, None, None]:
    """Train a new network, or a copy of `start`. Progress comes every few milliseconds."""
    use_one_blas_thread()
    if settings.early_stopping and data.validation is data.test:
        raise SettingError("early_stopping", "needs validation digits that are new to the network")
    network = start or new_network(settings, data.train.classes)
    network = replace(network, for_digits=data.of_digits and network.classes == DIGITS)
    data = prepared(data, settings, network)
    if network.threshold is None and (data.train.labels == REFUSED).any():
        network = replace(network, threshold=DOUBT)
    learner = Learner(network, settings, len(data.train), _stage_number(start))
    curve: list[EpochMetrics] = []
    for event in _events(learner, data, allowed):
        yield event
        if isinstance(event, Epoch):
            curve.append(event.metrics)
            if 0 < settings.early_stopping <= event.metrics.epoch - best(curve).epoch:
                return


def _events(learner: Learner, data: DataSet, allowed: Allowance) -> Iterator[Progress | Epoch]:
    """If a core is spare, it scores each epoch while the next one trains."""
    settings, count, began = learner.settings, len(data.train), perf_counter()
    marking: _Marking | None = None
    sets = [data.train.sample(TRAIN_SAMPLE), data.validation, data.test]
    for number in range(settings.epochs + 1):
        train_seconds, resumed = 0.0, perf_counter()
        for seen in learner.epoch(data.train, number, allowed) if number else ():
            train_seconds += perf_counter() - resumed
            if marking and marking.scoring.tasks.done:
                yield from marking.finishing(began)
                marking = None
            yield Progress(number - 1 + seen / count, (number - 1) * count + seen, learner)
            resumed = perf_counter()
        if marking:
            yield from marking.finishing(began)
        marking = _Marking(number, learner, sets, count, train_seconds)
        if cores() <= learner.parts or number in (0, settings.epochs):
            yield from marking.finishing(began)
            marking = None


class _Marking:
    """The scoring of one epoch."""

    def __init__(
        self, number: int, learner: Learner, sets: list[Examples], count: int, seconds: float
    ) -> None:
        self._number, self._count, self._seconds, self._sample = number, count, seconds, sets[0]
        self._network, self._cost = learner.network, learner.settings.cost
        self.scoring = Scoring(self._network, sets, self._cost)

    def finishing(self, began: float) -> Iterator[Progress | Epoch]:
        for _ in self.scoring.finishing():
            yield Progress(self._number, self._number * self._count)
        scores, network = self.scoring.scores(), self._network
        costs, accuracies = [s.cost for s in scores], [s.accuracy for s in scores]
        if not (network.is_finite() and all(map(isfinite, costs))):
            raise DivergedError(self._number)
        sizes = gradient_sizes(network, self._sample[:100], self._cost)
        figures: list[Any] = [perf_counter() - began, self._seconds, *costs, *accuracies, sizes]
        yield Epoch(EpochMetrics(self._number, *figures), network, scores[1], self._count)


def prepared(data: DataSet, settings: Settings, network: Network) -> DataSet:
    """The data as a run uses it: cut down to the chosen size, and as the network reads it."""
    train = data.train[: settings.train_size or None]
    if settings.output == "softmax" and (train.labels == REFUSED).any():
        raise UserError('Softmax outputs add up to 1, so they cannot learn "none of these".')
    parts = (train, data.validation, data.test)
    train, validation, test = (p.in_classes(network.classes).at_side(network.side) for p in parts)
    return DataSet(train, validation, test)


def best(curve: Sequence[EpochMetrics]) -> EpochMetrics:
    """The earliest epoch with the highest validation accuracy. The test set has no say."""
    return max(curve, key=lambda figures: figures.validation_accuracy)


def _stage_number(start: Network | None) -> int:
    """Taken from the weights, so that training further never replays an earlier shuffle."""
    return crc32(start.thetas[-1].tobytes()) if start else 1
