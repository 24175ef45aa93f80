"""Plain words for the usual ways in which a run goes wrong, each with what would mend it."""

from collections.abc import Sequence

import numpy as np

from nnapp.network.network import DIGITS
from nnapp.training.scoring import Score
from nnapp.training.settings import Settings
from nnapp.training.trainer import EpochMetrics
from nnapp.wording import counted, listed

NARROW = 3  # a hidden layer this small cannot keep ten classes apart
# For each training digit. Above these the penalty outweighs what the digits have to say.
STRONG_L2, STRONG_L1 = 0.004, 0.0008


def diagnosis(
    settings: Settings,
    curve: Sequence[EpochMetrics],
    train_size: int,
    validation: Score | None = None,
) -> str:
    """The most useful thing to say, if anything. `validation` scores the last epoch in `curve`."""
    if len(curve) < 2:
        return ""
    last, trained = curve[-1], curve[1:]
    lowest = min(trained, key=lambda metrics: metrics.train_cost)
    silent = _never_answered(validation) if validation else []
    classes = len(validation.classes) if validation else 10
    chance, noun = (
        1 / classes,
        "examples" if validation and validation.classes != DIGITS else "digits",
    )
    if silent or last.train_accuracy < 0.85:
        cause = _holding_back(settings, train_size, classes)
        if cause:
            return f"It reads only {last.train_accuracy:.0%} of its training {noun}. {cause}"
    began_untrained = curve[0].train_accuracy < chance + 0.4
    if (began_untrained and last.train_cost > 2 * curve[0].train_cost) or (
        last.train_cost > 2 * lowest.train_cost
        and last.train_accuracy < lowest.train_accuracy - 0.1
    ):
        return "The cost is rising, so this run is diverging. Lower the learning rate."
    if last.train_accuracy < curve[0].train_accuracy - 0.1 and not began_untrained:
        return "It reads worse than when it began. Lower the learning rate."
    if last.validation_accuracy < chance + 0.1 and last.train_accuracy < chance + 0.2:
        return f"This run is stuck at chance. {_why_stuck(settings, curve, train_size)}"
    gap = last.train_accuracy - last.validation_accuracy
    if silent and gap < 0.2:
        names = listed(silent)
        fact = (
            f"The outputs for {names} never fire"
            if silent[1:]
            else f"The output for {names} never fires"
        )
        return f"{fact}. {_how_to_wake(settings, curve, train_size)}"
    turn = min(trained, key=lambda metrics: metrics.validation_cost)
    regularised = settings.l1 or settings.l2 or settings.dropout or settings.weight_decay
    if len(trained) > 1 and (
        (gap > 0.08 and not regularised)
        or (gap > 0.02 and last.validation_cost > 1.15 * turn.validation_cost)
    ):
        return (
            f"This run is overfitting: it reads {last.train_accuracy:.0%} of its training {noun} "
            f"but {last.validation_accuracy:.0%} of new ones. Raise L2, or use more training {noun}."
        )
    return ""


def _holding_back(settings: Settings, train_size: int, classes: int) -> str:
    """A cause that no rate, cost or number of epochs would get round."""
    narrowest = min(settings.hidden, default=NARROW + 1)
    if narrowest <= NARROW and 2**narrowest < classes:
        return (
            f"All that it sees must pass through {counted(narrowest, 'hidden neuron')}: use more."
        )
    decay = settings.weight_decay * (0.01 if settings.optimiser == "adam" else 1)
    pulls = {
        "L2": settings.l2 / train_size / STRONG_L2,
        "L1": settings.l1 / train_size / STRONG_L1,
        "the weight decay": decay / STRONG_L2,
    }
    if strong := [name for name, pull in pulls.items() if pull >= 1]:
        return f"The weights are being pulled to zero: lower {listed(strong)}."
    if settings.hidden and settings.dropout >= 0.7:
        return "Too many neurons are left out of each step: lower the dropout."
    return ""


def _why_stuck(settings: Settings, curve: Sequence[EpochMetrics], train_size: int) -> str:
    first = curve[0].gradient_sizes
    if settings.initial_weights == "zero" and (settings.hidden or settings.filters):
        return "Neurons that start at zero stay alike: choose scaled initial weights."
    if len(first) > 3 and first[0] < first[-1] / 50:
        return "The error fades before it reaches the first layer: use fewer hidden layers."
    if _overshoots(settings, curve):
        return "Its steps overshoot and saturate the neurons: lower the learning rate."
    if _steps(settings, curve, train_size) < 100:
        return "It has taken very few steps: lower the batch size, or train for more epochs."
    return "Its steps are too small to get anywhere: raise the learning rate."


def _how_to_wake(settings: Settings, curve: Sequence[EpochMetrics], train_size: int) -> str:
    if settings.initial_weights not in ("scaled", "he"):
        return "Choose scaled initial weights."
    if _overshoots(settings, curve):
        return "Lower the learning rate."
    if _steps(settings, curve, train_size) < 100:
        return "Lower the batch size, or train for more epochs."
    plain = settings.optimiser == "sgd" and settings.cost == "quadratic"
    if plain and settings.learning_rate >= 1:  # it has been driven to 0, where it has no slope
        return "Choose the cross-entropy cost, with a learning rate near 0.5."
    return "Train for more epochs."


def _overshoots(settings: Settings, curve: Sequence[EpochMetrics]) -> bool:
    """Whether the rate is far above what suits this kind of network, or has killed the gradient."""
    usual = 3 if settings.cost == "quadratic" else 0.5
    usual /= 10 if settings.hidden and settings.activation != "sigmoid" else 1
    usual = {"adam": 0.01, "momentum": usual / 10}.get(settings.optimiser, usual)
    died = curve[-1].gradient_sizes[0] < curve[0].gradient_sizes[0] / 1000
    return settings.learning_rate > 3 * usual or died


def _steps(settings: Settings, curve: Sequence[EpochMetrics], train_size: int) -> int:
    return (len(curve) - 1) * -(-train_size // settings.batch_size)


def _never_answered(result: Score) -> list[str]:
    counts = result.confusion()
    totals = counts.sum(axis=1)
    return [
        result.classes[n]
        for n in np.flatnonzero((totals >= 10) & (counts.diagonal() < totals / 50))
    ]
