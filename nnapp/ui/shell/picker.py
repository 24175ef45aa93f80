"""Choosing the network in use."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QComboBox,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStyleOptionViewItem,
)

from nnapp.experiments.naming import layers_and_rate
from nnapp.state.networks import source_of
from nnapp.storage.resources import BUILT_IN_NETWORKS
from nnapp.ui.shell.state import State
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import described
from nnapp.ui.widgets.layout import row
from nnapp.ui.widgets.painted import LEFT, width_of, write
from nnapp.ui.widgets.view import View

_Index = QModelIndex | QPersistentModelIndex
_PREFIX = "Network: "


class Picker(View):
    def __init__(self, state: State) -> None:
        super().__init__(pause_ms=100)
        self._state, self._entries = state, dict[str, str]()
        self.box = described(_Box(state), "Network", "The network that reads your drawings.")
        self.box.setObjectName("network")
        self.box.setItemDelegate(_TwoLines(self))
        self.box.currentIndexChanged.connect(
            lambda: self.open(self.sources[self.box.currentIndex()])
        )
        self.setLayout(row(self.box))
        for signal in (state.network_changed, state.network_details_changed, state.runs_changed):
            signal.connect(self.invalidate)

    @property
    def sources(self) -> list[str]:
        """In the order of the list."""
        return [*self._entries]

    def open(self, source: str) -> None:
        """A built-in name, a file, or a run."""
        (self._state.runs.use if source.startswith("run:") else self._state.network.open)(source)

    def facts(self, number: int) -> str:
        source, state = self.sources[number], self._state
        run = next((run for run in state.runs.all if source_of(run) == source and run.curve), None)
        if run and (run.data or source != state.network.source):
            return f"{layers_and_rate(run.settings)} · {run.accuracy():.2%} on {run.judged_on}"
        return state.network.facts(source)

    def refresh(self) -> None:
        network, runs = self._state.network, self._state.runs
        entries = {name: name.capitalize() for name in BUILT_IN_NETWORKS}
        entries |= {file: Path(file).stem for file in network.files}
        entries |= {source_of(run): f"Run: {runs.names[run.id]}" for run in runs.all}
        if network.source.startswith("run:"):
            entries[network.source] = network.choice.name
        with QSignalBlocker(self.box):
            if [*entries] != self.sources:
                self.box.clear()
                self.box.addItems([*entries.values()])
            else:
                for number, (source, name) in enumerate(entries.items()):
                    if name != self._entries[source]:
                        self.box.setItemText(number, name)
            self._entries = entries
            if not network.is_changing:
                self.box.setCurrentIndex([*entries].index(network.source))
        self.box.view().viewport().update()


class _Box(QComboBox):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._network = state.network
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMaxVisibleItems(9)
        self.setView(QListView(uniformItemSizes=True))

    def sizeHint(self) -> QSize:
        return QSize(theme.px(250), theme.px(36))

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(150), theme.px(36))

    def showPopup(self) -> None:
        self._network.find_facts()
        self.view().setMinimumWidth(theme.px(400))
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        area = QRectF(self.rect()).adjusted(theme.px(12), 0, -theme.px(26), 0)
        with QPainter(self) as painter:
            self.style().drawComplexControl(
                QStyle.ComplexControl.CC_ComboBox, option, painter, self
            )
            write(painter, area, _PREFIX, "body", "muted", LEFT)
            area.setLeft(area.left() + width_of(_PREFIX, "body"))
            write(painter, area, self.currentText(), "strong", "text", LEFT)


class _TwoLines(QStyledItemDelegate):
    def __init__(self, picker: Picker) -> None:
        super().__init__(picker)
        self._picker = picker

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(theme.px(300), theme.px(50))

    def paint(self, painter: QPainter, option: Any, index: _Index) -> None:
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, theme.tint())
        area = QRectF(option.rect).adjusted(12, 4, -12, -4)
        half = area.height() / 2
        write(painter, area.adjusted(0, 0, 0, -half), index.data(), "strong", "text", LEFT)
        write(
            painter,
            area.adjusted(0, half, 0, 0),
            self._picker.facts(index.row()),
            "caption",
            "muted",
            LEFT,
        )
