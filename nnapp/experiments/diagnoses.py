"""Plain words for the usual ways in which a run goes wrong."""

from collections.abc import Sequence

from nnapp.progress import Report
from nnapp.storage.resources import mnist
from nnapp.storage.user.runs import Run
from nnapp.training.scoring import Score, finish, scoring
from nnapp.training.settings import Settings
from nnapp.training.trainer import EpochMetrics


def diagnosis(run: Run, report: Report) -> str:
    """The hint for a run that has ended. On MNIST, its outputs are tried one by one too."""
    result = None
    if not run.data and len(run.curve) > 2:
        network, digits = run.network(run.checkpoints[-1]), mnist().validation[:1000]
        result = finish(scoring(network, digits, run.settings.cost, 1.0), report)
    return hint(run.settings, run.curve, result)


def hint(settings: Settings, curve: Sequence[EpochMetrics], result: Score | None = None) -> str:
    """The most useful thing to say, if anything. `result` scores the last epoch in `curve`."""
    if len(curve) < 3:
        return ""
    last, trained = curve[-1], curve[1:]
    lowest = min(trained, key=lambda figures: figures.train_cost)
    if last.train_cost > 2 * curve[0].train_cost or (
        last.train_cost > 2 * lowest.train_cost
        and last.train_accuracy < lowest.train_accuracy - 0.1
    ):
        return "The cost is rising, so this run is diverging. Lower the learning rate."
    if last.validation_accuracy < 0.2:
        return f"This run is stuck at chance. {_why_stuck(settings, curve)}"
    if result and (silent := _never_answered(result)):
        cure = "Choose scaled initial weights" if settings.initial_weights != "scaled" else ""
        cure = "Choose the cross-entropy cost" if settings.cost == "quadratic" else cure
        return f"The output for {silent} never fires. {cure or 'Train for more epochs'}."
    turn = min(trained, key=lambda figures: figures.validation_cost)
    gap = last.train_accuracy - last.validation_accuracy
    regularised = settings.l1 or settings.l2 or settings.dropout or settings.weight_decay
    if (gap > 0.08 and not regularised) or (
        gap > 0.02 and last.validation_cost > 1.15 * turn.validation_cost
    ):
        return (
            f"This run is overfitting: it reads {last.train_accuracy:.0%} of its training digits "
            f"but {last.validation_accuracy:.0%} of new ones. Raise L2, or use more training digits."
        )
    return ""


def _why_stuck(settings: Settings, curve: Sequence[EpochMetrics]) -> str:
    first, last = curve[0].gradient_sizes, curve[-1].gradient_sizes
    if settings.initial_weights == "zero" and settings.hidden:
        return "Neurons that start at zero stay alike: choose scaled initial weights."
    if len(first) > 3 and first[0] < first[-1] / 50:
        return "The error fades before it reaches the first layer: use fewer hidden layers."
    if settings.l1 + settings.l2 > 100:
        return "The weights are being pulled to zero: lower L1 or L2."
    if settings.batch_size >= 5000:
        return "It has taken very few steps: lower the batch size."
    high = settings.learning_rate > (0.1 if settings.optimiser == "adam" else 1)
    if high or last[0] < first[0] / 1000:
        return "Its steps overshoot and saturate the neurons: lower the learning rate."
    return "Its steps are too small to get anywhere: raise the learning rate."


def _never_answered(result: Score) -> str:
    counts = result.confusion()
    silent = [d for d in range(10) if counts[d].sum() >= 10 and counts[d, d] < counts[d].sum() / 50]
    return " and ".join(map(str, silent))
