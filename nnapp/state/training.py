"""The run being trained, and those waiting their turn."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from nnapp.experiments.recording import Recorded, data_of, record
from nnapp.experiments.watching import Pace, Speed, Watcher
from nnapp.state.jobs import JobHandle, Workers
from nnapp.state.messages import Topic
from nnapp.state.networks import Choice
from nnapp.state.runs import RunLibrary
from nnapp.storage.networks.model import Model
from nnapp.storage.networks.recipe import Stage
from nnapp.storage.user.runs import Run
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
        self.pace = Pace()

    @property
    def paused(self) -> bool:
        return self.pace.paused

    def start(
        self,
        plan: Sequence[Settings],
        data: DataChoice,
        varies: str,
        start: Choice | None,
        paused: bool = False,
    ) -> None:
        orders = []
        for settings in plan:
            run = Run((Stage(settings),), data.path, data.as_stored, varies=varies)
            run.origin = start.origin if start else None
            orders.append(Order(run, run.stages[0], start.load if start else None))
        self.pace.paused = paused if not self.active else self.paused
        self._enqueue(orders)

    def train_more(self, run: Run, epochs: int) -> None:
        if run in self._runs.all and run.checkpoints:
            stage = Stage(replace(run.settings, epochs=epochs), run.checkpoints[-1])
            self._enqueue([Order(run, stage, partial(run.snapshot().model, stage.after_epoch))])

    def pause(self, paused: bool) -> None:
        self.pace.paused = paused and self.active is not None
        self.pace.changed.set()
        self._changed()

    def step(self) -> None:
        """One more batch, and then pause."""
        self.pace.steps_asked += self.paused
        self._runs.rewind(None)
        self.pause(True)

    def set_speed(self, speed: Speed) -> None:
        self.pace.speed = speed
        self.pace.changed.set()

    def stop(self) -> None:
        self.waiting.clear()
        self._job.stop()
        self.pace.changed.set()

    def _enqueue(self, orders: list[Order]) -> None:
        if not self.active:
            self._messages.withdraw(Topic.TRAINING)
            self._messages.withdraw(Topic.DATA)
            self.waiting.extend(orders)
            self._begin_next()

    def _begin_next(self) -> None:
        order = self.active = self.waiting.popleft() if self.waiting else None
        self.pace.paused, self._failure = self.paused and order is not None, ""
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
        watcher = Watcher(snapshot, order.stage, data, self.pace)
        send = partial(handle.send, partial(self._runs.add_moment, order.run))
        for event in record(
            snapshot, order.stage, data, start.network if start else None, watcher.allowed
        ):
            if isinstance(event, Recorded):
                handle.send(partial(self._runs.add_epoch, order.run), event)
            else:
                report = partial(handle.report, Progress(event.epochs_done, event.digits_seen))
                report()
                watcher.look(event, send, report)

    def _failed(self, message: str) -> None:
        self._failure = message

    def _ended(self, order: Order) -> None:
        # A stage that never began says nothing about the epochs before it.
        began = order.stage is order.run.stages[-1]
        self._runs.end(order.run, self._failure * began)
        self._begin_next()
