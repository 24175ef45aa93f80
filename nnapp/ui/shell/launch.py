"""Starting the window, or saying exactly why it cannot start."""

import ctypes
import gc
import os
import re
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING

from nnapp.errors import UserError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

_NO_SCREEN = (
    "Run it from a desktop session, or over `ssh -X`. "
    "The predict, train, evaluate and convert commands need no screen."
)


def launch(
    on_stop_signal: Callable[[Callable[[int, FrameType | None], object]], object],
    path: Path | None = None,
) -> int:
    application = make_application()
    from nnapp.ui.shell.instance import FinderRequests, SingleInstance

    instance = SingleInstance()
    if not instance.claim(path):
        print("Digit Lab is already open, and has come to the front.", file=sys.stderr)
        return 0
    from nnapp.ui.shell.crashes import report_crashes
    from nnapp.ui.shell.window import Window

    window = Window()
    report_crashes(window)
    on_stop_signal(lambda number, frame: window.close_soon())
    window.show()
    if path:
        window.open_when_ready(path)
    instance.answer_with(window.come_forward, window.open_when_ready)
    if sys.platform == "darwin":
        application.installEventFilter(FinderRequests(window, window.open_when_ready))
    status = application.exec()
    instance.release()
    if not window.workers_ended:  # all is stored, and Python must not be dismantled around them
        os._exit(status)
    return status


def make_application() -> "QApplication":
    try:
        from PySide6.QtCore import Qt, QTimer, QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise UserError(_missing_library(str(error))) from error

    def leave_cleanly(kind: QtMsgType, context: object, text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:  # Qt would abort, and blame the wrong library
            print(f"nnapp: {_why_no_window(text)}", file=sys.stderr, flush=True)
            os._exit(1)

    qInstallMessageHandler(leave_cleanly)
    existing = QApplication.instance()
    application = existing if isinstance(existing, QApplication) else QApplication(sys.argv[:1])
    qInstallMessageHandler(None)
    application.setApplicationName("Digit Lab")
    # Qt would drop pen movements when the machine is busy, and cut the corner off a 7.
    application.setAttribute(Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents, False)

    sys.setswitchinterval(0.001)  # a busy worker hands the interpreter back this quickly
    # Qt objects must die on the window's thread, so only that thread collects garbage.
    gc.disable()
    collector = QTimer(application, interval=500)
    collector.timeout.connect(_collect_garbage)
    collector.start()
    return application


def _collect_garbage() -> None:
    young, middle, old = gc.get_count()
    if young > 700:
        gc.collect(2 if old > 10 else 1 if middle > 10 else 0)


def _why_no_window(qt_message: str) -> str:
    if sys.platform != "linux" or os.environ.get("QT_QPA_PLATFORM", "xcb") not in (
        "xcb",
        "wayland",
    ):
        return f"Qt could not start: {qt_message.splitlines()[0]}"
    display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if not display:
        return f"there is no display to open the window on. {_NO_SCREEN}"
    qt = find_spec("PySide6")
    for plugin in (
        Path(qt.origin).parent.glob("Qt/plugins/*/libqxcb.so") if qt and qt.origin else ()
    ):
        try:
            ctypes.CDLL(str(plugin))
        except OSError as error:
            return _missing_library(str(error))
    return f"the display {display} does not answer. {_NO_SCREEN}"


def _missing_library(error: str) -> str:
    found = re.search(r"(lib[\w.+-]+?)\.so\.(\d+)", error)
    if not found:
        return f"Qt could not be loaded ({error}). Try: pip install --force-reinstall PySide6-Essentials"
    name, version = found[1].lower(), found[2]
    package = f"{name}-{version}" if name[-1].isdigit() else name + version
    return (
        f"Qt needs the system library {found[0]}, which is missing. On Debian or Ubuntu, run "
        f"`sudo apt install {package}`, or `make run` in the source folder to install all it needs."
    )
