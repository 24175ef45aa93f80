"""What the selected run gets right and wrong, and what it was shown."""

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QImage, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QScrollArea

from nnapp.experiments.results import Results, results_of
from nnapp.network.arrays import Integers
from nnapp.network.network import DIGITS
from nnapp.state.input import ReadyPixels
from nnapp.training.examples import Examples
from nnapp.ui.shell.state import State
from nnapp.ui.tabs.train.confusion import Confusion
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import combo, narrow, note
from nnapp.ui.widgets.gallery import Gallery
from nnapp.ui.widgets.layout import column, row
from nnapp.ui.widgets.view import View

_MISTAKES = "Most confident mistakes"


class ResultsView(View):
    def __init__(self, state: State) -> None:
        super().__init__(pause_ms=500)
        self._state = state
        self._results: Results | None = None
        self._shown: Examples | None = None
        self._answers: Integers | None = None
        self.confusion, self.title = Confusion(), note()
        self.showing = narrow(combo(
            "Digits shown", "Which digits the gallery shows.",
            {False: _MISTAKES, True: "Training digits, as it gets them"}, self._switched,
        ), 16)  # fmt: skip
        self.gallery = Gallery("Digits", "Click a digit to send it to the Draw tab.", 40)
        self.caption = note()
        matrix = self._matrix = QScrollArea(widgetResizable=True)
        matrix.setWidget(self.confusion)
        matrix.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        layout = self._layout = row(
            matrix,
            column(self.title, self.showing, self.gallery, self.caption, grow=self.gallery, gap=4),
        )
        layout.setStretch(0, 6)
        layout.setStretch(1, 5)
        self.setLayout(layout)
        self._scoring = state.workers.job()
        self.confusion.cell_chosen.connect(self._cell_chosen)
        self.gallery.chosen.connect(self._send)
        state.runs_changed.connect(self.invalidate)
        state.epoch_added.connect(lambda: None if self._scoring.busy else self.invalidate())

    def refresh(self) -> None:
        runs = self._state.runs
        self._scoring.cancel()
        run, choice, last = runs.selected and runs.selected.snapshot(), runs.on_show, self._results
        if run and choice:
            self._scoring.start(
                lambda handle: results_of(run, choice.load(), last, handle.report),
                self._scored,
                failed=self._failed,
            )
        else:
            self._scored(None)

    def showEvent(self, event: QShowEvent) -> None:
        self.invalidate()  # the data's file may have changed meanwhile
        super().showEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fill()

    def _failed(self, message: str) -> None:
        self._scored(None)
        self.title.setText("This run's results cannot be shown.")

    def _scored(self, results: Results | None) -> None:
        self._results = results
        classes = results.score.classes if results else DIGITS
        counts = results.score.confusion() if results else np.zeros((len(classes),) * 2, int)
        self.confusion.show_counts(counts, classes)
        self._layout.setStretch(0, 6 if len(classes) < 15 else 14)
        if results:
            share = f"{results.score.accuracy:.2%} of {len(results.data.test):,} test images"
            self.title.setText(f"{results.title}: {share} right. {results.change}".strip())
        else:
            self.title.setText("Train a network, and its results appear here.")
        self._fill()

    def _switched(self) -> None:
        self.confusion.cell = None
        self.confusion.update()
        self._fill()

    def _cell_chosen(self) -> None:
        if cell := self.confusion.cell:
            middle = self.confusion.area(*cell).center().toPoint()
            self._matrix.ensureVisible(middle.x(), middle.y())
        with QSignalBlocker(self.showing):
            self.showing.setCurrentIndex(0)
        self._fill()

    def _fill(self) -> None:
        results, cell, names = self._results, self.confusion.cell, self.confusion.classes
        self.showing.setItemText(
            0, "{} read as {}".format(*(names[n] for n in cell)) if cell else _MISTAKES
        )
        if results is None:
            self.gallery.fill(0, lambda n: QImage())
            self.caption.setText("")
        elif self.showing.currentData():
            sample = self._shown = results.sample
            self._answers = None
            self.gallery.set_side(max((self.gallery.width() - 24) // 10 - 6, 12))
            self.gallery.fill(len(sample), lambda n: theme.ink_image(sample.image(n)))
            self.caption.setText(f"{len(sample)} at random, at {sample.side}×{sample.side} pixels.")
        else:
            rows = results.score.by_confidence(cell)
            shown, answers = results.data.test[rows], results.score.answers[rows]
            self._shown, self._answers = shown, answers
            self.gallery.set_side(int(2.6 * self.fontMetrics().height()))
            self.gallery.fill(len(rows), lambda n: theme.ink_image(shown.image(n)),
                              lambda n: f"{shown.name(n)}→{names[answers[n]]}")  # fmt: skip
            self.caption.setText(f"{len(rows):,} images: label → reading")

    def _send(self, number: int) -> None:
        if self._shown:
            read = (
                ""
                if self._answers is None
                else f"; the run read {self.confusion.classes[self._answers[number]]}"
            )
            self._state.input.show(
                ReadyPixels.of(self._shown, number, "From a data set", remark=read)
            )
            self._state.draw_wanted.emit()
