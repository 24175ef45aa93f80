"""A look at a data set before it is used, so that a transposed or inverted one is seen at once."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QGridLayout, QProgressBar, QWidget

from nnapp.experiments.data import as_pixel_set
from nnapp.experiments.evaluating import Tally, tally
from nnapp.storage.datasets.loading import Sample, load_data
from nnapp.storage.datasets.pixel_sets import PixelSet
from nnapp.training.examples import NOT_A_DIGIT, Examples
from nnapp.ui.state import ReadyPixels, State
from nnapp.ui.tasks import Line, Task
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import GAP, STRETCH, Label, button, column, note, primary, row
from nnapp.ui.widgets.gallery import Gallery
from nnapp.ui.widgets.painted import CENTRE

SHOWN = 200


@dataclass(frozen=True)
class _Loaded:
    content: PixelSet | list[Sample]
    pixels: PixelSet


class DataPreview(QDialog):
    train_wanted = Signal(object)

    def __init__(self, parent: QWidget, state: State, path: Path) -> None:
        super().__init__(parent)
        self._state, self._path = state, path
        self._loaded: _Loaded | None = None
        self._shown: Examples | None = None
        self.setWindowTitle("Data set")
        self.summary, self.verdict = Label(f"Opening {path.name}…", wrap=True), Label(wrap=True)
        self._progress = QProgressBar(textVisible=False)
        self._counts = QGridLayout()
        self.gallery = Gallery("Sample", "Click an image to send it to the Draw tab.", 48)
        self.gallery.chosen.connect(self._send)
        self.score = button("Score the network in use", "Count how many it reads.", self._score)
        self.train = primary(button("Train on this", "Use it on the Train tab.", self._train))
        self._close = button("Cancel", "Close this, and stop any work on it.", self.reject)
        about = note("Digits should be upright, with ink on a plain background as on the canvas.")
        buttons = row(self.score, STRETCH, self._close, self.train)
        self.setLayout(column(self.summary, self._counts, self.gallery, about, self.verdict,
                              self._progress, buttons, grow=self.gallery, margin=GAP + 4))  # fmt: skip
        self.resize(680, 520)
        self.task = Task(self)
        self.task.progressed.connect(lambda done: self._progress.setValue(int(100 * done)))
        self.task.done.connect(self._done)
        self.task.failed.connect(self._failed)
        self.task.ended.connect(self._enable)
        self.finished.connect(self._dispose)
        self.task.start(self._load)
        self._enable()

    def _load(self, line: Line) -> _Loaded:
        content = load_data(self._path, line.report)
        return _Loaded(content, as_pixel_set(content, line.report))

    def _done(self, result: _Loaded | Tally) -> None:
        if isinstance(result, Tally):
            self.verdict.setText(f"{self._state.model.name} gets {result}. {result.remark}")
            return
        self._loaded, pixels = result, result.pixels
        digits, side = pixels.digits, pixels.digits.side
        more = f", and {len(pixels.test):,} for testing" if pixels.test else ""
        more += "" if pixels.labelled else ", with no labels"
        self.summary.setText(f"{self._path.name}: {len(digits):,} images of {side}×{side}{more}.")
        shown = self._shown = digits[:: max(len(digits) // SHOWN, 1)][:SHOWN]

        def caption(number: int) -> str:
            label = shown.labels[number]
            return "" if not pixels.labelled else "none" if label == NOT_A_DIGIT else str(label)

        self.gallery.fill(len(shown), lambda n: theme.ink_image(shown.image(n)), caption)
        counts = np.roll(np.bincount(digits.labels + 1, minlength=11), -1)
        for place, count in enumerate(counts[: 10 + bool(counts[10])] if pixels.labelled else []):
            name = Label(str(place) if place < 10 else "none", bold=True)
            self._counts.addWidget(name, 0, place, CENTRE)
            self._counts.addWidget(Label(f"{count:,}"), 1, place, CENTRE)

    def _failed(self, message: str) -> None:
        self._state.went_wrong.emit(message)
        self.reject()

    def _enable(self) -> None:
        ready = bool(self._loaded and self._loaded.pixels.labelled) and not self.task.busy
        self.score.setEnabled(ready)
        self.train.setEnabled(ready)
        self._progress.setVisible(self.task.busy)
        self._close.setText("Cancel" if self.task.busy else "Close")

    def _score(self) -> None:
        if loaded := self._loaded:
            network = self._state.model.network
            self.task.start(lambda line: tally(network, loaded.content, line.report))
            self._enable()

    def _train(self) -> None:
        self.train_wanted.emit(self._path)
        self.accept()

    def _send(self, number: int) -> None:
        if self._shown:
            self._state.show(ReadyPixels(self._shown.image(number), f"From {self._path.name}"))
            self._state.draw_wanted.emit()

    def _dispose(self) -> None:
        """Deleting the dialog must wait until its worker has let go of it."""
        self._loaded = None
        if self.task.busy:
            self.task.ended.connect(self.deleteLater)
            self.task.stop()
        else:
            self.deleteLater()
