"""Plots as pictures."""

import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QRect, QSize
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPainter, QPen
from PySide6.QtSvg import QSvgGenerator

from nnapp.storage.files import FileError
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.plot import Plot

MARGIN = 16
_SAMPLE = "Hidden 100 30, epochs 30"  # for the width of a typical letter
SHARPNESS = 2  # a PNG's pixels for each of the screen's


def pictured(
    plots: Sequence[Plot], runs: Sequence[tuple[str, QPen]], path: Path
) -> Callable[[], bytes]:
    """Paint the plots side by side, over the runs' names, as PNG or SVG by the file's name.

    Painting needs the window's thread. The function returned gives the file's contents on any.
    """
    if path.suffix.lower() not in (".png", ".svg"):
        raise FileError(path, "must end in .png, .svg or .csv")
    font, line = plots[0].font(), plots[0].fontMetrics().height()
    size, paper = QSize(54, 27) * line, theme.paper()
    key = _Key(runs, font, theme.ink(), size.width())
    whole = QSize(size.width(), size.height() + key.height)
    if path.suffix.lower() == ".png":
        image = _blank(size, paper)
        with QPainter(image) as painter:
            _paint(plots, painter, size)

        def with_key() -> bytes:
            page = _blank(whole, paper)
            with QPainter(page) as painter:
                painter.drawImage(0, 0, image)
                key.paint(painter, size.height())
            return _as_png(page)

        return with_key
    drawing, content = QSvgGenerator(), QBuffer()
    content.open(QBuffer.OpenModeFlag.WriteOnly)
    drawing.setOutputDevice(content)
    drawing.setSize(whole)
    drawing.setResolution(plots[0].logicalDpiX())
    drawing.setViewBox(QRect(0, 0, whole.width(), whole.height()))
    with QPainter(drawing) as painter:
        painter.fillRect(0, 0, whole.width(), whole.height(), paper)
        _paint(plots, painter, size)
        key.paint(painter, size.height())
    svg = bytes(content.data().data())
    return lambda: svg


class _Key:
    """Each run's name and settings beside its kind of line."""

    def __init__(self, runs: Sequence[tuple[str, QPen]], font: QFont, ink: QColor, width: int):
        self._font, self._ink, metrics = font, ink, QFontMetrics(font)
        self._line = line = metrics.height()
        letters = (width - 5 * line) * len(_SAMPLE) // metrics.horizontalAdvance(_SAMPLE)
        self._rows = [
            (part, None if number else pen)
            for words, pen in runs
            for number, part in enumerate(textwrap.wrap(words, letters))
        ]
        self.height = (len(self._rows) + 1) * line

    def paint(self, painter: QPainter, top: int) -> None:
        line = self._line
        painter.setFont(self._font)
        for row, (words, pen) in enumerate(self._rows, 1):
            x, y = 2 * line, top + row * line
            if pen:
                painter.setPen(pen)
                painter.drawLine(x, y - line // 3, x + 3 * line // 2, y - line // 3)
            painter.setPen(self._ink)
            painter.drawText(x + 2 * line, y, words)


def _blank(size: QSize, paper: QColor) -> QImage:
    image = QImage(size * SHARPNESS, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(SHARPNESS)
    image.fill(paper)
    return image


def _as_png(image: QImage) -> bytes:
    content = QBuffer()
    content.open(QBuffer.OpenModeFlag.WriteOnly)
    image.save(content, "PNG", 80)  # type: ignore[call-overload]
    return bytes(content.data().data())


def _paint(plots: Sequence[Plot], painter: QPainter, size: QSize) -> None:
    left, total = MARGIN, sum(plot.width() for plot in plots)
    for plot in plots:
        width = (size.width() - 2 * MARGIN) * plot.width() // total
        plot.paint_into(painter, QRect(left, MARGIN, width, size.height() - MARGIN))
        left += width
