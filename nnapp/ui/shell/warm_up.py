"""Getting the slow parts ready after the first paint, while the user is not drawing."""

import gc
from collections.abc import Callable
from importlib import import_module

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from nnapp.state.jobs import JobHandle
from nnapp.ui.shell.state import State

_SLOW_IMPORTS = (
    "pyqtgraph",
    "nnapp.ui.tabs.train.tab",
    "scipy.linalg.blas",
    "nnapp.handwriting.picture.finding",
    "nnapp.storage.pictures",
    "nnapp.ui.tabs.inside.tab",
    "nnapp.ui.tabs.playground.tab",
    "nnapp.ui.lessons.drawer",
)


class WarmUp(QObject):
    def __init__(self, state: State, pieces: list[Callable[[], object]]) -> None:
        super().__init__(state)
        self._importing = state.workers.job()
        # Freezing what exists by then spares the garbage collector from ever walking through it.
        self._pieces = [
            lambda: self._importing.start(_import_all, lambda _: None),
            *pieces,
            gc.freeze,
        ]
        self._timer = QTimer(self, interval=60)
        self._timer.timeout.connect(self._next)
        self._timer.start()

    @property
    def finished(self) -> bool:
        return not self._pieces

    def stop(self) -> None:
        self._timer.stop()

    def _next(self) -> None:
        if self.finished:
            self.stop()
        elif not (self._importing.busy or QApplication.mouseButtons().value):
            self._pieces.pop(0)()


def _import_all(handle: JobHandle) -> None:
    for name in _SLOW_IMPORTS:
        handle.report(name)
        import_module(name)
