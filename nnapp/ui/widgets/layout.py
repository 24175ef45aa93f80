"""Rows, columns and cards."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from nnapp.ui.widgets import theme

GAP, WIDE_GAP, PADDING = 8, 10, 16  # between controls; between cards; inside a card
STRETCH = None  # in a row or column, an empty space that takes up the slack
Part = QWidget | QLayout | None


def row(*parts: Part, grow: Part = None, margin: int = 0, gap: int = GAP) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, parts, grow, margin, gap)
    return layout


def column(*parts: Part, grow: Part = None, margin: int = 0, gap: int = GAP) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, parts, grow, margin, gap)
    return layout


def _fill(layout: QBoxLayout, parts: Iterable[Part], grow: Part, margin: int, gap: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part, int(part is grow))
        else:
            layout.addLayout(part, int(part is grow))


def shared(layout: QBoxLayout, *shares: int) -> QBoxLayout:
    """With its room shared out in these proportions."""
    for place, share in enumerate(shares):
        layout.setStretch(place, share)
    return layout


def page(layout: QBoxLayout) -> QBoxLayout:
    """With the margins and gaps of a tab's cards."""
    layout.setContentsMargins(PADDING, WIDE_GAP, PADDING, WIDE_GAP)
    layout.setSpacing(WIDE_GAP)
    return layout


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


class Card(QFrame):
    def __init__(self, layout: QLayout, padding: tuple[int, int] = (PADDING, WIDE_GAP)) -> None:
        """`padding` is at the sides, and at the top and bottom."""
        super().__init__()
        layout.setContentsMargins(*padding, *padding)
        self.setLayout(layout)


class Panel(QScrollArea):
    """A column that scrolls when large text or a small window leaves too little room."""

    def __init__(self, layout: QLayout, width: int = 0) -> None:
        super().__init__()
        self._width, self._asked_for = width, 0
        self._content = holder(layout)
        self._content.setObjectName("content")
        self.setWidget(self._content)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest and self._asked_for != self._least_width():
            self._asked_for = self._least_width()  # asking every time would repaint the whole tab
            self.updateGeometry()
        return super().viewportEvent(event)

    def minimumSizeHint(self) -> QSize:
        return QSize(self._least_width(), 60)

    def sizeHint(self) -> QSize:
        return QSize(max(theme.px(self._width), self._least_width()), 60)

    def _least_width(self) -> int:
        return self._content.minimumSizeHint().width() + self.verticalScrollBar().sizeHint().width()
