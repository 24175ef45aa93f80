"""The runs, the one being trained, and the ones waiting their turn."""

import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from PySide6.QtCore import QObject, Signal

from nnapp.errors import UserError
from nnapp.experiments import describing
from nnapp.experiments.recording import Recorded, continued, data_of, record
from nnapp.network.network import Network
from nnapp.storage.networks.model import Model
from nnapp.storage.user import runs
from nnapp.storage.user.runs import Run
from nnapp.training.trainer import Progress, best
from nnapp.ui.state import State
from nnapp.ui.tasks import Line, Task


@dataclass(frozen=True)
class Job:
    run: Run
    start: Network | None = None
    parent: Run | None = None  # the run that this one carries on from, and replaces


def source_of(run: Run) -> str:
    return f"run:{run.id}"


class Lab(QObject):
    runs_changed = Signal()  # which runs there are, how they look, or which is selected
    epoch_added = Signal()
    rewound = Signal()
    activity_changed = Signal()
    loaded = Signal()

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._state = state
        self.runs: list[Run] = []
        self.names: dict[str, str] = {}
        self.selected: Run | None = None
        self.job: Job | None = None
        self.waiting: deque[Job] = deque()
        self.paused = False
        self._rewound_to: int | None = None  # None follows the newest epoch
        self._deleted: list[Run] = []
        self._storage_problem = ""
        self.training, self.loading = Task(self), Task(self)
        self.training.received.connect(self._received)
        self.training.failed.connect(self._failed)
        self.training.ended.connect(self._ended)
        self.loading.done.connect(self._loaded)

    @property
    def active(self) -> Run | None:
        return self.job.run if self.job else None

    @property
    def epoch(self) -> int | None:
        """The selected run's checkpoint that is on show."""
        run = self.selected
        if not (run and run.checkpoints):
            return None
        wanted = self.final_epoch(run) if self._rewound_to is None else self._rewound_to
        return min(run.checkpoints, key=lambda epoch: abs(epoch - wanted))

    @property
    def can_undo(self) -> bool:
        return bool(self._deleted)

    def final_epoch(self, run: Run) -> int:
        chosen = best(run.curve).epoch if run.settings.early_stopping else None
        return chosen if chosen in run.checkpoints and chosen else run.checkpoints[-1]

    def load(self) -> None:
        self.loading.start(lambda line: runs.load_all())

    def start(self, jobs: list[Job]) -> None:
        if not self.job:
            self.waiting.extend(jobs)
            self._begin_next()

    def train_more(self, run: Run, epochs: int) -> None:
        if run in self.runs and run.checkpoints:
            self.start([Job(continued(run, epochs), parent=run)])

    def pause(self, paused: bool) -> None:
        self.paused = paused and self.job is not None
        self.training.pause(paused)
        self.activity_changed.emit()

    def stop(self) -> None:
        self.waiting.clear()
        self.training.stop()

    def select(self, run: Run | None) -> None:
        if run is not self.selected:
            self.selected, self._rewound_to = run, None
            self.runs_changed.emit()

    def rewind(self, epoch: int | None) -> None:
        """Put the selected run's network to use, as it was at `epoch`, or as it ended."""
        self._rewound_to = epoch
        self._put_to_use()
        self.rewound.emit()

    def _put_to_use(self) -> None:
        run = self.selected
        if run and (shown := self.epoch) is not None:
            with self._state.reporting():
                curve = tuple(run.curve[: shown + 1])
                name = f"{self.names[run.id]}, epoch {shown}"
                model = Model(name, run.network(shown), run.settings, curve)
                self._state.use(
                    model, source_of(run), None if run.data else curve[-1].test_accuracy
                )

    def use(self, source: str) -> None:
        if run := next((run for run in self.runs if source_of(run) == source), None):
            self.select(run)
            self.rewind(None)

    def change(self, run: Run, **details: Any) -> None:
        vars(run).update(details)
        self._store(run)
        self._changed()

    def show_only(self, shown: Sequence[Run | None]) -> None:
        for run in self.runs:
            if run.visible != (run in shown):
                self.change(run, visible=run in shown)

    def delete(self, run: Run) -> None:
        if run in self.runs and run is not self.active:
            self._deleted.append(run)
            self._remove(run)
            self._state.noticed.emit("Run deleted. Undo brings it back.")

    def undo(self) -> None:
        if self._deleted:
            run = self._deleted.pop()
            self.runs = sorted([*self.runs, run], key=lambda other: other.id)
            self.selected, self._rewound_to = run, None
            self.change(run, deleted_at=None)

    def _remove(self, run: Run) -> None:
        self.runs.remove(run)
        if run is self.selected:
            self.selected, self._rewound_to = self.runs[-1] if self.runs else None, None
        self.change(run, deleted_at=time.time())

    def _begin_next(self) -> None:
        job = self.job = self.waiting.popleft() if self.waiting else None
        self.paused, self._storage_problem = False, ""
        if job:
            run = job.run
            if job.parent:
                run.visible, run.checkpoints, run.in_memory = True, [], {}
                self.runs.remove(job.parent)
            else:
                taken = {other.colour for other in self.runs}
                run.colour = next(number for number in count() if number not in taken)
            self.runs.append(run)
            self.selected, self._rewound_to = run, None
            self.change(run)
            private = replace(run, curve=list(run.curve))
            self.training.start(lambda line: _train(replace(job, run=private), line))
        self.activity_changed.emit()

    def _received(self, item: Recorded | str) -> None:
        if isinstance(item, str):
            self._state.noticed.emit(item)
        elif run := self.active:
            item.apply(run)
            if item.problem and not self._storage_problem:
                self._storage_problem = item.problem
                self._state.went_wrong.emit(
                    f"{item.problem}. Training goes on; save its network from the File menu."
                )
            self.epoch_added.emit()
            following = run is self.selected and self._rewound_to is None
            own = [source_of(r) for r in (run, self.job and self.job.parent) if r]
            if following and self._state.source in own:
                self._put_to_use()

    def _failed(self, message: str) -> None:
        if self.active:
            self.active.outcome = message
        self._state.went_wrong.emit(message)

    def _ended(self) -> None:
        job, self.job = self.job, None
        if job is None:
            return
        run = job.run
        if not self._storage_problem:
            run.in_memory = {n: v for n, v in run.in_memory.items()
                             if not run.checkpoint_path(n).exists()}  # fmt: skip
        if job.parent:
            self.runs.append(job.parent)
            if not run.checkpoints:  # stopped before it added anything
                self._remove(run)
            elif not self._storage_problem:
                self._remove(job.parent)
        elif not run.checkpoints:
            self._remove(run)
        self.change(run)
        self._begin_next()

    def _store(self, run: Run) -> None:
        try:
            runs.save_description(run)
        except UserError as error:
            self._state.went_wrong.emit(str(error))

    def _changed(self) -> None:
        self.names = describing.names(self.runs)
        self.runs_changed.emit()

    def _loaded(self, result: tuple[list[Run], list[str]]) -> None:
        known = {run.id for run in self.runs}
        self.runs = [run for run in result[0] if run.id not in known] + self.runs
        self.selected = self.selected or (self.runs[-1] if self.runs else None)
        self._state.report_damage(result[1])
        self._changed()
        self.loaded.emit()


def _train(job: Job, line: Line) -> None:
    data = data_of(job.run, lambda done: line.report(Progress(0, 0)))
    if data.note:
        line.send(data.note)
    for event in record(job.run, data, job.start, job.parent):
        if isinstance(event, Recorded):
            line.send(event)
        else:
            line.report(event)
