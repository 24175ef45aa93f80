"""The ways into the lessons. The drawer itself is built only when it is first wanted."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFrame

from nnapp.ui.shell.state import State
from nnapp.ui.shell.top_bar import Tab
from nnapp.ui.widgets.controls import Button, Line
from nnapp.ui.widgets.layout import PADDING, Card, row

if TYPE_CHECKING:
    from nnapp.ui.lessons.drawer import Drawer


class Lessons(QObject):
    def __init__(
        self, state: State, show: Callable[[Tab], Any], attach: Callable[[QFrame | None], object]
    ) -> None:
        """`attach` puts a drawer beside the tabs, or takes it away."""
        super().__init__(state)
        self._state, self._show, self._attach = state, show, attach
        self.button = Button(
            "Lessons",
            "Short guided lessons, from one neuron to convolution.",
            kind="outline",
            icon="book",
        )
        self.button.setCheckable(True)
        self.button.toggled.connect(self._toggled)
        words = Line("New to neural networks? The first lesson takes three minutes.", "body", "")
        self.start = Button("Start lesson 1", "Open the first lesson.", self._start, "link")
        dismiss = Button(
            "Not now",
            "Hide this. Lessons stays in the top bar.",
            lambda: self.offer.hide(),
            "small",
            "close",
        )
        self.offer = Card(row(words, self.start, dismiss, grow=words), (PADDING, 0))

    @cached_property
    def drawer(self) -> "Drawer":
        from nnapp.ui.lessons.drawer import Drawer
        from nnapp.ui.lessons.stage import WindowStage

        made = Drawer(self._state, WindowStage(self._state, self._show))
        made.dismissed.connect(self.close)
        return made

    def open(self, path: Path) -> None:
        self.button.setChecked(True)
        self.drawer.course.open(path)

    def close(self) -> None:
        self.button.setChecked(False)

    def _start(self) -> None:
        self.button.setChecked(True)
        self.drawer.contents.options[0].click()

    def _toggled(self, is_open: bool) -> None:
        self.offer.hide()
        if not is_open:
            self.drawer.course.leave()
        self._attach(self.drawer if is_open else None)
