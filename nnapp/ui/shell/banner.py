"""The latest standing message, across the top of the window."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from nnapp.ui.shell.state import State
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import GAP, Label, button, row


class Banner(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._messages = state.messages
        self.text = Label(wrap=True)
        self.text.setObjectName("message")
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        dismiss = button("Dismiss", "Hide this message.", state.messages.dismiss)
        self.setLayout(row(self.text, dismiss, grow=self.text, margin=GAP))
        self.hide()
        state.message_changed.connect(self._show)

    def paintEvent(self, event: QPaintEvent) -> None:
        message = self._messages.latest
        tint = theme.signed(-1 if message and message.is_problem else 1)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.mix(theme.paper(), tint, 0.22))

    def _show(self) -> None:
        message = self._messages.latest
        self.text.setText(message.text if message else "")
        self.setVisible(bool(message))
        self.update()
