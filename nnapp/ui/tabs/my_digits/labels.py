"""A button, and a key, for each thing that a drawing can be."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QWidget

from nnapp.ui.widgets.controls import described


class LabelButtons(QWidget):
    chosen = Signal(object)  # "0" to "9", or None for "not a digit"

    def __init__(self, tip: str, page: QWidget) -> None:
        """The keys work while `page` is on show. `tip` has a {} for the label."""
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(3)
        self.buttons: dict[str | None, QToolButton] = {}
        for place, label in enumerate([*"0123456789", None]):
            key = label or "N"
            text = tip.format(label or "mark that is not a digit")
            made = described(QToolButton(), label or "Not a digit", f"{text} Key: {key}.")
            made.setText(label or "Not a\ndigit")
            made.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
            made.clicked.connect(partial(self._choose, label))
            shortcut = QShortcut(QKeySequence(key), page)
            shortcut.setAutoRepeat(False)
            shortcut.activated.connect(made.click)
            grid.addWidget(made, *(divmod(place, 5) if label else (0, 5)), 1 if label else 2, 1)
            self.buttons[label] = made

    def _choose(self, label: str | None, _checked: bool = False) -> None:
        self.chosen.emit(label)
