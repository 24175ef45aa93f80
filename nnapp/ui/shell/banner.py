"""What the user is being told: a standing message across the top, and passing news at the bottom."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from nnapp.state.messages import Topic
from nnapp.ui.shell.state import State
from nnapp.ui.widgets.controls import Button, Label, restyle, say
from nnapp.ui.widgets.layout import PADDING, row


class Banner(QFrame):
    def __init__(self, state: State, guesses: QAction) -> None:
        super().__init__()
        self._messages, self._guesses = state.messages, guesses
        self.change = Button("Change…", guesses.toolTip(), guesses.trigger, "link")
        self.text = Label(role="caption", wrap=True)
        self.text.setObjectName("message")
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        dismiss = Button("Dismiss", "Hide this message.", state.messages.dismiss, "small", "close")
        layout = row(self.text, self.change, dismiss, grow=self.text)
        layout.setContentsMargins(PADDING, 4, PADDING, 4)
        self.setLayout(layout)
        state.message_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        message = self._messages.latest
        self.text.setText(message.text if message else "")
        restyle(self, problem=bool(message and message.is_problem))
        is_verdict = message is self._messages.on(Topic.NETWORK)
        self.change.setVisible(is_verdict and self._guesses.isEnabled())
        self.setVisible(bool(message))


class Toast(Label):
    def __init__(self, window: QWidget, state: State) -> None:
        super().__init__()
        self.setParent(window)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._fading = QTimer(self, interval=4000)
        self._fading.timeout.connect(lambda: self._show(""))
        state.noticed.connect(self._show)
        self.hide()

    def _show(self, text: str) -> None:
        say(self, text)
        (self._fading.start if text else self._fading.stop)()
        self.adjustSize()
        room = self.window().size() - self.size()
        self.move(room.width() // 2, room.height() - 2 * PADDING)
        self.raise_()
