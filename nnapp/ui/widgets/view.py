"""Widgets that work only while they can be seen."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from nnapp.ui.widgets.layout import column


@contextmanager
def guarded() -> Iterator[None]:
    """Report an exception at once. PySide crashes if one escapes from nested event handlers."""
    try:
        yield
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)


class View(QWidget):
    """Call `invalidate` as often as you like: `refresh` runs once, soon, and never while hidden."""

    def __init__(self, pause_ms: int = 0) -> None:
        """`pause_ms` is the least time from one refresh to the next."""
        super().__init__()
        self.is_stale, self._pause_ms, self._refreshed = True, pause_ms, 0.0
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.catch_up)

    def refresh(self) -> None:
        raise NotImplementedError

    def invalidate(self) -> None:
        self.is_stale = True
        if self.isVisible() and not self._timer.isActive():
            waited_ms = (perf_counter() - self._refreshed) * 1000
            self._timer.start(int(max(self._pause_ms - waited_ms, 0)))

    def hurry(self) -> None:
        """Invalidate after a click, which should not wait for the pace of live updates."""
        self._refreshed = 0.0
        self._timer.stop()
        self.invalidate()

    def catch_up(self) -> None:
        if self.is_stale and self.isVisible():
            self.is_stale, self._refreshed = False, perf_counter()
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        with guarded():
            self.catch_up()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.StyleChange, QEvent.Type.FontChange):
            self.invalidate()


class LazyPage(QWidget):
    """A page that is built when it is first needed."""

    def __init__(self, make: Callable[[], QWidget]) -> None:
        super().__init__()
        self._make, self._layout = make, column()
        self._content: QWidget | None = None
        # Otherwise a page that is out of sight could squeeze the one on show.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setLayout(self._layout)

    def build(self) -> QWidget:
        """The first half of the work. Putting it in place takes about as long again."""
        self._content = self._content or self._make()
        return self._content

    def content(self) -> QWidget:
        content = self.build()
        if not self._layout.count():
            self._layout.addWidget(content)
            content.show()
        return content

    def showEvent(self, event: QShowEvent) -> None:
        with guarded():
            self.content()
