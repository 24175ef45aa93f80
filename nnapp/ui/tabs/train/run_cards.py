"""The runs as a row of cards. Only those in view are ever worked out."""

from typing import Any

from PySide6.QtCore import (
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QPointF,
    QRectF,
    QSize,
    QStringListModel,
    Qt,
)
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QListView,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from nnapp.experiments import naming
from nnapp.state.runs import RunLibrary
from nnapp.storage.user.runs import Run
from nnapp.ui.tabs.train.lines import stroke_of
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import described, plain_tip
from nnapp.ui.widgets.painted import LEFT, rounded, width_of, write

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
SWATCH = 30  # the width of the part of a card that hides or shows its line


class RunModel(QStringListModel):
    """Its blank strings only count the rows, which Qt asks for far too often to ask Python."""

    def __init__(self, parent: QObject, runs: RunLibrary) -> None:
        super().__init__(parent)
        self._runs = runs
        self.rows: list[Run] = []

    def catch_up(self) -> None:
        if self.rows != self._runs.all:
            self.rows = list(self._runs.all)
            self.setStringList([""] * len(self.rows))

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        run = self.rows[index.row()]
        if role == _Role.ToolTipRole and run.curve:
            last = run.curve[-1]
            scores = f"validation {last.validation_accuracy:.2%}, test {last.test_accuracy:.2%}"
            return plain_tip(f"{naming.recipe(run)}. After epoch {last.epoch}: {scores}.")
        return self._runs.names.get(run.id) if role in (_Role.DisplayRole, _Role.EditRole) else None

    def setData(self, index: _Index, value: Any, role: int = _Role.EditRole) -> bool:
        run = self.rows[index.row()]
        if value != self._runs.names.get(run.id, value):
            self._runs.rename(run, value.strip())
        return True


class RunCards(QListView):
    def __init__(self, runs: RunLibrary) -> None:
        super().__init__(flow=QListView.Flow.LeftToRight, uniformItemSizes=True)
        described(
            self, "Runs", "Click a run's line to hide it, or double-click its name to rename it."
        )
        self._runs, self.rows = runs, RunModel(self, runs)
        self.setModel(self.rows)
        self.setItemDelegate(_Cards(self))
        self.setEditTriggers(QListView.EditTrigger.DoubleClicked)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.selectionModel().currentChanged.connect(self._chosen)

    def sizeHint(self) -> QSize:
        return QSize(200, theme.px(44) + 12)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.doItemsLayout()
        self.scrollTo(self.currentIndex())

    def catch_up(self) -> None:
        self.rows.catch_up()
        selected = self._runs.selected
        if selected and (place := self._runs.all.index(selected)) != self.currentIndex().row():
            self.setCurrentIndex(self.rows.index(place))
        self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if index.isValid() and event.position().x() - self.visualRect(index).left() < theme.px(
            SWATCH
        ):
            self._hide_or_show(index)
        else:
            super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self._hide_or_show(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _hide_or_show(self, index: QModelIndex) -> None:
        run = self.rows.rows[index.row()]
        self._runs.set_visible(run, not run.visible)

    def _chosen(self, index: QModelIndex) -> None:
        if index.isValid() and (run := self.rows.rows[index.row()]) in self._runs.all:
            self._runs.select(run)


class _Cards(QStyledItemDelegate):
    def __init__(self, view: RunCards) -> None:
        super().__init__(view)
        self._view, self._model = view, view.rows

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        room = self._view.viewport().width()  # shared out so that only whole cards show
        return QSize(min(room // max(room // theme.px(190), 1), theme.px(250)), theme.px(44))

    def paint(self, painter: QPainter, option: Any, index: _Index) -> None:
        run, is_selected = (
            self._model.rows[index.row()],
            bool(option.state & QStyle.StateFlag.State_Selected),
        )
        area = QRectF(option.rect).adjusted(0.5, 0.5, -6, 0)
        area.setHeight(theme.px(44) - 1)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        rounded(
            painter,
            area,
            theme.tint() if is_selected else None,
            QPen(theme.accent() if is_selected else theme.faint()),
            10,
        )
        top = QRectF(
            area.left() + theme.px(SWATCH + 4),
            area.top() + 2,
            area.width() - theme.px(SWATCH + 12),
            area.height() / 2,
        )
        if run.visible:
            stroke = stroke_of(run, is_selected)
            painter.setPen(QPen(theme.colour(stroke.token), stroke.width, stroke.style))
            painter.drawLine(
                QPointF(area.left() + 10, top.center().y()),
                QPointF(top.left() - 7, top.center().y()),
            )
        write(painter, top, index.data() or "", "strong", "text" if run.visible else "muted", LEFT)
        below = QRectF(area.left() + 9, area.center().y(), area.width() - 16, area.height() / 2 - 2)
        score = f"{run.accuracy():.1%} " if len(run.curve) > 1 else ""
        write(painter, below, score, "strong", "accent" if is_selected else "muted", LEFT)
        below.setLeft(below.left() + width_of(score, "strong"))
        write(
            painter,
            below,
            naming.layers_and_rate(run.settings) if run.visible else "Hidden",
            "caption",
            "muted",
            LEFT,
        )
