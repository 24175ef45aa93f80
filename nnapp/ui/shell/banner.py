"""A message across the top of the window, which stays until it is dismissed."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import GAP, Label, button, row


class Banner(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.is_problem = False
        self.text = Label(wrap=True)
        self.text.setObjectName("message")
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        dismiss = button("Dismiss", "Hide this message.", self.hide)
        self.setLayout(row(self.text, dismiss, grow=self.text, margin=GAP))
        self.hide()

    def tell(self, message: str, is_problem: bool = False) -> None:
        self.is_problem = is_problem
        self.text.setText(message)
        self.show()
        self.update()

    def warn(self, message: str) -> None:
        self.tell(message, True)

    def hide_news(self) -> None:
        if not self.is_problem:
            self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        tint = theme.signed(-1 if self.is_problem else 1)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.mix(theme.paper(), tint, 0.22))
