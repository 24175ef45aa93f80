"""A set's drawings, with a row for each class. Those that are misread are marked."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QToolTip,
)

from nnapp.state.drawings import UNLABELLED
from nnapp.state.teaching import Review
from nnapp.storage.datasets.drawings import Drawing
from nnapp.training.classes import NONE
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import described, plain_tip
from nnapp.ui.widgets.icons import paint_icon
from nnapp.ui.widgets.painted import rounded

_Index = QModelIndex | QPersistentModelIndex


class Shelves(QTableView):
    def __init__(self, review: Review) -> None:
        super().__init__()
        described(
            self, "Your drawings", "Select some to relabel or delete. One marked ✕ is misread."
        )
        self.rows: list[list[Drawing]] = []
        self._cells = _Cells(self)
        self.setModel(self._cells)
        self.setItemDelegate(_Tiles(self, review))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().hide()
        self.verticalHeader().setMaximumWidth(180)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def fill(self, rows: dict[str | None, list[Drawing]]) -> None:
        names = [NONE if name is None else "?" if name == UNLABELLED else name for name in rows]
        if (names, [*rows.values()]) != (self._cells.names, self.rows):
            self._cells.beginResetModel()
            self._cells.names, self.rows = names, [*rows.values()]
            self._cells.columns = max(1, *map(len, self.rows))
            self._cells.endResetModel()
            self._fit()

    def at(self, index: _Index) -> Drawing | None:
        drawings = self.rows[index.row()]
        return drawings[index.column()] if index.column() < len(drawings) else None

    def selected(self) -> list[str]:
        return [
            drawing.id
            for span in self.selectionModel().selection().toList()
            for drawings in self.rows[span.top() : span.bottom() + 1]
            for drawing in drawings[span.left() : span.right() + 1]
        ]

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        side = min(max((self.height() - 14) // (len(self.rows) or 1), theme.px(40)), theme.px(84))
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setDefaultSectionSize(side)


class _Cells(QAbstractTableModel):
    def __init__(self, shelves: Shelves) -> None:
        super().__init__(shelves)
        self._shelves, self.columns = shelves, 0
        self.names: list[str] = []

    def rowCount(self, parent: _Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.names)

    def columnCount(self, parent: _Index = QModelIndex()) -> int:  # noqa: B008
        return self.columns

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_name = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Vertical
        return self.names[section] if is_name else None

    def data(self, index: _Index, role: int = 0) -> Any:
        is_spoken = role == Qt.ItemDataRole.AccessibleTextRole and self._shelves.at(index)
        return f"A drawing of {self.names[index.row()]}" if is_spoken else None


class _Tiles(QStyledItemDelegate):
    def __init__(self, shelves: Shelves, review: Review) -> None:
        super().__init__(shelves)
        self._shelves, self._review = shelves, review

    def paint(self, painter: QPainter, option: Any, index: _Index) -> None:
        drawing, area = self._shelves.at(index), QRectF(option.rect).adjusted(2.5, 2.5, -2.5, -2.5)
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        if not drawing:
            if not index.column() or option.state & QStyle.StateFlag.State_HasFocus:
                rounded(painter, area, None, QPen(theme.outline(), 1, Qt.PenStyle.DashLine))
            return
        is_misread = self._review.is_misread(drawing)
        fill = "tint" if is_selected else "wrong_tint" if is_misread else "well"
        rounded(painter, area, theme.colour(fill), QPen(theme.accent(), 2) if is_selected else None)
        if (image := self._review.images.get(drawing.id)) is not None:
            painter.drawImage(area, theme.ink_image(image.astype(np.float32)))
        if is_misread:
            side = theme.px(14)
            paint_icon(
                painter, "close", QRectF(area.right() - side, area.top() + 1, side, side), "wrong"
            )

    def helpEvent(
        self,
        event: QHelpEvent,
        view: QAbstractItemView,
        option: QStyleOptionViewItem,
        index: _Index,
    ) -> bool:
        drawing = self._shelves.at(index) if index.isValid() else None
        if drawing and self._review.is_misread(drawing):
            QToolTip.showText(
                event.globalPos(), plain_tip(f"Read as {self._review.readings[drawing.id] or NONE}")
            )
        return bool(drawing and self._review.is_misread(drawing))
