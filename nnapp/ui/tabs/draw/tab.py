"""Draw a digit, and see it read."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QSpinBox, QWidget

from nnapp.network.network import DIGITS
from nnapp.state.input import Picture
from nnapp.training.classes import some_of
from nnapp.ui.shell.state import State
from nnapp.ui.tabs.draw.answer import Answer
from nnapp.ui.tabs.draw.chips import ChipCanvas
from nnapp.ui.tabs.draw.question import Question
from nnapp.ui.tabs.draw.seeing import HowItSees
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import Button, Handler, described, redo_button, undo_button
from nnapp.ui.widgets.layout import STRETCH, WIDE_GAP, Card, column, page, row, shared


class DrawTab(QWidget):
    page_wanted = Signal(object, int)  # a picture's file, and which of its pages

    def __init__(self, state: State, open_picture: Handler, offer: QWidget) -> None:
        super().__init__()
        self._state, self.canvas = state, ChipCanvas(state)
        self._digits_hint = self.canvas.hint
        clear = Button(
            "Clear",
            "Start again with an empty canvas. Key: Escape.",
            state.input.clear,
            "",
            "bin",
            "clear",
        )
        undo = undo_button(state.input_history, "Take back the last change to the canvas.")
        eraser = Button(
            "Eraser", "Rub out whole strokes by touching them.", kind="round", icon="eraser"
        )
        eraser.setCheckable(True)
        eraser.toggled.connect(lambda on: setattr(self.canvas, "erasing", on))
        clear.clicked.connect(lambda: eraser.setChecked(False))
        self.page = described(QSpinBox(prefix="Page "), "Page", "Which page of the file is read.")
        self.page.valueChanged.connect(self._turn_page)
        self._picture = Button(
            "Open picture",
            "Read a photo, a scan or a screenshot.",
            open_picture,
            "outline",
            "picture",
        )
        self._sample = Button(
            "Test digit",
            "Show the network a random MNIST test digit.",
            state.input.show_test_digit,
            "outline",
            "dice",
        )
        tools = row(
            clear,
            undo,
            redo_button(state.input_history),
            eraser,
            STRETCH,
            self.page,
            self._picture,
            self._sample,
            gap=6,
        )
        self.answer, self.seeing = Answer(state), HowItSees(state)
        drawing = Card(column(tools, self.canvas, grow=self.canvas, gap=4), (WIDE_GAP, WIDE_GAP))
        top = shared(row(drawing, self.answer, gap=WIDE_GAP), 5, 2)
        self.setLayout(shared(page(column(offer, top, state.folding(self.seeing))), 0, 7, 2))
        self.question = Question(self, self.canvas, state)
        for key in (*DIGITS, "N"):
            shortcut = QShortcut(QKeySequence(key), self, autoRepeat=False)
            shortcut.activated.connect(partial(self._typed, key))
        for signal in (state.input_changed, state.network_changed):
            signal.connect(self._enable)
        self._enable()

    def resizeEvent(self, event: QResizeEvent) -> None:
        for button in (self._picture, self._sample):
            button.set_compact(self.width() < theme.px(880))

    def _enable(self) -> None:
        content, network = self._state.input.content, self._state.network.model.network
        number, pages = (content.page, content.pages) if isinstance(content, Picture) else (0, 1)
        with QSignalBlocker(self.page):
            self.page.setRange(1, pages)
            self.page.setValue(number + 1)
        self.page.setSuffix(f" of {pages}")
        self.page.setVisible(pages > 1)
        self._sample.setVisible(network.for_digits and pages == 1)
        self.canvas.hint = (
            self._digits_hint
            if network.for_digits
            else f"Draw one of these here:\n{some_of(network.classes)}"
        )

    def _turn_page(self, number: int) -> None:
        if isinstance(content := self._state.input.content, Picture):
            self.page_wanted.emit(content.source, number - 1)

    def _typed(self, key: str) -> None:
        classes = self._state.network.model.network.classes
        if key in classes or key == "N":
            self._state.correct(classes.index(key) if key in classes else None)
