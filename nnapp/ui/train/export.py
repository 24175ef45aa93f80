"""Saving plots as pictures."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QRect, QRectF, QSize
from PySide6.QtGui import QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsView

from nnapp.storage.files import FileError, writing
from nnapp.ui import theme

SHARPNESS = 2  # a PNG's pixels for each of the screen's


def save_plots(plots: Sequence[QGraphicsView], path: Path) -> None:
    """One above the other, as PNG or SVG according to the file's name."""
    size = QSize(plots[0].width(), sum(plot.height() for plot in plots))
    content = QBuffer()
    content.open(QBuffer.OpenModeFlag.WriteOnly)
    if path.suffix.lower() == ".svg":
        drawing = QSvgGenerator()
        drawing.setOutputDevice(content)
        drawing.setSize(size)
        drawing.setResolution(plots[0].logicalDpiX())
        drawing.setViewBox(QRect(0, 0, size.width(), size.height()))
        _paint(plots, drawing, size)
    elif path.suffix.lower() == ".png":
        image = QImage(size * SHARPNESS, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(SHARPNESS)
        _paint(plots, image, size)
        image.save(content, "PNG", 80)  # type: ignore[call-overload]
    else:
        raise FileError(path, "must end in .png or .svg")
    with writing(path) as file:
        file.write(content.data().data())


def _paint(plots: Sequence[QGraphicsView], device: QPaintDevice, size: QSize) -> None:
    with QPainter(device) as painter:
        painter.fillRect(0, 0, size.width(), size.height(), theme.paper())
        top = 0
        for plot in plots:
            plot.render(painter, QRectF(0, top, plot.width(), plot.height()))
            top += plot.height()
