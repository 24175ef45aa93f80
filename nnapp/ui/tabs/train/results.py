"""What the selected run gets right and wrong, and what it was shown."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QImage, QResizeEvent

from nnapp.experiments.recording import data_of
from nnapp.storage.user.runs import Run
from nnapp.training.distortion import distorted
from nnapp.training.examples import DataSet, Examples
from nnapp.training.scoring import Score, finish, scoring
from nnapp.ui.state import ReadyPixels, State
from nnapp.ui.tabs.train.confusion import Confusion
from nnapp.ui.tabs.train.lab import Lab
from nnapp.ui.tasks import Line, Task
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import column, combo, narrow, note, row
from nnapp.ui.widgets.gallery import Gallery
from nnapp.ui.widgets.view import View

_MISTAKES = "Most confident mistakes"


@dataclass(frozen=True)
class _Results:
    title: str
    test: Examples
    score: Score
    sample: Examples


class Results(View):
    def __init__(self, state: State, lab: Lab) -> None:
        super().__init__(pause_ms=500)
        self._state, self._lab = state, lab
        self._results: _Results | None = None
        self._shown: Examples | None = None
        self._data: tuple[object, DataSet] | None = None
        self.confusion, self.title = Confusion(), note()
        self.showing = narrow(combo(
            "Digits shown", "Which digits the gallery shows.",
            [_MISTAKES, "Training digits, as it gets them"], self._switched,
        ), 16)  # fmt: skip
        self.gallery = Gallery("Digits", "Click a digit to send it to the Draw tab.", 40)
        self.caption = note()
        layout = row(
            column(self.title, self.confusion, grow=self.confusion),
            column(self.showing, self.gallery, self.caption, grow=self.gallery),
            margin=6,
        )
        layout.setStretch(0, 6)
        layout.setStretch(1, 5)
        self.setLayout(layout)
        self.scoring = Task(self)
        self.scoring.done.connect(self._scored)
        self.scoring.failed.connect(self.title.setText)
        self.confusion.cell_chosen.connect(self._cell_chosen)
        self.gallery.chosen.connect(self._send)
        for signal in (lab.runs_changed, lab.rewound):
            signal.connect(self.invalidate)
        lab.epoch_added.connect(lambda: None if self.scoring.busy else self.invalidate())

    def refresh(self) -> None:
        run, epoch = self._lab.selected, self._lab.epoch
        self.scoring.cancel()
        if run is None or epoch is None:
            self._scored(None)
            return
        title = f"{self._lab.names[run.id]}, epoch {epoch}"
        snapshot = replace(run)
        self.scoring.start(lambda line: self._score(snapshot, epoch, title, line))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fill()

    def _score(self, run: Run, epoch: int, title: str, line: Line) -> _Results:
        network, key = run.network(epoch), (run.data, run.stages[0].settings.seed)
        if not self._data or self._data[0] != key:
            self._data = key, data_of(run, line.report)
        data = self._data[1]
        rng = np.random.default_rng(epoch)
        train = data.train[: run.settings.train_size or None]
        sample = train[rng.permutation(len(train))[:100]].at_side(network.side)
        if run.settings.distortion:
            sample = distorted(sample, run.settings.distortion, rng)
        result = finish(scoring(network, data.test, run.settings.cost, None), line.report)
        return _Results(title, data.test, result, sample)

    def _scored(self, results: _Results | None) -> None:
        self._results = results
        self.confusion.counts = results.score.confusion() if results else np.zeros((10, 10), int)
        self.confusion.update()
        if results:
            self.title.setText(
                f"{results.title}: {results.score.accuracy:.2%} of test digits right"
            )
        else:
            self.title.setText("Train a network, and its results appear here.")
        self._fill()

    def _switched(self) -> None:
        self.confusion.cell = None
        self.confusion.update()
        self._fill()

    def _cell_chosen(self) -> None:
        with QSignalBlocker(self.showing):
            self.showing.setCurrentIndex(0)
        self._fill()

    def _fill(self) -> None:
        results, cell = self._results, self.confusion.cell
        self.showing.setItemText(0, f"{cell[0]}s read as {cell[1]}" if cell else _MISTAKES)
        if results is None:
            self.gallery.fill(0, lambda n: QImage())
            self.caption.setText("")
        elif self.showing.currentIndex():
            sample = self._shown = results.sample
            self.gallery.set_side(max((self.gallery.width() - 24) // 10 - 6, 12))
            self.gallery.fill(len(sample), lambda n: theme.ink_image(sample.image(n)))
            self.caption.setText(f"{len(sample)} at random, at {sample.side}×{sample.side} pixels.")
        else:
            rows = results.score.by_confidence(cell)
            shown, answers = results.test[rows], results.score.answers[rows]
            self._shown = shown
            self.gallery.set_side(int(2.6 * self.fontMetrics().height()))
            self.gallery.fill(len(rows), lambda n: theme.ink_image(shown.image(n)),
                              lambda n: f"{shown.labels[n]}→{answers[n]}")  # fmt: skip
            self.caption.setText(f"{len(rows):,} digits, marked true digit → answer.")

    def _send(self, number: int) -> None:
        if self._shown:
            caption = f"A data set's digit, labelled {self._shown.labels[number]}"
            self._lab.rewind(self._lab.epoch)
            self._state.show(ReadyPixels(self._shown.image(number), caption))
            self._state.draw_wanted.emit()
