"""The app's few colours, chosen to suit the system's light or dark palette."""

import numpy as np
from PySide6.QtGui import QColor, QImage, QPalette
from PySide6.QtWidgets import QApplication

from nnapp.network.arrays import Floats

_RUN_COLOURS = ("#2f7ed8", "#e8772e", "#1fa187", "#cc5fa8", "#c9a100", "#8a6fdf", "#45b4d6",
                "#d64550", "#7c9a2d", "#8b8f98")  # fmt: skip
RUN_COLOURS = 3 * len(_RUN_COLOURS)  # each has three shades


def is_dark() -> bool:
    return paper().lightness() < 128


def paper() -> QColor:
    return QApplication.palette().color(QPalette.ColorRole.Base)


def ink() -> QColor:
    return mix(QApplication.palette().color(QPalette.ColorRole.Text), paper(), 0.1)


def muted() -> QColor:
    return mix(ink(), paper(), 0.35)


def faint() -> QColor:
    return mix(ink(), paper(), 0.86)


def accent() -> QColor:
    return QColor("#5aa2f0" if is_dark() else "#1f6fd0")


def signed(value: float) -> QColor:
    """Blue for positive and orange for negative: a pair that colour-blind eyes tell apart."""
    return accent() if value >= 0 else QColor("#f0954a" if is_dark() else "#d9640a")


def run_colour(number: int) -> QColor:
    colour = QColor(_RUN_COLOURS[number % len(_RUN_COLOURS)])
    return mix(colour, ink(), 0.3 * (number // len(_RUN_COLOURS) % 3))


def mix(start: QColor, end: QColor, share: float) -> QColor:
    pairs = ((start.red(), end.red()), (start.green(), end.green()), (start.blue(), end.blue()))
    red, green, blue = (round(a + (b - a) * share) for a, b in pairs)
    return QColor(red, green, blue)


def ink_image(levels: Floats) -> QImage:
    """0 is paper and 1 is ink."""
    return _tinted(levels, paper(), ink(), ink())


def signed_image(values: Floats, full: float | None = None, zero: QColor | None = None) -> QImage:
    """Values of size `full` get the full colour. By default those are the very largest."""
    full = full or float(np.abs(values).max()) * 0.8 or 1.0
    return _tinted(values / full, zero or paper(), signed(1), signed(-1))


def _tinted(values: Floats, zero: QColor, positive: QColor, negative: QColor) -> QImage:
    base, up, down = (np.array([c.red(), c.green(), c.blue()]) for c in (zero, positive, negative))
    amount = np.nan_to_num(values).clip(-1, 1)[..., None]
    rgb = (base + np.abs(amount) * (np.where(amount > 0, up, down) - base)).astype(np.uint8)
    rgb[np.isnan(values)] = paper().red(), paper().green(), paper().blue()  # a gap
    height, width = values.shape
    return QImage(rgb.tobytes(), width, height, 3 * width, QImage.Format.Format_RGB888).copy()
