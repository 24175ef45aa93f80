"""The pad that asks for what a set is short of, and the learning that follows."""

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QProgressBar

from nnapp.experiments.teaching import Taught
from nnapp.network.network import DIGITS
from nnapp.ui.shell.state import State
from nnapp.ui.widgets.canvas import Canvas
from nnapp.ui.widgets.controls import Button, Label, Line
from nnapp.ui.widgets.layout import WIDE_GAP, Card, column, row, shared
from nnapp.ui.widgets.view import View


class _Paper(Canvas):
    def character_at(self, position: QPointF) -> int | None:
        return None  # every tap is ink


class Pad(View):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self.request = state, Line(role="question", tone="")
        self.canvas = _Paper(state.pad, state.pad_changed, state.pad_read, "", 4)
        self.add = Button("Add", "Keep this drawing. Key: Enter.", self.add_drawing, icon="plus")
        clear = Button(
            "Clear the pad", "Rub this drawing out. Key: Escape.", state.pad.clear, "round", "bin"
        )
        self.learn = Button(
            "Train",
            "Train a network on these drawings.",
            lambda: state.teaching.start(state.drawings.shown),
            "primary",
        )
        self.draw = Button(
            "Draw with it", "Try it on the Draw tab.", state.draw_wanted.emit, "outline", "pen"
        )
        self._progress, self.report = (
            QProgressBar(textVisible=False),
            Label(role="caption", wrap=True),
        )
        pad = Card(
            column(
                row(self.request, clear, self.add, grow=self.request), self.canvas, grow=self.canvas
            )
        )
        learning = Card(
            column(self.report, self._progress, shared(row(self.learn, self.draw), 1, 1))
        )
        self.setLayout(column(pad, learning, grow=pad, gap=WIDE_GAP))
        state.teaching_progressed.connect(lambda done: self._progress.setValue(int(100 * done)))
        for signal in (
            state.drawings_changed,
            state.network_changed,
            state.teaching_changed,
            state.pad_changed,
        ):
            signal.connect(self.invalidate)

    def refresh(self) -> None:
        state, library = self._state, self._state.drawings.shown
        wanted, is_digits = library.wanted, library is state.drawings.digits
        article = ("an " if wanted == "8" else "a ") * (wanted in DIGITS)
        self.request.setText(f"Draw {article}{wanted}" if article else f"Draw “{wanted}”")
        self.canvas.hint = "Draw it here, then press Enter"
        self.add.setEnabled(not state.pad.is_empty)
        is_read = state.drawings.read_by(state.network.model.network) is library
        taught, is_learning = state.teaching.result if is_read else None, state.teaching.job.busy
        is_ready = is_read and library.all if is_digits else library.rows[wanted]
        self.learn.setText("Teach it my hand" if is_digits else "Train")
        self.learn.setEnabled(bool(is_ready) and not is_learning)
        self._progress.setVisible(is_learning)
        self.draw.setVisible(bool(taught))
        advice = "Four of each is a good start. Then press Train."
        if is_digits:
            advice = (
                "Three of each is a good start."
                if is_read
                else "Choose a network that reads digits."
            )
        self.report.setText(_report(taught) if taught else advice)

    def add_drawing(self) -> None:
        library, pad = self._state.drawings.shown, self._state.pad
        if not pad.is_empty:
            library.add([piece.strokes[0] for piece in pad.sketch.pieces], library.wanted)
            pad.clear()


def _report(taught: Taught) -> str:
    lines = ["Add a few more to see how it does on drawings that it has not learnt."]
    if taught.unseen:
        before, after = taught.unseen
        lines = [
            f"Of {after.count} drawings kept out of a trial, it read {before.correct} "
            f"before learning and {after.correct} after."
        ]
    if taught.mnist:
        lines.append("MNIST test digits: {:.2%} → {:.2%}".format(*taught.mnist))
    return "\n".join(lines)
