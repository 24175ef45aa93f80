"""A look at a data set before it is used, with whatever was changed or left out."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from nnapp.state.datasets import DataInspection
from nnapp.state.input import ReadyPixels
from nnapp.state.training import DataChoice
from nnapp.training.examples import Examples
from nnapp.ui.shell.state import State
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import Button, Label, Switch, note, say
from nnapp.ui.widgets.gallery import Gallery
from nnapp.ui.widgets.layout import PADDING, STRETCH, column, row
from nnapp.wording import listed

SHOWN = 200


class DataPreview(QDialog):
    train_wanted = Signal(object)  # a DataChoice

    def __init__(self, parent: QWidget, state: State, path: Path) -> None:
        super().__init__(parent)
        self._state = state
        self._shown: Examples | None = None
        self.setWindowTitle("Data set")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.summary, self.notes, self.verdict = (Label(wrap=True) for _ in range(3))
        self._counts, self._progress = note(), QProgressBar(textVisible=False)
        self.gallery = Gallery("Sample", "Click an image to send it to the Draw tab.", 48)
        self.gallery.chosen.connect(self._send)
        tip = "Leave the digits as they are in the file, and do not make them like MNIST's."
        self.as_stored = Switch("As stored", tip, self._open)
        self.score = Button("Score the network in use", "Count how many it reads.", self._score)
        self.train = Button(
            "Train on this", "Use it on the Train tab.", self._train, kind="primary"
        )
        self._close = Button("Cancel", "Close this, and stop any work on it.", self.reject)
        buttons = row(self.score, self.as_stored, STRETCH, self._close, self.train)
        self.setLayout(column(self.summary, self._counts, self.gallery, self.notes, self.verdict,
                              self._progress, buttons, grow=self.gallery, margin=PADDING))  # fmt: skip
        self.resize(theme.px(720), theme.px(520))
        self._data = DataInspection(
            path, state.workers, self._show, lambda done: self._progress.setValue(int(100 * done))
        )
        self.finished.connect(lambda: self._data.close())
        self._open()

    def _open(self) -> None:
        self._data.open(self.as_stored.isChecked(), lambda message: self.reject())

    def _show(self) -> None:
        data, opened = self._data, self._data.opened
        ready = bool(opened and opened.pixels.labelled) and not data.job.busy
        self.score.setEnabled(ready)
        self.train.setEnabled(ready)
        self.as_stored.setVisible(data.can_be_corrected)
        self._progress.setVisible(data.job.busy)
        self._close.setText("Cancel" if data.job.busy else "Close")
        notes = opened.pixels.notes if opened else ()
        say(self.notes, " ".join(notes))
        name, tally = data.score or ("", None)
        more = [text for text in tally.notes if text not in notes] if tally else []
        say(self.verdict, " ".join([f"{name} gets {tally}.", *more]) if tally else "")
        if not opened:
            self.summary.setText(f"Opening {data.path.name}…")
            return
        pixels, main = opened.pixels, opened.pixels.main
        sizes = [f"{len(main):,} images of {main.side}×{main.side}"]
        sizes += [f"{len(some):,} in its {part} part" for part, some in pixels.parts.items()
                  if some is not main]  # fmt: skip
        unlabelled = "" if pixels.labelled else ", with no labels"
        self.summary.setText(f"{data.path.name}: {listed(sizes)}{unlabelled}.")
        shown = self._shown = main.sample(SHOWN)
        self.gallery.fill(len(shown), lambda n: theme.ink_image(shown.image(n)),
                          lambda n: shown.name(n) * pixels.labelled)  # fmt: skip
        _, firsts, counts = np.unique(main.labels, return_index=True, return_counts=True)
        pairs = zip(firsts.tolist(), counts.tolist(), strict=True)
        each = "   ".join(f"{main.name(row)}:\N{NO-BREAK SPACE}{count:,}" for row, count in pairs)
        say(self._counts, each * pixels.labelled)

    def _score(self) -> None:
        self._data.score_with(self._state.network.model)

    def _train(self) -> None:
        if opened := self._data.opened:
            self.train_wanted.emit(DataChoice(str(self._data.path.resolve()), opened.as_stored))
            self.accept()

    def _send(self, number: int) -> None:
        if self._shown and (opened := self._data.opened):
            source = f"From {self._data.path.name}"
            self._state.input.show(
                ReadyPixels.of(self._shown, number, source, opened.pixels.labelled)
            )
            self._state.draw_wanted.emit()
