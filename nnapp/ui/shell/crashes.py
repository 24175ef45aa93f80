"""An unexpected exception goes to a log and a dialog, and the app lives on."""

import sys
import traceback
from contextlib import suppress
from datetime import datetime
from types import TracebackType

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from nnapp import __version__
from nnapp.errors import UserError
from nnapp.storage.files import make_folder
from nnapp.storage.user.home import home
from nnapp.ui.widgets.dialogs import message

LOG_BYTES = 1_000_000


def report_crashes(window: QWidget) -> None:
    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        details = "".join(traceback.format_exception(kind, error, trace))
        details = f"Digit Lab {__version__}, {datetime.now():%Y-%m-%d %H:%M:%S}\n{details}"
        with suppress(OSError, UserError):
            log = make_folder(home()) / "errors.log"
            if log.exists() and log.stat().st_size > LOG_BYTES:
                log.replace(log.with_suffix(".old"))
            with log.open("a", encoding="utf-8") as file:
                file.write(details + "\n")
        QTimer.singleShot(0, window, lambda: _show(window, details))  # not from inside a paint

    sys.excepthook = hook


def _show(window: QWidget, details: str) -> None:
    if window.findChild(QMessageBox, "crash"):
        return
    text = f"Something unexpected went wrong. You can carry on.\n\nLogged in {home('errors.log')}"
    box = message(window, "Unexpected error", text)
    box.setObjectName("crash")
    box.setIcon(QMessageBox.Icon.Warning)
    box.setDetailedText(details)
    copy = box.addButton("Copy details", QMessageBox.ButtonRole.ActionRole)
    copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
    box.setWindowModality(Qt.WindowModality.NonModal)
    box.show()
