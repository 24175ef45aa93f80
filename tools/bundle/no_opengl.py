"""Runs first in a bundle. pyqtgraph imports Qt's OpenGL, which we never use, so it gets stand-ins."""

import sys
from types import ModuleType


def stand_in(name):
    if not name.startswith("QOpenGL"):
        raise AttributeError(name)
    from PySide6.QtWidgets import QWidget

    return QWidget


for module in (ModuleType("PySide6.QtOpenGL"), ModuleType("PySide6.QtOpenGLWidgets")):
    module.__getattr__ = stand_in
    sys.modules[module.__name__] = module
