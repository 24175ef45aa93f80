"""Work that runs off the window's thread."""

import sys
from collections.abc import Callable
from threading import Event, Thread
from time import monotonic
from typing import Any

from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal

from nnapp.errors import UserError

REPORT_SECONDS = 0.1


class CancelledError(BaseException):
    """Not an Exception, so that code which reports damaged files lets it through."""


class Line:
    """A worker's line to the window. Using it is also where the worker pauses or stops."""

    def __init__(self, deliver: Callable[["Line", str, object], None]) -> None:
        self._deliver, self._reported = deliver, 0.0
        self.cancelled = False
        self.running = Event()
        self.running.set()

    def report(self, progress: object) -> None:
        """Say how far the work has come. Most reports are dropped, to spare the window."""
        if not self.running.is_set():
            self.running.wait()
        if self.cancelled:
            raise CancelledError
        if monotonic() - self._reported > REPORT_SECONDS:
            self._reported = monotonic()
            self._deliver(self, "progressed", progress)

    def send(self, item: object) -> None:
        self._deliver(self, "received", item)


class Task(QObject):
    """One job at a time. Starting another cancels the last, and its results never arrive."""

    progressed = Signal(object)
    received = Signal(object)
    done = Signal(object)
    failed = Signal(str)
    ended = Signal()  # after done, failed or stop
    _arrived = Signal(object, str, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._line: Line | None = None
        self._thread: Thread | None = None
        self._arrived.connect(self._relay, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._line is not None

    def start(self, work: Callable[[Line], object]) -> None:
        self.cancel()
        self._line = Line(self._arrived.emit)
        self._thread = Thread(target=self._run, args=(work, self._line, self._thread), name="task")
        self._thread.start()

    def pause(self, paused: bool) -> None:
        if self._line:
            (self._line.running.clear if paused else self._line.running.set)()

    def stop(self) -> None:
        """End the work early. What it has already sent still arrives."""
        if self._line:
            self._line.cancelled = True
            self._line.running.set()

    def cancel(self) -> None:
        self.stop()
        self._line = None

    def wait(self) -> None:
        if self._thread:
            self._thread.join()

    def _run(self, work: Callable[[Line], object], line: Line, earlier: Thread | None) -> None:
        if earlier:
            earlier.join()
        try:
            if line.cancelled:
                raise CancelledError
            self._arrived.emit(line, "done", work(line))
        except CancelledError:
            self._arrived.emit(line, "stopped", None)
        except Exception as error:
            self._arrived.emit(line, "failed", error)

    def _relay(self, line: Line, kind: str, value: Any) -> None:
        if line is not self._line:
            return
        if kind in ("progressed", "received"):
            getattr(self, kind).emit(value)
            return
        self._line = None
        if kind == "done":
            self.done.emit(value)
        elif isinstance(value, UserError):
            self.failed.emit(str(value))
        elif isinstance(value, MemoryError):
            self.failed.emit("There is not enough memory for this.")
        elif kind == "failed":
            self.failed.emit(f"Something went wrong: {value}")
            sys.excepthook(type(value), value, value.__traceback__)
        self.ended.emit()


class Saving(Task):
    """A job that writes a file. It is never abandoned, even when another follows or the app ends."""

    def stop(self) -> None:
        self.wait()
        QCoreApplication.sendPostedEvents(self)  # so that its outcome is still told
