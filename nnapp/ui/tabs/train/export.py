"""Plots as pictures."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QRect, QSize
from PySide6.QtGui import QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator

from nnapp.storage.files import FileError
from nnapp.ui.tabs.train.plot import Plot
from nnapp.ui.widgets import theme

SHARPNESS = 2  # a PNG's pixels for each of the screen's


def pictured(plots: Sequence[Plot], path: Path) -> Callable[[], bytes]:
    """Paint the plots one above the other, as PNG or SVG according to the file's name.

    Painting needs the window's thread. The function returned gives the file's contents on any.
    """
    size = QSize(60, 42) * plots[0].fontMetrics().height()
    if path.suffix.lower() == ".png":
        image = QImage(size * SHARPNESS, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(SHARPNESS)
        _paint(plots, image, size)
        return lambda: _as_png(image)
    if path.suffix.lower() != ".svg":
        raise FileError(path, "must end in .png, .svg or .csv")
    drawing, content = QSvgGenerator(), QBuffer()
    content.open(QBuffer.OpenModeFlag.WriteOnly)
    drawing.setOutputDevice(content)
    drawing.setSize(size)
    drawing.setResolution(plots[0].logicalDpiX())
    drawing.setViewBox(QRect(0, 0, size.width(), size.height()))
    _paint(plots, drawing, size)
    svg = bytes(content.data().data())
    return lambda: svg


def _as_png(image: QImage) -> bytes:
    content = QBuffer()
    content.open(QBuffer.OpenModeFlag.WriteOnly)
    image.save(content, "PNG", 80)  # type: ignore[call-overload]
    return bytes(content.data().data())


def _paint(plots: Sequence[Plot], device: QPaintDevice, size: QSize) -> None:
    with QPainter(device) as painter:
        painter.fillRect(0, 0, size.width(), size.height(), theme.paper())
        top, total = 0, sum(plot.height() for plot in plots)
        for plot in plots:
            height = size.height() * plot.height() // total
            plot.paint_into(painter, QRect(0, top, size.width(), height))
            top += height
