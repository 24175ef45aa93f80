"""Choosing the network in use."""

from pathlib import Path

from PySide6.QtCore import QSignalBlocker

from nnapp.experiments.describing import shortened
from nnapp.state.networks import source_of
from nnapp.storage.resources import BUILT_IN_NETWORKS
from nnapp.ui.shell.state import State
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import GAP, Label, combo, narrow, row
from nnapp.ui.widgets.view import View


class Picker(View):
    def __init__(self, state: State) -> None:
        super().__init__(pause_ms=100)
        self._state, self._entries = state, dict[str, str]()
        self.box = narrow(combo("Network", "The network that every tab uses.", []), 24)
        self.box.setObjectName("network")
        self.box.currentIndexChanged.connect(
            lambda: self.open(self.sources[self.box.currentIndex()])
        )
        self.facts = Label(colour=theme.muted)
        layout = row(self.facts, self.box)
        layout.setContentsMargins(0, 2, GAP + 4, 2)
        self.setLayout(layout)
        for signal in (state.network_changed, state.network_details_changed, state.runs_changed):
            signal.connect(self.invalidate)

    @property
    def sources(self) -> list[str]:
        """In the order of the list."""
        return [*self._entries]

    def open(self, source: str) -> None:
        """A built-in name, a file, or a run."""
        (self._state.runs.use if source.startswith("run:") else self._state.network.open)(source)

    def refresh(self) -> None:
        network, runs = self._state.network, self._state.runs
        entries = {name: name for name in BUILT_IN_NETWORKS}
        entries |= {file: shortened(Path(file).stem, 34) for file in network.files}
        entries |= {source_of(run): f"Run: {shortened(runs.names[run.id], 24)}" for run in runs.all}
        if network.source.startswith("run:"):
            name = entries.get(network.source, "a deleted run").removeprefix("Run: ")
            entries[network.source] = f"Epoch {network.model.curve[-1].epoch} of {name}"
        with QSignalBlocker(self.box):
            if [*entries] != self.sources:
                self.box.clear()
                self.box.addItems([*entries.values()])
            else:
                for number, (source, name) in enumerate(entries.items()):
                    if name != self._entries[source]:
                        self.box.setItemText(number, name)
            self._entries = entries
            if not network.is_changing:
                self.box.setCurrentIndex([*entries].index(network.source))
        shape, accuracy = network.model.network.shape, network.accuracy
        score = "" if accuracy is None else f" · {accuracy:.2%} on MNIST test"
        self.facts.setText((shape if len(shape) < 24 else f"{shape[:20]}…") + score)
