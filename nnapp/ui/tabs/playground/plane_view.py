"""The plane of two inputs, coloured by what a neuron says at each point."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QSizePolicy

from nnapp.network.arrays import Floats
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.painted import ARROWS, CENTRE, Painted

LOW, HIGH = -0.25, 1.25
CELLS = 120
_line = np.linspace(LOW, HIGH, CELLS)
GRID = np.stack(np.meshgrid(_line, _line[::-1]), axis=-1).reshape(-1, 2)


def regions(activations: Floats) -> QImage:
    """Blue where a neuron says 1 and orange where it says 0, for each point of GRID."""
    lean = 2 * activations.reshape(CELLS, CELLS) - 1
    return theme.signed_image(lean, 2.2)


class PlaneView(Painted):
    clicked = Signal(object, bool)  # the point, and whether it was the other button

    def __init__(self) -> None:
        tip = "Blue is where the network says 1. A click, or arrows and Enter, adds a point."
        super().__init__("The plane", tip, (12, 12))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._image, self._cursor = QImage(), np.array([0.5, 0.5])  # where Enter adds a point
        self._points: Floats = np.empty((0, 2))
        self._targets: Floats = np.empty(0)

    def show_plane(self, image: QImage, points: Floats, targets: Floats) -> None:
        self._image, self._points, self._targets = image, points, targets
        self.update()

    def area(self) -> QRectF:
        return self.square().adjusted(1.6 * self.line, 1, -1, -1.6 * self.line)

    def at(self, x1: float, x2: float) -> QPointF:
        area = self.area()
        return area.bottomLeft() + QPointF(x1 - LOW, LOW - x2) * (area.width() / (HIGH - LOW))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        area = self.area()
        if area.contains(event.position()):
            offset = (event.position() - area.bottomLeft()) * ((HIGH - LOW) / area.width())
            other = event.button() == Qt.MouseButton.RightButton
            self.clicked.emit((LOW + offset.x(), LOW - offset.y()), other)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if move := ARROWS.get(event.key()):
            self._cursor = (self._cursor + np.multiply(move, (0.05, -0.05))).clip(LOW, HIGH)
            self.update()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.clicked.emit(tuple(self._cursor.tolist()), False)
        else:
            super().keyPressEvent(event)

    def draw(self, painter: QPainter) -> None:
        area, line = self.area(), self.line
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(area, self._image)
        painter.setPen(theme.muted())
        painter.drawRect(area)
        for value, across, up in ((0, "0", "0"), (0.5, "x₁", "x₂"), (1, "1", "1")):
            place = self.at(value, value)
            painter.drawText(
                QRectF(place.x() - line, area.bottom(), 2 * line, 1.5 * line), CENTRE, across
            )
            painter.drawText(QRectF(area.left() - 1.6 * line, place.y() - line, 1.5 * line, 2 * line),
                             CENTRE, up)  # fmt: skip
        if self.hasFocus():
            painter.drawEllipse(self.at(*self._cursor.tolist()), line / 2, line / 2)
        radius = area.width() / (26 if len(self._points) <= 4 else 60)
        for (x1, x2), target in zip(self._points.tolist(), self._targets.tolist(), strict=True):
            centre = self.at(x1, x2)
            spot = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
            painter.setPen(QPen(theme.paper(), 1.5))
            painter.setBrush(theme.signed(target - 0.5))
            corner = radius if target else 1  # told apart by shape, and not by colour alone
            painter.drawRoundedRect(spot, corner, corner)
            if len(self._points) <= 4 and radius > line / 2:
                painter.drawText(spot, CENTRE, f"{target:g}")
