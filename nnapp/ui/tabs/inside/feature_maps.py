"""A convolution's filters, and the map that each makes of the drawing."""

from math import ceil

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen

from nnapp.explain.tracing import Neuron, Trace, pixels_seen, row_of
from nnapp.network.convolution import Convolution
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.painted import ARROWS, Painted, rounded, write

FILTER = 0.45  # its width, as a share of its map's


class FeatureMaps(Painted):
    picked = Signal(object)

    def __init__(self) -> None:
        tip = "Point at a cell to see its patch. The arrow keys move, and with Shift change map."
        super().__init__("Filters and feature maps", tip, (12, 9))
        self.expanding()
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.trace: Trace | None = None
        self.cell = Neuron(0, 0)

    def show_maps(self, trace: Trace, cell: Neuron) -> None:
        """Those of the layer that the `cell` is in."""
        self.trace, self.cell = trace, cell
        self.update()

    def drawing_area(self) -> QRectF:
        side = min(self.width() * 0.22, self.height() / 2)
        return QRectF(1, (self.height() - side) / 2, side, side)

    def maps(self) -> list[QRectF]:
        if not self.trace:
            return []
        count, left = (
            self.trace.network.shapes[self.cell.layer + 1].maps,
            self.drawing_area().right() + 12,
        )
        width, wide = self.width() - left, 1.12 + FILTER * (self.cell.layer == 0)
        across = max(
            range(1, count + 1),
            key=lambda n: min(width / n / wide, self.height() / ceil(count / n) / 1.12),
        )
        rows = ceil(count / across)
        side = min(width / across / wide, self.height() / rows / 1.12)
        left, top = (
            left + (width - across * wide * side) / 2,
            (self.height() - rows * 1.12 * side) / 2,
        )
        return [
            QRectF(
                left + ((n % across + 1) * wide - 1.06) * side,
                top + (n // across * 1.12 + 0.06) * side,
                side,
                side,
            )
            for n in range(count)
        ]

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        for number, area in enumerate(self.maps()):
            if area.contains(event.position()):
                offset = (event.position() - area.topLeft()) * (1 / area.width())
                self._pick(number, offset.y(), offset.x())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (self.trace and (move := ARROWS.get(event.key()))):
            super().keyPressEvent(event)
            return
        shape = self.trace.network.shapes[self.cell.layer + 1]
        is_shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        step = (
            sum(move) * shape.rows * shape.columns
            if is_shifted
            else move[0] + move[1] * shape.columns
        )
        self.picked.emit(self.cell._replace(number=(self.cell.number + step) % shape.size))

    def draw(self, painter: QPainter) -> None:
        if not (trace := self.trace):
            return
        network, layer, area = trace.network, self.cell.layer, self.drawing_area()
        shape, own = network.shapes[layer + 1], network.layers[layer]
        rounded(painter, area, theme.well(), radius=0)
        painter.drawImage(area, theme.ink_image(trace.image))
        write(
            painter,
            QRectF(0, area.bottom(), area.width() + 2, 1.4 * self.line),
            "Its patch",
            "caption",
            "muted",
        )
        sheet = theme.signed_image(trace.a[layer].reshape(-1, shape.columns), None, theme.well())
        maps = self.maps()
        for number, place in enumerate(maps):
            painter.drawImage(
                place, sheet, QRectF(0, number * shape.rows, shape.columns, shape.rows)
            )
        if layer == 0 and isinstance(own, Convolution):
            weights = (
                own.weights[:, 0]
                / np.abs(own.weights).max(axis=(1, 2, 3)).clip(1e-9)[:, None, None]
            )
            sheet = theme.signed_image(weights.reshape(-1, own.size), 1)
            for number, place in enumerate(maps):
                side = FILTER * place.width() - 2
                beside = QRectF(place.left() - side - 2, place.top(), side, side)
                painter.drawImage(beside, sheet, QRectF(0, number * own.size, own.size, own.size))
        _, row, column = np.unravel_index(self.cell.number, shape)
        chosen = maps[row_of(network, self.cell)]
        rounded(painter, chosen, None, QPen(theme.accent(), 2), 2)
        cell = _square(chosen, shape.columns, int(row), int(column), 1)
        patch = _square(area, network.side, *pixels_seen(network, self.cell)).intersected(area)
        for place in (cell, patch):
            rounded(
                painter, place, None, QPen(theme.accent() if place is patch else theme.ink(), 2), 0
            )
        painter.setPen(QPen(theme.accent(), 0))
        painter.drawLine(QPointF(patch.right(), patch.center().y()), cell.center())

    def _pick(self, number: int, down: float, across: float) -> None:
        if self.trace:
            shape = self.trace.network.shapes[self.cell.layer + 1]
            place = (number, int(down * shape.rows), int(across * shape.columns))
            if (cell := int(np.ravel_multi_index(place, shape, "clip"))) != self.cell.number:
                self.picked.emit(self.cell._replace(number=cell))


def _square(area: QRectF, cells: int, top: int, left: int, side: int) -> QRectF:
    pitch = area.width() / cells
    return QRectF(area.left() + left * pitch, area.top() + top * pitch, side * pitch, side * pitch)
