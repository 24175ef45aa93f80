"""Choosing the network in use."""

from pathlib import Path

from PySide6.QtCore import QSignalBlocker

from nnapp.experiments.describing import shortened
from nnapp.experiments.mismatch import open_model
from nnapp.storage.networks.formats import taught_paths
from nnapp.storage.networks.model import Model
from nnapp.storage.resources import BUILT_IN_NETWORKS, mnist_part
from nnapp.training.scoring import finish, scoring
from nnapp.ui.state import State
from nnapp.ui.tabs.train.lab import Lab, source_of
from nnapp.ui.tasks import Line, Task
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import GAP, Label, combo, narrow, row
from nnapp.ui.widgets.view import View


class Picker(View):
    def __init__(self, state: State, lab: Lab) -> None:
        super().__init__(pause_ms=100)
        self._state, self._lab = state, lab
        self._files = [str(path) for path in taught_paths()]
        self._accuracy: float | None = None
        self.box = narrow(combo("Network", "The network that every tab uses.", []), 24)
        self.box.setObjectName("network")
        self.box.currentIndexChanged.connect(lambda: self.open(self.box.currentData()))
        self.facts = Label(colour=theme.muted)
        layout = row(self.facts, self.box)
        layout.setContentsMargins(0, 2, GAP + 4, 2)
        self.setLayout(layout)
        self.opening, self.scoring = Task(self), Task(self)
        self.opening.done.connect(self._opened)
        self.opening.failed.connect(state.went_wrong)
        self.opening.ended.connect(self.invalidate)
        self.scoring.done.connect(self._scored)
        state.network_changed.connect(self.score)
        lab.runs_changed.connect(self.invalidate)

    def open(self, source: str) -> None:
        """A built-in name, a file, or a run."""
        self.opening.cancel()
        if source.startswith("run:"):
            self._lab.use(source)
        else:
            self.opening.start(lambda line: (source, *open_model(source)))

    def score(self) -> None:
        network, self._accuracy = self._state.model.network, self._state.known_accuracy

        def work(line: Line) -> float:
            return finish(
                scoring(network, mnist_part("test"), "quadratic", 0), line.report
            ).accuracy

        self.scoring.cancel()
        if self._accuracy is None:
            self.scoring.start(work)
        self.invalidate()

    def refresh(self) -> None:
        state, lab = self._state, self._lab
        entries = {name: name for name in BUILT_IN_NETWORKS}
        if state.source not in (*entries, *self._files) and not state.source.startswith("run:"):
            self._files.append(state.source)
        entries |= {file: shortened(Path(file).stem, 34) for file in self._files}
        entries |= {source_of(run): f"Run: {shortened(lab.names[run.id], 24)}" for run in lab.runs}
        if state.source.startswith("run:"):
            epoch = state.model.curve[-1].epoch
            name = entries.get(state.source, "a deleted run").removeprefix("Run: ")
            entries[state.source] = f"Epoch {epoch} of {name}"
        with QSignalBlocker(self.box):
            if [*entries] != [self.box.itemData(n) for n in range(self.box.count())]:
                self.box.clear()
                for source in entries:
                    self.box.addItem("", source)
            for number, name in enumerate(entries.values()):
                self.box.setItemText(number, name)
            if not self.opening.busy:
                self.box.setCurrentIndex([*entries].index(state.source))
        shape = state.model.network.shape
        accuracy = "" if self._accuracy is None else f" · {self._accuracy:.2%} on MNIST test"
        self.facts.setText((shape if len(shape) < 24 else f"{shape[:20]}…") + accuracy)

    def _opened(self, result: tuple[str, Model, str]) -> None:
        source, model, verdict = result
        self._state.use(model, source)
        if verdict:
            self._state.told.emit(verdict)

    def _scored(self, accuracy: float) -> None:
        self._accuracy = accuracy
        self.invalidate()
