"""Browse and correct the user's drawings, and teach them to the network."""

from pathlib import Path

import numpy as np
from PySide6.QtGui import QImage, QKeySequence, QShortcut
from PySide6.QtWidgets import QProgressBar

from nnapp.experiments.evaluating import Tally, tally
from nnapp.experiments.teaching import Taught, samples_of, teach
from nnapp.handwriting.framing import framed
from nnapp.handwriting.ink import combined, traced
from nnapp.storage.datasets.drawings import Drawing
from nnapp.storage.networks.formats import save_taught
from nnapp.storage.networks.model import Model
from nnapp.ui.state import State
from nnapp.ui.tabs.my_digits.collection import Collection
from nnapp.ui.tabs.my_digits.labels import LabelButtons
from nnapp.ui.tasks import Line, Task
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import (
    GAP,
    STRETCH,
    Label,
    Panel,
    button,
    column,
    heading,
    note,
    primary,
    row,
)
from nnapp.ui.widgets.gallery import Gallery
from nnapp.ui.widgets.view import View

_TAUGHT = " + my digits"


class MyDigitsTab(View):
    def __init__(self, state: State, collection: Collection) -> None:
        super().__init__()
        self._state, self._collection = state, collection
        self._names: list[str] = []
        self.gallery = Gallery("My digits", "Your drawings; select some to relabel or delete.", 64)
        self.gallery.setSelectionMode(Gallery.SelectionMode.ExtendedSelection)
        self.gallery.selectionModel().selectionChanged.connect(self._enable)
        self.summary, self.report = Label(wrap=True), Label(wrap=True)
        self.labels = LabelButtons("Relabel the selected drawings as a {}.", self)
        self.labels.chosen.connect(lambda label: collection.relabel(self._selected(), label))
        self.delete = button("Delete", "Remove the selected drawings.",
                             lambda: collection.delete(self._selected()))  # fmt: skip
        QShortcut(QKeySequence.StandardKey.Delete, self).activated.connect(self.delete.click)
        self._undo = button("Undo", "Take back the last deletion or relabelling.", collection.undo)
        tip = "Train a copy of the network in use on your drawings, mixed with MNIST."
        self.learn = primary(button("Learn my digits", tip, self._teach))
        self._progress = QProgressBar(textVisible=False)
        self._progress.hide()
        side = column(
            heading("Teach it your hand"),
            note("On the Draw tab, draw a digit and press its key. Three of each is a good start."),
            self.learn, self._progress, self.report, STRETCH,
            heading("Relabel as…"), self.labels, row(self.delete, self._undo),
        )  # fmt: skip
        main = column(self.summary, self.gallery)
        self.setLayout(row(main, Panel(side, 38), grow=main, margin=GAP + 4))

        self.scoring, self.teaching = Task(self), Task(self)
        self.scoring.done.connect(self._scored)
        self.teaching.progressed.connect(lambda done: self._progress.setValue(int(100 * done)))
        self.teaching.done.connect(self._taught)
        self.teaching.failed.connect(state.went_wrong)
        self.teaching.ended.connect(self._enable)
        collection.changed.connect(self.invalidate)
        state.network_changed.connect(self.invalidate)

    def refresh(self) -> None:
        self._names = sorted(self._collection.drawings)
        drawings = [self._collection.drawings[name] for name in self._names]
        self.gallery.fill(len(drawings), lambda n: _thumbnail(drawings[n]),
                          lambda n: drawings[n].label or "none")  # fmt: skip
        network = self._state.model.network
        if drawings:
            self.scoring.start(lambda line: tally(network, samples_of(drawings), line.report))
        else:
            self.scoring.cancel()
            self.summary.setText(
                "No drawings yet. The ones that you name on the Draw tab come here."
            )
        self._enable()

    def _selected(self) -> list[str]:
        names = (self._names[index.row()] for index in self.gallery.selectedIndexes())
        return [name for name in names if name in self._collection.drawings]

    def _enable(self) -> None:
        for control in (self.labels, self.delete):
            control.setEnabled(bool(self._selected()))
        self._undo.setEnabled(self._collection.can_undo)
        self.learn.setEnabled(bool(self._names) and not self.teaching.busy)
        self._progress.setVisible(self.teaching.busy)

    def _scored(self, result: Tally) -> None:
        score = f"gets {result}" if result.count else "has no labelled drawing to read"
        self.summary.setText(f"The network in use {score}.")

    def _teach(self) -> None:
        model, drawings = self._state.model, list(self._collection.drawings.values())

        def work(line: Line) -> tuple[Taught, Model, Path]:
            taught = teach(model.network, drawings, line.report)
            learnt = Model(model.name.partition(_TAUGHT)[0] + _TAUGHT, taught.network)
            return taught, learnt, save_taught(learnt)

        self.teaching.start(work)
        self.report.clear()
        self._enable()

    def _taught(self, result: tuple[Taught, Model, Path]) -> None:
        taught, model, path = result
        before, after = taught.mnist
        lines = [f"Now using “{path.stem}”.",
                 f"MNIST test digits: {before.accuracy:.2%} → {after.accuracy:.2%}"]  # fmt: skip
        if taught.unseen:
            before, after = taught.unseen
            lines.append(
                f"{after.count} of your drawings, kept out of a trial run:\n"
                f"{before.correct} → {after.correct} right"
            )
        else:
            lines.append("Add a few more drawings to see how it does on ones it did not learn.")
        self.report.setText("\n\n".join(lines))
        self._state.use(Model(path.stem, model.network), str(path), taught.mnist[1].accuracy)


def _thumbnail(drawing: Drawing) -> QImage:
    if not drawing.strokes:
        return theme.ink_image(np.zeros((1, 1)))
    return theme.ink_image(framed(combined([traced(stroke) for stroke in drawing.strokes])))
