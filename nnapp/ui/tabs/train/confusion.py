"""The confusion matrix, with each digit's accuracy beside it."""

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QSizePolicy

from nnapp.network.arrays import Integers
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.painted import ARROWS, CENTRE, Painted

_COLUMNS, _ROWS = 12.6, 12  # ten cells, their headings, and the accuracies


class Confusion(Painted):
    cell_chosen = Signal()

    def __init__(self) -> None:
        tip = "Rows are the true digits and columns are the answers; pick a cell to see its digits."
        super().__init__("Confusion matrix", tip, (18, 11))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.counts: Integers = np.zeros((10, 10), int)
        self.cell: tuple[int, int] | None = None

    def area(self, row: float, column: float, columns: float = 1) -> QRectF:
        width, height = self.width() / _COLUMNS, self.height() / _ROWS
        return QRectF((column + 0.8) * width, (row + 2) * height, columns * width, height)

    def choose(self, cell: tuple[int, int] | None) -> None:
        self.cell = cell
        self.update()
        self.cell_chosen.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        cells = (cell for cell in np.ndindex(10, 10) if self.area(*cell).contains(event.position()))
        cell = next(cells, None)
        self.choose((cell[0], cell[1]) if cell and cell != self.cell else None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if move := ARROWS.get(event.key()):
            row, column = self.cell or (-move[1], -move[0])
            self.choose(((row + move[1]) % 10, (column + move[0]) % 10))
        elif event.key() == Qt.Key.Key_Escape:
            self.choose(None)
        else:
            super().keyPressEvent(event)

    def draw(self, painter: QPainter) -> None:
        font, cell = painter.font(), self.area(0, 0)
        font.setPixelSize(max(int(min(cell.width() / 2.8, cell.height() / 1.6, self.line)), 8))
        painter.setFont(font)
        painter.setPen(theme.muted())
        painter.drawText(self.area(-2, 0, 10), CENTRE, "true digit ↓      read as →")
        painter.drawText(self.area(-1, 10, 1.8), CENTRE, "right")
        worst = (self.counts * (1 - np.eye(10))).max() or 1
        paper, ink, right, wrong = theme.paper(), theme.ink(), theme.signed(1), theme.signed(-1)
        painter.setPen(ink)
        for digit, counts in enumerate(self.counts.tolist()):
            painter.drawText(self.area(-1, digit), CENTRE, str(digit))
            painter.drawText(self.area(digit, -0.8, 0.8), CENTRE, str(digit))
            share = counts[digit] / (sum(counts) or 1)
            painter.drawText(self.area(digit, 10, 1.8), CENTRE, f"{share:.1%}" * any(counts))
            for answer, count in enumerate(counts):
                colour, depth = (
                    (right, share / 3) if answer == digit else (wrong, count / worst * 0.7)
                )
                area = self.area(digit, answer).adjusted(0.5, 0.5, -0.5, -0.5)
                painter.fillRect(area, theme.mix(paper, colour, depth))
                painter.drawText(area, CENTRE, str(count or ""))
        if self.cell or self.hasFocus():
            whole = self.area(0, 0).united(self.area(9, 9))
            painter.setPen(QPen(ink, 2) if self.cell else QPen(right))
            painter.drawRect(self.area(*self.cell) if self.cell else whole)
