"""The reading: a big answer, any doubt about it, and the ten outputs."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from nnapp.state.input import Picture, ReadyPixels
from nnapp.training.classes import refusal
from nnapp.ui.shell.state import State
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import Label, column, described
from nnapp.ui.widgets.painted import CENTRE, Bars


class Answer(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        tip = "What the network reads; select it to copy it."
        self.text = described(Label(scale=7, bold=True, colour=theme.accent), "Answer", tip)
        self.text.setObjectName("answer")
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setMinimumHeight(96)
        self.doubt = Label(colour=theme.muted)
        self.doubt.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.bars = Bars()
        for label in (self.text, self.doubt):
            label.setAlignment(CENTRE)
        layout = column(self.text, self.doubt, self.bars)
        layout.setStretch(0, 2)
        layout.setStretch(2, 4)
        self.setLayout(layout)
        state.reading_changed.connect(self._show)
        self._show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _show(self) -> None:
        reading, character = self._state.input.reading, self._state.input.character
        self.text.setText(reading.text or ("?" if character else ""))
        self.doubt.setText(self._remark())
        self.bars.show_outputs(self._state.network.model.network.classes, character)
        self._fit()

    def _remark(self) -> str:
        given, character = self._state.input.content, self._state.input.character
        if self._state.input.is_being_read:
            return "Reading…"
        if character is None:
            return (
                "No writing found in this picture"
                if isinstance(given, Picture)
                else "Draw a digit, and I will read it"
            )
        if isinstance(given, ReadyPixels):
            return given.caption
        if character.digit is None:
            return refusal(self._state.network.model.network).capitalize()
        if character.second_guess is not None:
            return f"{character.name}, or perhaps {character.classes[character.second_guess]}"
        return " "

    def _fit(self) -> None:
        """As large as there is room for, be it one digit or a page."""
        lines, metrics = self.text.text().split("\n"), self.fontMetrics()
        width = max(map(metrics.horizontalAdvance, lines)) * 1.2 or 1
        scale = min(self.text.width() / width, self.text.height() / len(lines) / metrics.height())
        self.text.set_scale(max(int(scale * 4) / 4, 0.75))
