"""Training one stage of a run, and deciding which of its epochs can be rewound to."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from time import perf_counter

from nnapp.experiments.data import training_data
from nnapp.experiments.diagnoses import diagnosis
from nnapp.network.network import Network
from nnapp.progress import Report, silent
from nnapp.storage.networks.model import Model
from nnapp.storage.networks.recipe import Stage
from nnapp.storage.resources import MNIST_TRAIN_SIZE
from nnapp.storage.user.runs import Moment, Run
from nnapp.training.holdout import DataSet
from nnapp.training.learner import Allowance, unwatched
from nnapp.training.settings import Settings
from nnapp.training.trainer import Epoch, EpochMetrics, Progress, best, train

CHECKPOINT_BYTES = 40_000_000  # for one run, not counting its first, its best and each stage's last
MOST_CHECKPOINTS = 60
MOST_EARLY = 200  # looks within the first epoch that are kept


@dataclass(frozen=True)
class Recorded:
    """A finished epoch, numbered and timed as part of the whole run."""

    stage: Stage
    metrics: EpochMetrics
    network: Network
    data: DataSet
    diagnosis: str


def data_of(run: Run, settings: Settings, start: Model | None, report: Report = silent) -> DataSet:
    path = Path(run.data) if run.data else None
    return training_data(
        path, replace(settings, seed=run.stages[0].settings.seed), start, run.as_stored, report
    )


def record(
    run: Run,
    stage: Stage,
    data: DataSet,
    start: Network | None = None,
    allowed: Allowance = unwatched,
) -> Iterator[Progress | Recorded]:
    """Train `stage`, which begins `run` or follows on from it. `run` is not changed."""
    curve = [*run.curve[: stage.after_epoch + 1]]
    carries_on, elapsed = bool(curve), curve[-1].elapsed if curve else 0.0
    for event in train(stage.settings, data, start, allowed):
        if not isinstance(event, Epoch):
            handed_over = perf_counter()
            yield event
            elapsed -= (
                perf_counter() - handed_over
            )  # being watched or paused is no part of its time
        elif event.metrics.epoch or not carries_on:
            curve.append(
                replace(event.metrics, epoch=len(curve), elapsed=elapsed + event.metrics.elapsed)
            )
            found = diagnosis(stage.settings, curve, event.train_size, event.validation)
            yield Recorded(stage, curve[-1], event.network, data, found)


def add_epoch(run: Run, item: Recorded, also_keep: int | None = None) -> None:
    """Checkpoints are thinned by how long the run is now, and never by how long it may become."""
    number = item.metrics.epoch
    if item.stage is not run.stages[-1]:
        run.stages = (*run.stages, item.stage)
    run.curve = (*run.curve[:number], item.metrics)
    run.record_in_memory, run.outcome = item.data.record, item.diagnosis
    run.tested, run.of_digits = len(getattr(item.data, run.judged_on)), item.network.for_digits
    run.latest = run.latest if run.latest and run.latest.epochs > number else None
    wanted = milestones(number, item.network) | {stage.after_epoch for stage in run.stages}
    wanted |= {best(run.curve).epoch, also_keep or 0}
    run.checkpoints = (*(epoch for epoch in run.checkpoints if epoch in wanted), number)
    run.in_memory = {n: net for n, net in run.in_memory.items() if n in wanted}
    run.in_memory[number] = item.network


def add_moment(run: Run, moment: Moment) -> None:
    """The first epoch's are kept, and so are their networks if they are small enough."""
    if moment.epochs >= 1 or len(run.curve) > 1:
        run.latest = moment if moment.epochs > len(run.curve) - 1 else None
        return
    early = run.early if len(run.early) < MOST_EARLY else run.early[::2]
    size = sum(theta.nbytes for theta in moment.network.thetas) if moment.network else 0
    if size * sum(bool(earlier.network) for earlier in early) > CHECKPOINT_BYTES:
        early = (*early[:-1], replace(early[-1], network=None))
    run.early = (*early, moment)


def milestones(epochs: int, network: Network) -> set[int]:
    """The epochs worth keeping: the first few, where most happens, then evenly spaced ones."""
    room = min(CHECKPOINT_BYTES // sum(t.nbytes for t in network.thetas), MOST_CHECKPOINTS)
    early, stride = min(room // 3, 5), 1
    while epochs // stride > room - early:
        stride *= 2  # doubling keeps a subset, so a longer run needs no epoch already thrown away
    return {*range(min(early, epochs) + 1), *range(0, epochs + 1, stride)}


def outcome_of(run: Run) -> str:
    """Version 1 stored no diagnosis, so its runs get what their curve alone can tell."""
    size = run.settings.train_size or MNIST_TRAIN_SIZE
    return diagnosis(run.settings, run.curve, size) if run.outcome is None else run.outcome
