"""A row of words, of which one is chosen."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from nnapp.ui.widgets.controls import Handler
from nnapp.ui.widgets.layout import Card, row


class Segments(QTabBar):
    def __init__(
        self, name: str, choices: Mapping[Any, tuple[str, str]], chosen: Handler | None = None
    ) -> None:
        """`choices` has each value's title and tooltip."""
        super().__init__(expanding=False, usesScrollButtons=False)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._choices: Mapping[Any, tuple[str, str]] = {}
        self.refill(choices)
        if chosen:
            self.currentChanged.connect(lambda: chosen())

    @property
    def value(self) -> Any:
        return [*self._choices][self.currentIndex()]

    def choose(self, value: object) -> None:
        self.setCurrentIndex([*self._choices].index(value))

    def show_value(self, value: object) -> None:
        """Without telling anyone."""
        with QSignalBlocker(self):
            self.choose(value)

    def refill(self, choices: Mapping[Any, tuple[str, str]]) -> None:
        if choices != self._choices:
            kept = self.value if self._choices else None
            self._choices = choices
            with QSignalBlocker(self):
                while self.count():
                    self.removeTab(0)
                for title, tip in choices.values():
                    self.setTabToolTip(self.addTab(title), tip)
                if kept in choices:
                    self.choose(kept)

    def showEvent(self, event: QShowEvent) -> None:
        self.setIconSize(self.iconSize())  # makes Qt measure the tabs, if the text grew meanwhile
        super().showEvent(event)

    def framed(self) -> Card:
        return Card(row(self), (5, 4))


class Views(QStackedWidget):
    """Pages, of which `bar` chooses one. The owner places the bar."""

    def __init__(self, name: str, pages: Mapping[str, tuple[QWidget, str]]) -> None:
        super().__init__()
        self.bar = Segments(name, {title: (title, tip) for title, (_, tip) in pages.items()})
        for page, _ in pages.values():
            self.addWidget(page)
        self.bar.currentChanged.connect(self.setCurrentIndex)
        self.currentChanged.connect(self.bar.setCurrentIndex)

    def minimumSizeHint(self) -> QSize:
        """A page that is out of sight asks for no room."""
        return page.minimumSizeHint() if (page := self.currentWidget()) else QSize()

    def hasHeightForWidth(self) -> bool:
        return False
