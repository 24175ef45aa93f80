"""Draw a digit, and see it read."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListView, QSpinBox

from nnapp.state.input import Picture
from nnapp.ui.shell.state import State
from nnapp.ui.tabs.draw.answer import Answer
from nnapp.ui.tabs.draw.seeing import HowItSees
from nnapp.ui.tabs.my_digits.labels import LabelButtons
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.canvas import Canvas
from nnapp.ui.widgets.controls import (
    GAP,
    STRETCH,
    Panel,
    button,
    column,
    described,
    heading,
    redo_button,
    row,
    undo_button,
)
from nnapp.ui.widgets.gallery import Gallery
from nnapp.ui.widgets.view import View


class DrawTab(View):
    page_wanted = Signal(object, int)  # a picture's file, and which of its pages

    def __init__(self, state: State) -> None:
        super().__init__(pause_ms=33)
        self._state = state
        self.canvas = Canvas(state, "Draw a digit or a whole number here,\nor drop in a picture")
        self.canvas.setObjectName("canvas")
        undo = undo_button(state.input_history, "Take back the last change to the canvas.")
        redo = redo_button(state.input_history)
        self.page = described(QSpinBox(prefix="Page "), "Page", "Which page of the file is read.")
        self.page.valueChanged.connect(self._turn_page)
        eraser = button("Eraser", "Rub out whole strokes by touching them.")
        eraser.setCheckable(True)
        eraser.toggled.connect(lambda on: setattr(self.canvas, "erasing", on))
        clear = button("Clear", "Start again with an empty canvas.", state.input.clear, "clear")
        clear.clicked.connect(lambda: eraser.setChecked(False))
        sample = button("Try a test digit", "Show the network a random MNIST test digit.",
                        state.input.show_test_digit)  # fmt: skip

        self.thumbnails = Gallery("Digits found", "Pick the digit whose outputs are shown.", 36)
        self.thumbnails.setFlow(QListView.Flow.LeftToRight)
        self.thumbnails.setWrapping(False)
        self.thumbnails.setFixedHeight(
            42 + self.thumbnails.horizontalScrollBar().sizeHint().height()
        )
        self.thumbnails.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.thumbnails.setFrameShape(QListView.Shape.NoFrame)
        self.thumbnails.viewport().setAutoFillBackground(False)
        self.thumbnails.selectionModel().currentChanged.connect(
            lambda at: state.input.select(at.row())
        )

        self.answer, self.seeing = Answer(state), HowItSees(state)
        self.labels = LabelButtons("That was a {}: add the drawing to My digits.", self)
        self.labels.chosen.connect(self._add_to_my_digits)
        tools = row(clear, undo, redo, eraser, STRETCH, self.page, sample)
        left = column(tools, self.canvas, self.thumbnails, self.seeing, grow=self.canvas)
        left.setSpacing(GAP // 2)
        right = column(self.answer, heading("That was a…"), self.labels, grow=self.answer)
        layout = row(left, Panel(right, 34), margin=GAP + 4)
        layout.setSpacing(2 * GAP)
        layout.setStretch(0, 7)
        layout.setStretch(1, 3)
        self.setLayout(layout)
        state.reading_changed.connect(self.invalidate)
        state.input_changed.connect(self._enable)
        state.network_changed.connect(self._enable)
        self._enable()

    def refresh(self) -> None:
        found, selected = self._state.input.reading.characters, self._state.input.selected
        self.thumbnails.fill(
            len(found) * (len(found) > 1), lambda n: theme.ink_image(found[n].image)
        )
        self.thumbnails.select(selected)

    def _enable(self) -> None:
        content = self._state.input.content
        for_digits = self._state.network.model.network.for_digits
        self.labels.setEnabled(for_digits and bool(self._state.input.sketch.pieces))
        page, pages = (content.page, content.pages) if isinstance(content, Picture) else (0, 1)
        with QSignalBlocker(self.page):
            self.page.setRange(1, pages)
            self.page.setValue(page + 1)
        self.page.setSuffix(f" of {pages}")
        self.page.setVisible(pages > 1)

    def _turn_page(self, page: int) -> None:
        if isinstance(content := self._state.input.content, Picture):
            self.page_wanted.emit(content.source, page - 1)

    def _add_to_my_digits(self, label: str | None) -> None:
        character = self._state.input.character
        if character and character.mark and character.mark.strokes:
            self._state.drawings.add(character.mark.strokes, label)
