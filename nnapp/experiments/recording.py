"""Training a run while keeping its figures and checkpoints, so that it can be rewound."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from time import perf_counter

from nnapp.errors import UserError
from nnapp.experiments.data import training_data
from nnapp.network.network import Network
from nnapp.progress import Report, silent
from nnapp.storage.user import runs
from nnapp.storage.user.home import new_name
from nnapp.storage.user.runs import Run, Stage
from nnapp.training.examples import DataSet
from nnapp.training.trainer import Epoch, EpochMetrics, Progress, best, train

CHECKPOINT_BYTES = 40_000_000  # on disk for one run, not counting its first, best and last
MOST_CHECKPOINTS = 60
PAUSE_SECONDS = 0.1  # a longer wait is the user's pause, and is left out of the run's time


@dataclass(frozen=True)
class Recorded:
    """A finished epoch, and what can now be rewound to."""

    metrics: EpochMetrics
    checkpoints: list[int]
    in_memory: dict[int, Network]  # the best and the last, whose files come and go
    problem: str  # why the run is no longer being stored, if it is not

    def apply(self, run: Run) -> None:
        run.curve.append(self.metrics)
        run.checkpoints, run.in_memory = self.checkpoints, self.in_memory


def data_of(run: Run, report: Report = silent) -> DataSet:
    return training_data(Path(run.data) if run.data else None, run.stages[0].settings.seed, report)


def continued(run: Run, epochs: int) -> Run:
    """`run` with more epochs to come. It gets a new folder, in case another window has the old."""
    stage = Stage(replace(run.settings, epochs=epochs), run.checkpoints[-1])
    return replace(run, id=new_name(), stages=[*run.stages, stage], outcome="",
                   curve=run.curve[: stage.after_epoch + 1])  # fmt: skip


def milestones(epochs: int, network: Network) -> list[int]:
    """The epochs worth keeping: the first few, where most happens, then evenly spaced ones."""
    room = min(CHECKPOINT_BYTES // sum(t.nbytes for t in network.thetas), MOST_CHECKPOINTS)
    early, stride = min(room // 3, 5), 1
    while epochs // stride > room - early:
        stride *= 2  # doubling keeps a subset, so a longer run needs no epoch already thrown away
    return sorted({*range(early + 1), *range(0, epochs + 1, stride)})


def record(
    run: Run, data: DataSet, start: Network | None = None, parent: Run | None = None
) -> Iterator[Progress | Recorded]:
    """Train the last stage of `run`, whose description is already stored. `run` is not changed."""
    offset, curve, problem = run.stages[-1].after_epoch, list(run.curve), ""
    elapsed = curve[-1].elapsed if curve else 0.0
    stored: set[int] = set()
    held: dict[int, Network] = {}
    planned: set[int] = set()
    if parent:
        start = parent.network(offset)
        for epoch in parent.checkpoints:
            runs.save_checkpoint(run, epoch, parent.network(epoch))
            stored.add(epoch)
            yield Progress(0, 0)
        runs.append_figures(run, curve)
    leader = best(curve) if curve else None

    for event in train(run.settings, data, start):
        if not isinstance(event, Epoch):
            handed_over = perf_counter()
            yield event
            if (away := perf_counter() - handed_over) > PAUSE_SECONDS:
                elapsed -= away
            continue
        planned = planned or set(milestones(offset + run.settings.epochs, event.network))
        if parent and not event.metrics.epoch:
            continue
        number = offset + event.metrics.epoch
        figures = replace(event.metrics, epoch=number, elapsed=elapsed + event.metrics.elapsed)
        leader = best([leader or figures, figures])
        held = {n: net for n, net in held.items() if n == leader.epoch} | {number: event.network}
        if not problem:
            try:
                runs.save_checkpoint(run, number, event.network)
                runs.append_figures(run, [figures])
            except UserError as error:
                problem = str(error)
            else:
                stored.add(number)
                for epoch in stored - planned - {number, leader.epoch}:
                    stored.remove(epoch)
                    with suppress(OSError):
                        run.checkpoint_path(epoch).unlink()
        yield Recorded(figures, sorted(stored | held.keys()), held, problem)
