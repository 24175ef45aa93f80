"""A whole run, as a generator that knows nothing of threads, windows or printing."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from math import isfinite
from time import perf_counter
from zlib import crc32

import numpy as np

from nnapp.errors import UserError
from nnapp.network.kernels import use_one_blas_thread
from nnapp.network.network import Network, random_network
from nnapp.training.examples import DOUBT, NOT_A_DIGIT, Examples
from nnapp.training.holdout import DataSet
from nnapp.training.learner import Learner
from nnapp.training.scoring import Score, gradient_sizes, scoring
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


def train(
    settings: Settings, data: DataSet, start: Network | None = None
) -> Generator[Progress | Epoch, None, None]:
    """Train a new network, or a copy of `start`. Progress comes every few milliseconds."""
    began = perf_counter()
    use_one_blas_thread()
    network = start or new_network(settings)
    if settings.early_stopping and data.validation is data.test:
        raise SettingError("early_stopping", "needs validation digits that are new to the network")
    data = prepared(data, settings, network.side)
    if network.threshold is None and (data.train.labels == NOT_A_DIGIT).any():
        network = replace(network, threshold=DOUBT)
    # With dropout a layer hears only some of its inputs, so while training they count for more.
    learner = Learner(_with_hidden_scaled(network, 1 / (1 - settings.dropout)), settings,
                      len(data.train), _stage_number(start))  # fmt: skip
    count, curve = len(data.train), []
    for number in range(settings.epochs + 1):
        train_seconds = 0.0
        if number:
            resumed = perf_counter()
            for seen in learner.epoch(data.train, number):
                train_seconds += perf_counter() - resumed
                yield Progress(number - 1 + seen / count, (number - 1) * count + seen)
                resumed = perf_counter()
        network = _with_hidden_scaled(learner.network, 1 - settings.dropout)
        measured: dict[str, float] = {}
        scores = {}
        sets = {"train": _sample(data), "validation": data.validation, "test": data.test}
        for name, digits in sets.items():
            waiting = Progress(number, number * count)
            result = scores[name] = yield from scoring(network, digits, settings.cost, waiting)
            measured |= {f"{name}_cost": result.cost, f"{name}_accuracy": result.accuracy}
        if not (network.is_finite() and all(map(isfinite, measured.values()))):
            raise DivergedError(number)
        sizes = gradient_sizes(network, sets["train"][:100], settings.cost)
        elapsed = perf_counter() - began
        curve.append(EpochMetrics(number, elapsed, train_seconds, gradient_sizes=sizes, **measured))
        yield Epoch(curve[-1], network, scores["validation"], count)
        if settings.early_stopping and number - best(curve).epoch >= settings.early_stopping:
            return


def new_network(settings: Settings) -> Network:
    rng = np.random.default_rng([settings.seed, 0])
    network = random_network(settings.sizes, rng, settings.initial_weights)
    return replace(network, activation=settings.activation, output=settings.output)


def settings_for(network: Network, settings: Settings) -> Settings:
    """`settings`, with the parts that an existing network has already decided."""
    return replace(settings, hidden=network.sizes[1:-1], image_size=network.side,
                   activation=network.activation, output=network.output)  # fmt: skip


def prepared(data: DataSet, settings: Settings, side: int) -> DataSet:
    """The data as a run uses it: cut down to the chosen size, and at the network's image size."""
    train = data.train[: settings.train_size or None]
    if settings.output == "softmax" and (train.labels == NOT_A_DIGIT).any():
        raise UserError('Softmax outputs add up to 1, so they cannot learn "not a digit".')
    return DataSet(train.at_side(side), data.validation.at_side(side), data.test.at_side(side))


def best(curve: Sequence[EpochMetrics]) -> EpochMetrics:
    """The earliest epoch with the highest validation accuracy. The test set has no say."""
    return max(curve, key=lambda figures: figures.validation_accuracy)


def _stage_number(start: Network | None) -> int:
    """Taken from the weights, so that training further never replays an earlier shuffle."""
    return crc32(start.thetas[-1].tobytes()) if start else 1


def _sample(data: DataSet) -> Examples:
    return data.train[:: -(-len(data.train) // TRAIN_SAMPLE)]


def _with_hidden_scaled(network: Network, factor: float) -> Network:
    scaled = network.copy()
    for weights in scaled.weights[1:]:
        weights *= factor
    return scaled
