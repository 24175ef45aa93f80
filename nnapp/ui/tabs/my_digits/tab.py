"""Browse and correct the user's drawings, and teach them to the network."""

from functools import partial

import numpy as np
from PySide6.QtGui import QImage, QKeySequence, QShortcut
from PySide6.QtWidgets import QProgressBar

from nnapp.experiments.evaluating import tally
from nnapp.experiments.teaching import Taught, new_to, samples_of
from nnapp.handwriting.framing import framed
from nnapp.handwriting.ink import combined, traced
from nnapp.state.jobs import JobHandle
from nnapp.storage.datasets.drawings import Drawing
from nnapp.storage.networks.model import Model
from nnapp.ui.shell.state import State
from nnapp.ui.tabs.my_digits.labels import LabelButtons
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
    undo_button,
)
from nnapp.ui.widgets.gallery import Gallery
from nnapp.ui.widgets.view import View


class MyDigitsTab(View):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, collection = state, state.drawings
        self._drawings: list[Drawing] = []
        self.gallery = Gallery("My digits", "Your drawings; select some to relabel or delete.", 64)
        self.gallery.setSelectionMode(Gallery.SelectionMode.ExtendedSelection)
        self.gallery.selectionModel().selectionChanged.connect(self._enable)
        self.summary, self.report = Label(wrap=True), Label(wrap=True)
        self.labels = LabelButtons("Relabel the selected drawings as a {}.", self)
        self.labels.chosen.connect(lambda label: collection.relabel(self._selected(), label))
        self.delete = button("Delete", "Remove the selected drawings.",
                             lambda: collection.delete(self._selected()))  # fmt: skip
        QShortcut(QKeySequence.StandardKey.Delete, self).activated.connect(self.delete.click)
        undo = undo_button(state.drawing_history, "Take back the last change to your drawings.")
        tip = "Train a copy of the network in use on your drawings, mixed with MNIST."
        self.learn = primary(
            button("Learn my digits", tip, lambda: state.teaching.start(collection.all))
        )
        self._progress = QProgressBar(textVisible=False)
        self._progress.hide()
        side = column(
            heading("Teach it your hand"),
            note("On the Draw tab, draw a digit and press its key. Three of each is a good start."),
            self.learn, self._progress, self.report, STRETCH,
            heading("Relabel as…"), self.labels, row(self.delete, undo),
        )  # fmt: skip
        main = column(self.summary, self.gallery)
        self.setLayout(row(main, Panel(side, 38), grow=main, margin=GAP + 4))

        self._scoring = state.workers.job()
        state.teaching_progressed.connect(lambda done: self._progress.setValue(int(100 * done)))
        for signal in (state.drawings_changed, state.network_changed, state.teaching_changed):
            signal.connect(self.invalidate)

    def refresh(self) -> None:
        drawings = self._drawings = self._state.drawings.all
        self.gallery.fill(len(drawings), lambda n: _thumbnail(drawings[n]),
                          lambda n: drawings[n].label or "none")  # fmt: skip
        self._scoring.cancel()
        if drawings:
            self.summary.setText("Reading your drawings…")
            work = partial(_summary, self._state.network.model, drawings)
            self._scoring.start(work, self.summary.setText, failed=lambda _: self.summary.clear())
        else:
            self.summary.setText(
                "No drawings yet. The ones that you name on the Draw tab come here."
            )
        taught = self._state.teaching.result
        self.report.setText(_report(taught, self._state.network.model.name) if taught else "")
        self._enable()

    def _selected(self) -> list[str]:
        spans = self.gallery.selectionModel().selection().toList()
        return [d.id for span in spans for d in self._drawings[span.top() : span.bottom() + 1]]

    def _enable(self) -> None:
        teaching, for_digits = (
            self._state.teaching.job.busy,
            self._state.network.model.network.for_digits,
        )
        for control in (self.labels, self.delete):
            control.setEnabled(self.gallery.selectionModel().hasSelection())
        self.learn.setEnabled(bool(self._drawings) and for_digits and not teaching)
        self._progress.setVisible(teaching)


def _summary(model: Model, drawings: list[Drawing], handle: JobHandle) -> str:
    if not model.network.for_digits:
        return f"“{model.name}” does not read digits."
    new = new_to(model, drawings)
    learnt = sum(drawing.labelled for drawing in drawings) - len(new)
    if not new:
        rest = "Draw some more to try it on new ones."
        return f"“{model.name}” has learnt all of these. {rest}" if learnt else "None has a label."
    result = tally(model.network, samples_of(new), report=handle.report)
    return (
        f"“{model.name}” gets {result}"
        + f", leaving out the {learnt:,} it has learnt" * bool(learnt)
        + "."
    )


def _report(taught: Taught, name: str) -> str:
    lines = [f"Now using “{name}”.", "MNIST test digits: {:.2%} → {:.2%}".format(*taught.mnist)]
    if taught.unseen:
        before, after = taught.unseen
        lines.append(
            f"{after.count} of your new drawings, kept out of a trial run:\n"
            f"{before.correct} → {after.correct} right"
        )
    else:
        lines.append("Add a few more drawings to see how it does on ones it did not learn.")
    return "\n\n".join(lines)


def _thumbnail(drawing: Drawing) -> QImage:
    if not drawing.strokes:
        return theme.ink_image(np.zeros((1, 1)))
    return theme.ink_image(framed(combined([traced(stroke) for stroke in drawing.strokes])))
