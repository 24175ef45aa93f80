"""The run being trained, and those waiting their turn."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from nnapp.experiments.recording import Recorded, data_of, record
from nnapp.state.jobs import JobHandle, Workers
from nnapp.state.messages import Topic
from nnapp.state.networks import Choice
from nnapp.state.runs import RunLibrary
from nnapp.storage.networks.model import Model
from nnapp.storage.user.runs import Run, Stage
from nnapp.training.settings import Settings
from nnapp.training.trainer import Progress


@dataclass(frozen=True)
class DataChoice:
    path: str | None = None  # None is MNIST
    as_stored: bool = False


@dataclass(frozen=True)
class Order:
    run: Run
    stage: Stage
    start: Callable[[], Model] | None


class TrainingQueue:
    def __init__(
        self,
        runs: RunLibrary,
        workers: Workers,
        changed: Callable[[], object],
        progressed: Callable[[Progress], object],
    ) -> None:
        self._runs, self._messages = runs, workers.messages
        self._changed, self._progressed = changed, progressed
        self._job, self._failure = workers.job(Topic.TRAINING), ""
        self.active: Order | None = None
        self.waiting: deque[Order] = deque()
        self.paused = False

    def start(
        self, plan: Sequence[Settings], data: DataChoice, varies: str, start: Choice | None
    ) -> None:
        orders = []
        for settings in plan:
            run = Run((Stage(settings),), data.path, data.as_stored, varies=varies)
            run.origin = start.origin if start else None
            orders.append(Order(run, run.stages[0], start.load if start else None))
        self._enqueue(orders)

    def train_more(self, run: Run, epochs: int) -> None:
        if run in self._runs.all and run.checkpoints:
            stage = Stage(replace(run.settings, epochs=epochs), run.checkpoints[-1])
            self._enqueue([Order(run, stage, partial(run.snapshot().model, stage.after_epoch))])

    def pause(self, paused: bool) -> None:
        self.paused = paused and self.active is not None
        self._job.pause(paused)
        self._changed()

    def stop(self) -> None:
        self.waiting.clear()
        self._job.stop()

    def _enqueue(self, orders: list[Order]) -> None:
        if not self.active:
            self._messages.withdraw(Topic.TRAINING)
            self._messages.withdraw(Topic.DATA)
            self.waiting.extend(orders)
            self._begin_next()

    def _begin_next(self) -> None:
        order = self.active = self.waiting.popleft() if self.waiting else None
        self.paused, self._failure = False, ""
        if order:
            self._runs.begin(order.run)
            self._job.start(
                partial(self._train, order, order.run.snapshot()), lambda _: None,
                progressed=self._progressed, failed=self._failed, ended=partial(self._ended, order),
            )  # fmt: skip
        self._changed()

    def _train(self, order: Order, snapshot: Run, handle: JobHandle) -> None:
        """This alone runs on the worker."""
        start = order.start() if order.start else None
        data = data_of(
            snapshot, order.stage.settings, start, lambda done: handle.report(Progress(0, 0))
        )
        if data.notes:
            handle.send(partial(self._messages.tell, Topic.DATA), " ".join(data.notes))
        for event in record(snapshot, order.stage, data, start.network if start else None):
            if isinstance(event, Recorded):
                handle.send(partial(self._runs.add_epoch, order.run), event)
            else:
                handle.report(event)

    def _failed(self, message: str) -> None:
        self._failure = message

    def _ended(self, order: Order) -> None:
        # A stage that never began says nothing about the epochs before it.
        began = order.stage is order.run.stages[-1]
        self._runs.end(order.run, self._failure * began)
        self._begin_next()
