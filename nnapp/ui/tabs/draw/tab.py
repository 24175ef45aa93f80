"""Draw a digit, and see it read."""

import random

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListView

from nnapp.storage.resources import mnist_part
from nnapp.ui.state import ReadyPixels, State
from nnapp.ui.tabs.draw.answer import Answer
from nnapp.ui.tabs.draw.seeing import HowItSees
from nnapp.ui.tabs.my_digits.collection import Collection
from nnapp.ui.tabs.my_digits.labels import LabelButtons
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.canvas import Canvas
from nnapp.ui.widgets.controls import GAP, STRETCH, Panel, button, column, heading, row
from nnapp.ui.widgets.gallery import Gallery
from nnapp.ui.widgets.view import View


class DrawTab(View):
    def __init__(self, state: State, collection: Collection) -> None:
        super().__init__(pause_ms=33)
        self._state, self._collection = state, collection
        self.canvas = Canvas(state, "Draw a digit or a whole number here,\nor drop in a picture")
        self.canvas.setObjectName("canvas")
        self._undo = button("Undo", "Take back the last stroke, erasure or clearing.", state.undo)
        self._redo = button("Redo", "Bring back what you undid.", state.redo)
        eraser = button("Eraser", "Rub out whole strokes by touching them.")
        eraser.setCheckable(True)
        eraser.toggled.connect(lambda on: setattr(self.canvas, "erasing", on))
        clear = button("Clear", "Start again with an empty canvas.", state.clear, "clear")
        clear.clicked.connect(lambda: eraser.setChecked(False))
        sample = button("Try a test digit", "Show the network a random MNIST test digit.",
                        self.try_test_digit)  # fmt: skip

        self.thumbnails = Gallery("Digits found", "Pick the digit whose outputs are shown.", 36)
        self.thumbnails.setFlow(QListView.Flow.LeftToRight)
        self.thumbnails.setWrapping(False)
        self.thumbnails.setFixedHeight(
            42 + self.thumbnails.horizontalScrollBar().sizeHint().height()
        )
        self.thumbnails.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.thumbnails.setFrameShape(QListView.Shape.NoFrame)
        self.thumbnails.viewport().setAutoFillBackground(False)
        self.thumbnails.selectionModel().currentChanged.connect(lambda at: state.select(at.row()))

        self.answer, self.seeing = Answer(state), HowItSees(state)
        self.labels = LabelButtons("That was a {}: add the drawing to My digits.", self)
        self.labels.chosen.connect(self._add_to_my_digits)
        tools = row(clear, self._undo, self._redo, eraser, STRETCH, sample)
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
        self._enable()

    def try_test_digit(self) -> None:
        digits = mnist_part("test")
        number = random.randrange(len(digits))
        caption = f"An MNIST test digit, labelled {digits.labels[number]}"
        self._state.show(ReadyPixels(digits.image(number), caption))

    def refresh(self) -> None:
        found, selected = self._state.reading.characters, self._state.selected
        self.thumbnails.fill(
            len(found) * (len(found) > 1), lambda n: theme.ink_image(found[n].image)
        )
        self.thumbnails.select(selected)

    def _enable(self) -> None:
        sketch = self._state.sketch
        self._undo.setEnabled(sketch.can_undo)
        self._redo.setEnabled(sketch.can_redo)
        self.labels.setEnabled(bool(sketch.pieces))

    def _add_to_my_digits(self, label: str | None) -> None:
        character = self._state.character
        if character and character.mark and character.mark.strokes:
            self._collection.add(character.mark.strokes, label)
