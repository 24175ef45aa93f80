"""The user's runs: which there are, which are on show, and which epoch is being looked at."""

import time
from collections.abc import Callable, Collection
from functools import partial
from itertools import count
from pathlib import Path

from nnapp.experiments import naming
from nnapp.experiments.recording import Recorded, add_epoch, add_moment
from nnapp.state.jobs import Workers
from nnapp.state.messages import Topic
from nnapp.state.networks import Choice, NetworkInUse, source_of
from nnapp.state.undo import Undoable
from nnapp.state.writes import WriteQueue
from nnapp.storage.networks.model import Model
from nnapp.storage.user import runs
from nnapp.storage.user.runs import Moment, Run
from nnapp.training.holdout import DataSet
from nnapp.training.trainer import best

WATCHABLE_RUNS = 2  # earlier runs whose first epoch can still be gone through
_UNSTORED = "Training goes on; save its network from the File menu."


class RunLibrary:
    def __init__(
        self,
        network: NetworkInUse,
        workers: Workers,
        writes: WriteQueue,
        undoable: Undoable,
        changed: Callable[[], object],  # which there are, how they look, or what is selected
        epoch_added: Callable[[], object],  # or the playhead moved
    ) -> None:
        self._network, self._writes, self._messages = network, writes, workers.messages
        self._undoable, self._notify, self._epoch_added = undoable, changed, epoch_added
        self.all: list[Run] = []
        self.names: dict[str, str] = {}  # by id
        self.selected: Run | None = None
        self.growing: Run | None = None  # the one being trained
        self.newest_data: tuple[Run, DataSet] | None = None  # of the run that was trained last
        self._followed: Run | None = None  # whose every new epoch is put to use
        self._rewound_to: float | None = None  # None follows the newest epoch
        self._writer = runs.ProgressWriter()
        self._loading = workers.job()
        self._only_shown: Collection[Run | None] | None = None  # if asked for while loading

    @property
    def stops(self) -> dict[float, int | Moment]:
        """Where the selected run's playhead can be."""
        return self.selected.stops if self.selected else {}

    @property
    def playhead(self) -> int | Moment | None:
        """The epoch on show, or the moment between two."""
        run, stops, wanted = self.selected, self.stops, self._rewound_to
        if not (run and stops):
            return None
        if wanted is None:
            ends_at_best = run.settings.early_stopping and run is not self.growing
            wanted = (ends_at_best and best(run.curve).epoch) or max(stops)
        return stops[min(stops, key=lambda stop: abs(stop - wanted))]

    @property
    def is_rewound(self) -> bool:
        return self._rewound_to is not None

    @property
    def on_show(self) -> Choice | None:
        run, at = self.selected, self.playhead
        return Choice.of_run(run, at, self.names[run.id]) if run and at is not None else None

    @property
    def in_use(self) -> Run | None:
        """The run that the network in use comes from, if any."""
        source, curve = self._network.source, self._network.model.curve
        own = (
            r
            for r in self.all
            if source_of(r) == source or (curve and r.curve[: len(curve)] == curve)
        )
        return next(own, None)

    def load(self, then: Callable[[], object]) -> None:
        self._loading.start(lambda handle: runs.load_all(handle.report), self._loaded, ended=then)

    def select(self, run: Run | None) -> None:
        if run is not self.selected:
            self.selected, self._rewound_to = run, None
            self._notify()

    def rewind(self, epochs: float | None) -> None:
        """Move the playhead. At the end it follows the run. The network in use stays as it is."""
        at_end = epochs is None or epochs >= max(self.stops, default=0)
        stays = self.selected and self.selected.settings.early_stopping and not self.growing
        self._rewound_to = None if at_end and not stays else epochs
        self._epoch_added()

    def step_playhead(self, stops: int) -> None:
        places, at = [*self.stops.values()], self.playhead
        if at is not None:
            self.rewind([*self.stops][min(max(places.index(at) + stops, 0), len(places) - 1)])

    def put_to_use(self) -> None:
        """The network on show. If it is the newest of a growing run, so will each later one be."""
        run, at, choice = self.selected, self.playhead, self.on_show
        if run and choice:
            self._followed = run if run is self.growing and not self.is_rewound else None
            is_known = isinstance(at, int) and not run.data
            self._network.choose(choice, run.curve[at].test_accuracy if is_known else None)  # type: ignore[index]

    def use(self, source: str) -> None:
        if run := next((run for run in self.all if source_of(run) == source), None):
            self.select(run)
            self.rewind(None)
            self.put_to_use()

    def loader(self, source: str) -> Callable[[], Model] | None:
        """Of a run's last network. It is safe on any thread."""
        run = next((run for run in self.all if source_of(run) == source and run.checkpoints), None)
        return Choice.of_run(run, run.checkpoints[-1], self.names[run.id]).load if run else None

    def rename(self, run: Run, name: str) -> None:
        if name != run.name:
            self._undoable("renaming", partial(self._name, run, name),
                           partial(self._name, run, run.name))  # fmt: skip

    def set_visible(self, run: Run, visible: bool) -> None:
        run.visible = visible
        self._store_hidden()
        self._notify()

    def show_only(self, shown: Collection[Run | None]) -> None:
        self._only_shown = shown = set(shown)
        for run in self.all:
            run.visible = run in shown
        self._store_hidden()
        self._notify()

    def delete(self, run: Run) -> None:
        if run in self.all:
            self._undoable(
                "deleting a run", partial(self._remove, run), partial(self._restore, run)
            )

    def discard(self, run: Run) -> None:
        """Without a word, and with no undo. One that is growing goes once it has ended."""
        if run in self.all:
            run.deleted_at = time.time()
            self._store_description(run)
            if run is not self.growing:
                self._take_out(run)

    def begin(self, run: Run) -> None:
        """Make room for a new run, or for more of an old one."""
        if run not in self.all:
            run.colour = self._free_colour()
            self.all.append(run)
        for other in [o for o in self.all if o.early and o.early[-1].network][:-WATCHABLE_RUNS]:
            other.forget_early_networks()
        self.growing, self._writer = run, runs.ProgressWriter()
        self.selected, self._rewound_to = run, None
        if not run.visible:
            self.set_visible(run, True)
        self._changed()

    def adopt(self, path: Path, model: Model) -> str:
        """Take in the run that a network's file tells of, and say so."""
        run = Run.of_model(model, path)
        if not run:
            return ""
        if known := [other for other in self.all if other.curve[: len(run.curve)] == run.curve]:
            self.select(known[0])
        else:
            run.colour = self._free_colour()
            self.all.append(run)
            self.selected, self._rewound_to = run, None
            save = partial(runs.ProgressWriter().save, run.snapshot())
            self._writes.submit(("progress", run.id), save)
            self._changed()
        return "This network's run is on the Train tab, with its settings, curve and results."

    def add_epoch(self, run: Run, item: Recorded) -> None:
        at = self.playhead if run is self.selected and self.is_rewound else None
        add_epoch(run, item, at if isinstance(at, int) else None)
        self.newest_data = run, item.data
        self._store_progress(run)
        self._epoch_added()
        self._follow(run)

    def add_moment(self, run: Run, moment: Moment) -> None:
        add_moment(run, moment)
        self._epoch_added()

    def end(self, run: Run, failure: str) -> None:
        self.growing = run.latest = None
        if not run.checkpoints or run.deleted_at:
            self._take_out(run)
            return
        run.outcome = failure or run.outcome
        self._store_progress(run)
        self._follow(run)
        self._followed = None
        self._notify()

    def _free_colour(self) -> int:
        taken = {run.colour for run in self.all}
        return next(number for number in count() if number not in taken)

    def _follow(self, run: Run) -> None:
        if run is self._followed and self._network.source == source_of(run):
            ends_at_best = run.settings.early_stopping and not self.growing
            epoch = best(run.curve).epoch if ends_at_best else run.checkpoints[-1]
            if not (self.growing and self._network.is_changing):
                accuracy = None if run.data else run.curve[epoch].test_accuracy
                self._network.choose(Choice.of_run(run, epoch, self.names[run.id]), accuracy)

    def _name(self, run: Run, name: str) -> None:
        run.name = name
        self._store_description(run)
        self._changed()

    def _remove(self, run: Run) -> None:
        if run in self.all and run is not self.growing:
            self.discard(run)
            self._messages.withdraw(Topic.TRAINING)
            self._messages.withdraw(Topic.DATA)
            self._messages.notice("Run deleted. Undo brings it back.")

    def _take_out(self, run: Run) -> None:
        self.all.remove(run)
        run.forget_early_networks()  # it may wait long in the undo history
        if run is self.selected:
            self.selected, self._rewound_to = self.all[-1] if self.all else None, None
        self._changed()

    def _restore(self, run: Run) -> None:
        if run not in self.all:
            run.deleted_at = None
            self.all = sorted([*self.all, run], key=lambda other: other.id)
            self.selected, self._rewound_to = run, None
            self._store_description(run)
            self._store_hidden()
            self._messages.notice("")
            self._changed()

    def _store_description(self, run: Run) -> None:
        if run is self.growing:
            self._store_progress(run)
        elif run.checkpoints:
            self._writes.submit(("run", run.id), partial(runs.save_description, run.snapshot()))

    def _store_progress(self, run: Run) -> None:
        snapshot = run.snapshot()

        def stored() -> None:
            # A growing run's newest and best may soon leave the disk, while a worker wants them.
            held = {*run.checkpoints[-1:], best(run.curve).epoch} if run is self.growing else ()
            run.in_memory = {
                epoch: network
                for epoch, network in run.in_memory.items()
                if epoch in held or snapshot.in_memory.get(epoch) is not network
            }

        if run.checkpoints:
            work = partial(self._writer.save, snapshot)
            self._writes.submit(("progress", run.id), work, stored, advice=_UNSTORED)

    def _store_hidden(self) -> None:
        if not self._loading.busy:
            hidden = [run.id for run in self.all if not run.visible]
            self._writes.submit("hidden runs", partial(runs.save_hidden, hidden))

    def _changed(self) -> None:
        self.names = naming.names(self.all)
        self._notify()

    def _loaded(self, result: tuple[list[Run], list[str]]) -> None:
        known = {run.id for run in self.all}
        stored = [run for run in result[0] if run.id not in known]
        for run in stored if self._only_shown is not None else ():
            run.visible = False
        self.all = stored + self.all
        self.selected = self.selected or (self.all[-1] if self.all else None)
        if not all(run.visible for run in self.all):
            self._store_hidden()  # version 1 kept this in each run's own description
        self._messages.damage(result[1])
        self._changed()
