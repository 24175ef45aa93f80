import threading

import pytest
from driving import settle
from PySide6.QtCore import QEvent

from nnapp.ui.shell.launch import make_application
from nnapp.ui.shell.window import Window


@pytest.fixture
def open_window(qtbot):
    """Opens real windows, and afterwards checks that closing them left no thread behind."""
    application, windows = make_application(), []

    def make(ready=True):
        window = Window()
        windows.append(window)
        window.resize(1024, 640)
        window.show()
        window.activateWindow()
        if ready:
            settle(window)
        return window

    yield make
    for window in windows:
        window.close()
        window.deleteLater()
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [
        thread for thread in threading.enumerate() if thread.name.startswith(("worker", "writer"))
    ]


@pytest.fixture
def window(open_window):
    return open_window()
