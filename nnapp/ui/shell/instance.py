"""One window for each user's folder, so that no two can overwrite each other's work."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QEvent, QFileSystemWatcher, QLockFile, QObject
from PySide6.QtGui import QFileOpenEvent

from nnapp.errors import UserError
from nnapp.storage.files import make_folder, patiently, writing
from nnapp.storage.user.home import home

ANSWER_SECONDS = 10  # the other window may be starting, or storing its work as it closes


class SingleInstance:
    """The first launch holds a lock. A later one leaves a request, which the first takes away."""

    def __init__(self) -> None:
        self._folder = home("window")
        self._request = self._folder / "show"  # holds the name of a file to open, or nothing
        self._lock = QLockFile(str(self._folder / "lock"))
        self._lock.setStaleLockTime(0)  # stale only once its process has gone
        self._watcher = QFileSystemWatcher()

    def claim(self, path: Path | None) -> bool:
        """False if there already is a window, which has now come to the front and opened `path`."""
        with suppress(UserError):
            make_folder(self._folder)
        if self._try_lock():
            return True
        with suppress(UserError), writing(self._request) as file:
            file.write(os.fsencode(path or ""))
        deadline = time.perf_counter() + ANSWER_SECONDS
        while self._request.exists() and time.perf_counter() < deadline:
            time.sleep(0.02)
            if self._try_lock():
                with suppress(OSError):
                    self._request.unlink()
                return True
        if self._request.exists():
            raise UserError(
                "Digit Lab is already open, but does not answer. If it is not, or only on another "
                f"computer, delete {self._lock.fileName()}"
            )
        return False

    def answer_with(self, show: Callable[[], bool], open_file: Callable[[Path], object]) -> None:
        """`show` brings the window forward, and says whether there still is one."""

        def answer() -> None:
            if self._request.exists() and show():
                with suppress(OSError):
                    name = patiently(self._request.read_bytes)
                    patiently(self._request.unlink)
                    if name:
                        open_file(Path(os.fsdecode(name)))

        if self._folder.is_dir():
            self._watcher.addPath(str(self._folder))
        self._watcher.directoryChanged.connect(answer)
        answer()

    def release(self) -> None:
        self._lock.unlock()

    def _try_lock(self) -> bool:
        """Where nothing can be written there is no lock, and nothing for two windows to spoil."""
        return self._lock.tryLock(0) or self._lock.error() != QLockFile.LockError.LockFailedError


_SCRIPTS = (".py", "/nnapp", "/digit-lab")


class FinderRequests(QObject):
    """macOS sends "Open with" as an event to the application, and not as an argument."""

    def __init__(self, parent: QObject, open_file: Callable[[Path], object]) -> None:
        super().__init__(parent)
        self._open_file = open_file

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Cocoa also reports the script that Python was started with.
        if isinstance(event, QFileOpenEvent) and not event.file().endswith(_SCRIPTS):
            self._open_file(Path(event.file()))
        return False
