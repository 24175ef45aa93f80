"""The runs as a table model, so that only the rows on show are ever worked out."""

from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap

from nnapp.state.runs import RunLibrary
from nnapp.storage.user.runs import Run
from nnapp.ui.widgets import theme

HEADINGS = ("Run", "Epochs", "Validation", "Test")
_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_DISPLAY, _EDIT, _CHECK, _ICON = (
    int(role)
    for role in (_Role.DisplayRole, _Role.EditRole, _Role.CheckStateRole, _Role.DecorationRole)
)
_PLAIN = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemNeverHasChildren
_NAME = _PLAIN | Qt.ItemFlag.ItemIsEditable | Qt.ItemFlag.ItemIsUserCheckable


class RunTable(QAbstractTableModel):
    def __init__(self, parent: QObject, runs: RunLibrary) -> None:
        super().__init__(parent)
        self._runs = runs
        self.rows: list[Run] = []

    def catch_up(self) -> None:
        if self.rows != self._runs.all:
            self.beginResetModel()
            self.rows = list(self._runs.all)
            self.endResetModel()

    def rowCount(self, parent: _Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.rows)

    def columnCount(self, parent: _Index = QModelIndex()) -> int:  # noqa: B008
        return len(HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        is_heading = role == _DISPLAY and orientation == Qt.Orientation.Horizontal
        return HEADINGS[section] if is_heading else None

    def flags(self, index: _Index) -> Qt.ItemFlag:
        return _PLAIN if index.column() else _NAME

    def data(self, index: _Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _EDIT, _CHECK, _ICON):
            return None
        run, column = self.rows[index.row()], index.column()
        if role in (_DISPLAY, _EDIT):
            return _figure(run, column) if column else self._runs.names.get(run.id)
        if column:
            return None
        if role == _CHECK:
            return Qt.CheckState.Checked if run.visible else Qt.CheckState.Unchecked
        return _swatch(theme.run_colour(run.colour).name(), theme.paper().name())

    def setData(self, index: _Index, value: Any, role: int = _EDIT) -> bool:
        run = self.rows[index.row()]
        if role == _CHECK:
            self._runs.set_visible(run, Qt.CheckState(value) == Qt.CheckState.Checked)
        elif value != self._runs.names.get(run.id, value):
            self._runs.rename(run, value.strip())
        return True


def _figure(run: Run, column: int) -> str:
    if not run.curve:
        return ""
    last = run.curve[-1]
    return (str(last.epoch), f"{last.validation_accuracy:.2%}", f"{last.test_accuracy:.2%}")[
        column - 1
    ]


@lru_cache(maxsize=100)
def _swatch(colour: str, rim: str) -> QIcon:
    swatch = QPixmap(14, 14)
    swatch.fill(QColor(rim))  # to show against the selection
    with QPainter(swatch) as painter:
        painter.fillRect(1, 1, 12, 12, QColor(colour))
    icon = QIcon(swatch)
    icon.addPixmap(swatch, QIcon.Mode.Selected)
    return icon
