"""The confusion matrix, with each class's accuracy beside it. With many classes it scrolls."""

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy

from nnapp.network.arrays import Integers
from nnapp.network.network import DIGITS
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.painted import ARROWS, CENTRE, RIGHT, Painted


class Confusion(Painted):
    cell_chosen = Signal()

    def __init__(self) -> None:
        tip = "Rows are the right answers and columns are the network's; pick a cell to see its images."
        super().__init__("Confusion matrix", tip)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.cell: tuple[int, int] | None = None
        self.classes, self._exposed = DIGITS, QRectF()
        self.counts: Integers = np.zeros((len(DIGITS), len(DIGITS)), int)

    def show_counts(self, counts: Integers, classes: tuple[str, ...]) -> None:
        self.cell = self.cell if classes == self.classes else None
        self.counts, self.classes = counts, classes
        self.updateGeometry()
        self.update()

    def minimumSizeHint(self) -> QSize:
        """No cell is ever too small for its figure."""
        (left, top, right), count = self._margins(), len(self.classes)
        widest = self.fontMetrics().horizontalAdvance(str(self._mistakes().max())) + 3
        return QSize(
            round(left + right + count * max(widest, self.line)), round(top + count * self.line)
        )

    def area(self, row: int, column: int) -> QRectF:
        (left, top, right), count = self._margins(), len(self.classes)
        width = min((self.width() - left - right) / count, 5 * self.line)
        height = min((self.height() - top) / count, 5 * self.line)
        return QRectF(left + column * width, top + row * height, width, height)

    def choose(self, cell: tuple[int, int] | None) -> None:
        self.cell = cell
        self.update()
        self.cell_chosen.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        first, count = self.area(0, 0), len(self.classes)
        offset = event.position() - first.topLeft()
        cell = int(offset.y() // first.height()), int(offset.x() // first.width())
        self.choose(cell if 0 <= min(cell) <= max(cell) < count and cell != self.cell else None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if move := ARROWS.get(event.key()):
            row, column = self.cell or (-move[1], -move[0])
            self.choose(
                ((row + move[1]) % len(self.classes), (column + move[0]) % len(self.classes))
            )
        elif event.key() == Qt.Key.Key_Escape:
            self.choose(None)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._exposed = QRectF(event.rect())
        super().paintEvent(event)

    def draw(self, painter: QPainter) -> None:
        first, count, line = self.area(0, 0), len(self.classes), self.line
        whole = first.united(self.area(count - 1, count - 1))
        shares = self.counts.diagonal() / np.maximum(self.counts.sum(axis=1), 1)
        worst, paper = self._mistakes().max() or 1, theme.paper()
        right, wrong = theme.accent(), theme.colour("wrong")
        painter.fillRect(whole, paper)
        painter.setPen(theme.faint())
        for number in range(count + 1):
            x, y = whole.left() + number * first.width(), whole.top() + number * first.height()
            painter.drawLine(round(x), round(whole.top()), round(x), round(whole.bottom()))
            painter.drawLine(round(whole.left()), round(y), round(whole.right()), round(y))
        painter.setPen(theme.muted())
        painter.drawText(
            QRectF(whole.left(), 0, whole.width(), line), CENTRE, "is ↓      read as →"
        )
        painter.drawText(QRectF(whole.right(), whole.top() - line, 3 * line, line), RIGHT, "right")
        painter.setPen(theme.ink())
        for number in range(count):
            self._draw_names(painter, number)
            beside = QRectF(
                whole.right(), first.top() + number * first.height(), 3 * line, first.height()
            )
            painter.drawText(
                beside,
                RIGHT,
                f"{shares[number]:.1%}".replace("100.0", "100") * bool(self.counts[number].any()),
            )
        for row, column in np.argwhere(self.counts).tolist():
            area = first.translated(column * first.width(), row * first.height())
            if area.intersects(self._exposed):
                figure = str(self.counts[row, column])
                depth = (
                    shares[row] / 5
                    if row == column
                    else 0.06 + self.counts[row, column] / worst / 3
                )
                painter.fillRect(area, theme.mix(paper, right if row == column else wrong, depth))
                fits = self.fontMetrics().horizontalAdvance(figure) < area.width()
                painter.drawText(area, CENTRE, figure if fits else "✓")
        if self.cell:
            painter.setPen(QPen(theme.ink(), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(self.area(*self.cell).adjusted(1, 1, -1, -1))

    def _draw_names(self, painter: QPainter, number: int) -> None:
        (left, top, _), line, area = self._margins(), self.line, self.area(number, number)
        name = self.fontMetrics().elidedText(
            self.classes[number], Qt.TextElideMode.ElideRight, round(left) - 4
        )
        painter.drawText(QRectF(0, area.top(), left - 5, area.height()), RIGHT, name)
        if self._names_fit_across():
            painter.drawText(QRectF(area.left(), top - line, area.width(), line), CENTRE, name)
        else:
            painter.save()
            painter.translate(area.left(), top - 4)
            painter.rotate(-90)
            painter.drawText(QRectF(0, 0, left, area.width()), Qt.AlignmentFlag.AlignVCenter, name)
            painter.restore()

    def _margins(self) -> tuple[float, float, float]:
        """On the left, at the top and on the right."""
        left = min(max(map(self.fontMetrics().horizontalAdvance, self.classes)), 6 * self.line) + 8
        return (
            left,
            self.line + (self.line + 2 if self._names_fit_across() else left),
            3 * self.line + 2,
        )

    def _names_fit_across(self) -> bool:
        return max(map(len, self.classes)) <= (2 if len(self.classes) > 4 else 6)

    def _mistakes(self) -> Integers:
        return self.counts - np.diag(self.counts.diagonal())
