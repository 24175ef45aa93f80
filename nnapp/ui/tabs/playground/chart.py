"""A painted view of two numbers, one across and one up, with a cursor for the keyboard."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPen

from nnapp.network.arrays import Floats
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.painted import ARROWS, PICKING_KEYS, Painted, centred, rounded


class Chart(Painted):
    clicked = Signal(object, bool)  # the place, and whether it was with the other button

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(name, tip, (9, 8))
        self.expanding()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.ranges: Floats = np.array([[0.0, 1.0], [0.0, 1.0]])  # across, then up
        self._cursor = np.array([0.5, 0.5])  # as shares of those

    def area(self) -> QRectF:
        return self.square()

    def at(self, x: float, y: float) -> QPointF:
        area, ((left, right), (low, high)) = self.area(), self.ranges.tolist()
        across, up = (x - left) / (right - left), (y - low) / (high - low)
        return QPointF(area.left() + across * area.width(), area.bottom() - up * area.height())

    def place_of(self, position: QPointF) -> Floats:
        area = self.area()
        offset = position - area.bottomLeft()
        return self._place(np.array([offset.x() / area.width(), -offset.y() / area.height()]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if move := ARROWS.get(event.key()):
            self._cursor = (self._cursor + np.multiply(move, (0.04, -0.04))).clip(0, 1)
            self.update()
        elif event.key() in PICKING_KEYS:
            is_shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self.clicked.emit(self._place(self._cursor), is_shifted)
        else:
            super().keyPressEvent(event)

    def draw_cursor(self, painter: QPainter) -> None:
        if self.hasFocus():
            ring = centred(self.at(*self._place(self._cursor).tolist()), self.line)
            rounded(painter, ring, None, QPen(theme.ink(), 2), self.line / 2)

    def _place(self, shares: Floats) -> Floats:
        place: Floats = self.ranges[:, 0] + shares.clip(0, 1) * np.ptp(self.ranges, axis=1)
        return place


def paint_point(
    painter: QPainter, centre: QPointF, side: float, is_blue: bool, is_hollow: bool = False
) -> None:
    """The two kinds differ in shape, and not in colour alone."""
    colour = theme.signed(1 if is_blue else -1)
    fill, rim = (theme.paper(), QPen(colour, 2)) if is_hollow else (colour, QPen(theme.paper(), 1))
    side -= is_hollow
    rounded(painter, centred(centre, side), fill, rim, side / 2 if is_blue else 1)
