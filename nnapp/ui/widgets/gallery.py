"""A grid of small images. Each is made only when it scrolls into view."""

from collections.abc import Callable
from math import inf
from time import perf_counter
from typing import Any

from PySide6.QtCore import (
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    QStringListModel,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QIcon, QImage, QKeyEvent, QPaintEvent, QPixmap
from PySide6.QtWidgets import QListView

from nnapp.ui.widgets.controls import described
from nnapp.ui.widgets.painted import PICKING_KEYS
from nnapp.ui.widgets.view import guarded

FRAME_SECONDS = 0.012  # spent on making images in any one frame

_Index = QModelIndex | QPersistentModelIndex


class _Items(QStringListModel):
    """Its blank strings only count the rows, which Qt asks for far too often to ask Python."""

    postponed = Signal()  # an image was left for the next frame

    def __init__(self, parent: "Gallery") -> None:
        super().__init__(parent)
        self.side = 56
        self.image: Callable[[int], QImage] = lambda row: QImage()
        self.caption: Callable[[int], str] | None = None
        self.icons: dict[int, QIcon] = {}
        self.seconds_left, self.size = inf, QSize()

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        row = index.row()
        if role == Qt.ItemDataRole.SizeHintRole:
            return self.size
        if role == Qt.ItemDataRole.DecorationRole:
            if row not in self.icons:
                if self.seconds_left <= 0:
                    self.postponed.emit()
                    return None
                began, image = perf_counter(), self.image(row)
                whole = -(-2 * self.side // image.width()) * image.width()  # sharp at any scale
                pixmap = QPixmap.fromImage(image.scaled(whole, whole))
                self.icons[row] = QIcon(pixmap)
                self.icons[row].addPixmap(pixmap, QIcon.Mode.Selected)
                self.seconds_left -= perf_counter() - began
            return self.icons[row]
        return self.caption(row) if role == Qt.ItemDataRole.DisplayRole and self.caption else None


class Gallery(QListView):
    chosen = Signal(int)  # by a click, or Enter

    def __init__(self, name: str, tip: str, side: int = 56) -> None:
        super().__init__()
        described(self, name, tip)
        self._items = _Items(self)
        self.setModel(self._items)
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.set_side(side)
        self._next_frame = QTimer(self, singleShot=True, interval=5)
        self._next_frame.timeout.connect(lambda: self.viewport().update())
        self._items.postponed.connect(self._next_frame.start)
        self.clicked.connect(lambda index: self.chosen.emit(index.row()))

    @property
    def count(self) -> int:
        return self._items.rowCount()

    def set_side(self, side: int) -> None:
        self._items.side = side
        self.setIconSize(QSize(side, side))

    def fill(
        self,
        count: int,
        image: Callable[[int], QImage],
        caption: Callable[[int], str] | None = None,
    ) -> None:
        items = self._items
        items.image, items.caption, items.icons = image, caption, {}
        text = self.fontMetrics().height() + 4 if caption else 0
        longest = max(map(caption, range(min(count, 50))), key=len, default="") if caption else ""
        width = max(items.side, min(self.fontMetrics().horizontalAdvance(longest) + 10, 200))
        items.size = QSize(width + 4, items.side + text + 2)
        self.setGridSize(items.size + QSize(2, 2))
        if count == self.count:  # keep the user's place
            self.viewport().update()
        else:
            items.setStringList([""] * count)

    def select(self, row: int) -> None:
        self.setCurrentIndex(self._items.index(row))

    def paintEvent(self, event: QPaintEvent) -> None:
        self._items.seconds_left = FRAME_SECONDS
        with guarded():
            super().paintEvent(event)
        self._items.seconds_left = inf

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in PICKING_KEYS and self.currentIndex().isValid():
            self.chosen.emit(self.currentIndex().row())
        else:
            super().keyPressEvent(event)
